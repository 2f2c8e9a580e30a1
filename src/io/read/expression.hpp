// Numbers written as expressions: + - * / ( ), sqrt() and pi.
#pragma once

#include "numeric/limits.hpp"
#include "numeric/portable_math.hpp"
#include "numeric/real.hpp"
#include "text/words.hpp"

namespace carom::detail {

/// Reads an unsigned decimal such as 1.5e-3 from the front of `text`, and removes it. False if
/// there is none. Each number type has its own.
bool take_decimal(std::string_view& text, double& value);

template <class Real> class Expression {
public:
  explicit Expression(std::string_view text) : whole_(text), rest_(text) {}

  Real value() {
    if (whole_.size() > limit::expression)
      fail(fmt::format("is longer than the limit of {} characters", limit::expression));
    const Real result = sum(0);
    if (!trimmed(rest_).empty()) fail_to_read();
    if (!std::isfinite(to_double(result))) fail("is too large. Choose other units");
    return result;
  }

private:
  [[noreturn]] void fail(std::string_view cause) const { refuse("{} {}.", in_quotes(whole_), cause); }
  [[noreturn]] void fail_to_read() const {
    fail("is not a number. Write one such as 1.5, or an expression with + - * / ( ), sqrt() and pi");
  }

  bool take(std::string_view token) {
    rest_ = trimmed(rest_);
    if (rest_.size() < token.size() || lower_case(rest_.substr(0, token.size())) != token) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Real sum(int depth) {
    Real total = product(depth);
    while (true) {
      if (take("+")) {
        total += product(depth);
      } else if (take("-")) {
        total -= product(depth);
      } else {
        return total;
      }
    }
  }

  Real product(int depth) {
    Real total = factor(depth);
    while (true) {
      if (take("*")) {
        total = total * factor(depth);
      } else if (take("/")) {
        const Real divisor = factor(depth);
        if (divisor == Real(0)) fail("divides by zero. Correct the divisor");
        total = total / divisor;
      } else {
        return total;
      }
    }
  }

  Real bracketed(int depth) {
    if (!take("(")) fail_to_read();
    const Real inner = sum(depth + 1);
    if (!take(")")) fail("lacks a closing bracket");
    return inner;
  }

  Real factor(int depth) {
    if (depth > limit::nesting) fail(fmt::format("is nested deeper than the limit of {}", limit::nesting));
    rest_ = trimmed(rest_);
    if (Real number{}; take_decimal(rest_, number)) return number;
    if (take("-")) return -factor(depth + 1);
    if (take("+")) return factor(depth + 1);
    if (take("pi")) {
      if (is_exact<Real>) fail("holds pi, which is not exact. Use a fraction");
      return Real(pi);
    }
    if (!take("sqrt")) return bracketed(depth);
    const Real inner = bracketed(depth);
    if (inner < Real(0)) fail("takes the square root of a negative number");
    return square_root(inner);
  }

  std::string_view whole_;
  std::string_view rest_;
};

/// Throws InputError with the cause, for the caller to say where.
template <class Real> Real evaluate(std::string_view text) { return Expression<Real>(text).value(); }

} // namespace carom::detail

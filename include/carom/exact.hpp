// Impacts in exact arithmetic. This part is built when GMP is found; CAROM_HAS_EXACT then is defined.
#pragma once

#include "carom/io.hpp"

#include <compare>

namespace carom {

/// A number a + b √d, with fractions a and b and a whole number d. Arithmetic throws InputError when
/// two different roots meet, or when a number would pass 20,000 digits.
class Exact {
public:
  Exact() = default;
  Exact(int value);
  /// The double's own binary value. For a decimal, use `parse`.
  explicit Exact(double value);

  /// As a scene writes it: "0.1" is a tenth, and "1/3" a third.
  static Exact parse(std::string_view text);
  /// In lowest terms: "6", "-1/3", "1/2 + 3/4*sqrt(3)".
  std::string text() const;

  friend double to_double(const Exact& value);
  /// Throws InputError unless the root has this same form.
  friend Exact square_root(const Exact& value);

  friend Exact operator-(const Exact& a);
  friend Exact operator+(const Exact& a, const Exact& b);
  friend Exact operator-(const Exact& a, const Exact& b);
  friend Exact operator*(const Exact& a, const Exact& b);
  friend Exact operator/(const Exact& a, const Exact& b);
  Exact& operator+=(const Exact& b) { return *this = *this + b; }
  Exact& operator-=(const Exact& b) { return *this = *this - b; }
  friend bool operator==(const Exact& a, const Exact& b);
  friend std::strong_ordering operator<=>(const Exact& a, const Exact& b);

  struct Value;

private:
  explicit Exact(Value value);

  /// Null is zero.
  std::shared_ptr<const Value> value_;
};

using ExactScene = BasicScene<Exact>;
using ExactResult = BasicResult<Exact>;

ExactScene read_exact_scene(const std::filesystem::path& file);
ExactScene parse_exact_scene(std::string_view text, std::string_view source = "scene");

/// As `resolve`, with contacts and ties decided exactly. Throws InputError if the scene or its law
/// needs more than one square root's arithmetic, or too many digits.
ExactResult resolve_exactly(ExactScene scene);

/// The same result in doubles.
Result rounded(const ExactResult& result);

void write_scene(std::ostream& out, const ExactScene& scene);
void write_json(std::ostream& out, const ExactResult& result, Listing listing = Listing::everything);
void write_table(std::ostream& out, const ExactResult& result, Listing listing = Listing::everything);
/// As `Output::finish`. A .json file keeps the exact numbers; the others get them rounded.
void finish_exactly(Output& output, const ExactResult& result);

} // namespace carom

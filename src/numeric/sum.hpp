#pragma once

#include "numeric/real.hpp"

namespace carom::detail {

/// A sum that carries its round-off along (Neumaier 1974), so a million terms lose no digits.
template <class Real> class Sum {
public:
  void add(const Real& term) {
    const Real next = total_ + term;
    if constexpr (!is_exact<Real>) {
      lost_ += magnitude(total_) >= magnitude(term) ? (total_ - next) + term : (term - next) + total_;
    }
    total_ = next;
  }
  Real value() const { return total_ + lost_; }

private:
  Real total_{};
  Real lost_{};
};

} // namespace carom::detail

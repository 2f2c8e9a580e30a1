#pragma once

#include "resolver/resolver.hpp"

#include <optional>

namespace carom::detail {

/// The symmetry of an impact, whatever turn or mirror it comes from. Contacts are alike when they have
/// the same speed, restitution, stiffness, friction and slip, and act alike on contacts that are alike in their turn.
/// That is found by refining colours until nothing changes (Weisfeiler and Leman 1968).
class Symmetry {
public:
  explicit Symmetry(const Problem<double>& problem);

  /// Whether like contacts ended at like speeds; nothing if no two contacts that matter are alike.
  std::optional<bool> is_kept_by(const ImpactState<double>& end) const;

private:
  /// Each holds two or more rows.
  std::vector<std::vector<Index>> classes_;
};

} // namespace carom::detail

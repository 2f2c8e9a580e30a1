#pragma once

#include "solver/linear/sparse_rows.hpp"

namespace carom::detail {

/// The steps of one impact, as far as a budget allows.
template <class Real> struct Trace {
  static constexpr std::size_t most_steps = 10'000;
  static constexpr std::size_t most_entries = 2'000'000;

  /// A row for each step: the impulses that it gave, and the coordinates that it set.
  SparseRows<Real> impulses;
  SparseRows<Real> velocities;
  bool recording = false;
  bool cut_short = false;

  void start(bool wanted) {
    impulses.clear();
    velocities.clear();
    recording = wanted;
    cut_short = false;
  }

  void end_step() {
    if (!recording) return;
    if (impulses.size() == most_steps || velocities.entry_count() > most_entries) {
      recording = false;
      cut_short = true;
      return;
    }
    impulses.end_row();
    velocities.end_row();
  }

  /// Calls `visit(impulses, changed coordinates, all velocities)` for each step.
  template <class Visit> void replay(std::vector<Real> velocity, Visit visit) const {
    for (Index step = 0; step < impulses.size(); ++step) {
      for (const auto& [column, value] : velocities[step]) velocity[column] = value;
      visit(impulses[step], velocities[step], velocity);
    }
  }
};

} // namespace carom::detail

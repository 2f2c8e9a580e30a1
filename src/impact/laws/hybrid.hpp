// The fastest contact, with every other approaching contact on its two bodies, in one Newton step.
#pragma once

#include "impact/laws/one_at_a_time.hpp"

namespace carom::detail {

template <class Real> void hybrid(Impact<Real>& impact) {
  const Problem<Real>& problem = impact.state.problem();
  SparseRows<bool> bodies_of;
  for (Index row = 0; row < problem.rows.size(); ++row) {
    Index last = no_index;
    for (const auto& entry : problem.rows[row]) {
      if (problem.owner[entry.column] != last) bodies_of.add(last = problem.owner[entry.column], true);
    }
    bodies_of.end_row();
  }
  SparseRows<bool> rows_on;
  rows_on.assign_transpose(
      bodies_of, problem.owner.empty() ? 0 : *std::max_element(problem.owner.begin(), problem.owner.end()) + 1);

  OneAtATime<Real> turns(impact, Order::fastest, false);
  std::vector<Index> chosen;
  const auto step = [&](Index fastest) {
    chosen.clear();
    for (const auto& body : bodies_of[fastest]) {
      for (const auto& row : rows_on[body.column]) {
        if (turns.wants_step(row.column)) chosen.push_back(row.column);
      }
    }
    impact.newton_step_with_joints(chosen);
  };
  turns.run(step, true);
}

} // namespace carom::detail

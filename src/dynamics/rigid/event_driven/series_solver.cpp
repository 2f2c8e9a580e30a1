#include "dynamics/rigid/event_driven/series_solver.hpp"

#include "numeric/limits.hpp"

namespace carom::detail {

/// Sets the active rows' values to their term k + 1 of speed, and returns the largest.
double SeriesSolver::measure_term(int k) {
  double largest = 0;
  for (Index i = 0; i < active_.rows.size(); ++i) {
    const ActiveConstraints::ActiveRow& active = active_.rows[i];
    active_.values[i] = active.friction
                            ? dot(active.axis, series_.slip_term(active.constraint, *active.friction, k + 1))
                            : earlier_[i] + series_.latest_speed(active.constraint, k + 1);
    if (active.independent) largest = std::max(largest, std::abs(active_.values[i]));
  }
  return largest;
}

/// Each pass takes out the round-off of the last, which matters where heavy bodies rest on light. At a ratio of 1e12
/// a pass gains only a few digits, so they go on while they gain any.
void SeriesSolver::constrain_term(int k) {
  const std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  if (rows.empty()) return;
  earlier_.clear();
  for (const ActiveConstraints::ActiveRow& active : rows)
    earlier_.push_back(active.friction ? 0 : series_.earlier_speed(active.constraint, k + 1));
  const bool early = rows.size() > 2 && k < 3 && (k == 0 || active_.island().constraints.size() > 1);
  // Rows that are only nearly redundant leave a little of what they share.
  const int usual_passes = early || active_.shares_changes() ? 2 : 1;
  const int passes = active_.has_unequal_masses() ? 3 : usual_passes;
  double last = 0;
  for (int pass = 0; pass < (active_.has_unequal_masses() ? threshold::most_passes : passes); ++pass) {
    const double largest = measure_term(k);
    if (pass >= passes && !(threshold::pass_gain * largest < last)) break;
    last = largest;
    active_.solve();
    series_.correct_term(k, active_.change);
    for (Index i = 0; i < rows.size(); ++i) {
      const ActiveConstraints::ActiveRow& active = rows[i];
      const double force = active_.values[i] * (k + 1) / series_.unit();
      if (active.friction) {
        series_.add_friction(active.constraint, *active.friction, k, active.axis * force);
      } else {
        series_.add_force(active.constraint, k, force);
      }
    }
  }
}

bool SeriesSolver::take_headings() {
  for (Index i = 0; i < active_.island().constraints.size(); ++i) {
    Constraint& constraint = active_.island().constraints[i];
    for (const Friction::Kind kind : friction_kinds) {
      Friction& friction = constraint.frictions[kind];
      if (!constraint.active || !friction.slides()) continue;
      if (friction.mode == Friction::Mode::slips &&
          !(length(series_.drag(i, kind).motion.part[0]) > constraint.slow_slip / 2))
        return false;
      friction.heading = series_.drag(i, kind).heading[0];
    }
  }
  return true;
}

void SeriesSolver::take_forces() {
  for (Index i = 0; i < active_.island().constraints.size(); ++i) {
    Constraint& constraint = active_.island().constraints[i];
    series_.take_force(i, constraint);
    for (const Friction::Kind kind : friction_kinds) {
      if (constraint.active && constraint.frictions[kind].acts())
        constraint.frictions[kind].force = series_.drag(i, kind).force[0];
    }
  }
}

double SeriesSolver::longest_steady_step() const {
  return std::clamp(elapsed(active_.island().since, world_.now) / series_.unit(), threshold::first_span,
                    threshold::longest_span);
}

double SeriesSolver::longest_step() const {
  // Errors are measured against the motion itself where that is small, as in a stiff spring's.
  double travel = 0;
  for (const BodySeries& member : series_.members()) {
    travel = std::max(travel, size_of(member.position[1]) + size_of(member.position[2]));
  }
  const bool has_friction = active_.island().has_friction();
  double span = longest_steady_step();
  for (const BodySeries& member : series_.members()) {
    const double size = std::min(world_.bodies[member.body].size,
                                 world_.bodies[active_.island().bodies[0]].size * threshold::widest_size_ratio);
    const double tolerance = world_.precision.step_error *
                             std::clamp(threshold::size_in_travels * travel, threshold::least_travel * size, size);
    span = trusted_span(member.position, tolerance, span);
    // In a very short step, a small error of position is a large one of velocity.
    for (int k = series_order - 1; k <= series_order; ++k)
      span = trusted_span(size_of(member.position[k]), k - 1, threshold::velocity_errors * tolerance, span);
    for (int axis = 0; member.turns && axis < world_.dimension; ++axis) {
      span = trusted_span(member.axes[axis], world_.precision.step_error, span);
    }
    // Friction spins up balls, whose axes are not followed.
    for (int k = series_order - 2; k < series_order && (has_friction || world_.bodies[member.body].drag.angular > 0);
         ++k) {
      span = trusted_span(size_of(member.spin[k]) * series_.unit() * std::min(size, limit::largest_number), k,
                          threshold::spin_errors * tolerance, span);
    }
  }
  for (Index i = 0; i < active_.island().constraints.size(); ++i) {
    // A contact may race round a rim while the bodies hardly move.
    const Constraint& constraint = active_.island().constraints[i];
    if (constraint.form != Constraint::Form::rim) continue;
    span = trusted_span(series_.track(i).arm_b, threshold::rim_place_error * constraint.size, span);
  }
  for (Index i = 0; world_.soft && i < active_.island().constraints.size(); ++i) {
    const Constraint& constraint = active_.island().constraints[i];
    if (constraint.is_soft_contact()) span = series_.soft(i).trusted_until(constraint, span);
  }
  return span;
}

double SeriesSolver::finish_series() {
  const int order = series_.is_steady() ? 2 : series_order;
  for (int k = 1; k < order - 1; ++k) {
    series_.add_term(k, true);
    constrain_term(k);
  }
  series_.finish(order);
  return order == series_order ? longest_step() : longest_steady_step();
}

void SeriesSolver::give_paths(double duration) {
  for (Index i = 0; i < active_.island().bodies.size(); ++i) {
    const BodySeries& member = series_.members()[i];
    const Motion& motion = world_.motion(member.body);
    Path& path = world_.bodies[member.body].path;
    path = {world_.now,   later(world_.now, duration), series_.unit(), member.position, member.spin,
            motion.angle, motion.orientation};
    trim(path.position, 0);
    trim(path.spin, 0);
  }
}

} // namespace carom::detail

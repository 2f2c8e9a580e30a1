#include "dynamics/rigid/event_driven/active_constraints.hpp"

#include "dynamics/rigid/islands/pace.hpp"
#include "solver/lcp/row_basis.hpp"

namespace carom::detail {

double ActiveConstraints::room(const ActiveRow& active) const {
  const Constraint& constraint = island_->constraints[active.constraint];
  if (constraint.is_box()) return constraint.max_force - std::abs(constraint.force);
  if (!active.friction) return constraint.is_one_sided() ? constraint.force : infinity;
  const Friction& friction = constraint.frictions[*active.friction];
  return std::min(friction.coefficient * constraint.force - length(friction.force), constraint.force / 2);
}

/// A box holds a speed, and has no gap to keep.
JacobianRow ActiveConstraints::row_of(const Constraint& constraint) const {
  JacobianRow row = world_.row(constraint);
  if (constraint.is_box()) row.gap = 0;
  return row;
}

void ActiveConstraints::list(Island& island) {
  island_ = &island;
  rows.clear();
  sliders_.clear();
  self_stresses_.clear();
  for (Index i = 0; i < island.constraints.size(); ++i) {
    const Constraint& constraint = island.constraints[i];
    if (!constraint.active) continue;
    const JacobianRow row = row_of(constraint);
    rows.push_back({.constraint = i, .row = row});
    for (const Friction::Kind kind : friction_kinds) {
      if (!constraint.frictions[kind].sticks()) continue;
      FrictionAxes axes(kind, row.normal, world_.dimension);
      // Which axis is left out as redundant must not depend on the frame.
      axes.turn_towards(constraint.frictions[kind].force);
      for (const Vector& axis : axes) {
        rows.push_back({i, kind, axis, world_.friction_row(constraint, row, kind, axis)});
      }
    }
  }
  values.resize(rows.size());
  const auto is_bounded = [](const Constraint& constraint) { return constraint.has_friction() || constraint.is_box(); };
  if (island.constraints.size() == 1 || std::none_of(island.constraints.begin(), island.constraints.end(), is_bounded))
    return;

  // Of rows that depend on each other, the last are kept. Those take every change, so they need the most room.
  std::stable_sort(rows.begin(), rows.end(), [&](const ActiveRow& p, const ActiveRow& q) { return room(p) < room(q); });
}

std::ptrdiff_t ActiveConstraints::rank() const {
  return std::count_if(rows.begin(), rows.end(), [](const ActiveRow& active) { return active.independent; });
}

void ActiveConstraints::factor(Island& island) {
  factor(island, island.has_friction() ? threshold::redundant_friction_pivot : redundant_pivot);
}

void ActiveConstraints::factor(Island& island, double least_pivot) {
  list(island);
  if (rows.empty()) return;
  problem_.clear();
  for (const ActiveRow& active : rows) {
    world_.add_entries(island.constraints[active.constraint], active.row, problem_.rows);
    problem_.rows.end_row();
  }
  for (const Index body : island.bodies) {
    problem_.inverse_mass.insert(problem_.inverse_mass.end(), world_.freedoms, world_.bodies[body].mass);
  }
  const auto [lightest, heaviest] = mass_range(world_, island.bodies);
  const auto is_joint = [](const Constraint& constraint) { return constraint.is_equality(); };
  const auto factor_with = [&](SparseResponse<double>& response) {
    response_ = &response;
    response.assemble(problem_);
    if (&response == &judge_ && std::count_if(island.constraints.begin(), island.constraints.end(), is_joint) > 1) {
      factor_basis(response, problem_, least_pivot);
    } else {
      response.factor(independent_, [](Index) { return 0.0; });
    }
    for (Index i = 0; i < rows.size(); ++i) independent_[i] = rows[i].independent = !response.is_left_out(i);
  };
  independent_.assign(rows.size(), 1);
  judge_.set_least_pivot(least_pivot);
  const bool unequal = heaviest > threshold::unequal_masses * lightest;
  if (unequal) factor_with(judge_);
  std::fill(problem_.inverse_mass.begin(), problem_.inverse_mass.end(), 1.0);
  factor_with(unequal ? weighed_ : judge_);
}

Twist ActiveConstraints::change_of(Index slot) const {
  return world_.unscaled(world_.bodies[island_->bodies[slot]], &change[slot * world_.freedoms]);
}

/// Joints may be redundant only to the digits of their file, and those are shares of the linkage's lengths.
double ActiveConstraints::joint_play() const {
  double reach = 0;
  bool redundant = false;
  for (const ActiveRow& active : rows) {
    const Constraint& constraint = island_->constraints[active.constraint];
    if (!constraint.is_equality()) continue;
    reach = std::max({reach, constraint.size, constraint.rest, size_of(constraint.on_b)});
    redundant = redundant || !active.independent;
  }
  return redundant ? world_.precision.step_overlap * reach : 0;
}

/// Where supports are redundant, friction that is full keeps its share of the normal force, and the others take
/// the changes. Or it would pass its limit at once, and again after each new start.
void ActiveConstraints::spare_full_friction() {
  const std::ptrdiff_t first_rank = rank();
  if (first_rank == std::ssize(rows)) return;
  std::vector<std::pair<Friction*, Friction>> spared;
  for (Constraint& constraint : island_->constraints) {
    for (Friction& friction : constraint.frictions) {
      const double force = length(friction.force);
      if (!constraint.active || !friction.sticks() ||
          !(constraint.force > 0 && force > threshold::full_friction * friction.coefficient * constraint.force))
        continue;
      spared.emplace_back(&friction, friction);
      friction = {std::min(force / constraint.force, friction.coefficient), Friction::Mode::creeps, friction.force,
                  friction.force / -force};
    }
  }
  if (spared.empty()) return;
  factor(*island_);
  if (rank() == first_rank) return;
  for (const auto& [friction, before] : spared) *friction = before;
  factor(*island_);
}

void ActiveConstraints::follow_bodies() {
  for (ActiveRow& active : rows) {
    const Constraint& constraint = island_->constraints[active.constraint];
    const JacobianRow own = row_of(constraint);
    active.row = active.friction ? world_.friction_row(constraint, own, *active.friction, active.axis) : own;
  }
}

void ActiveConstraints::add_drag(const ActiveRow& active) {
  const Constraint& constraint = island_->constraints[active.constraint];
  JacobianRow sum;
  for (const Friction::Kind kind : friction_kinds) {
    const Friction& friction = constraint.frictions[kind];
    if (!friction.slides()) continue;
    const JacobianRow part =
        world_.friction_row(constraint, active.row, kind, friction.heading * -friction.coefficient);
    sum.normal += part.normal;
    sum.torque_a += part.torque_a;
    sum.torque_b += part.torque_b;
  }
  world_.add_entries(constraint, sum, drags_);
  drags_.end_row();
}

void ActiveConstraints::answer(std::span<const SparseRows<double>::Entry> push, std::vector<double>& impulses) {
  change.assign(problem_.inverse_mass.size(), 0);
  for (const auto& [column, value] : push) change[column] = value;
  impulses.resize(rows.size());
  for (Index i = 0; i < rows.size(); ++i) impulses[i] = problem_.rows.dot(i, change);
  response_->solve(impulses);
}

void ActiveConstraints::find_self_stresses() {
  const std::size_t count = rows.size() - static_cast<std::size_t>(rank());
  if (count == 0 || count > threshold::most_self_stresses) return;
  double largest = 0;
  for (const ActiveRow& active : rows)
    largest = std::max(largest, std::abs(island_->constraints[active.constraint].force));
  if (largest == 0) return;
  for (const ActiveRow& active : rows) {
    self_stresses_.weights.push_back(1 /
                                     std::clamp(room(active) / largest, threshold::least_room, threshold::ample_room));
  }
  for (Index i = 0; i < rows.size(); ++i) {
    if (rows[i].independent) continue;
    std::vector<double> stress;
    answer(problem_.rows[i], stress);
    stress[i] = -1;
    self_stresses_.add(std::move(stress));
  }
}

bool ActiveConstraints::add_drags() {
  const auto slides = [this](const ActiveRow& active) {
    const Frictions& frictions = island_->constraints[active.constraint].frictions;
    return !active.friction && std::any_of(frictions.begin(), frictions.end(), std::mem_fn(&Friction::slides));
  };
  if (std::any_of(rows.begin(), rows.end(), slides)) find_self_stresses();
  drags_.clear();
  for (Index i = 0; i < rows.size(); ++i) {
    if (!slides(rows[i]) || !(rows[i].independent || shares_changes())) continue;
    sliders_.push_back(i);
    add_drag(rows[i]);
  }
  if (sliders_.empty()) return true;
  if (sliders_.size() > threshold::most_sliders) return false;

  if (answers_.size() < sliders_.size()) answers_.resize(sliders_.size());
  coupling_.matrix.set_zero(drags_.size());
  for (Index s = 0; s < drags_.size(); ++s) {
    answer(drags_[s], answers_[s]);
    self_stresses_.remove_from(answers_[s]);
    for (Index r = 0; r < drags_.size(); ++r) coupling_.matrix[r][s] = answers_[s][sliders_[r]] + (r == s ? 1 : 0);
  }
  return coupling_.factor(threshold::sliding_pivot);
}

void ActiveConstraints::solve() {
  for (double& value : values) value = -value;
  response_->solve(values);
  self_stresses_.remove_from(values);
  change.assign(problem_.inverse_mass.size(), 0);
  if (!sliders_.empty()) {
    slider_forces_.clear();
    for (const Index active : sliders_) slider_forces_.push_back(values[active]);
    coupling_.solve(slider_forces_);
  }
  for (Index s = 0; s < sliders_.size(); ++s) {
    for (Index i = 0; i < rows.size(); ++i) values[i] -= answers_[s][i] * slider_forces_[s];
    for (const auto& [column, value] : drags_[s]) change[column] += value * slider_forces_[s];
  }
  for (Index i = 0; i < rows.size(); ++i) {
    for (const auto& [column, value] : problem_.rows[i]) change[column] += value * values[i];
  }
}

} // namespace carom::detail

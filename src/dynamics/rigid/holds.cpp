#include "dynamics/rigid/holds.hpp"

#include "dynamics/rigid/pace.hpp"
#include "solver/row_basis.hpp"

namespace carom::detail {
namespace {

/// Their coupling is dense, so more are cheaper in a crowd.
constexpr std::size_t most_sliders = 200;

} // namespace

void Holds::list(const Island& island) {
  island_ = &island;
  holds.clear();
  sliders_.clear();
  for (Index i = 0; i < island.ties.size(); ++i) {
    const Tie& tie = island.ties[i];
    if (!tie.held) continue;
    const Row row = stage_.row(tie);
    holds.push_back({.tie = i, .row = row});
    for (const Friction::Kind kind : friction_kinds) {
      if (!tie.frictions[kind].sticks()) continue;
      for (const Vector& axis : FrictionAxes(kind, row.normal, stage_.dimension)) {
        holds.push_back({i, kind, axis, stage_.friction_row(tie, row, kind, axis)});
      }
    }
  }
  values.resize(holds.size());
  if (!stage_.model->is_rough() || island.ties.size() == 1) return;

  // Of rows that depend on each other, the last are kept. Those take every change, so they need the most room.
  const auto room = [&](const Hold& hold) {
    const Tie& tie = island.ties[hold.tie];
    if (!hold.friction) return tie.is_one_sided() ? tie.force : infinity;
    const Friction& friction = tie.frictions[*hold.friction];
    return std::min(friction.coefficient * tie.force - length(friction.force), tie.force / 2);
  };
  std::stable_sort(holds.begin(), holds.end(), [&](const Hold& p, const Hold& q) { return room(p) < room(q); });
}

std::ptrdiff_t Holds::rank() const {
  return std::count_if(holds.begin(), holds.end(), [](const Hold& hold) { return hold.independent; });
}

void Holds::factor(const Island& island) { factor(island, stage_.model->is_rough() ? 1e-8 : redundant_pivot); }

void Holds::factor(const Island& island, double least_pivot) {
  list(island);
  if (holds.empty()) return;
  problem_.clear();
  for (const Hold& hold : holds) {
    stage_.add_entries(island.ties[hold.tie], hold.row, problem_.rows);
    problem_.rows.end_row();
  }
  for (const Index body : island.bodies) {
    problem_.inverse_mass.insert(problem_.inverse_mass.end(), stage_.freedoms, stage_.movers[body].mass);
  }
  const auto [lightest, heaviest] = mass_range(stage_, island.bodies);
  const auto is_joint = [](const Tie& tie) { return tie.role == Tie::Role::joint; };
  const auto factor_with = [&](SparseResponse<double>& response) {
    response_ = &response;
    response.assemble(problem_);
    if (&response == &judge_ && std::count_if(island.ties.begin(), island.ties.end(), is_joint) > 1) {
      factor_basis(response, problem_, least_pivot);
    } else {
      response.factor(independent_, [](Index) { return 0.0; });
    }
    for (Index i = 0; i < holds.size(); ++i) independent_[i] = holds[i].independent = !response.is_left_out(i);
  };
  independent_.assign(holds.size(), 1);
  judge_.set_least_pivot(least_pivot);
  const bool unequal = heaviest > 100 * lightest;
  if (unequal) factor_with(judge_);
  std::fill(problem_.inverse_mass.begin(), problem_.inverse_mass.end(), 1.0);
  factor_with(unequal ? weighed_ : judge_);
}

void Holds::follow_bodies() {
  for (Hold& hold : holds) {
    const Tie& tie = island_->ties[hold.tie];
    const Row own = stage_.row(tie);
    hold.row = hold.friction ? stage_.friction_row(tie, own, *hold.friction, hold.axis) : own;
  }
}

void Holds::add_drag(const Hold& hold) {
  const Tie& tie = island_->ties[hold.tie];
  Row sum;
  for (const Friction::Kind kind : friction_kinds) {
    const Friction& friction = tie.frictions[kind];
    if (!friction.slides()) continue;
    const Row part = stage_.friction_row(tie, hold.row, kind, friction.heading * -friction.coefficient);
    sum.normal += part.normal;
    sum.torque_a += part.torque_a;
    sum.torque_b += part.torque_b;
  }
  stage_.add_entries(tie, sum, drags_);
  drags_.end_row();
}

bool Holds::add_drags() {
  drags_.clear();
  for (Index i = 0; i < holds.size(); ++i) {
    const Frictions& frictions = island_->ties[holds[i].tie].frictions;
    const auto slides = [](const Friction& friction) { return friction.slides(); };
    if (holds[i].friction || !holds[i].independent || std::none_of(frictions.begin(), frictions.end(), slides))
      continue;
    sliders_.push_back(i);
    add_drag(holds[i]);
  }
  if (sliders_.empty()) return true;
  if (sliders_.size() > most_sliders) return false;

  if (answers_.size() < sliders_.size()) answers_.resize(sliders_.size());
  coupling_.matrix.set_zero(drags_.size());
  for (Index s = 0; s < drags_.size(); ++s) {
    change.assign(problem_.inverse_mass.size(), 0);
    for (const auto& [column, value] : drags_[s]) change[column] = value;
    answers_[s].resize(holds.size());
    for (Index i = 0; i < holds.size(); ++i) answers_[s][i] = problem_.rows.dot(i, change);
    response_->solve(answers_[s]);
    for (Index r = 0; r < drags_.size(); ++r) coupling_.matrix[r][s] = answers_[s][sliders_[r]] + (r == s ? 1 : 0);
  }
  return coupling_.factor(1e-6);
}

void Holds::solve() {
  for (double& value : values) value = -value;
  response_->solve(values);
  change.assign(problem_.inverse_mass.size(), 0);
  if (!sliders_.empty()) {
    slider_forces_.clear();
    for (const Index hold : sliders_) slider_forces_.push_back(values[hold]);
    coupling_.solve(slider_forces_);
  }
  for (Index s = 0; s < sliders_.size(); ++s) {
    for (Index i = 0; i < holds.size(); ++i) values[i] -= answers_[s][i] * slider_forces_[s];
    for (const auto& [column, value] : drags_[s]) change[column] += value * slider_forces_[s];
  }
  for (Index i = 0; i < holds.size(); ++i) {
    for (const auto& [column, value] : problem_.rows[i]) change[column] += value * values[i];
  }
}

} // namespace carom::detail

#include "solver/stepping/cold_solver.hpp"

namespace carom::detail {

template <class Visit> void ColdSolver::for_each_entry(const BlockRow& row, Visit visit) const {
  for (const auto& [body, values] : {std::pair(row.a, &row.on_a), std::pair(row.b, &row.on_b)}) {
    for (Index k = 0; body != no_index && k < freedoms_; ++k) visit(body * freedoms_ + k, (*values)[k]);
  }
}

double ColdSolver::slack_of(const BlockRow& row) const {
  double slack = row.slack;
  for_each_entry(row, [&](Index column, double value) { slack += value * change_[column]; });
  return slack;
}

void ColdSolver::set_impulse(BlockRow& row, double impulse) {
  for_each_entry(row, [&](Index column, double value) { change_[column] += value * (impulse - row.impulse); });
  row.impulse = impulse;
}

/// Each friction in turn moves towards stopping its slip, within the limit that the normal impulses now give it.
void ColdSolver::rub(BlockProblem& problem) {
  for (const BlockCone& cone : problem.cones) {
    const std::span rows = std::span(problem.rows).subspan(cone.first, cone.count);
    double response = 0;
    for (const BlockRow& row : rows) response += row.response();
    if (response == 0) continue;
    std::array<double, 2> wanted{};
    for (Index k = 0; k < cone.count; ++k) wanted.at(k) = rows[k].impulse - slack_of(rows[k]) / response;
    const double size = std::sqrt(square(wanted[0]) + square(wanted[1]));
    const double limit = cone.coefficient * problem.rows[cone.normal].impulse;
    for (Index k = 0; k < cone.count; ++k) set_impulse(rows[k], wanted.at(k) * (size > limit ? limit / size : 1));
  }
}

/// A box at its bound is a one-sided row that takes back what is too much of that. Any other is an equality.
bool ColdSolver::project(BlockProblem& problem, double tolerance) {
  const auto sense = [this](Index i) { return sides_[i] > 0 ? -1.0 : 1.0; };
  for (const Index i : normals_) set_impulse(problem.rows[i], sides_[i] == 0 ? 0 : sides_[i] * problem.rows[i].bound);
  projection_.clear();
  projection_.inverse_mass.assign(change_.size(), 1);
  // So that redundant rows may disagree by a part of the tolerance.
  projection_.background_speed = tolerance / (8 * tolerance::inconsistent);
  projection_.lock = tolerance::finest_lock;
  for (const Index i : normals_) {
    const BlockRow& row = problem.rows[i];
    for_each_entry(row, [&](Index column, double value) { projection_.rows.add(column, value * sense(i)); });
    const bool equality = row.equality && sides_[i] == 0;
    projection_.end_row(slack_of(row) * sense(i), equality, equality);
  }
  if (solver_.solve(projection_) != Verdict::solved) return false;
  const Iterate<double>& answer = solver_.answer();
  for (Index k = 0; k < normals_.size(); ++k)
    problem.rows[normals_[k]].impulse += answer.impulse[k] * sense(normals_[k]);
  for (Index j = 0; j < change_.size(); ++j) change_[j] += answer.change[j];
  return answer.residual() <= tolerance;
}

/// A box goes to its bound if it passes that, or if no motion could meet it.
bool ColdSolver::press(BlockProblem& problem, double tolerance) {
  for (std::size_t tries = 0; tries <= 2 * normals_.size(); ++tries) {
    const bool solved = project(problem, tolerance);
    bool moved = false;
    for (const Index i : normals_) {
      const BlockRow& row = problem.rows[i];
      if (!row.is_box() || (solved ? std::abs(row.impulse) <= row.bound : sides_[i] != 0)) continue;
      sides_[i] = std::copysign(1.0, solved ? row.impulse : -slack_of(row));
      moved = true;
    }
    if (!moved) return solved;
  }
  return false;
}

bool ColdSolver::solve(BlockProblem& problem, Index bodies, double tolerance) {
  change_.assign(bodies * freedoms_, 0);
  Flags rubs(problem.rows.size(), 0);
  for (const BlockCone& cone : problem.cones) std::fill_n(rubs.begin() + cone.first, cone.count, 1);
  normals_.clear();
  sides_.clear();
  for (Index i = 0; i < problem.rows.size(); ++i) {
    const BlockRow& row = problem.rows[i];
    if (!rubs[i]) normals_.push_back(i);
    sides_.push_back(row.is_box() && !row.seems_to_hold() ? std::copysign(1.0, -row.slack) : 0);
  }
  for (int turns = problem.cones.empty() ? 0 : 2; turns > 0; --turns) {
    if (!press(problem, tolerance)) return false;
    rub(problem);
  }
  return press(problem, tolerance);
}

} // namespace carom::detail

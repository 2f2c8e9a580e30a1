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

bool ColdSolver::press(BlockProblem& problem, double tolerance) {
  for (const Index i : normals_) set_impulse(problem.rows[i], 0);
  projection_.clear();
  projection_.inverse_mass.assign(change_.size(), 1);
  // So that redundant rows may disagree by a part of the tolerance.
  projection_.background_speed = tolerance / (8 * tolerance::inconsistent);
  projection_.lock = tolerance::finest_lock;
  for (const Index i : normals_) {
    const BlockRow& row = problem.rows[i];
    for_each_entry(row, [&](Index column, double value) { projection_.rows.add(column, value); });
    projection_.end_row(slack_of(row), row.equality, row.equality);
  }
  if (solver_.solve(projection_) != Verdict::solved) return false;
  const Iterate<double>& answer = solver_.answer();
  for (Index k = 0; k < normals_.size(); ++k) problem.rows[normals_[k]].impulse = answer.impulse[k];
  for (Index j = 0; j < change_.size(); ++j) change_[j] += answer.change[j];
  return answer.residual() <= tolerance;
}

bool ColdSolver::solve(BlockProblem& problem, Index bodies, double tolerance) {
  change_.assign(bodies * freedoms_, 0);
  Flags rubs(problem.rows.size(), 0);
  for (const BlockCone& cone : problem.cones) std::fill_n(rubs.begin() + cone.first, cone.count, 1);
  normals_.clear();
  for (Index i = 0; i < problem.rows.size(); ++i) {
    if (!rubs[i]) normals_.push_back(i);
  }
  for (int turns = problem.cones.empty() ? 0 : 2; turns > 0; --turns) {
    if (!press(problem, tolerance)) return false;
    rub(problem);
  }
  return press(problem, tolerance);
}

} // namespace carom::detail

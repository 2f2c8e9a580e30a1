#include "dynamics/rigid/event_driven/equilibrium.hpp"

#include "dynamics/rigid/state/thresholds.hpp"
#include "resolver/locks.hpp"

namespace carom::detail {
namespace {

template <class Visit> void for_each_entry(const BlockRow& row, Index freedoms, Visit visit) {
  for (Index k = 0; k < freedoms; ++k) {
    if (row.a != no_index && row.on_a[k] != 0) visit(row.a * freedoms + k, row.on_a[k]);
    if (row.b != no_index && row.on_b[k] != 0) visit(row.b * freedoms + k, row.on_b[k]);
  }
}

} // namespace

double slack_after(const BlockRow& row, const WarmSolver& solver, Index freedoms) {
  double slack = row.slack;
  for_each_entry(row, freedoms, [&](Index column, double value) {
    slack += value * solver.change(column / freedoms)[column % freedoms];
  });
  return slack;
}

Flags Equilibrium::list_contacts(const Flags& may_stick) {
  Flags kept;
  const std::vector<BlockCone>& cones = problem_->cones;
  for (Index row = 0, cone = 0; row < problem_->rows.size();) {
    Contact contact{row++};
    bool slips = false;
    for (; cone < cones.size() && cones[cone].normal == contact.normal; ++cone) {
      contact.cones.push_back(cones[cone]);
      slips = slips || !may_stick[cone];
      row += cones[cone].count;
    }
    kept.resize(row, slips);
    if (!slips) contacts_.push_back(std::move(contact));
  }
  return kept;
}

void Equilibrium::apply_kept_impulses() {
  std::vector<double> change(std::size_t{bodies_} * freedoms_);
  for (const BlockRow& row : problem_->rows)
    for_each_entry(row, freedoms_, [&](Index column, double value) { change[column] += value * row.impulse; });
  for (BlockRow& row : problem_->rows)
    for_each_entry(row, freedoms_, [&](Index column, double value) { row.slack += value * change[column]; });
}

/// A drawer that fits exactly could be held by any squeeze of its sides, but nothing squeezes them.
void Equilibrium::smooth_idle_locks(double least_pressing) {
  Problem<double> normals;
  normals.unit_inverse_mass.assign(std::size_t{bodies_} * freedoms_, 1);
  for (const Contact& contact : contacts_) {
    const BlockRow& row = problem_->rows[contact.normal];
    for_each_entry(row, freedoms_, [&](Index column, double value) { normals.rows.add(column, value); });
    normals.rows.end_row();
    normals.joint.push_back(row.equality);
    normals.wall_speed.push_back(0);
  }
  SparseRows<double> columns;
  columns.assign_transpose(normals.rows, normals.unit_inverse_mass.size());
  Solver<double> solver;
  Flags locked;
  LockFinder<double>().find(normals, columns, solver, locked);
  for (Index k = 0; k < contacts_.size(); ++k) {
    const BlockRow& row = problem_->rows[contacts_[k].normal];
    if (locked[k] && row.impulse * row.response() <= least_pressing) contacts_[k].cones.clear();
  }
}

void Equilibrium::add_edge(Edge edge) {
  const BlockRow& normal = problem_->rows[edge[0].first];
  BlockRow& sum = projection_.rows.emplace_back(
      BlockRow{.a = normal.a, .b = normal.b, .equality = normal.equality, .bound = normal.bound});
  for (const auto& [index, factor] : edge) {
    const BlockRow& row = problem_->rows[index];
    for (Index k = 0; k < freedoms_; ++k) {
      sum.on_a[k] += row.on_a[k] * factor;
      sum.on_b[k] += row.on_b[k] * factor;
    }
    sum.slack += row.slack * factor;
  }
  edges_.push_back(std::move(edge));
}

bool Equilibrium::add_edges(double tolerance) {
  const std::vector<BlockRow>& rows = problem_->rows;
  const std::size_t before = edges_.size();
  for (const auto& [normal, cones] : contacts_) {
    Edge edge{{normal, 1}};
    double lift = 0;
    for (const BlockCone& cone : cones) {
      const double slip =
          std::sqrt(square(rows[cone.first].slack) + (cone.count == 2 ? square(rows[cone.first + 1].slack) : 0));
      lift += cone.coefficient * slip;
      for (Index row = cone.first; slip > 0 && row < cone.first + cone.count; ++row)
        edge.emplace_back(row, -cone.coefficient * rows[row].slack / slip);
    }
    if (lift > 0 && (1 - threshold::cone_error) * lift > rows[normal].slack + 2 * tolerance) add_edge(std::move(edge));
  }
  return edges_.size() > before;
}

bool Equilibrium::find(BlockProblem& problem, const Flags& may_stick, const WarmGoal& goal, double least_pressing) {
  problem_ = &problem;
  const Flags kept = list_contacts(may_stick);
  smooth_idle_locks(least_pressing);
  for (Index row = 0; row < kept.size(); ++row) {
    if (!kept[row]) problem.rows[row].impulse = 0;
  }
  apply_kept_impulses();
  for (const Contact& contact : contacts_) add_edge({{contact.normal, 1}});
  for (int round = 0; round == 0 || (round < threshold::most_edge_rounds && add_edges(goal.tolerance)); ++round) {
    if (!solver_.solve(projection_, goal)) return false;
    for (BlockProblem* rows : {&problem, &projection_}) {
      for (BlockRow& row : rows->rows) row.slack = slack_after(row, solver_, freedoms_);
    }
  }
  for (Index k = 0; k < edges_.size(); ++k) {
    for (const auto& [row, factor] : edges_[k]) problem.rows[row].impulse += factor * projection_.rows[k].impulse;
  }
  return true;
}

} // namespace carom::detail

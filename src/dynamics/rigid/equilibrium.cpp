#include "dynamics/rigid/equilibrium.hpp"

namespace carom::detail {
namespace {

/// Of the friction. An equilibrium that needs all but this share of it may be missed.
constexpr double cone_error = 1e-4;
constexpr int most_rounds = 30;

} // namespace

template <class Visit> void Equilibrium::for_each_entry(const BlockRow& row, Visit visit) const {
  for (Index k = 0; k < freedoms_; ++k) {
    if (row.a != no_index) visit(row.a * freedoms_ + k, row.on_a[k]);
    if (row.b != no_index) visit(row.b * freedoms_ + k, row.on_b[k]);
  }
}

double Equilibrium::speed(Index row, const std::vector<double>& change) const {
  double sum = problem_->rows[row].slack;
  for_each_entry(problem_->rows[row], [&](Index column, double value) { sum += value * change[column]; });
  return sum;
}

void Equilibrium::push(Index row, double impulse, std::vector<double>& change) const {
  for_each_entry(problem_->rows[row], [&](Index column, double value) { change[column] += value * impulse; });
}

/// A drawer that fits exactly could be held by any squeeze of its sides, but nothing squeezes them.
Flags Equilibrium::find_idle_locks() {
  Problem<double> contacts;
  contacts.unit_inverse_mass.assign(kept_change_.size(), 1);
  for (const auto& [normal, cones] : normals_) {
    for_each_entry(problem_->rows[normal], [&](Index column, double value) {
      if (value != 0) contacts.rows.add(column, value);
    });
    contacts.rows.end_row();
    contacts.joint.push_back(problem_->rows[normal].equality);
    contacts.wall_speed.push_back(0);
  }
  SparseRows<double> columns;
  columns.assign_transpose(contacts.rows, kept_change_.size());
  Flags locked;
  LockFinder<double>().find(contacts, columns, solver_, locked);
  return locked;
}

void Equilibrium::add_edge(Edge edge) {
  const BlockRow& normal = problem_->rows[edge[0].first];
  BlockRow sum{.a = normal.a, .b = normal.b};
  for (const auto& [index, factor] : edge) {
    const BlockRow& row = problem_->rows[index];
    for (Index k = 0; k < freedoms_; ++k) {
      sum.on_a[k] += row.on_a[k] * factor;
      sum.on_b[k] += row.on_b[k] * factor;
    }
    sum.slack += speed(index, kept_change_) * factor;
  }
  for_each_entry(sum, [this](Index column, double value) {
    if (value != 0) projection_.rows.add(column, value);
  });
  projection_.end_row(sum.slack, normal.equality, normal.equality);
  edges_.push_back(std::move(edge));
}

bool Equilibrium::add_edges(const std::vector<double>& change, double tolerance) {
  const std::size_t before = edges_.size();
  for (const auto& [normal, cones] : normals_) {
    Edge edge{{normal, 1}};
    double lift = 0;
    for (const BlockCone& cone : cones) {
      const std::array slip{speed(cone.first, change), cone.count == 2 ? speed(cone.first + 1, change) : 0};
      const double size = std::sqrt(square(slip[0]) + square(slip[1]));
      lift += cone.coefficient * size;
      for (Index k = 0; size > 0 && k < cone.count; ++k)
        edge.emplace_back(cone.first + k, -cone.coefficient * slip.at(k) / size);
    }
    if (!cones.empty() && (1 - cone_error) * lift > speed(normal, change) + tolerance) add_edge(std::move(edge));
  }
  return edges_.size() > before;
}

bool Equilibrium::find(BlockProblem& problem, const Flags& may_stick, Index bodies, double tolerance) {
  problem_ = &problem;
  kept_change_.assign(std::size_t{bodies} * freedoms_, 0);
  normals_.clear();
  Flags kept(problem.rows.size(), 0);
  for (Index row = 0, cone = 0; row < problem.rows.size(); ++row) {
    if (cone == problem.cones.size() || row < problem.cones[cone].first) {
      normals_.push_back({row, {}});
      continue;
    }
    kept[row] = !may_stick[cone];
    if (kept[row]) push(row, problem.rows[row].impulse, kept_change_);
    if (!kept[row] && row == problem.cones[cone].first) normals_.back().second.push_back(problem.cones[cone]);
    if (row + 1 == problem.cones[cone].first + problem.cones[cone].count) ++cone;
  }
  const Flags locked = find_idle_locks();
  projection_.clear();
  projection_.inverse_mass.assign(kept_change_.size(), 1);
  projection_.background_speed = tolerance / tolerance::inconsistent;
  edges_.clear();
  for (Index k = 0; k < normals_.size(); ++k) {
    const BlockRow& normal = problem.rows[normals_[k].first];
    if (locked[k] && normal.impulse * normal.response() <= tolerance) normals_[k].second.clear();
    add_edge({{normals_[k].first, 1}});
  }

  std::vector<double> change;
  for (int round = 0; round == 0 || (round < most_rounds && add_edges(change, tolerance)); ++round) {
    if (solver_.solve(projection_) != Verdict::solved) return false;
    change = kept_change_;
    for (Index j = 0; j < change.size(); ++j) change[j] += solver_.answer().change[j];
  }
  for (Index row = 0; row < problem.rows.size(); ++row) {
    problem.rows[row].slack = speed(row, change);
    if (!kept[row]) problem.rows[row].impulse = 0;
  }
  for (Index k = 0; k < edges_.size(); ++k) {
    for (const auto& [row, factor] : edges_[k]) problem.rows[row].impulse += factor * solver_.answer().impulse[k];
  }
  return true;
}

} // namespace carom::detail

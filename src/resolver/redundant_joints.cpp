#include "resolver/redundant_joints.hpp"

#include "solver/sparse_response.hpp"

namespace carom::detail {

Flags redundant_joints(const Problem<double>& problem) {
  std::vector<Index> joints;
  double fastest = 0;
  for (Index row = 0; row < problem.rows.size(); ++row) {
    if (!problem.joint[row]) continue;
    joints.push_back(row);
    fastest = std::max(fastest, problem.body_speed[row]);
  }
  if (joints.size() < 2) return {};

  // Moving walls are one more coordinate, so that joints which contradict them are not redundant.
  Projection<double> rows;
  rows.inverse_mass = problem.unit_inverse_mass;
  const auto walls = static_cast<Index>(rows.inverse_mass.size());
  rows.inverse_mass.push_back(1);
  for (const Index row : joints) {
    for (const auto& [column, value] : problem.rows[row]) rows.rows.add(column, value);
    if (problem.wall_speed[row] != 0) rows.rows.add(walls, problem.wall_speed[row] / fastest);
    rows.rows.end_row();
  }
  const auto left_out = [&](double least_pivot) {
    SparseResponse<double> response(least_pivot);
    response.assemble(rows);
    response.factor(Flags(joints.size(), 1), [](Index) { return 0.0; });
    std::vector<Index> out;
    for (Index k = 0; k < joints.size(); ++k) {
      if (response.is_left_out(k)) out.push_back(joints[k]);
    }
    return out;
  };
  std::vector<Index> out = left_out(redundant_pivot);
  if (out.empty()) return {};
  for (const double pivot : firm_pivots) {
    if (const std::vector<Index> others = left_out(pivot); others.size() == out.size()) {
      out = others;
      break;
    }
  }
  Flags redundant(problem.rows.size(), 0);
  for (const Index row : out) redundant[row] = 1;
  return redundant;
}

} // namespace carom::detail

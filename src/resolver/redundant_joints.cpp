#include "resolver/redundant_joints.hpp"

#include "solver/lcp/row_basis.hpp"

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
  SparseResponse<double> response(redundant_pivot);
  response.assemble(rows);
  factor_basis(response, rows, redundant_pivot);
  Flags redundant;
  for (Index k = 0; k < joints.size(); ++k) {
    if (!response.is_left_out(k)) continue;
    redundant.resize(problem.rows.size());
    redundant[joints[k]] = 1;
  }
  return redundant;
}

} // namespace carom::detail

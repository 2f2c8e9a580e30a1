#include "resolver/mass_factor.hpp"
#include "resolver/report.hpp"
#include "resolver/workspace.hpp"

#include <numeric>

namespace carom {
namespace {

using namespace detail;

void check_finite(const std::vector<double>& values, std::string_view name) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) refuse("{}: entry {} is {}. It must be finite.", name, i, values[i]);
  }
}

void check(const MatrixProblem& given) {
  const std::size_t size = given.velocity.size();
  const std::size_t contacts = given.jacobian.rows;
  if (given.mass.rows != size || given.mass.columns != size) {
    refuse("mass: it is {} by {}, but there are {} velocities. Give a row and a column for each.", given.mass.rows,
           given.mass.columns, size);
  }
  for (const auto& [matrix, name] : {std::pair(&given.jacobian, "jacobian"), {&given.joints, "joints"}}) {
    if (matrix->rows > 0 && matrix->columns != size) {
      refuse("{}: it has {} columns, but there are {} velocities. Give a column for each.", name, matrix->columns,
             size);
    }
  }
  if (given.restitution.size() > 1 && given.restitution.size() != contacts) {
    refuse("restitution: there are {} for {} contacts. Give one for each, or one for all.", given.restitution.size(),
           contacts);
  }
  if (!given.wall_speed.empty() && given.wall_speed.size() != contacts) {
    refuse("wall_speed: there are {} for {} contacts. Give one for each, or none.", given.wall_speed.size(), contacts);
  }
  for (const double restitution : given.restitution) {
    if (!(restitution >= 0 && restitution <= 1)) refuse("restitution: {} is not from 0 to 1.", restitution);
  }
  const auto positive = [](double value) { return value > 0 && std::isfinite(value); };
  if (!given.stiffness.empty() &&
      (given.stiffness.size() != contacts || !std::all_of(given.stiffness.begin(), given.stiffness.end(), positive))) {
    refuse("stiffness: give a positive one for each of the {} contacts, or none.", contacts);
  }
  check_finite(given.velocity, "velocity");
  check_finite(given.wall_speed, "wall_speed");
}

/// Bare coordinates come in any units, so each is measured by the rows' own largest entry in it,
/// unless that is so small beside the others that it may be round-off.
std::vector<double> unit_inverse_masses(const Problem<double>& problem) {
  std::vector<double> largest(problem.velocity.size(), 0);
  double overall = 0;
  for (Index i = 0; i < problem.rows.size(); ++i) {
    for (const auto& [column, value] : problem.rows[i]) {
      largest[column] = std::max(largest[column], square(value));
      overall = std::max(overall, square(value));
    }
  }
  for (double& value : largest) value = overall == 0 ? 1 : 1 / (value > 1e-18 * overall ? value : overall);
  return largest;
}

Problem<double> to_problem(const MatrixProblem& given, MassFactor& mass) {
  Problem<double> problem;
  problem.inverse_mass = mass.diagonal();
  for (double& value : problem.inverse_mass) value = 1 / value;
  problem.velocity = mass.to_coordinates(given.velocity);
  const std::size_t contacts = given.jacobian.rows;
  const SparseRows<double> contact_rows = checked_rows(given.jacobian, "jacobian");
  const SparseRows<double> joint_rows = checked_rows(given.joints, "joints");
  const std::size_t count = contacts + given.joints.rows;
  problem.rows.reserve(count, contact_rows.entry_count() + joint_rows.entry_count());
  for (const SparseRows<double>* rows : {&contact_rows, &joint_rows}) {
    for (Index i = 0; i < rows->size(); ++i) mass.add_row((*rows)[i], problem.rows);
  }
  problem.unit_inverse_mass = unit_inverse_masses(problem);
  problem.restitution = given.restitution;
  problem.restitution.resize(count, given.restitution.empty() ? 1 : given.restitution[0]);
  problem.materials.clear();
  for (const double stiffness : given.stiffness) problem.materials.push_back({stiffness, stiffness});
  problem.materials.resize(count);
  problem.owner.resize(problem.velocity.size());
  std::iota(problem.owner.begin(), problem.owner.end(), 0);
  problem.wall_speed = given.wall_speed;
  problem.wall_speed.resize(count, 0);
  problem.joint.assign(contacts, 0);
  problem.joint.resize(count, 1);
  problem.body_speed.assign(count, 0);
  return problem;
}

} // namespace

Matrix::Matrix(std::initializer_list<std::initializer_list<double>> values)
    : columns(values.size() == 0 ? 0 : values.begin()->size()) {
  for (const auto& row : values) {
    if (row.size() != columns)
      refuse("a matrix's row {} has {} entries, but its first has {}.", rows, row.size(), columns);
    std::size_t column = 0;
    for (const double value : row) entries.push_back({rows, column++, value});
    ++rows;
  }
}

Matrix Matrix::zero(std::size_t rows, std::size_t columns) {
  Matrix matrix;
  matrix.rows = rows;
  matrix.columns = columns;
  return matrix;
}

Matrix Matrix::diagonal(const std::vector<double>& values) {
  Matrix matrix = zero(values.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) matrix.entries.push_back({i, i, values[i]});
  return matrix;
}

MatrixImpact resolve(const MatrixProblem& problem, const ImpactOptions& options) {
  check(problem);
  MassFactor mass(problem.mass);
  const Problem<double> diagonalised = to_problem(problem, mass);
  const std::size_t contacts = problem.jacobian.rows;
  const auto row_name = [contacts](Index row) {
    return row < contacts ? fmt::format("contact {}", row) : fmt::format("joint {}", row - contacts);
  };
  const Workspace<Resolver<double>> workspace(problem.velocity.size() + diagonalised.rows.entry_count());
  Resolver<double>& resolver = *workspace;
  resolve_named(resolver, diagonalised, options, row_name);

  const ImpactState<double>& state = resolver.result();
  std::vector<MatrixStep> trace;
  state.trace.replay(diagonalised.velocity, [&](auto impulses, auto /*changes*/, const std::vector<double>& velocity) {
    MatrixStep& step = trace.emplace_back();
    for (const auto& [row, impulse] : impulses) {
      if (row >= contacts) continue;
      step.contacts.push_back(row);
      step.impulses.push_back(impulse);
    }
    step.velocity = mass.to_velocity(velocity);
  });
  const auto first_joint = state.impulse.begin() + static_cast<std::ptrdiff_t>(contacts);
  return {.velocity = mass.to_velocity(state.velocity),
          .impulse = {state.impulse.begin(), first_joint},
          .joint_impulse = {first_joint, state.impulse.end()},
          .residual = resolver.residual(),
          .collisions = state.collisions,
          .notes = notes_of(resolver, row_name),
          .trace = std::move(trace)};
}

} // namespace carom

#include "boundary.hpp"
#include "scene/keywords.hpp"

struct carom_resolver { // NOLINT(readability-identifier-naming): carom.h names it
  carom::ReusableResolver resolver;
  std::vector<carom::RigidBody> bodies;
  std::vector<carom::Contact> contacts;
  carom::MatrixProblem problem;
  std::vector<double> velocity;
  std::vector<double> friction_impulse;
  std::vector<carom_note> notes;
};

namespace carom::c {
namespace {

ImpactOptions options_from(const carom_options* given) {
  ImpactOptions options;
  if (given == nullptr) return options;
  if (given->law != nullptr) options.law = law_named(given->law);
  if (given->step_limit != 0) options.step_limit = given->step_limit;
  if (given->seed != 0) options.seed = given->seed;
  if (given->order != nullptr) options.order = detail::order_named(given->order, "the order");
  return options;
}

RigidBody body_from(const carom_rigid_body& given) {
  RigidBody body{from_c(given.position), from_c(given.velocity), from_c(given.spin), given.mass, {}, given.fixed};
  const double* entries = std::begin(given.inertia);
  const auto is_zero = [](double entry) { return entry == 0; };
  if (std::all_of(entries, entries + 8, is_zero)) {
    if (entries[8] != 0) body.inertia = entries[8];
    return body;
  }
  for (Vector& row : body.inertia.emplace().rows) {
    row = {entries[0], entries[1], entries[2]};
    entries += 3;
  }
  return body;
}

Contact contact_from(const carom_contact& given) {
  if (given.kind < CAROM_CONTACT || given.kind > CAROM_ANGULAR_JOINT)
    detail::refuse("a contact's kind is {}, which is no carom_contact_kind.", given.kind);
  return {.a = given.a,
          .b = given.b,
          .point = from_c(given.point),
          .normal = from_c(given.normal),
          .restitution = given.restitution,
          .kind = static_cast<ContactKind>(given.kind),
          .stiffness = given.stiffness == 0 ? 1 : given.stiffness,
          .friction = given.friction,
          .tangential_restitution = given.tangential_restitution,
          .gap = given.gap == 0 ? 1 : given.gap};
}

void copy_matrix(const carom_matrix& given, const char* name, Matrix& matrix) {
  matrix.rows = given.rows;
  matrix.columns = given.columns;
  matrix.entries.clear();
  if (given.entry_rows != nullptr || given.entry_columns != nullptr) {
    if (given.entry_count > 0 &&
        (given.entry_rows == nullptr || given.entry_columns == nullptr || given.values == nullptr))
      detail::refuse("{}: a sparse matrix needs its entries' rows, columns and values.", name);
    for (std::size_t k = 0; k < given.entry_count; ++k)
      matrix.entries.push_back({given.entry_rows[k], given.entry_columns[k], given.values[k]});
    return;
  }
  if (given.rows == 0 || given.columns == 0) return;
  if (given.values == nullptr) detail::refuse("{}: it has rows, but its values are NULL.", name);
  for (std::size_t row = 0; row < given.rows; ++row) {
    for (std::size_t column = 0; column < given.columns; ++column) {
      if (const double value = given.values[row * given.columns + column]; value != 0)
        matrix.entries.push_back({row, column, value});
    }
  }
}

void copy_problem(const carom_matrix_problem& given, MatrixProblem& problem) {
  const auto copy = [](const double* first, std::size_t count, std::vector<double>& values) {
    values.assign(first, first + (first == nullptr ? 0 : count));
  };
  copy_matrix(given.mass, "mass", problem.mass);
  copy_matrix(given.jacobian, "jacobian", problem.jacobian);
  copy_matrix(given.joints, "joints", problem.joints);
  copy_matrix(given.tangents, "tangents", problem.tangents);
  copy(needed_array(given.velocity, given.mass.rows, "velocity").data(), given.mass.rows, problem.velocity);
  const std::size_t contacts = given.jacobian.rows;
  copy(given.restitution, contacts, problem.restitution);
  copy(given.friction, contacts, problem.friction);
  copy(given.tangential_restitution, contacts, problem.tangential_restitution);
  copy(given.wall_speed, contacts, problem.wall_speed);
  copy(given.stiffness, contacts, problem.stiffness);
  copy(given.gap, contacts, problem.gap);
  copy(given.tangent_wall_speed, given.tangents.rows, problem.tangent_wall_speed);
}

/// All but the velocities and the impulses that differ between the two kinds.
template <class Resolved> carom_impact impact_of(const Resolved& result, std::vector<carom_note>& notes) {
  notes.clear();
  for (const Note& note : result.notes)
    notes.push_back({note.code.c_str(), note.text.c_str(), note.count, note.energy});
  return {nullptr,         result.impulse.data(), nullptr,      nullptr,
          result.residual, result.collisions,     notes.data(), notes.size()};
}

void append_vector(std::vector<double>& values, const Vector& v) { values.insert(values.end(), {v.x, v.y, v.z}); }

} // namespace
} // namespace carom::c

using namespace carom::c;

carom_status carom_resolver_create(carom_resolver** resolver) {
  return guarded([&] {
    carom_resolver*& output = needed(resolver, "resolver");
    output = std::make_unique<carom_resolver>().release();
  });
}

void carom_resolver_destroy(carom_resolver* resolver) { delete resolver; }

carom_status carom_resolve_bodies(carom_resolver* resolver, const carom_rigid_body* bodies, size_t body_count,
                                  const carom_contact* contacts, size_t contact_count, const carom_options* options,
                                  carom_impact* impact) {
  return guarded([&] {
    carom_resolver& kept = needed(resolver, "resolver");
    kept.bodies.clear();
    kept.contacts.clear();
    for (const carom_rigid_body& body : needed_array(bodies, body_count, "bodies"))
      kept.bodies.push_back(body_from(body));
    for (const carom_contact& contact : needed_array(contacts, contact_count, "contacts"))
      kept.contacts.push_back(contact_from(contact));
    const carom::BodyImpact& result = kept.resolver.resolve(kept.bodies, kept.contacts, options_from(options));
    kept.velocity.clear();
    kept.friction_impulse.clear();
    for (const carom::RigidBody& body : result.bodies) {
      append_vector(kept.velocity, body.velocity);
      append_vector(kept.velocity, body.spin);
    }
    for (const carom::Vector& impulse : result.friction_impulse) append_vector(kept.friction_impulse, impulse);
    carom_impact answer = impact_of(result, kept.notes);
    answer.velocity = kept.velocity.data();
    answer.friction_impulse = kept.friction_impulse.data();
    give(impact, answer);
  });
}

carom_status carom_resolve_matrices(carom_resolver* resolver, const carom_matrix_problem* problem,
                                    const carom_options* options, carom_impact* impact) {
  return guarded([&] {
    carom_resolver& kept = needed(resolver, "resolver");
    copy_problem(needed(problem, "problem"), kept.problem);
    const carom::MatrixImpact& result = kept.resolver.resolve(kept.problem, options_from(options));
    carom_impact answer = impact_of(result, kept.notes);
    answer.velocity = result.velocity.data();
    answer.friction_impulse = result.friction_impulse.data();
    answer.joint_impulse = result.joint_impulse.data();
    give(impact, answer);
  });
}

// One impact, for those who have an engine of their own: from bodies and contacts, or from bare
// matrices. Both throw InputError on bad input, and when moving walls crush a body.
#pragma once

#include "carom/error.hpp"
#include "carom/law.hpp"
#include "carom/vector.hpp"

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace carom {

/// Stands for the immovable world where a body's index is expected.
inline constexpr std::size_t ground = std::numeric_limits<std::size_t>::max();

/// A body without a shape, whose contacts the caller finds.
template <class Real> struct BasicRigidBody {
  /// The centre of mass.
  BasicVector<Real> position{};
  BasicVector<Real> velocity{};
  BasicVector<Real> spin{};
  Real mass{1};
  /// In the world frame. Without it, impulses do not change the spin.
  std::optional<BasicInertia<Real>> inertia{};
  /// A fixed body has infinite mass and keeps its velocity and spin.
  bool fixed = false;
};
using RigidBody = BasicRigidBody<double>;

enum class ContactKind : std::uint8_t {
  /// Pushes the bodies apart along the normal.
  contact,
  /// Keeps their speed along the normal zero. A pin is one of these for each axis.
  joint,
  /// Keeps their relative spin about the normal zero. Its impulse is an angular one.
  angular_joint,
};

/// A contact, or one row of a joint, between the bodies with the indices `a` and `b`. Either may be `ground`.
struct Contact {
  std::size_t a = 0;
  std::size_t b = 0;
  Vector point{};
  /// From `a` to `b`, of any length.
  Vector normal{};
  double restitution = 1;
  ContactKind kind = ContactKind::contact;
  /// For the spring and hertz laws, where only its ratio to the others matters.
  double stiffness = 1;
  /// Coulomb's coefficient.
  double friction = 0;
  /// The share of its slip that it gives back, reversed, if it sticks.
  double tangential_restitution = 0;
  /// Its vanishing gap, for the cascade law, where only its ratio to the others matters.
  double gap = 1;
};

/// One step inside an impact.
template <class Real> struct BasicStep {
  /// The contacts that fired.
  std::vector<std::size_t> contacts{};
  /// One for each of those contacts.
  std::vector<Real> impulses{};
  /// The bodies that it moved.
  std::vector<std::size_t> bodies{};
  /// Of those bodies, after the step.
  std::vector<BasicVector<Real>> velocities{};
  /// Of those bodies, after the step.
  std::vector<BasicVector<Real>> spins{};
};
using Step = BasicStep<double>;

/// What `resolve` gives for bodies and contacts.
struct BodyImpact {
  /// The bodies, with their new velocities and spins.
  std::vector<RigidBody> bodies;
  /// For each contact, the impulse on `b` along the normal.
  std::vector<double> impulse;
  /// The solver's worst violation, as a share of the fastest starting approach.
  double residual = 0;
  /// The number of times that a contact took an impulse.
  std::uint64_t collisions = 0;
  std::vector<Note> notes;
  /// If the options ask for it.
  std::vector<Step> trace;
  /// For each contact, the impulse on `b` across the normal.
  std::vector<Vector> friction_impulse;
};

/// Gives the velocities and spins just after the impact.
BodyImpact resolve(const std::vector<RigidBody>& bodies, const std::vector<Contact>& contacts,
                   const ImpactOptions& options = {});

/// A matrix as a list of its entries. Entries at the same place add up.
struct Matrix {
  struct Entry {
    std::size_t row = 0;
    std::size_t column = 0;
    double value = 0;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Entry> entries;

  Matrix() = default;
  /// From its rows: `{{1, 0}, {0, 2}}`.
  Matrix(std::initializer_list<std::initializer_list<double>> values);
  static Matrix zero(std::size_t rows, std::size_t columns);
  static Matrix diagonal(const std::vector<double>& values);
};

/// Each contact's separation speed is u = jacobian × velocity + wall_speed, negative when it
/// approaches. Impulses p give velocity + mass⁻¹ jacobianᵀ p.
struct MatrixProblem {
  /// Symmetric and positive definite.
  Matrix mass{};
  Matrix jacobian{};
  std::vector<double> velocity{};
  /// One for each contact, or one for all. Empty means 1.
  std::vector<double> restitution{};
  /// Rows whose speed stays zero. Optional.
  Matrix joints{};
  /// What moving walls add to each contact's separation speed. Optional.
  std::vector<double> wall_speed{};
  /// For the spring and hertz laws: one for each contact. Empty means all alike.
  std::vector<double> stiffness{};

  /// For friction: each contact's one or two rows of slip, contact by contact. They are at right angles to each other,
  /// and in the units of its row of `jacobian`.
  Matrix tangents{};
  /// Coulomb's coefficient: one for each contact, or one for all. Empty means 0.
  std::vector<double> friction{};
  /// The share of its slip that a contact that sticks gives back, reversed. It is listed as `friction` is.
  std::vector<double> tangential_restitution{};
  /// What moving walls add to the speed of each tangent. Optional.
  std::vector<double> tangent_wall_speed{};
  /// For the cascade law: each contact's vanishing gap. Empty means all alike.
  std::vector<double> gap{};
};

/// One step inside an impact: the contacts that fired, the impulse of each, and the velocity after.
struct MatrixStep {
  std::vector<std::size_t> contacts;
  std::vector<double> impulses;
  std::vector<double> velocity;
};

/// What `resolve` gives for a `MatrixProblem`.
struct MatrixImpact {
  std::vector<double> velocity;
  std::vector<double> impulse;
  std::vector<double> joint_impulse;
  /// The solver's worst violation, as a share of the fastest starting approach.
  double residual = 0;
  /// The number of times that a contact took an impulse.
  std::uint64_t collisions = 0;
  std::vector<Note> notes;
  /// If the options ask for it.
  std::vector<MatrixStep> trace;
  /// For each row of the tangents.
  std::vector<double> friction_impulse;
};

/// Gives the velocity just after the impact, in the problem's coordinates.
MatrixImpact resolve(const MatrixProblem& problem, const ImpactOptions& options = {});

/// For an engine that resolves impacts every frame. It keeps its memory, and allocates only when an impact needs more
/// than any before it. A result is valid until the next call. Each thread needs its own.
class ReusableResolver {
public:
  ReusableResolver();
  ReusableResolver(ReusableResolver&& other) noexcept;
  ReusableResolver& operator=(ReusableResolver&& other) noexcept;
  ~ReusableResolver();

  const BodyImpact& resolve(const std::vector<RigidBody>& bodies, const std::vector<Contact>& contacts,
                            const ImpactOptions& options = {});
  const MatrixImpact& resolve(const MatrixProblem& problem, const ImpactOptions& options = {});

private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

} // namespace carom

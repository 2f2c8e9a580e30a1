#include "support/chains.hpp"

#include "solver/linear/dense_lu.hpp"
#include "support/random_scenes.hpp"

#include <carom/world.hpp>
#include <fmt/format.h>

#include <valarray>

namespace carom::test {

using namespace detail;

namespace {

/// The coordinates, and then their rates.
using Phase = std::valarray<double>;

/// A motion of all space: the velocity of the point at the origin, and the spin.
struct Screw {
  Vector linear;
  Vector angular;

  Vector at(const Vector& point) const { return linear + cross(angular, point); }
  void add(const Screw& other, double factor) {
    linear += other.linear * factor;
    angular += other.angular * factor;
  }
};

/// What the joints between a body and the ground have done to it.
struct Carriage {
  Pose<double> moved{};
  Screw velocity{};
  /// The rate of `velocity` if no coordinate accelerated.
  Screw bias{};
  /// The velocity for a unit rate of each coordinate.
  std::vector<Screw> columns;

  /// Goes on by one more coordinate, which slides along `axis` or turns about it through `point`.
  void go_on(std::size_t coordinate, const Phase& phase, const Vector& point, const Vector& axis, bool slides) {
    const double value = phase[coordinate];
    const double rate = phase[phase.size() / 2 + coordinate];
    const Vector along = moved.turned(axis);
    const Screw& screw = columns[coordinate] =
        slides ? Screw{along, {}} : Screw{cross(moved.placed(point), along), along};
    bias.add({cross(velocity.angular, screw.linear) + cross(velocity.linear, screw.angular),
              cross(velocity.angular, screw.angular)},
             rate);
    velocity.add(screw, rate);
    Pose<double> step{axis * value};
    if (!slides) {
      step = pose_of(Part{.orientation = after_spinning({}, axis, value)});
      step.origin = point - step.turned(point);
    }
    moved = moved.placed(step);
  }
};

std::vector<Vector> freedoms_of(const Joint& joint, int dimension) {
  if (joint.kind == JointKind::weld) return {};
  if (joint.kind != JointKind::pin) return {unit(joint.axis)};
  if (dimension == 2) return {{0, 0, 1}};
  return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}

std::vector<Carriage> carriages_at(const Scene& chain, const Phase& phase) {
  std::vector<Carriage> carriages;
  std::size_t coordinate = 0;
  for (const Joint& joint : chain.joints) {
    Carriage carriage =
        joint.b == ground ? Carriage{.columns = std::vector<Screw>(phase.size() / 2)} : carriages[joint.b];
    for (const Vector& axis : freedoms_of(joint, chain.dimension))
      carriage.go_on(coordinate++, phase, joint.points[0], axis, joint.kind == JointKind::slider);
    carriages.push_back(std::move(carriage));
  }
  return carriages;
}

Inertia box_inertia(const Body& body) {
  const Vector& size = body.shape.size;
  Inertia inertia;
  for (int axis = 0; axis < 3; ++axis)
    inertia.rows.at(axis) = axis_vector<double>(axis) * (body.mass * (length_squared(size) - square(size[axis])) / 12);
  return inertia;
}

Phase rate_of(const Scene& chain, const Phase& phase) {
  const std::size_t count = phase.size() / 2;
  DenseLu masses;
  masses.matrix.set_zero(static_cast<Index>(count));
  std::vector<double> forces(count);
  const std::vector<Carriage> carriages = carriages_at(chain, phase);
  for (std::size_t k = 0; k < carriages.size(); ++k) {
    const auto& [moved, velocity, bias, columns] = carriages[k];
    const Body& body = chain.bodies[k];
    const Pose<double> pose = moved.placed(pose_of(body));
    const Inertia inertia = pose.turned(box_inertia(body));
    const Vector& centre = pose.origin;
    const Vector force = (chain.gravity - bias.at(centre) - cross(velocity.angular, velocity.at(centre))) * body.mass;
    const Vector torque = -(inertia * bias.angular) - cross(velocity.angular, inertia * velocity.angular);
    for (Index i = 0; i < count; ++i) {
      forces[i] += dot(columns[i].at(centre), force) + dot(columns[i].angular, torque);
      for (Index j = 0; j < count; ++j) {
        masses.matrix[i][j] += body.mass * dot(columns[i].at(centre), columns[j].at(centre)) +
                               dot(columns[i].angular, inertia * columns[j].angular);
      }
    }
  }
  masses.factor(0);
  masses.solve(forces);
  Phase rate = phase.shift(static_cast<int>(count));
  for (std::size_t i = 0; i < count; ++i) rate[count + i] = forces[i];
  return rate;
}

std::vector<Pose<double>> poses_after(const Scene& chain, double until, int steps) {
  std::size_t count = 0;
  for (const Joint& joint : chain.joints) count += freedoms_of(joint, chain.dimension).size();
  Phase phase(0.0, 2 * count);
  const double step = until / steps;
  for (int taken = 0; taken < steps; ++taken) {
    const Phase first = rate_of(chain, phase);
    const Phase second = rate_of(chain, phase + first * (step / 2));
    const Phase third = rate_of(chain, phase + second * (step / 2));
    phase += (first + 2.0 * (second + third) + rate_of(chain, phase + third * step)) * (step / 6);
  }
  std::vector<Pose<double>> poses;
  for (const Carriage& carriage : carriages_at(chain, phase))
    poses.push_back(carriage.moved.placed(pose_of(chain.bodies[poses.size()])));
  return poses;
}

double pose_distance(const Pose<double>& a, const Pose<double>& b) {
  return length(a.origin - b.origin) + length(a.axes[0] - b.axes[0]) + length(a.axes[1] - b.axes[1]);
}

} // namespace

Scene random_chain(std::uint64_t seed) {
  Random random(seed);
  const int dimension = seed % 4 == 0 ? 2 : 3;
  Scene scene{.dimension = dimension, .gravity = unit(random_vector(random, dimension)) * 10.0};
  const std::array kinds{JointKind::pin, JointKind::slider, JointKind::weld, JointKind::hinge, JointKind::hinge};
  for (std::size_t k = 0, count = 1 + random.below(4); k < count; ++k) {
    const auto side = [&] { return random.uniform(0.2, 0.6); };
    Body body{.shape = Shape::box({side(), side(), dimension == 3 ? side() : 0}),
              .position = Vector{1.5 * static_cast<double>(k), 0} + unit(random_vector(random, dimension)) / 5.0,
              .mass = std::pow(10, random.uniform())};
    if (dimension == 2) body.angle = random.normal();
    if (dimension == 3) body.orientation = {random.normal(), random.normal(), random.normal(), random.normal()};
    scene.bodies.push_back(body);
    scene.joints.push_back({kinds.at(random.below(dimension == 2 ? 3 : 5)),
                            k,
                            k == 0 ? ground : k - 1 - random.below(2) * random.below(k),
                            {body.position + random_vector(random, dimension) / 2.0},
                            random_vector(random, dimension)});
  }
  return scene;
}

Agreement run_against_minimal_coordinates(const Scene& chain, double until) {
  constexpr double allowed = 1e-6;
  World world(chain);
  world.advance_to(until, 1);
  if (world.collisions() > 0) return {Agreement::no_verdict};
  const std::vector<Pose<double>> coarse = poses_after(chain, until, 200);
  const std::vector<Pose<double>> fine = poses_after(chain, until, 400);
  const Scene ran = world.result().scene;
  for (std::size_t k = 0; k < fine.size(); ++k) {
    // A pin's three angles have a pole, where the steps lose their accuracy.
    if (!(pose_distance(coarse[k], fine[k]) <= allowed)) return {Agreement::no_verdict};
    const double distance = pose_distance(fine[k], pose_of(ran.bodies[k]));
    if (!(distance <= allowed))
      return {Agreement::differs, fmt::format("body {} is {:.3g} from where minimal coordinates put it", k, distance)};
  }
  return {};
}

} // namespace carom::test

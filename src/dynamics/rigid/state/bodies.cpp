#include "dynamics/rigid/state/bodies.hpp"

namespace carom::detail {
namespace {

std::vector<Piece<double>> own_pieces(const WorldState& world, Index body) {
  std::vector<Piece<double>> pieces;
  add_pieces(world.model->body(static_cast<Index>(world.bodies[body].id)).shape, Pose<double>{}, world.dimension, body,
             pieces);
  return pieces;
}

/// The lowest free run of just that length, so that the order in which they were freed does not matter.
Index room_for_colliders(WorldState& world, Index count) {
  const auto run = world.free_colliders.lower_bound({count, 0});
  if (run != world.free_colliders.end() && run->first == count) return world.free_colliders.extract(run).value().second;
  world.colliders.resize(world.colliders.size() + count);
  return static_cast<Index>(world.colliders.size()) - count;
}

void make_colliders(WorldState& world, Index body, Index first, const std::vector<Piece<double>>& pieces) {
  BodySim& sim = world.bodies[body];
  sim.first_collider = sim.end_collider = first;
  sim.colliders_placed = false;
  for (const Piece<double>& piece : pieces) {
    if (piece.core == Core::plane) world.planes.insert(sim.end_collider);
    // A ball about the centre of mass is not moved by turning.
    const Collider& collider = world.colliders[sim.end_collider++] = Collider::of(piece, pieces.size() == 1);
    sim.arm = std::max(sim.arm, piece.core == Core::plane ? infinity : collider.own.farthest_from({}));
  }
}

void give_mass(const WorldState& world, const Body& body, BodySim& sim) {
  sim.mass = body.mass;
  sim.inverse_mass = 1 / body.mass;
  sim.root_inverse_mass = std::sqrt(sim.inverse_mass);
  if (body.shape.kind == ShapeKind::point) return;
  const Inertia own = world.model->start().own_inertia(body);
  if (world.dimension == 3 && InertiaTensor::is(own)) sim.inertia_tensor.emplace(own);
  sim.moment = sim.inertia_tensor ? 1 / sim.inertia_tensor->inverse_trace() : own.rows[2].z;
  sim.inverse_moment = 1 / sim.moment;
  sim.root_inverse_moment = std::sqrt(sim.inverse_moment);
}

} // namespace

void make_body(WorldState& world, Index id, const BodyState& state) {
  const Index index = world.body_of(id);
  world.make_room_for(index);
  const Body& body = world.model->body(id);
  BodySim& sim = world.bodies[index] = {};
  sim.id = id;
  sim.fixed = body.fixed || state.removed || body.shape.kind == ShapeKind::plane;
  sim.pocket = body.pocket;
  sim.sensor = body.sensor;
  sim.yields = body.yields;
  sim.surface_velocity = body.surface_velocity;
  sim.drag = world.model->drag(id);
  sim.removed = state.removed;
  sim.size = world.model->size(id) > 0 ? world.model->size(id) : infinity;
  sim.island = index;
  if (!sim.removed) sim.path.shake = Shake::of(body, world.model->settings());
  sim.work_time = sim.placed_time = world.now;
  world.has_pockets = world.has_pockets || body.pocket;
  world.has_sensors = world.has_sensors || body.sensor;
  world.has_meshes = world.has_meshes || body.shape.kind == ShapeKind::mesh;
  if (!sim.fixed) give_mass(world, body, sim);
  if (!sim.removed) {
    const std::vector<Piece<double>> pieces = own_pieces(world, index);
    if (!pieces.empty())
      make_colliders(world, index, room_for_colliders(world, static_cast<Index>(pieces.size())), pieces);
  }
  world.islands[index] = {.mode = sim.fixed ? Mode::asleep : Mode::free, .bodies = {index}};
  world.set_motion(index, Motion::of({state.position, state.velocity, state.angle, state.orientation, state.spin}));
  world.let_fly(index);
}

void make_colliders_at(WorldState& world, Index body, Index first) {
  make_colliders(world, body, first, own_pieces(world, body));
}

void free_colliders(WorldState& world, Index body) {
  BodySim& sim = world.bodies[body];
  if (sim.first_collider == sim.end_collider) return;
  world.planes.erase(sim.first_collider);
  world.free_colliders.emplace(sim.end_collider - sim.first_collider, sim.first_collider);
  sim.first_collider = sim.end_collider = 0;
}

void cut_links(WorldState& world, Index body) {
  for (const Index link : std::exchange(world.bodies[body].links, {})) {
    const Constraint& constraint = world.links[link];
    std::erase(world.bodies[constraint.a == body ? constraint.b : constraint.a].links, link);
    world.joined.erase(std::minmax(constraint.a, constraint.b));
  }
}

} // namespace carom::detail

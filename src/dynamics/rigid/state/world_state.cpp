#include "dynamics/rigid/state/world_state.hpp"

#include "numeric/interruption.hpp"
#include "text/words.hpp"

namespace carom::detail {

WorldState::WorldState(const WorldModel& world_model)
    : model(&world_model), dimension(model->settings().dimension), freedoms(dimension == 2 ? 3 : 6),
      precision(model->settings()), soft(is_soft(model->settings())), now(model->settings().time),
      ground_body(model->bodies().first_reserved() + model->bodies().reserved_count()) {}

void WorldState::make_room_for(Index body) {
  for (auto next = static_cast<Index>(bodies.size()); next <= body; ++next) {
    BodySim& sim = bodies.emplace_back();
    if (next != ground_body) sim.id = next < ground_body ? next : next - 1;
    sim.removed = next != ground_body;
    sim.island = next;
    sim.path.start = sim.work_time = sim.placed_time = now;
    islands.push_back({.mode = Mode::asleep, .bodies = {next}});
  }
}

Moments WorldState::moments(const std::vector<Index>& members) {
  return moments_of(members.size(),
                    [&](std::size_t k) { return std::pair(bodies[members[k]].mass, motion(members[k]).velocity); });
}

void WorldState::file(Index index) {
  unfile(index);
  Collider& collider = colliders[index];
  collider.swept.include(collider.fat_box);
  collider.leaf = tree.insert(collider.fat_box.shifted(image_shift(collider.wrap, model->period())), index);
}

void WorldState::unfile(Index index) {
  if (colliders[index].leaf != no_index) tree.remove(std::exchange(colliders[index].leaf, no_index));
}

void WorldState::furnish(ContactPair& pair) const {
  const auto [a, b] = bodies_of(pair);
  pair.role = bodies[a].sensor || bodies[b].sensor ? ContactPair::Role::sensor : ContactPair::Role::contact;
  const Collider& mesh = colliders[colliders[pair.a].own.core == Core::mesh ? pair.a : pair.b];
  if (mesh.own.core != Core::mesh) return;
  if (pair.facet == no_index) {
    pair.role = ContactPair::Role::scout;
  } else {
    pair.facet_collider.emplace(Collider::of(facet_piece(*mesh.own.facets, pair.facet, {}, mesh.body), false));
  }
}

Index WorldState::add_pair(ContactPair pair) {
  if (free_pairs.empty()) {
    free_pairs.push_back(static_cast<Index>(pairs.size()));
    pairs.emplace_back();
  }
  const Index index = free_pairs.back();
  free_pairs.pop_back();
  for (const Index end : {pair.a, pair.b}) {
    if (!bodies[colliders[end].body].fixed) colliders[end].pairs.push_back(index);
  }
  pairs[index] = std::move(pair);
  list_on_fixed_end(index);
  return index;
}

Index WorldState::introduce(ContactPair pair) {
  furnish(pair);
  const Index index = add_pair(std::move(pair));
  make_due(index);
  return index;
}

void WorldState::make_due(Index pair) {
  if (pairs[pair].role == ContactPair::Role::sensor) {
    events.set(EventQueue::Kind::passage, watcher_of(pairs[pair]), now);
  } else {
    look_again(pair, now);
  }
}

void WorldState::list_on_fixed_end(Index index) {
  for (const Index end : {pairs[index].a, pairs[index].b}) {
    if (!bodies[colliders[end].body].fixed) continue;
    pairs[index].place = static_cast<Index>(colliders[end].pairs.size());
    colliders[end].pairs.push_back(index);
  }
}

void WorldState::remove_pair(Index index) {
  ContactPair& pair = pairs[index];
  for (const Index end : {pair.a, pair.b}) {
    std::vector<Index>& list = colliders[end].pairs;
    if (!bodies[colliders[end].body].fixed) {
      std::erase(list, index);
      continue;
    }
    // A floor may have very many, and their order does not matter.
    const Index place = pairs[list.back()].place = pair.place;
    list[place] = list.back();
    list.pop_back();
  }
  pair = {};
  free_pairs.push_back(index);
  events.cancel(EventQueue::Kind::pair, index);
}

void WorldState::follow_path(BodySim& sim) const {
  if (!sim.path.is_still() || sim.motion_time == never || sim.motion_time < sim.path.start) {
    sim.motion = Motion::of(sim.path.follow_to(now, dimension));
    sim.colliders_placed = false;
  }
  sim.motion_time = now;
}

void WorldState::displace(Index body, const Vector& shift, const Vector& turn) {
  motion(body).displace(shift, turn, dimension);
  bodies[body].colliders_placed = false;
}

void WorldState::set_motion(Index body, const Motion& motion) {
  BodySim& sim = bodies[body];
  sim.motion = motion;
  sim.motion_time = now;
  sim.colliders_placed = false;
}

const Convex& WorldState::placed(Index collider) {
  Interruptible::poll();
  const Pose<double>& pose = motion(colliders[collider].body).pose;
  BodySim& sim = bodies[colliders[collider].body];
  if (!sim.colliders_placed) {
    for (Index i = sim.first_collider; i < sim.end_collider; ++i) colliders[i].placed.place(colliders[i].own, pose);
    sim.colliders_placed = true;
  }
  return colliders[collider].placed;
}

const Convex& WorldState::placed(const ContactPair& pair, Index end) {
  if (!pair.facet_collider || colliders[end].own.core != Core::mesh) return placed(end);
  Collider& facet = *pair.facet_collider;
  facet.placed.place(facet.own, motion(facet.body).pose);
  return facet.placed;
}

Index WorldState::steady_plane(const ContactPair& pair) const {
  for (const Index collider : {pair.a, pair.b}) {
    if (colliders[collider].own.core == Core::plane && is_zero(bodies[colliders[collider].body].path.spin[0]))
      return collider;
  }
  return no_index;
}

double WorldState::bounding_gap(const ContactPair& pair) {
  const Collider& a = collider_of(pair, pair.a);
  const Collider& b = collider_of(pair, pair.b);
  const auto centre = [this](const Collider& collider) {
    const Pose<double>& pose = motion(collider.body).pose;
    return is_zero(collider.centre) ? pose.origin : pose.placed(collider.centre);
  };
  const Index plane = steady_plane(pair);
  if (plane == no_index) return length(centre(b) + pair.shift - centre(a)) - a.bound - b.bound;
  const Collider& other = plane == pair.a ? b : a;
  return dot(centre(other) - placed(plane).corners[0], placed(plane).normals[0]) - other.bound;
}

Margins WorldState::margins(Index a, Index b, double size) {
  const auto extent = [this](Index body) {
    const Motion& now_at = motion(body);
    const double arm = bodies[body].arm < infinity ? bodies[body].arm : 0;
    return largest_component(now_at.position) + arm * (1 + std::abs(now_at.angle));
  };
  return {precision, size, std::max(extent(a), extent(b))};
}

Twist WorldState::free_acceleration(const BodySim& sim) const {
  if (sim.fixed) return {};
  Twist acceleration{model->settings().gravity + sim.push.linear * sim.inverse_mass,
                     is_zero(sim.push.angular) ? Vector{} : sim.spin_for(sim.push.angular)};
  if (sim.drag.fastest() > 0)
    acceleration += {sim.motion.velocity * -sim.drag.linear, sim.motion.spin * -sim.drag.angular};
  return acceleration;
}

void WorldState::let_fly(Index body) {
  Interruptible::poll();
  const Motion& from = motion(body);
  const Twist acceleration = free_acceleration(bodies[body]);
  bodies[body].path.fly(now, from, acceleration.linear, acceleration.angular);
  if (bodies[body].path.shake.acts()) forget_motion(body);
}

std::array<Vector, 2> WorldState::levers(const Constraint& constraint, const JacobianRow& row, const Motion& a,
                                         const Motion& b) const {
  const Vector lever_b = row.arm_b - row.normal * radius_on_b(constraint);
  return {b.position - a.position + constraint.shift + lever_b, lever_b};
}

Vector WorldState::belt_velocity(const Constraint& contact, const Vector& normal) {
  const BodySim& a = bodies[contact.a];
  const BodySim& b = bodies[contact.b];
  if (is_zero(a.surface_velocity) && is_zero(b.surface_velocity)) return {};
  return part_across(b.belt_velocity(motion(contact.b).pose) - a.belt_velocity(motion(contact.a).pose), normal);
}

Vector WorldState::velocity_at(const Constraint& contact, const JacobianRow& row) {
  const auto [lever_a, lever_b] = levers(contact, row);
  const Motion& a = motion(contact.a);
  const Motion& b = motion(contact.b);
  return b.velocity - a.velocity + cross(b.spin, lever_b) - cross(a.spin, lever_a) + belt_velocity(contact, row.normal);
}

JacobianRow WorldState::friction_row(const Constraint& constraint, const JacobianRow& row, Friction::Kind kind,
                                     const Vector& direction) {
  if (kind != Friction::sliding) return {{}, {}, {}, direction * constraint.size, direction * constraint.size};
  const auto [lever_a, lever_b] = levers(constraint, row);
  return {direction,
          lever_a,
          lever_b,
          cross(lever_a, direction),
          cross(lever_b, direction),
          0,
          dot(direction, belt_velocity(constraint, row.normal))};
}

ContactResult WorldState::result_of(const Constraint& constraint, const JacobianRow& row) {
  const Vector point = motion(constraint.b).position + row.arm_b - row.normal * (radius_on_b(constraint) + row.gap / 2);
  const double rate = speed(constraint, row) / constraint.lever();
  ContactResult result{
      bodies[constraint.a].id, bodies[constraint.b].id, model->wrapped(point), row.normal, 0, rate, rate};
  if (constraint.form == Constraint::Form::twist) {
    Index link = constraint.link;
    while (link > 0 && links[link].is_angular()) --link; // to one that has the joint's point
    result.point = model->wrapped(motion(constraint.b).pose.placed(links[link].on_b));
    result.normal = unit(row.torque_b);
  }
  if (result.b < result.a) {
    std::swap(result.a, result.b);
    result.normal = -result.normal;
  }
  return result;
}

double WorldState::radius_on_b(const Constraint& constraint) const {
  if (!constraint.feature) return 0;
  const ContactPair& pair = pairs[constraint.source];
  const bool reversed = colliders[pair.b].body != constraint.b;
  const Convex& b = colliders[reversed ? pair.a : pair.b].own;
  return b.radius + (constraint.feature->kind == Feature::Kind::edges || constraint.feature->is_pin() ? b.rim : 0);
}

Compression WorldState::compression_now(Index leader, Index constraint) const {
  const Island& island = islands[leader];
  const Path& path = bodies[leader].path;
  Compression compression = island.constraints[constraint].compression;
  if (!island.compressions.empty())
    island.compressions[constraint].advance(compression, elapsed(path.start, now) / path.unit, path.unit);
  return compression;
}

void WorldState::update_compressions(Index leader) {
  Island& island = islands[leader];
  for (Index i = 0; i < island.compressions.size(); ++i) island.constraints[i].compression = compression_now(leader, i);
  island.compressions.clear();
}

std::string WorldState::name(const Constraint& constraint) const {
  std::size_t a = bodies[constraint.a].id;
  std::size_t b = bodies[constraint.b].id;
  if (model->index_of(b) < model->index_of(a)) std::swap(a, b);
  return in_quotes(model->name(a)) + "-" + in_quotes(model->name(b));
}

void WorldState::give_up(const std::vector<Constraint>& constraints) const {
  std::vector<std::string> names;
  std::vector<Index> jammed;
  bool joints = false;
  for (const Constraint& constraint : constraints) {
    jammed.insert(jammed.end(), {constraint.a, constraint.b});
    if (std::find(names.begin(), names.end(), name(constraint)) == names.end()) names.push_back(name(constraint));
    joints = joints || !constraint.is_contact();
  }
  const auto jam = [&](std::string_view message) {
    return Jam(fmt::format(fmt::runtime(message), to_double(now), listed(names, 6)), jammed);
  };
  if (std::none_of(bodies.begin(), bodies.end(),
                   [](const BodySim& sim) { return sim.fixed && !sim.path.is_still(); })) {
    throw jam(
        "at time {}, no forces can keep the contacts and joints at {}. They are too near to locked; give them some "
        "play.");
  }
  if (joints) {
    throw jam(
        "at time {}, the joints contradict each other or the motion of a fixed body, at {}. Remove a joint, or stop "
        "that body.");
  }
  throw jam("at time {}, moving walls crush bodies that cannot give way, at {}. Stop the walls, leave the bodies room, "
            "or let a wall stop by itself with \"yields\".");
}

void WorldState::enrol(const std::vector<Index>& members) {
  for (Index i = 0; i < members.size(); ++i) bodies[members[i]].slot = i;
}

void WorldState::scaled_push(const BodySim& sim, const Vector& force, const Vector& torque, double* coordinates) const {
  const Vector linear = force * sim.root_inverse_mass;
  const Vector angular = sim.inertia_tensor ? sim.inertia_tensor->scaled(sim.motion.pose.turned_back(torque))
                                            : torque * sim.root_inverse_moment;
  coordinates[0] = linear.x;
  coordinates[1] = linear.y;
  coordinates[2] = angular.z;
  if (dimension == 2) return;
  coordinates[3] = linear.z;
  coordinates[4] = angular.x;
  coordinates[5] = angular.y;
}

Twist WorldState::unscaled(const BodySim& sim, const double* coordinates) const {
  Twist twist{{coordinates[0], coordinates[1]}, {0, 0, coordinates[2]}};
  if (dimension == 3) {
    twist.linear.z = coordinates[3];
    twist.angular.x = coordinates[4];
    twist.angular.y = coordinates[5];
  }
  return {twist.linear * sim.root_inverse_mass,
          sim.inertia_tensor ? sim.motion.pose.turned(sim.inertia_tensor->unscaled(twist.angular))
                             : twist.angular * sim.root_inverse_moment};
}

void WorldState::add_entries(const Constraint& constraint, const JacobianRow& row, SparseRows<double>& rows) const {
  const auto add = [&](const BodySim& sim, const Vector& force, const Vector& torque) {
    if (sim.fixed) return;
    std::array<double, 6> coordinates{};
    scaled_push(sim, force, torque, coordinates.data());
    for (Index k = 0; k < freedoms; ++k) {
      if (coordinates[k] != 0) rows.add(sim.slot * freedoms + k, coordinates[k]);
    }
  };
  add(bodies[constraint.a], -row.normal, -row.torque_a);
  add(bodies[constraint.b], row.normal, row.torque_b);
}

BlockRow WorldState::block_row(const Constraint& constraint, const JacobianRow& row) const {
  const BodySim& a = bodies[constraint.a];
  const BodySim& b = bodies[constraint.b];
  BlockRow block{.a = a.fixed ? no_index : a.slot, .b = b.fixed ? no_index : b.slot};
  scaled_push(a, -row.normal, -row.torque_a, block.on_a.data());
  scaled_push(b, row.normal, row.torque_b, block.on_b.data());
  block.equality = constraint.is_two_sided();
  if (constraint.is_box()) block.bound = constraint.max_force;
  return block;
}

} // namespace carom::detail

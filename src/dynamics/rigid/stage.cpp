// What the workers ask of a stage. It is set up in stage_setup.cpp.
#include "dynamics/rigid/stage.hpp"

#include "numeric/interruption.hpp"
#include "text/words.hpp"

namespace carom::detail {

void Stage::follow_path(Mover& mover) const {
  if (!mover.path.is_still() || mover.motion_time == never || mover.motion_time < mover.path.start) {
    mover.motion = Motion::of(mover.path.state_at(now, dimension));
    mover.solids_placed = false;
  }
  mover.motion_time = now;
}

void Stage::displace(Index body, const Vector& shift, const Vector& turn) {
  motion(body).displace(shift, turn, dimension);
  movers[body].solids_placed = false;
}

void Stage::set_motion(Index body, const Motion& motion) {
  Mover& mover = movers[body];
  mover.motion = motion;
  mover.motion_time = now;
  mover.solids_placed = false;
}

const Convex& Stage::placed(Index solid) {
  Interruptible::poll();
  const Pose<double>& pose = motion(solids[solid].body).pose;
  Mover& mover = movers[solids[solid].body];
  if (!mover.solids_placed) {
    for (Index i = mover.first_solid; i < mover.end_solid; ++i) solids[i].placed.place(solids[i].own, pose);
    mover.solids_placed = true;
  }
  return solids[solid].placed;
}

Index Stage::steady_plane(const Pair& pair) const {
  for (const Index solid : {pair.a, pair.b}) {
    if (solids[solid].own.core == Core::plane && is_zero(movers[solids[solid].body].path.spin[0])) return solid;
  }
  return no_index;
}

double Stage::rough_gap(const Pair& pair) {
  const Solid& a = solids[pair.a];
  const Solid& b = solids[pair.b];
  const auto centre = [this](const Solid& solid) {
    const Pose<double>& pose = motion(solid.body).pose;
    return is_zero(solid.centre) ? pose.origin : pose.placed(solid.centre);
  };
  const Index plane = steady_plane(pair);
  if (plane == no_index) return length(centre(b) + pair.shift - centre(a)) - a.bound - b.bound;
  const Solid& other = plane == pair.a ? b : a;
  return dot(centre(other) - placed(plane).corners[0], placed(plane).normals[0]) - other.bound;
}

Margins Stage::margins(Index a, Index b, double size) {
  const auto extent = [this](Index body) {
    const Motion& now_at = motion(body);
    const double arm = movers[body].arm < infinity ? movers[body].arm : 0;
    return largest_component(now_at.position) + arm * (1 + std::abs(now_at.angle));
  };
  return {precision, size, std::max(extent(a), extent(b))};
}

Twist Stage::free_acceleration(const Mover& mover) const {
  if (mover.fixed) return {};
  return {model->scene().gravity + mover.push.linear * mover.inverse_mass,
          is_zero(mover.push.angular) ? Vector{} : mover.spin_for(mover.push.angular)};
}

void Stage::let_fly(Index body) {
  Interruptible::poll();
  const Motion& from = motion(body);
  const Twist acceleration = free_acceleration(movers[body]);
  movers[body].path.fly(now, from, acceleration.linear, acceleration.angular);
}

Tie Stage::roughened(Tie tie) const {
  if (!model->is_rough()) return tie;
  const Roughness roughness = model->roughness(tie.a, tie.b);
  tie.frictions[Friction::sliding].coefficient = roughness[Friction::sliding];
  tie.frictions[Friction::rolling].coefficient = roughness[Friction::rolling] / tie.size;
  if (dimension == 3) tie.frictions[Friction::spinning].coefficient = roughness[Friction::spinning] / tie.size;
  return tie;
}

std::array<Vector, 2> Stage::levers(const Tie& tie, const Row& row, const Motion& a, const Motion& b) const {
  const Vector lever_b = row.arm_b - row.normal * radius_on_b(tie);
  return {b.position - a.position + tie.shift + lever_b, lever_b};
}

Row Stage::friction_row(const Tie& tie, const Row& row, Friction::Kind kind, const Vector& direction) {
  if (kind != Friction::sliding) return {{}, {}, {}, direction * tie.size, direction * tie.size};
  const auto [lever_a, lever_b] = levers(tie, row);
  return {direction, lever_a, lever_b, cross(lever_a, direction), cross(lever_b, direction)};
}

ContactResult Stage::result_of(const Tie& tie, const Row& row) {
  const Vector point = motion(tie.b).position + row.arm_b - row.normal * (radius_on_b(tie) + row.gap / 2);
  const double rate = speed(tie, row);
  ContactResult result{public_index(tie.a), public_index(tie.b), model->wrapped(point), row.normal, 0, rate, rate};
  if (result.b < result.a) {
    std::swap(result.a, result.b);
    result.normal = -result.normal;
  }
  return result;
}

double Stage::radius_on_b(const Tie& tie) const {
  if (!tie.feature) return 0;
  const Pair& pair = pairs[tie.source];
  return solids[solids[pair.b].body == tie.b ? pair.b : pair.a].own.radius;
}

void Stage::add_soft_impulses(Index leader) {
  Island& island = islands[leader];
  const Path& path = movers[leader].path;
  for (Index i = 0; i < island.forces.size(); ++i) {
    island.ties[i].compression.impulse +=
        island.forces[i].integral_to(elapsed(path.start, now) / path.unit) * path.unit;
  }
  island.forces.clear();
}

std::string Stage::name(const Tie& tie) const {
  const std::size_t a = public_index(tie.a);
  const std::size_t b = public_index(tie.b);
  return in_quotes(model->name(std::min(a, b))) + "-" + in_quotes(model->name(std::max(a, b)));
}

void Stage::give_up(const std::vector<Tie>& ties) const {
  std::vector<std::string> names;
  bool joints = false;
  for (const Tie& tie : ties) {
    if (std::find(names.begin(), names.end(), name(tie)) == names.end()) names.push_back(name(tie));
    joints = joints || !tie.is_contact();
  }
  if (std::none_of(movers.begin(), movers.end(), [](const Mover& mover) { return mover.is_moving_wall(); })) {
    refuse("at time {}, no forces can keep the contacts and joints at {}. They are too near to locked; give them some "
           "play.",
           to_double(now), listed(names, 6));
  }
  if (joints) {
    refuse("at time {}, the joints contradict each other or the motion of a fixed body, at {}. Remove a joint, or stop "
           "that body.",
           to_double(now), listed(names, 6));
  }
  refuse("at time {}, moving walls crush bodies that cannot give way, at {}. Stop the walls or leave the bodies room.",
         to_double(now), listed(names, 6));
}

void Stage::enrol(const std::vector<Index>& bodies) {
  for (Index i = 0; i < bodies.size(); ++i) movers[bodies[i]].slot = i;
}

void Stage::scaled_push(const Mover& mover, const Vector& force, const Vector& torque, double* coordinates) const {
  const Vector linear = force * mover.root_inverse_mass;
  const Vector angular = mover.lopsided ? mover.lopsided->scaled(mover.motion.pose.turned_back(torque))
                                        : torque * mover.root_inverse_moment;
  coordinates[0] = linear.x;
  coordinates[1] = linear.y;
  coordinates[2] = angular.z;
  if (dimension == 2) return;
  coordinates[3] = linear.z;
  coordinates[4] = angular.x;
  coordinates[5] = angular.y;
}

Twist Stage::unscaled(const Mover& mover, const double* coordinates) const {
  Twist twist{{coordinates[0], coordinates[1]}, {0, 0, coordinates[2]}};
  if (dimension == 3) {
    twist.linear.z = coordinates[3];
    twist.angular.x = coordinates[4];
    twist.angular.y = coordinates[5];
  }
  return {twist.linear * mover.root_inverse_mass,
          mover.lopsided ? mover.motion.pose.turned(mover.lopsided->unscaled(twist.angular))
                         : twist.angular * mover.root_inverse_moment};
}

void Stage::add_entries(const Tie& tie, const Row& row, SparseRows<double>& rows) const {
  const auto add = [&](const Mover& mover, const Vector& force, const Vector& torque) {
    if (mover.fixed) return;
    std::array<double, 6> coordinates{};
    scaled_push(mover, force, torque, coordinates.data());
    for (Index k = 0; k < freedoms; ++k) {
      if (coordinates[k] != 0) rows.add(mover.slot * freedoms + k, coordinates[k]);
    }
  };
  add(movers[tie.a], -row.normal, -row.torque_a);
  add(movers[tie.b], row.normal, row.torque_b);
}

BlockRow Stage::block_row(const Tie& tie, const Row& row) const {
  const Mover& a = movers[tie.a];
  const Mover& b = movers[tie.b];
  BlockRow block{.a = a.fixed ? no_index : a.slot, .b = b.fixed ? no_index : b.slot};
  scaled_push(a, -row.normal, -row.torque_a, block.on_a.data());
  scaled_push(b, row.normal, row.torque_b, block.on_b.data());
  block.equality = tie.role == Tie::Role::joint;
  return block;
}

} // namespace carom::detail

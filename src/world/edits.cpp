#include "world/edits.hpp"

#include "collision/broad_phase/periods.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "impact/notes.hpp"
#include "numeric/limits.hpp"
#include "world/edit_checks.hpp"

namespace carom::detail {
namespace {

/// For a body that the ball engine is about to be given.
bool needs_rigid_engine(const WorldParts& world, Fit fit, std::size_t more) {
  return world.rigid() == nullptr && fit != Fit::plain && !world.prefers_balls(fit, more);
}

/// Friction would turn it unevenly.
bool has_uneven_ball(const WorldParts& world) {
  for (std::size_t index = 0; world.model->settings().dimension == 3 && index < world.model->bodies().count();
       ++index) {
    const Body& body = world.model->body(world.id_at(index));
    if (body.shape.kind == ShapeKind::ball && !body.fixed && !has_one_moment(body)) return true;
  }
  return false;
}

/// Those that change anything, with their motions checked.
std::vector<Restatement> changes_among(const WorldParts& world, std::span<const std::size_t> indices,
                                       std::span<const BodyState> states) {
  std::vector<Restatement> changes;
  for (std::size_t k = 0; k < indices.size(); ++k) {
    world.check_index(indices[k]);
    const Index id = world.id_at(indices[k]);
    const BodyState& next = states[k];
    const BodyState now = world.state(indices[k]);
    const bool moved = next.position != now.position || next.angle != now.angle ||
                       next.orientation != now.orientation || next.removed != now.removed;
    if (!moved && next.velocity == now.velocity && next.spin == now.spin) continue;
    if (!moved) {
      check_vector(world, id, next.velocity, "velocity", false);
      check_vector(world, id, next.spin, "spin", true);
    }
    changes.push_back({id, next, moved});
  }
  return changes;
}

void check_places(const WorldParts& world, const std::vector<Restatement>& changes) {
  std::vector<Body> bodies;
  std::vector<Index> ids;
  for (const Restatement& change : changes) {
    if (!change.moved) continue;
    Body& body = bodies.emplace_back(world.present_body(world.model->index_of(change.id)));
    body.name = world.model->name(change.id);
    take_state(body, change.state);
    ids.push_back(change.id);
  }
  if (!ids.empty()) check_room(world, checked_bodies(world, std::move(bodies)), ids);
}

/// Whether a list of the bodies, as the model started with them, would tell something false after the change.
bool outdates_list(const WorldParts& world, const Restatement& change) {
  const BodyState now = world.engine->state(change.id);
  const BodyState& next = change.state;
  const bool turned = next.spin != now.spin || next.angle != now.angle || next.orientation != now.orientation;
  return is_fixed(world.model->body(change.id)) || next.removed != now.removed ||
         (turned && world.model->start().is_gas());
}

} // namespace

void add_body(WorldParts& world, Body body) {
  world.check_idle();
  const Index count = world.model->bodies().count();
  if (count == limit::bodies) refuse("the count of bodies is past the limit of {}.", limit::bodies);
  const bool unnamed = body.name.empty();
  const std::uint64_t number = unnamed ? world.model->free_number() : 0;
  if (unnamed) body.name = std::to_string(number);
  if (const Index twin = world.model->find_name(body.name); twin != no_index) {
    refuse("bodies {} and {} both have the name {}. Rename one.", world.model->index_of(twin), count,
           in_quotes(body.name));
  }
  const Model<double> alone = checked_bodies(world, {std::move(body)});
  check_room(world, alone, {});
  if (alone.has_friction()) require_law_for_friction(alone.scene().options);
  Body checked = alone.body(0);
  const bool brings_friction = alone.has_friction() && !world.model->has_friction();
  const Fit fit = world.rigid() == nullptr && brings_friction && has_uneven_ball(world)
                      ? Fit::none
                      : fit_of(checked, state_of(checked), alone.size(0), *world.model);
  if (needs_rigid_engine(world, fit, 1)) world.change_engine(EngineKind::rigid);

  carry_body(checked, world.model->settings(), world.engine->time(), world.model->settings().time);
  if (unnamed) checked.name.clear();
  world.engine->add(world.model->add(std::move(checked), alone.size(0), number));
  add_notes(world.engine->tally.notes, alone.notes());
  world.outdate();
}

void remove_body(WorldParts& world, std::size_t index) {
  world.check_idle();
  world.check_index(index);
  const Index id = world.id_at(index);
  const bool hindered = world.rigid() != nullptr && (world.model->has_links() || world.fit_of_body(id) != Fit::plain);
  {
    const Raised busy(world.busy);
    world.engine->prepare_to_edit(id);
  }
  world.engine->remove(id);
  world.model->remove(id);
  world.figures.forget(id);
  world.outdate();
  if (hindered && !world.keeps_engine && world.fit() == Fit::plain) world.change_engine(EngineKind::balls);
}

void set_states(WorldParts& world, std::span<const std::size_t> indices, std::span<const BodyState> states) {
  world.check_idle();
  const std::vector<Restatement> changes = changes_among(world, indices, states);
  if (changes.empty()) return;
  check_places(world, changes);
  world.engine->check(changes);
  const auto needs_rigid = [&](const Restatement& change) {
    const Body& body = world.model->body(change.id);
    if (!is_zero(change.state.spin) && is_scenery(body) && needs_ball_engine(world.model->settings()))
      refuse("body {}: a fixed body cannot turn among growing balls.", in_quotes(world.model->name(change.id)));
    return needs_rigid_engine(world, fit_of(body, change.state, world.model->size(change.id), *world.model), 0);
  };
  if (std::any_of(changes.begin(), changes.end(), needs_rigid)) world.change_engine(EngineKind::rigid);

  bool outdates = false;
  std::vector<Index> put_back;
  for (const Restatement& change : changes) {
    const Raised busy(world.busy);
    world.engine->prepare_to_edit(change.id);
    outdates = outdates || outdates_list(world, change);
    if (!change.state.removed && world.engine->state(change.id).removed) put_back.push_back(change.id);
  }
  world.engine->restate(changes);
  for (const Index id : put_back) world.model->unlink(id);
  if (outdates) world.outdate();
  if (std::any_of(changes.begin(), changes.end(), std::mem_fn(&Restatement::moved)))
    world.epoch = std::make_shared<char>();
}

Vector arm_to(const WorldParts& world, std::size_t index, const Vector& point) {
  world.check_index(index);
  check_vector(world, world.id_at(index), point, "point", false);
  return Periods::of(world.model->period()).shortest(point - world.state(index).position);
}

void apply_impulse(WorldParts& world, std::size_t index, const Vector& impulse, const Vector& point) {
  const Vector arm = arm_to(world, index, point);
  check_vector(world, world.id_at(index), impulse, "impulse", false);
  const RigidBody body = world.model->start().rigid_body(world.present_body(index));
  if (body.fixed)
    refuse("body {}: no impulse moves a fixed body. Set its velocity instead.",
           in_quotes(world.model->name(world.id_at(index))));
  BodyState state = world.state(index);
  state.velocity += impulse / body.mass;
  if (const std::optional<Inertia>& inertia = body.inertia) {
    const Vector moment = cross(arm, impulse);
    state.spin +=
        world.model->settings().dimension == 2 ? moment / inertia->rows[2].z : InertiaTensor(*inertia).spin_for(moment);
  }
  set_states(world, {&index, 1}, {&state, 1});
}

void set_drag(WorldParts& world, std::size_t index, const DragRates& drag) {
  world.check_idle();
  world.check_index(index);
  const Index id = world.id_at(index);
  Body body = world.present_body(index);
  if (body.linear_drag == drag.linear && body.angular_drag == drag.angular) return;
  body.name = world.model->name(id);
  body.linear_drag = drag.linear;
  body.angular_drag = drag.angular;
  checked_bodies(world, {std::move(body)});
  if (world.rigid() == nullptr) world.change_engine(EngineKind::rigid);
  {
    const Raised busy(world.busy);
    world.engine->prepare_to_edit(id);
  }
  world.model->set_drag(id, drag);
  world.rigid()->take_drag(id);
  world.outdate();
}

void set_push(WorldParts& world, std::size_t index, const Twist& push) {
  world.check_idle();
  world.check_index(index);
  const Index id = world.id_at(index);
  check_vector(world, id, push.linear, "force", false);
  check_vector(world, id, push.angular, "torque", true);
  if (const Body& body = world.model->body(id); body.fixed || body.shape.kind == ShapeKind::plane)
    refuse("body {}: no force moves a fixed body. Set its velocity instead.", in_quotes(world.model->name(id)));
  const Twist before = world.engine->push(id);
  if (push.linear == before.linear && push.angular == before.angular) return;
  if (world.rigid() == nullptr) world.change_engine(EngineKind::rigid);
  const Raised busy(world.busy);
  world.engine->prepare_to_edit(id);
  world.rigid()->set_push(id, push);
}

} // namespace carom::detail

#include "dynamics/rigid/time_stepping/blow_resolver.hpp"

#include "solver/coulomb/one_contact.hpp"

namespace carom::detail {
namespace {

/// Newton's restitution with Coulomb's friction, at one point.
template <std::size_t Dimension>
std::optional<Vector> one_impulse(StepFrame& frame, const BlowResolver::Contact& contact, const Vector& velocity) {
  const StepPoint& point = contact.point;
  const WorldModel& model = *frame.world.model;
  const std::size_t a = frame.bodies[contact.pair->a].sim->id;
  const std::size_t b = frame.bodies[contact.pair->b].sim->id;
  const Material<double> material =
      model.has_friction() ? frame.world.material(frame.source(*contact.pair)) : Material<double>{};
  const double friction = material.frictions != nullptr
                              ? value_at(*material.frictions, length(cross(point.normal, velocity)))
                              : model.friction(a, b)[Friction::sliding];
  const FrictionAxes tangents(Friction::sliding, point.normal, Dimension);
  const std::array axes{point.normal, tangents[0], tangents[1]};
  SmallBlock<Dimension> response{};
  Small<Dimension> speed{};
  for (std::size_t j = 0; j < (friction > 0 ? Dimension : 1); ++j) {
    const Vector change = point.velocity(frame.response(contact.pair->a, -axes[j], cross(axes[j], point.lever_a)),
                                         frame.response(contact.pair->b, axes[j], cross(point.lever_b, axes[j])));
    for (std::size_t i = 0; i < Dimension; ++i) response[i][j] = dot(axes[i], change);
    speed[j] = dot(axes[j], velocity);
  }
  Small<Dimension> target = speed;
  target[0] *= 1 + model.restitution(a, b, -speed[0]);
  for (std::size_t k = 1; k < Dimension; ++k) target[k] *= 1 + material.tangential_restitution;
  const Small<Dimension> parts = solve_one_contact(response, target, friction);
  const Small<Dimension> change = times(response, parts);
  Vector impulse;
  double gain = 0;
  for (std::size_t i = 0; i < Dimension; ++i) {
    impulse += axes[i] * parts[i];
    gain += parts[i] * (speed[i] + change[i] / 2);
  }
  return gain <= threshold::most_gain * parts[0] * -speed[0] ? std::optional(impulse) : std::nullopt;
}

} // namespace

void BlowResolver::clear() {
  contacts.clear();
  links.clear();
  parties.clear();
  places_.resize(frame_.bodies.size());
}

Index BlowResolver::find(Index slot) const {
  return places_[slot] < parties.size() && parties[places_[slot]].slot == slot ? places_[slot] : no_index;
}

void BlowResolver::add_party(Index slot, const Twist& velocity) {
  places_[slot] = static_cast<Index>(parties.size());
  parties.push_back({slot, velocity, velocity});
}

bool BlowResolver::resolve() {
  const WorldModel& model = *frame_.world.model;
  const ImpactOptions& options = model.settings().options;
  const auto has_shear_spring = [&](const StepPair& pair) {
    return is_compliant(options.law) && model.has_friction() &&
           frame_.world.material(frame_.source(pair))
                   .most_friction(model.friction(frame_.bodies[pair.a].sim->id,
                                                 frame_.bodies[pair.b].sim->id)[Friction::sliding]) > 0;
  };
  const bool is_plain =
      options.custom_law == nullptr && contacts.size() == 1 && links.empty() && !has_shear_spring(*contacts[0].pair);
  return (is_plain && resolve_one_contact()) || resolve_by_law();
}

/// All the laws agree on it.
bool BlowResolver::resolve_one_contact() {
  Contact& contact = contacts[0];
  Party& a = parties[find(contact.pair->a)];
  Party& b = parties[find(contact.pair->b)];
  const std::optional<Vector> impulse =
      (frame_.world.dimension == 2 ? one_impulse<2> : one_impulse<3>)(frame_, contact,
                                                                      contact.point.slip(a.before, b.before));
  if (!impulse) return false;
  contact.impulse = *impulse;
  a.after += frame_.response(a.slot, -*impulse, cross(*impulse, contact.point.lever_a));
  b.after += frame_.response(b.slot, *impulse, cross(contact.point.lever_b, *impulse));
  return true;
}

bool BlowResolver::resolve_by_law() {
  const WorldState& world = frame_.world;
  bodies_.clear();
  for (const Party& party : parties) {
    RigidBody& body = bodies_.emplace_back(frame_.bodies[party.slot].sim->rigid_body(frame_.motion(party.slot)));
    body.velocity = party.before.linear;
    body.spin = party.before.angular;
  }
  builder_.start(bodies_, world.dimension);
  for (const auto& [pair, point, impulse] : contacts) {
    const std::size_t a = frame_.bodies[pair->a].sim->id;
    const std::size_t b = frame_.bodies[pair->b].sim->id;
    const Material<double> material = world.material(frame_.source(*pair));
    builder_.add({find(pair->a), find(pair->b), point.lever_a, point.lever_b, point.normal,
                  world.model->restitution(a, b, 0), ContactKind::contact, material,
                  material.most_friction(world.model->friction(a, b)[Friction::sliding]), 0, point.belt});
  }
  for (const Constraint* link : links) {
    const JacobianRow row = frame_.row(*link);
    const bool turns = link->is_angular();
    const ContactKind joint = turns ? ContactKind::angular_joint : ContactKind::joint;
    builder_.add({find(frame_.slot_of(link->a)), find(frame_.slot_of(link->b)), row.arm_a, row.arm_b,
                  turns ? unit(row.torque_b) : row.normal, world.restitution(*link),
                  link->is_equality() ? joint : ContactKind::contact, world.material(*link), 0,
                  link->form == Constraint::Form::twist ? link->lever() : 0});
  }
  ImpactOptions options = world.model->settings().options;
  options.trace = false;
  // The order of a cascade is that of the blows. These contacts close together, and so take one Newton step.
  if (options.law == Law::cascade) options.law = Law::simultaneous;
  options.step_limit = std::min(options.step_limit, threshold::least_step_budget);
  resolver_.solver().rescues_left = 0;
  try {
    resolver_.resolve(builder_.problem(), options);
  } catch (const Crush&) {
    return false;
  } catch (const Unsolved&) {
    return false;
  }
  const ImpactState<double>& state = resolver_.result();
  for (Index k = 0; k < contacts.size(); ++k)
    contacts[k].impulse = contacts[k].point.normal * state.impulse[k] + builder_.friction_impulse(k, state);
  for (Index k = 0; k < parties.size(); ++k)
    parties[k].after = {builder_.velocity_of(k, state.velocity), builder_.spin_of(k, state.velocity)};
  return !state.reached_limit;
}

} // namespace carom::detail

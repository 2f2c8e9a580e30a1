#include "dynamics/balls/cluster.hpp"

#include "numeric/interruption.hpp"
#include "resolver/report.hpp"

#include <memory>

namespace carom::detail {

bool Cluster::gather(Index ball) {
  for (std::size_t k = few_members; k < members_.size(); ++k) member_of_[members_[k].ball] = no_index;
  members_.assign(1, {ball, {}, balls_.flights[ball].velocity()});
  bonds_.clear();
  approaching_ = false;
  for (Index member = 0; member < members_.size(); ++member) {
    if (member >= few_members) Interruptible::poll();
    add_neighbours(member);
    const Index current = members_[member].ball;
    if (!balls_.records[current].near_obstacle) continue;
    for (const auto& [body, normal, velocity, radius] : obstacles_.contacts(current)) {
      add_bond({member, no_index, {}, balls_.flights[current].radius, velocity, radius}, body, normal, velocity);
    }
  }
  return approaching_;
}

Index Cluster::member_for(Index ball, const Vector& offset) {
  const auto count = static_cast<Index>(members_.size());
  for (Index member = 0; member < std::min(count, few_members); ++member) {
    if (members_[member].ball == ball) return member;
  }
  if (count >= few_members) {
    if (member_of_.size() < balls_.count()) member_of_.resize(balls_.count(), no_index);
    if (member_of_[ball] != no_index) return member_of_[ball];
    member_of_[ball] = count;
  }
  members_.push_back({ball, offset, balls_.flights[ball].velocity()});
  return count;
}

void Cluster::add_neighbours(Index member) {
  const Index ball = members_[member].ball;
  const Flight& flight = balls_.flights[ball];
  const Vector position = balls_.position(ball);
  for (const Index neighbour : vicinity_.of(ball, balls_.dimension)) {
    if (neighbour == ball) continue;
    const Flight& other = balls_.flights[neighbour];
    const double noise =
        balls_.position_noise(position, taxicab_length(flight.velocity()) + taxicab_length(other.velocity()));
    const double near =
        flight.radius + other.radius + balls_.touch_distance(std::min(flight.radius, other.radius), noise);
    const auto consider = [&](const Vector& offset) {
      if (length_squared(offset) > square(near)) return;
      const Index other_member = member_for(neighbour, members_[member].offset + offset);
      if (other_member < member) return; // bonded from its side
      add_bond({member, other_member, {}, length(offset), {}, other.radius}, balls_.body_of(neighbour), unit(offset),
               other.velocity());
    };
    const Vector nearest = balls_.periods.shortest(balls_.position(neighbour) - position);
    consider(nearest);
    for (const Vector& shift : vicinity_.further_images) consider(nearest + shift);
  }
}

void Cluster::add_bond(Bond bond, Index body, const Vector& normal, const Vector& other_velocity) {
  const Member& member = members_[bond.member];
  const double speed = dot(normal, other_velocity - member.velocity);
  bond.contact = {.a = balls_.body_of(member.ball),
                  .b = body,
                  .point = balls_.position(member.ball) + normal * balls_.flights[member.ball].radius,
                  .normal = normal,
                  .before = speed,
                  .after = speed};
  bonds_.push_back(bond);
  approaching_ =
      approaching_ || -speed > tolerance::speed_round_off * (length(member.velocity) + length(other_velocity));
}

std::string Cluster::bond_name(Index bond) const {
  const ContactResult& contact = bonds_[bond].contact;
  return in_quotes(model_.name(contact.a)) + "-" + in_quotes(model_.name(contact.b));
}

bool Cluster::is_elastic(const Bond& bond) const {
  const auto in_contact = [this](Index member) {
    return member != no_index && balls_.is_in_contact(members_[member].ball);
  };
  return in_contact(bond.member) || in_contact(bond.other);
}

double Cluster::restitution_of(const Bond& bond) const {
  return is_elastic(bond) ? 1 : model_.restitution(bond.contact.a, bond.contact.b, -bond.contact.before);
}

void Cluster::resolve(std::vector<Note>& notes) {
  if (bonds_.size() == 1 && members_.size() == 1) {
    resolve_single();
  } else {
    resolve_by_law(notes);
  }
  leftover_speed_ = 0;
  for (const Bond& bond : bonds_) {
    leftover_speed_ = std::max({leftover_speed_, -tolerance::approach * bond.contact.before, -2 * bond.contact.after});
  }
}

/// One ball on one obstacle, where all laws agree.
void Cluster::resolve_single() {
  ContactResult& contact = bonds_[0].contact;
  Member& member = members_[0];
  const double change = -(1 + restitution_of(bonds_[0])) * contact.before / length_squared(contact.normal);
  member.velocity -= contact.normal * change;
  contact.impulse = change * model_.mass(contact.a);
  contact.after = dot(contact.normal, bonds_[0].obstacle_velocity - member.velocity);
  collisions_ = 1;
  residual_ = 0;
}

void Cluster::resolve_by_law(std::vector<Note>& notes) {
  bodies_.clear();
  for (const Member& member : members_) {
    bodies_.push_back(
        {.position = member.offset, .velocity = member.velocity, .mass = model_.mass(balls_.body_of(member.ball))});
  }
  for (const Bond& bond : bonds_) {
    if (bond.other == no_index) bodies_.push_back({.velocity = bond.obstacle_velocity, .fixed = true});
  }
  builder_.start(bodies_, balls_.dimension);
  std::size_t next_obstacle = members_.size();
  for (const Bond& bond : bonds_) {
    Interruptible::poll();
    const double radius = balls_.flights[members_[bond.member].ball].radius;
    Material<double> material = model_.material(bond.contact.a, bond.contact.b, radius, bond.other_radius);
    if (is_elastic(bond)) material.restitutions = nullptr;
    builder_.add({.a = bond.member,
                  .b = bond.other == no_index ? next_obstacle++ : bond.other,
                  .normal = bond.contact.normal,
                  .restitution = restitution_of(bond),
                  .material = material});
  }
  ImpactOptions options = model_.settings().options;
  options.trace = false;
  options.seed += impacts; // or every impact would draw the same order
  try {
    resolver_.resolve(builder_.problem(), options);
    resolver_.stop_remaining_approach();
  } catch (const Interrupted&) {
    // Its scratch space is in disorder.
    std::destroy_at(&resolver_);
    std::construct_at(&resolver_);
    throw;
  }
  ++impacts;

  const ImpactState<double>& state = resolver_.result();
  for (Index i = 0; i < members_.size(); ++i) members_[i].velocity = builder_.velocity_of(i, state.velocity);
  for (Index i = 0; i < bonds_.size(); ++i) {
    bonds_[i].contact.impulse = magnitude(state.impulse[i]) * state.response(i) > state.floor(i) ? state.impulse[i] : 0;
    bonds_[i].contact.after = state.speed(i);
  }
  collisions_ = state.collisions;
  residual_ = resolver_.residual();
  add_notes(notes, notes_of(resolver_, [this](Index bond) { return bond_name(bond); }));
}

} // namespace carom::detail

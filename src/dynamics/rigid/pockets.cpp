// A body that touches a pocket leaves the run.
#include "dynamics/rigid/rigid_engine.hpp"

#include "dynamics/rigid/constraints/contact.hpp"
#include "impact/notes.hpp"

namespace carom::detail {

std::optional<ContactResult> RigidEngine::touch_with_pocket(Index body) {
  std::optional<ContactResult> touch;
  std::vector<Separation> separations;
  world_.for_each_pair(body, [&](Index index, Index other) {
    if (touch || !world_.bodies[other].pocket) return;
    const ContactPair& pair = world_.pairs[index];
    const Margins margins = world_.margins(pair);
    const double near = std::max(margins.touch, 8 * step_tolerance(world_.precision, pair.size, margins));
    if (world_.bounding_gap(pair) > near) return;
    const Separation separation = world_.placed(pair).separations(separations);
    if (separation.gap > near) return;
    const Constraint constraint = contact_at(world_, index, separation.feature);
    touch = world_.result_of(constraint, world_.row(constraint));
    touch->after = 0;
  });
  return touch;
}

void RigidEngine::remove(Index body) {
  BodySim& sim = world_.bodies[body];
  Motion& motion = world_.motion(body);
  const double kinetic = kinetic_energy({body});
  const double energy = kinetic + sim.turning_energy(motion.pose, motion.spin) -
                        sim.mass * dot(world_.model->scene().gravity, motion.position);
  add_note(tally.notes, "pocket", "Pockets removed bodies, with their energy.", 1, energy);
  books_.averages.add_energy(elapsed(books_.start, world_.now), -kinetic);
  books_.only_impacts = false;

  for (const Index link : std::exchange(sim.links, {})) {
    const Constraint& constraint = world_.links[link];
    std::erase(world_.bodies[constraint.a == body ? constraint.b : constraint.a].links, link);
  }
  for (; sim.end_collider > sim.first_collider; --sim.end_collider) {
    Collider& collider = world_.colliders[sim.end_collider - 1];
    for (const Index index : std::exchange(collider.pairs, {})) {
      ContactPair& pair = world_.pairs[index];
      for (const Index end : {pair.a, pair.b}) std::erase(world_.colliders[end].pairs, index);
      pair.a = pair.b = no_index;
      world_.free_pairs.push_back(index);
      world_.events.cancel(EventQueue::Kind::pair, index);
    }
    world_.tree.remove(collider.leaf);
  }
  disband(body);
  world_.events.cancel(EventQueue::Kind::fat_box, body);
  sim.fixed = sim.removed = true;
  motion.velocity = motion.spin = {};
  world_.let_fly(body);
}

bool RigidEngine::take_by_pockets(const std::vector<Index>& bodies, EventQueue::Kind next) {
  if (!books_.has_pockets) return false;
  std::vector<ContactResult> touches;
  std::vector<Index> taken;
  for (const Index body : bodies) {
    if (const std::optional<ContactResult> touch = touch_with_pocket(body)) {
      touches.push_back(*touch);
      taken.push_back(body);
    }
  }
  if (taken.empty()) return false;
  loosen(bodies, next);
  for (const Index body : taken) remove(body);
  report(touches);
  return true;
}

} // namespace carom::detail

#include "dynamics/rigid/collision/collision_detection.hpp"

namespace carom::detail {

void CollisionDetection::watch_others(Index body) {
  if (!world.has_sensors && !world.has_meshes) return;
  world.for_each_pair_of_any_role(body, [this](Index pair, Index) {
    if (world.pairs[pair].role != ContactPair::Role::contact) world.make_due(pair);
  });
}

void CollisionDetection::watch(const std::vector<Index>& bodies) {
  for (const Index body : bodies) broad_phase.follow(body);
  for (const Index body : bodies) watch_others(body);
  world.enrol(bodies);
  for (Index slot = 0; slot < bodies.size(); ++slot) {
    const BodySim& sim = world.bodies[bodies[slot]];
    const bool stepping = world.is_stepping(bodies[slot]);
    world.for_each_pair(bodies[slot], [&](Index index, Index other) {
      const BodySim& partner = world.bodies[other];
      if (partner.slot < slot && bodies[partner.slot] == other) return;
      ContactPair& pair = world.pairs[index];
      pair.armed = false;
      pair.idle_looks = 0;
      if (stepping && (partner.fixed ? partner.path.is_still() : partner.island == sim.island)) {
        world.look_again(index, never);
      } else if (time_of_impact.look(index)) {
        world.look_again(index, world.now);
      }
    });
  }
}

} // namespace carom::detail

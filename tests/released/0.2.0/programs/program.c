/* Written against release 0.2.0. It must keep compiling and working unchanged. */
#include <carom.h>

#include <math.h>
#include <stdio.h>

int main(void) {
  /* The fields are in order and unnamed, as another language's bindings have them. */
  const carom_rigid_body pair[] = {{{0, 0, 0}, {2, 0, 0}, {0, 0, 0}, 1, {0}, false},
                                   {{1, 0, 0}, {0, 0, 0}, {0, 0, 0}, 3, {0}, false}};
  const carom_contact contact = {0, 1, {0.5, 0, 0}, {1, 0, 0}, 1, 0, 0, 0, 0, CAROM_CONTACT};
  const carom_options options = {"serial", 0, "listed", 0};
  const carom_vector push = {2, 0, 0};
  carom_resolver* resolver = NULL;
  carom_world* world = NULL;
  carom_impact impact;
  carom_id cue = CAROM_NO_ID;
  carom_state state;
  const carom_event* events = NULL;
  size_t count = 0;
  if (carom_resolver_create(&resolver) || carom_resolve_bodies(resolver, pair, 2, &contact, 1, &options, &impact) ||
      carom_world_create("{\"bodies\": [{\"radius\": 0.5, \"position\": [4, 0]}]}", &world) ||
      carom_body_add(world, "{\"radius\": 0.5}", &cue) || carom_body_set_velocity(world, cue, &push) ||
      carom_world_record_events(world, true) || carom_world_advance_to(world, 10) ||
      carom_world_take_events(world, &events, &count) || carom_body_state(world, cue, &state)) {
    puts(carom_last_error());
    return 1;
  }
  const bool holds =
      count == 1 && fabs(impact.velocity[6] - 1) + fabs(events[0].time - 1.5) + fabs(state.position.x - 3) < 1e-9;
  carom_resolver_destroy(resolver);
  carom_world_destroy(world);
  return holds ? 0 : 1;
}

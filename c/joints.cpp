#include "io/read/read_scene.hpp"
#include "world_handle.hpp"

using namespace carom::c;

carom_status carom_joint_id(const carom_world* world, size_t index, carom_id* joint) {
  return guarded([&] { give(joint, packed(world_of(world).joint_id(index))); });
}

carom_status carom_joint_find(const carom_world* world, const char* name, carom_id* joint) {
  return guarded([&] {
    const std::optional<std::size_t> found = world_of(world).find_joint(needed_text(name, "name"));
    if (!found) carom::detail::refuse("there is no joint {}.", carom::detail::in_quotes(name));
    give(joint, packed(world->world.joint_id(*found)));
  });
}

carom_status carom_joint_state(const carom_world* world, carom_id joint, double* position, double* speed) {
  return guarded([&] {
    const carom::JointState state = world_of(world).joint_state(joint_index(world_of(world), joint));
    give(position, state.position);
    give(speed, state.speed);
  });
}

carom_status carom_joint_add(carom_world* world, carom_id a, carom_id b, const char* json, carom_id* joint) {
  return guarded([&] {
    carom::World& own = world_of(world);
    carom::Joint read = carom::detail::parse_joint(needed_text(json, "json"), dimension_of(own));
    read.a = body_index(own, a);
    read.b = b == CAROM_NO_ID ? carom::ground : body_index(own, b);
    give(joint, packed(own.joint_id(own.add_joint(std::move(read)))));
  });
}

carom_status carom_joint_remove(carom_world* world, carom_id joint) {
  return guarded([&] { world_of(world).remove_joint(joint_index(world_of(world), joint)); });
}

carom_status carom_joint_set_motor(carom_world* world, carom_id joint, double speed, double max_force) {
  return guarded(
      [&] { world_of(world).set_motor(joint_index(world_of(world), joint), carom::Motor{speed, max_force}); });
}

carom_status carom_joint_set_force(carom_world* world, carom_id joint, double force) {
  return guarded([&] { world_of(world).set_joint_force(joint_index(world_of(world), joint), force); });
}

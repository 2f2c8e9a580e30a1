#include "io/read/read_scene.hpp"
#include "world_handle.hpp"

using namespace carom::c;

namespace {

carom_state state_to_c(const carom::BodyState& state) {
  const carom::Quaternion turn = unit_turn(state.orientation);
  return {to_c(state.position), to_c(state.velocity), to_c(state.spin), state.angle, {turn.w, turn.x, turn.y, turn.z},
          state.removed};
}

/// An orientation of all zeros is no turn.
carom::BodyState state_from_c(const carom_state& state) {
  const carom::Quaternion turn{state.orientation[0], state.orientation[1], state.orientation[2], state.orientation[3]};
  return {from_c(state.position),
          from_c(state.velocity),
          state.angle,
          turn == carom::Quaternion{0} ? carom::Quaternion{} : turn,
          from_c(state.spin),
          state.removed};
}

/// Calls `edit(world, index)`.
template <class Edit> carom_status edit_body(carom_world* world, carom_id body, Edit edit) {
  return guarded([&] { edit(world_of(world), body_index(world_of(world), body)); });
}

carom::Vector vector_or_zero(const carom_vector* vector) {
  return vector == nullptr ? carom::Vector{} : from_c(*vector);
}

} // namespace

carom_status carom_body_id(const carom_world* world, size_t index, carom_id* body) {
  return guarded([&] { give(body, packed(world_of(world).body_id(index))); });
}

carom_status carom_body_index(const carom_world* world, carom_id body, size_t* index) {
  return guarded([&] { give(index, body_index(world_of(world), body)); });
}

carom_status carom_body_find(carom_world* world, const char* name, carom_id* body) {
  return guarded([&] {
    carom::detail::WorldModel& model = *carom::detail::WorldParts::of(world_of(world)).model;
    const carom::detail::Index found = model.find_name(std::string(needed_text(name, "name")));
    if (found == carom::detail::no_index) carom::detail::refuse("there is no body {}.", carom::detail::in_quotes(name));
    give(body, id_at(world->world, model.index_of(found)));
  });
}

carom_status carom_body_name(const carom_world* world, carom_id body, char** name) {
  return guarded([&] {
    const carom::World& own = world_of(world);
    if (body == CAROM_NO_ID) return give_text(name, "ground");
    give_text(name, model_of(own).name(carom::detail::WorldParts::of(own).id_at(body_or_wall_index(own, body))));
  });
}

bool carom_body_exists(const carom_world* world, carom_id body) {
  return world != nullptr && world->world.contains(unpacked<carom::BodyId>(body));
}

carom_status carom_body_state(const carom_world* world, carom_id body, carom_state* state) {
  return guarded([&] { give(state, state_to_c(world_of(world).state(body_index(world_of(world), body)))); });
}

carom_status carom_body_states(const carom_world* world, size_t first, size_t count, carom_state* states) {
  return guarded([&] {
    const std::size_t bodies = world_of(world).body_count();
    if (first > bodies || count > bodies - first)
      carom::detail::refuse("{} states from index {} were asked for, but there are {} bodies.", count, first, bodies);
    for (carom_state& state : needed_array(states, count, "states")) state = state_to_c(world->world.state(first++));
  });
}

carom_status carom_body_add(carom_world* world, const char* json, carom_id* body) {
  return guarded([&] {
    carom::World& own = world_of(world);
    give(body, id_at(own, own.add_body(carom::detail::parse_body(needed_text(json, "json"), dimension_of(own)))));
  });
}

carom_status carom_body_remove(carom_world* world, carom_id body) {
  return edit_body(world, body, [](carom::World& own, std::size_t index) { own.remove_body(index); });
}

carom_status carom_body_set_states(carom_world* world, const carom_id* bodies, const carom_state* states,
                                   size_t count) {
  return guarded([&] {
    carom::World& own = world_of(world);
    std::vector<std::size_t> indices;
    std::vector<carom::BodyState> placed;
    for (const carom_id body : needed_array(bodies, count, "bodies")) indices.push_back(body_index(own, body));
    for (const carom_state& state : needed_array(states, count, "states")) placed.push_back(state_from_c(state));
    own.set_states(indices, placed);
  });
}

carom_status carom_body_set_velocity(carom_world* world, carom_id body, const carom_vector* velocity) {
  return edit_body(world, body, [&](carom::World& own, std::size_t index) {
    own.set_velocity(index, from_c(needed(velocity, "velocity")));
  });
}

carom_status carom_body_set_spin(carom_world* world, carom_id body, const carom_vector* spin) {
  return edit_body(world, body,
                   [&](carom::World& own, std::size_t index) { own.set_spin(index, from_c(needed(spin, "spin"))); });
}

carom_status carom_body_set_force(carom_world* world, carom_id body, const carom_vector* force,
                                  const carom_vector* torque) {
  return edit_body(world, body, [&](carom::World& own, std::size_t index) {
    own.set_force(index, vector_or_zero(force), vector_or_zero(torque));
  });
}

carom_status carom_body_apply_impulse(carom_world* world, carom_id body, const carom_vector* impulse,
                                      const carom_vector* point) {
  return edit_body(world, body, [&](carom::World& own, std::size_t index) {
    own.apply_impulse(index, from_c(needed(impulse, "impulse")), from_c(needed(point, "point")));
  });
}

carom_status carom_body_set_drag(carom_world* world, carom_id body, double linear, double angular) {
  return edit_body(world, body, [&](carom::World& own, std::size_t index) { own.set_drag(index, linear, angular); });
}

carom_status carom_body_strike(carom_world* world, carom_id ball, const carom_stroke* stroke) {
  return edit_body(world, ball, [&](carom::World& own, std::size_t index) {
    const carom_stroke& given = needed(stroke, "stroke");
    strike(own, index, {given.speed, from_c(given.aim), given.side, given.height, given.elevation, given.pinned});
  });
}

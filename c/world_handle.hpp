#pragma once

#include "boundary.hpp"
#include "world/world_parts.hpp"

#include <map>

namespace carom::c {

/// What has happened in a world since it was last taken.
struct EventRecord {
  bool is_kept = false;
  std::vector<carom_event> events{};
  /// As JSON.
  std::vector<std::string> notes{};
  std::map<std::string, std::uint64_t> note_counts{};
  std::optional<Vector> last_point{};
};

} // namespace carom::c

struct carom_world { // NOLINT(readability-identifier-naming): carom.h names it
  carom::World world;
  carom::c::EventRecord record{};
  std::vector<carom_event> taken{};
  std::optional<carom::Output> log{};
};

namespace carom::c {

template <class Handle> auto& world_of(Handle* handle) { return needed(handle, "world").world; }

inline const detail::WorldModel& model_of(const World& world) { return *detail::WorldParts::of(world).model; }
inline int dimension_of(const World& world) { return model_of(world).settings().dimension; }

// An id is a generation and an index. A wall of the domain has the last generation, and its number.
inline constexpr carom_id first_wall = CAROM_NO_ID << 32U;

/// Set in a joint's id, so that it cannot pass for a body's.
template <class Id> inline constexpr carom_id kind_bit = std::is_same_v<Id, JointId> ? carom_id{1} << 62U : 0;

template <class Id> carom_id packed(const Id& id) { return (carom_id{id.generation} << 32U | id.index) ^ kind_bit<Id>; }
template <class Id> Id unpacked(carom_id id) {
  return {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>((id ^ kind_bit<Id>) >> 32U)};
}

/// From an index, in which the walls follow the bodies.
inline carom_id id_at(const World& world, std::size_t index) {
  if (index == ground) return CAROM_NO_ID;
  return index < world.body_count() ? packed(world.body_id(index)) : first_wall + (index - world.body_count());
}

inline bool is_wall(const World& world, carom_id id) {
  return id >= first_wall && id - first_wall < model_of(world).bodies().reserved_count();
}

inline std::size_t body_index(const World& world, carom_id body) {
  if (is_wall(world, body) || body == CAROM_NO_ID)
    detail::refuse("the id {} is a wall's or the ground's, and no body's.", body);
  if (!world.contains(unpacked<BodyId>(body)))
    detail::refuse("no body has the id {}. It was removed, or is a joint's, or of another world.", body);
  return world.index_of(unpacked<BodyId>(body));
}

inline std::size_t joint_index(const World& world, carom_id joint) {
  if (!world.contains(unpacked<JointId>(joint)))
    detail::refuse("no joint has the id {}. It was removed, or is a body's, or of another world.", joint);
  return world.index_of(unpacked<JointId>(joint));
}

inline std::size_t body_or_wall_index(const World& world, carom_id id) {
  return is_wall(world, id) ? world.body_count() + static_cast<std::size_t>(id - first_wall) : body_index(world, id);
}

} // namespace carom::c

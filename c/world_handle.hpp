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

template <class Id> carom_id packed(const Id& id) { return carom_id{id.generation} << 32U | id.index; }
template <class Id> Id unpacked(carom_id id) {
  return {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32U)};
}

/// From an index, in which the walls follow the bodies.
inline carom_id id_at(const World& world, std::size_t index) {
  if (index == ground) return CAROM_NO_ID;
  return index < world.body_count() ? packed(world.body_id(index)) : first_wall + (index - world.body_count());
}

inline std::size_t body_index(const World& world, carom_id body) { return world.index_of(unpacked<BodyId>(body)); }

inline std::size_t body_or_wall_index(const World& world, carom_id id) {
  const bool is_wall = id >= first_wall && id - first_wall < model_of(world).bodies().reserved_count();
  return is_wall ? world.body_count() + static_cast<std::size_t>(id - first_wall) : body_index(world, id);
}

} // namespace carom::c

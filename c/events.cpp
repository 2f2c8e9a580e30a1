#include "io/write/json_text.hpp"
#include "world_handle.hpp"

#include <utility>

namespace carom::c {
namespace {

carom_event event_of(const World& world, double time, const ContactResult& contact) {
  static_assert(static_cast<int>(Passage::enter) == CAROM_ENTER && static_cast<int>(Passage::leave) == CAROM_LEAVE);
  return {time,
          id_at(world, contact.a),
          id_at(world, contact.b),
          to_c(contact.point),
          to_c(contact.normal),
          contact.impulse,
          to_c(contact.friction_impulse),
          static_cast<int32_t>(contact.passage)};
}

const std::vector<Note>& notes_of(const World& world) { return detail::WorldParts::of(world).engine->tally.notes; }

void record_new_notes(const World& world, double time, EventRecord& record) {
  for (const Note& note : notes_of(world)) {
    if (std::exchange(record.note_counts[note.code], note.count) == note.count) continue;
    detail::JsonLine line;
    line.add("code", detail::json_of(note.code)).add("time", detail::json_of(time));
    if (record.last_point) line.add("point", detail::json_of(*record.last_point, 3));
    record.notes.push_back(line.text());
  }
}

/// Only while it must, since a listener keeps a world to one thread.
void listen_as_needed(carom_world& handle) {
  if (!handle.record.is_kept && !handle.log) return handle.world.on_collision({});
  handle.world.on_collision([&handle](double time, const ContactResult& contact) {
    if (handle.log) handle.log->add_collision(handle.world, contact);
    if (!handle.record.is_kept) return;
    handle.record.events.push_back(event_of(handle.world, time, contact));
    handle.record.last_point = contact.point;
    record_new_notes(handle.world, time, handle.record);
  });
}

} // namespace
} // namespace carom::c

using namespace carom::c;

carom_status carom_world_record_events(carom_world* world, bool records) {
  return guarded([&] {
    carom_world& handle = needed(world, "world");
    if (std::exchange(handle.record.is_kept, records) == records) return;
    for (const carom::Note& note : notes_of(handle.world)) handle.record.note_counts[note.code] = note.count;
    listen_as_needed(handle);
  });
}

carom_status carom_world_take_events(carom_world* world, const carom_event** events, size_t* count) {
  return guarded([&] {
    carom_world& handle = needed(world, "world");
    handle.taken.swap(handle.record.events);
    handle.record.events.clear();
    give(events, handle.taken.data());
    give(count, handle.taken.size());
  });
}

carom_status carom_world_take_notes(carom_world* world, char** json) {
  return guarded([&] {
    EventRecord& record = needed(world, "world").record;
    // Some notes come with no impact.
    if (record.is_kept) record_new_notes(world->world, world->world.time(), record);
    give_text(json, carom::detail::json_list(record.notes, [](const std::string& note) { return note; }));
    record.notes.clear();
  });
}

carom_status carom_world_start_log(carom_world* world, const char* file) {
  return guarded([&] {
    carom_world& handle = needed(world, "world");
    if (handle.log) carom::detail::refuse("the world has a log already. Finish that first.");
    handle.log = carom::Output::events(needed_path(file));
    listen_as_needed(handle);
  });
}

carom_status carom_world_finish_log(carom_world* world) {
  return guarded([&] {
    std::optional<carom::Output> log = std::exchange(needed(world, "world").log, std::nullopt);
    if (!log) carom::detail::refuse("the world has no log to finish.");
    listen_as_needed(*world);
    log->finish(world->world);
  });
}

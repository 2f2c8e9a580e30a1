// The worlds that the page keeps, by number.
#include "calls.hpp"
#include "io/write/result_json.hpp"
#include "world/world_parts.hpp"

#include <fstream>
#include <map>
#include <utility>

namespace carom::lab {
namespace {

using namespace detail;

constexpr const char* log_name = "/events.csv";

/// A world, and what has happened in it since it was last looked at.
class Watched {
public:
  explicit Watched(World start) : world(std::move(start)) {
    for (const Note& note : notes()) counts_[note.code] = note.count;
    world.on_collision([this](double time, const ContactResult& contact) { hear(time, contact); });
  }
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() = default;

  /// Some notes come with no impact, and are put at the last one.
  void place_new_notes(double time) {
    for (const Note& note : notes()) {
      if (std::exchange(counts_[note.code], note.count) == note.count || marks.size() == most_kept) continue;
      JsonLine line;
      line.add("code", json_of(note.code)).add("time", json_of(time));
      marks.push_back((last_point_ ? line.add("point", json_of(*last_point_, 3)) : line).text());
    }
  }

  World world;
  std::vector<Vector> hits;
  std::vector<std::string> marks;
  std::optional<Output> log;

private:
  static constexpr std::size_t most_kept = 64;

  const std::vector<Note>& notes() const { return WorldParts::of(world).engine->tally.notes; }

  void hear(double time, const ContactResult& contact) {
    if (log) log->add_collision(world, contact);
    if (hits.size() < most_kept) hits.push_back(contact.point);
    last_point_ = contact.point;
    place_new_notes(time);
  }

  std::map<std::string, std::uint64_t> counts_;
  std::optional<Vector> last_point_;
};

std::map<std::size_t, Watched>& worlds() {
  static std::map<std::size_t, Watched> all;
  return all;
}

Watched& watched(const Message& message) { return worlds().at(message.index(0)); }

Message keep(World world) {
  static std::size_t last = 0;
  worlds().try_emplace(++last, std::move(world));
  return {.numbers = {static_cast<double>(last)}};
}

} // namespace

/// It takes the law's index.
Message open_world(const Message& scene) {
  Scene start = parse_small_scene(scene.text);
  start.options.law = laws()[scene.index(0) % laws().size()].law;
  return keep(World(std::move(start)));
}

Message copy_world(const Message& world) { return keep(watched(world).world); }

Message close_world(const Message& world) {
  worlds().erase(world.index(0));
  return {};
}

/// To a time, or by so many collisions. Gives the time and the collisions that were reached.
Message advance(const Message& time_and_collisions) {
  Watched& run = watched(time_and_collisions);
  const std::uint64_t before = run.world.collisions();
  run.world.advance_to(std::max(run.world.time(), time_and_collisions.numbers.at(1)),
                       before + time_and_collisions.index(2));
  run.place_new_notes(run.world.time());
  return {.numbers = {run.world.time(), static_cast<double>(run.world.collisions() - before)}};
}

/// Gives the body the velocity that would bring it to that place in that time.
Message pull(const Message& body_place_and_time) {
  World& world = watched(body_place_and_time).world;
  const std::size_t body = body_place_and_time.index(1);
  const BodyState state = world.state(body);
  if (!state.removed)
    world.set_velocity(body, (body_place_and_time.point(2) - state.position) / body_place_and_time.numbers.at(4));
  return {};
}

Message look(const Message& world) {
  Watched& run = watched(world);
  const Result result = run.world.result();
  Message sight;
  JsonLine line;
  line.add("links", add_poses(result.scene, sight)).add("collisions", std::to_string(result.collisions));
  line.add("energy", json_of(result.after.energy))
      .add("momentum", json_of(result.after.momentum, result.scene.dimension));
  line.add("notes", json_list(result.notes, note_json));
  line.add("hits", json_list(std::exchange(run.hits, {}), [](const Vector& point) { return json_of(point, 3); }));
  sight.text =
      line.add("marks", json_list(std::exchange(run.marks, {}), [](const std::string& mark) { return mark; })).text();
  return sight;
}

Message scene_now(const Message& world) { return {text_of_scene(watched(world).world.result().scene)}; }

/// The reduced speeds, Maxwell's density and the gas's, one after the other.
Message speeds(const Message& world) {
  World copy = watched(world).world;
  const double narrowest = WorldParts::of(copy).listed().size(0);
  const Survey::Series series = Survey(copy, {.pair_range = narrowest}).series("speeds");
  Message columns;
  for (const char* name : {"reduced_speed", "maxwell", "density"})
    columns.numbers.insert(columns.numbers.end(), series[name].begin(), series[name].end());
  return columns;
}

Message start_log(const Message& world) {
  watched(world).log = Output::events(log_name);
  return {};
}

/// The event log, as the command line writes it.
Message finish_log(const Message& world) {
  Watched& run = watched(world);
  if (run.log) run.log->finish(run.world);
  run.log.reset();
  std::ostringstream text;
  text << std::ifstream(log_name).rdbuf();
  std::filesystem::remove(log_name);
  return {text.str()};
}

} // namespace carom::lab

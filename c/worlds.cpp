#include "world_handle.hpp"

#include "io/write/json_text.hpp"

using namespace carom::c;

namespace {

template <class Make> carom_status create_world(carom_world** output, Make make) {
  return guarded([&] {
    carom_world*& place = needed(output, "the place for the world");
    place = std::make_unique<carom_world>(carom_world{make()}).release();
  });
}

} // namespace

carom_status carom_world_create(const char* scene, carom_world** world) {
  return create_world(world, [&] { return carom::World(carom::parse_scene(needed_text(scene, "scene"))); });
}

carom_status carom_world_open(const char* file, carom_world** world) {
  return create_world(world, [&] {
    const std::filesystem::path path = needed_path(file);
    return carom::is_checkpoint(path) ? carom::read_checkpoint(path).world : carom::read_world(path);
  });
}

carom_status carom_world_copy(const carom_world* world, carom_world** copy) {
  return create_world(copy, [&] { return world_of(world); });
}

void carom_world_destroy(carom_world* world) { delete world; }

carom_status carom_world_checkpoint(const carom_world* world, char** bytes, size_t* size) {
  return guarded([&] {
    const std::string checkpoint = checkpoint_bytes(world_of(world));
    give_text(bytes, checkpoint);
    give(size, checkpoint.size());
  });
}

carom_status carom_world_restore(const char* bytes, size_t size, carom_world** world) {
  return create_world(world, [&] { return carom::parse_checkpoint({&needed(bytes, "bytes"), size}).world; });
}

carom_status carom_world_scene(const carom_world* world, char** scene) {
  return guarded(
      [&] { give_written(scene, [&](std::ostream& out) { write_scene(out, world_of(world).result().scene); }); });
}

carom_status carom_world_result(const carom_world* world, bool summary, char** json) {
  return guarded([&] {
    const carom::Result result = summary ? world_of(world).summary() : world_of(world).result();
    give_written(json, [&](std::ostream& out) {
      write_json(out, result, summary ? carom::Listing::summary : carom::Listing::everything);
    });
  });
}

carom_status carom_world_measure(const carom_world* world, const char* series, char** json) {
  return guarded([&] {
    const std::string_view name = needed_text(series, "series");
    carom::World copy = world_of(world);
    carom::SurveyOptions options;
    // Counting pairs is most of a sample's cost.
    if (name != "pair_correlation" && copy.body_count() > 0) {
      if (const double size = carom::detail::WorldParts::of(copy).listed().size(0); std::isnormal(size))
        options.pair_range = size;
    }
    const auto json_of_value = [](double value) {
      return std::isfinite(value) ? carom::detail::json_of(value) : "null";
    };
    carom::detail::JsonLine line;
    for (const auto& column : carom::Survey(copy, options).series(name).columns)
      line.add(column.name, carom::detail::json_list(column.values, json_of_value));
    give_text(json, line.text());
  });
}

carom_status carom_world_advance_to(carom_world* world, double time) {
  return guarded([&] { world_of(world).advance_to(time); });
}

carom_status carom_world_advance_at_most(carom_world* world, double time, uint64_t collisions) {
  return guarded([&] {
    carom::World& own = world_of(world);
    own.advance_to(time, own.collisions() + std::min(collisions, carom::World::no_limit - own.collisions()));
  });
}

carom_status carom_world_advance_to_next_impact(carom_world* world, double latest, bool* met) {
  return guarded([&] { give(met, world_of(world).advance_to_next_impact(latest)); });
}

carom_status carom_world_set_threads(carom_world* world, int32_t count) {
  return guarded([&] { world_of(world).set_threads(count); });
}

double carom_world_time(const carom_world* world) { return world == nullptr ? 0 : world->world.time(); }
uint64_t carom_world_collisions(const carom_world* world) { return world == nullptr ? 0 : world->world.collisions(); }
int32_t carom_world_dimension(const carom_world* world) { return world == nullptr ? 0 : dimension_of(world->world); }
size_t carom_world_body_count(const carom_world* world) { return world == nullptr ? 0 : world->world.body_count(); }
size_t carom_world_joint_count(const carom_world* world) { return world == nullptr ? 0 : world->world.joint_count(); }

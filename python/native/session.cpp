#include "session.hpp"

#include "io/write/format.hpp"
#include "world/world_parts.hpp"

namespace carom::python {

Session::Session(World start, std::string label, bool records_events)
    : world(std::move(start)), label(std::move(label)), records_events(records_events) {
  listen();
}

/// A listener slows a gas, so there is one only if something wants it.
void Session::listen() {
  if (!records_events && std::none_of(outputs.begin(), outputs.end(), std::mem_fn(&Output::wants_collisions))) {
    world.on_collision({});
    return;
  }
  world.on_collision([this](double time, const ContactResult& contact) {
    if (records_events) record(time, contact);
    for (Output& output : outputs) output.add_collision(world, contact);
  });
}

void Session::record(double time, const ContactResult& contact) {
  const Scene& scene = detail::WorldParts::of(world).model->scene();
  const auto index = [](std::size_t body) { return body == ground ? -1 : static_cast<double>(body); };
  events.insert(events.end(), {time, index(contact.a), index(contact.b)});
  append(events, contact.point, scene.dimension);
  append(events, contact.normal, scene.dimension);
  events.insert(events.end(), {contact.impulse, contact.before, contact.after});
  append(events, contact.friction_impulse, scene.dimension);
  events.push_back(detail::is_pocket(scene, contact.a) || detail::is_pocket(scene, contact.b) ? 1 : 0);
}

bool Session::advance_towards(double time, std::uint64_t collision_limit, double longest_slice) {
  slices_.plan(collision_limit, longest_slice);
  const Clock::time_point pause = Clock::now() + moment;
  return frontend::naming(label, [&] {
    while (world.collisions() < collision_limit) {
      const double next = survey ? std::min(time, survey->next_time()) : time;
      if (slices_.advance(world, next)) {
        if (survey) survey->sample_if_due(world);
        if (next >= time) break;
      }
      if (Clock::now() > pause) return false;
    }
    return true;
  });
}

void Session::open_outputs(const std::vector<std::string>& files) {
  std::vector<Output> opened;
  opened.reserve(files.size());
  for (const std::string& file : files) opened.push_back(Output::by_ending(file));
  outputs = std::move(opened);
  listen();
}

void Session::finish_outputs() {
  std::vector<Output> finished = std::exchange(outputs, {});
  listen();
  for (Output& output : finished) output.finish(world);
}

} // namespace carom::python

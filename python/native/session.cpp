#include "session.hpp"

#include "frontend/saving.hpp"
#include "world/world_parts.hpp"

#include <future>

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
  if (std::none_of(outputs.begin(), outputs.end(), std::mem_fn(&Output::is_picture)))
    detail::mark_listener_passive(world);
}

void Session::record(double time, const ContactResult& contact) {
  const detail::WorldParts& parts = detail::WorldParts::of(world);
  const Scene& scene = parts.model->settings();
  const auto index = [](std::size_t body) { return body == ground ? -1 : static_cast<double>(body); };
  events.insert(events.end(), {time, index(contact.a), index(contact.b)});
  append(events, contact.point, scene.dimension);
  append(events, contact.normal, scene.dimension);
  events.insert(events.end(), {contact.impulse, contact.before, contact.after});
  append(events, contact.friction_impulse, scene.dimension);
  events.push_back(parts.is_pocket(contact.a) || parts.is_pocket(contact.b) ? 1 : 0);
  for (const Passage passage : {Passage::enter, Passage::leave}) events.push_back(contact.passage == passage ? 1 : 0);
}

/// Python runs its signal handlers on this thread, and they may use the world. So long solves get a thread of their
/// own. Most worlds have none, and are spared the cost.
void Session::answering_signals(const std::function<bool(const Stop&)>& work) {
  if (!has_long_solves_) {
    const bool ended = use([&] { return work([end = Clock::now() + 3 * moment] { return Clock::now() > end; }); });
    if (ended) return;
    has_long_solves_ = true;
  }
  std::atomic<bool> stopped = false;
  std::future<bool> solving = std::async(std::launch::async, [&] {
    const std::scoped_lock lock(mutex_);
    return work([&] { return stopped.load(); });
  });
  while (PyErr_CheckSignals() == 0) {
    if (unlocked([&] { return solving.wait_for(moment); }) != std::future_status::ready) continue;
    solving.get();
    return;
  }
  stopped = true;
  unlocked([&] { solving.wait(); });
  throw nb::python_error();
}

bool Session::catch_up_unless(const Stop& stop) {
  return haste || detail::unless_stopped(world, stop, [this] { detail::catch_up(world); });
}

void Session::catch_up() {
  answering_signals([this](const Stop& stop) { return catch_up_unless(stop); });
}

bool Session::advance_towards(double time, std::uint64_t collision_limit, double longest_slice) {
  bool arrived = false;
  const auto advance = [&](const Stop& stop) {
    slices_.plan(collision_limit, longest_slice);
    const Clock::time_point pause = Clock::now() + moment;
    while (world.collisions() < collision_limit) {
      const double next = survey ? std::min(time, survey->next_time()) : time;
      bool reached = false;
      if (!detail::unless_stopped(world, stop, [&] { reached = slices_.advance(world, next); })) return false;
      if (reached && survey) {
        if (!catch_up_unless(stop)) return false;
        survey->sample_if_due(world);
      }
      if (reached && next >= time) break;
      if (Clock::now() > pause) return true;
    }
    arrived = true;
    return true;
  };
  answering_signals([&](const Stop& stop) { return frontend::naming(label, [&] { return advance(stop); }); });
  return arrived;
}

void Session::open_outputs(const std::vector<std::string>& files) {
  std::vector<Output> opened;
  opened.reserve(files.size());
  for (const std::string& file : files) opened.push_back(Output::by_ending(detail::os::path_of(file)));
  outputs = std::move(opened);
  listen();
}

void Session::finish_outputs() {
  std::vector<Output> finished = std::exchange(outputs, {});
  listen();
  frontend::Saving saving;
  for (Output& output : finished) saving.attempt([&] { output.finish(world); });
  saving.throw_first_failure();
}

} // namespace carom::python

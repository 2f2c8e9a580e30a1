#include "commands.hpp"
#include "progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace carom::cli {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double latest = 1e50;
constexpr double most_frames = 1e7;

struct Plan {
  double start = 0;
  double until = never;
  double warmup = never;
  double every = never;
  std::uint64_t collisions = World::no_limit;
};

Plan plan_of(const Request& request, double start) {
  if (!request.until && !request.collisions)
    throw InputError("run needs to know when to stop. Give --until T or --collisions N.");
  Plan plan{.start = start};
  if (request.until) {
    plan.until = flag_number("--until", *request.until, start, latest,
                             fmt::format("from the scene's time, {}, to {}", start, latest));
  }
  if (request.warmup)
    plan.warmup = flag_number("--warmup", *request.warmup, start, plan.until, "from the scene's time to --until");
  if (request.collisions) {
    plan.collisions = static_cast<std::uint64_t>(
        std::ceil(flag_number("--collisions", *request.collisions, 0, 1e19, "from 0 to 1e19")));
  }
  if (request.every) {
    if (request.outputs.empty())
      throw InputError("--every spaces the frames of an output. Add --output FILE.csv, .xyz or .svg.");
    const double least =
        std::max(request.until ? (plan.until - start) / most_frames : 0, std::numeric_limits<double>::min());
    plan.every = flag_number("--every", *request.every, least, latest,
                             fmt::format("positive, and give at most {:g} frames", most_frames));
  }
  return plan;
}

/// Times at equal intervals, each counted from the start so that round-off does not build up.
class Ticks {
public:
  Ticks(const Plan& plan, double interval) : start_(plan.start), end_(plan.until), interval_(interval) {}

  double next() const {
    if (!(interval_ > 0 && interval_ < never)) return never;
    const double time = start_ + count_ * interval_;
    return std::abs(time - end_) <= 1e-9 * interval_ ? end_ : time;
  }
  bool take_if_due(double time) {
    if (next() > time) return false;
    ++count_;
    return true;
  }

private:
  double start_;
  double end_;
  double interval_;
  double count_ = 0;
};

/// Advances in slices, for the sake of frames, the progress bar and Ctrl-C. Slicing changes no result.
void play(World& world, Plan plan, std::vector<Output>& outputs, std::ostream& errors) {
  constexpr std::uint64_t collisions_a_slice = 20'000;
  const double duration = plan.until - plan.start;
  Ticks frames(plan, plan.every);
  Ticks picture_frames(plan, plan.every < never ? never : duration / 200);
  Ticks slices(plan, duration / 1000);
  Progress progress(errors);
  for (bool first = true; !Interruption::requested(); first = false) {
    const bool frame_due = frames.take_if_due(world.time());
    const bool picture_due = picture_frames.take_if_due(world.time()) || first;
    slices.take_if_due(world.time());
    for (Output& output : outputs) {
      if (frame_due || (picture_due && output.is_picture())) output.add_frame(world);
    }
    if (world.time() >= plan.warmup) {
      world.restart_averages();
      plan.warmup = never;
    }
    if (world.collisions() >= plan.collisions) return;

    const std::uint64_t limit = std::min(plan.collisions, world.collisions() + collisions_a_slice);
    const bool last = world.time() >= plan.until;
    world.advance_to(std::max(world.time(),
                              std::min({plan.until, plan.warmup, frames.next(), picture_frames.next(), slices.next()})),
                     limit);
    if (last && world.collisions() < limit) return;
    progress.show(std::max((world.time() - plan.start) / duration,
                           static_cast<double>(world.collisions()) / static_cast<double>(plan.collisions)),
                  world.time(), world.collisions());
  }
}

} // namespace

void run_command(const Request& request, const Streams& streams) {
  Scene scene = load_scene(request, streams.in);
  const Plan plan = plan_of(request, scene.time);
  std::vector<Output> outputs = open_outputs(request);
  World world = naming_scene(request, [&] {
    // A program may start with an empty world and fill it, but here nothing would.
    if (scene.bodies.empty() && !scene.gas) throw InputError("there are no bodies. Give \"bodies\" or a \"gas\".");
    return World(std::move(scene));
  });
  if (std::any_of(outputs.begin(), outputs.end(), [](const Output& output) { return output.wants_collisions(); })) {
    world.on_collision([&](double, const ContactResult& contact) {
      for (Output& output : outputs) output.add_collision(world, contact);
    });
  }

  const Interruption interruption;
  const auto finish_outputs = [&](const Result& result) {
    for (Output& output : outputs) output.finish(result);
  };
  const std::string kept = outputs.empty() ? "" : " The output files hold the run up to then.";
  try {
    naming_scene(request, [&] { play(world, plan, outputs, streams.errors); });
  } catch (const InputError& error) {
    finish_outputs(world.result());
    throw InputError(error.what() + kept);
  } catch (const Error& error) {
    finish_outputs(world.result());
    throw Error(error.what() + kept);
  }
  const Result result = world.result();
  if (!Interruption::requested()) print_result(request, result, streams.out);
  finish_outputs(result);
  if (Interruption::requested()) throw Error(fmt::format("interrupted at time {}.{}", world.time(), kept));
}

} // namespace carom::cli

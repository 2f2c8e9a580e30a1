#include "checkpointer.hpp"
#include "commands.hpp"
#include "force_chains.hpp"
#include "frontend/slices.hpp"
#include "measuring.hpp"
#include "progress.hpp"
#include "resuming.hpp"
#include "signals.hpp"
#include "world/pressure_stop.hpp"
#include "world/stopping.hpp"
#include "world/world_parts.hpp"

#include <fmt/format.h>

#include <ostream>

namespace carom::cli {
namespace {

/// At one instant they look in this order.
Recorders recorders_for(const Request& request, const Plan& plan, std::ostream& errors) {
  Recorders recorders;
  recorders.push_back(output_recorder(request, plan, errors));
  recorders.push_back(warmup_recorder(plan));
  recorders.push_back(survey_recorder(request, plan, errors));
  recorders.push_back(force_chain_recorder(request));
  return recorders;
}

class Run {
public:
  /// Checks the flags and the files, before any work is spent.
  Run(const Request& request, const Plan& plan, const Streams& streams)
      : request_(request), plan_(plan), streams_(streams), threads_(threads_of(request)),
        recorders_(recorders_for(request, plan, streams.errors)), checkpointer_(request, plan_, recorders_) {
    plan_slices(plan.collisions);
  }

  void begin(World& world) {
    const Interruption interruption;
    for (const std::unique_ptr<Recorder>& recorder : recorders_) recorder->begin(world);
    look(world);
    complete(world);
  }

  void resume(World& world, const Attachments& saved) {
    const Interruption interruption;
    for (const std::unique_ptr<Recorder>& recorder : recorders_) recorder->resume(world, saved);
    complete(world);
  }

private:
  void plan_slices(std::uint64_t collisions) { slices_.plan(collisions, (plan_.until - plan_.start) / 1000); }

  bool has_stopped_early(const World& world) const {
    return world.collisions() >= plan_.collisions ||
           (plan_.pressure && detail::has_reached_pressure(world, *plan_.pressure));
  }

  void look(World& world) {
    for (const std::unique_ptr<Recorder>& recorder : recorders_) {
      if (recorder->next_time() <= world.time()) recorder->look(world);
    }
  }

  /// A failure does not stop the run, whose results may yet be had. Returns whether it was written.
  bool try_checkpoint(const World& world, bool ended) {
    try {
      checkpointer_.write(world, ended);
      return true;
    } catch (const Error& error) {
      progress_.erase();
      streams_.errors << fmt::format("carom: no checkpoint at time {}. {}\n", world.time(), error.what()) << std::flush;
      return false;
    }
  }

  /// Does the solves that reading the world would take, where a signal can stop them. False if one did.
  static bool catch_up(World& world) {
    return detail::unless_stopped(world, Interruption::requested, [&] { detail::catch_up(world); });
  }

  /// False if it was interrupted.
  bool play(World& world) {
    const double first_time = world.time();
    const std::uint64_t first_collisions = world.collisions();
    if (plan_.pressure) detail::check_pressure_stop(world, *plan_.pressure, !request_.until && !request_.collisions);
    while (!has_stopped_early(world)) {
      if (Interruption::requested()) return false;
      if (checkpointer_.is_due()) {
        if (!catch_up(world)) return false;
        try_checkpoint(world, false);
      }
      double next = never;
      double last = plan_.until;
      for (const std::unique_ptr<Recorder>& recorder : recorders_) {
        next = std::min(next, recorder->next_time());
        last = std::min(last, recorder->last_stop());
      }
      if (plan_.pressure) plan_slices(std::min(plan_.collisions, detail::open_pressure_window(world)));
      bool reached = false;
      const auto advance = [&] { reached = slices_.advance(world, std::min(next, last)); };
      if (!detail::unless_stopped(world, Interruption::requested, advance)) return false;
      if (reached) {
        if (next > last) break;
        if (!catch_up(world)) return false;
        look(world);
      }
      progress_.show(std::max((world.time() - first_time) / (plan_.until - first_time),
                              static_cast<double>(world.collisions() - first_collisions) /
                                  static_cast<double>(plan_.collisions - first_collisions)),
                     world.time(), world.collisions());
    }
    return catch_up(world);
  }

  void finish_recorders(const World& world, Saving& saving) {
    progress_.erase();
    for (const std::unique_ptr<Recorder>& recorder : recorders_) saving.attempt([&] { recorder->finish(world); });
  }

  std::string what_is_kept() const {
    return output_names(request_).empty() && !request_.measure ? "" : " The output files hold the run up to then.";
  }

  /// Of a run that cannot go on.
  template <class Failure> [[noreturn]] void give_up(const World& world, const Failure& failure) {
    Saving saving;
    finish_recorders(world, saving);
    saving.throw_first_failure();
    throw Failure(failure.what() + what_is_kept());
  }

  /// The files come first, since the terminal may be gone.
  void conclude(const World& world, bool summary) {
    Saving saving;
    finish_recorders(world, saving);
    Request shown = request_;
    shown.summary = summary;
    // The table tells round-off from a true total best with the bodies at hand, so only a large world is spared them.
    print_result(shown, summary && world.body_count() > 10'000 ? world.summary() : world.result(), streams_);
    streams_.out.flush();
    saving.throw_first_failure();
  }

  [[noreturn]] void stop(World& world) {
    const detail::Haste haste(world);
    progress_.erase();
    if (request_.checkpoint) streams_.errors << "carom: writing the checkpoint.\n" << std::flush;
    const bool saved = try_checkpoint(world, false);
    conclude(world, true);
    throw Error(
        fmt::format("interrupted at time {}.{}{}{}", world.time(),
                    haste.is_exact() ? "" : " Bodies in a crowd are shown at the nearer end of their time step.",
                    what_is_kept(), saved ? how_to_resume() : ""));
  }

  void complete(World& world) {
    world.set_threads(threads_);
    checkpointer_.begin(world, streams_.errors);
    bool ended = false;
    bool saved = false;
    try {
      naming_scene(request_, [&] {
        ended = play(world);
        if (!ended) return;
        saved = try_checkpoint(world, true);
        if (has_stopped_early(world)) return;
        world.advance_to(std::max(world.time(), plan_.until), plan_.collisions); // round-off at most
        look(world);
      });
    } catch (const InputError& error) {
      give_up(world, error);
    } catch (const Error& error) {
      give_up(world, error);
    }
    if (!ended) stop(world);
    conclude(world, request_.summary);
    if (!saved) throw Error("the run is complete, but its last checkpoint could not be written.");
  }

  std::string how_to_resume() const {
    if (!request_.checkpoint) return "";
    return fmt::format(" To go on: carom run {}{}{}", *request_.checkpoint, request_.summary ? " --summary" : "",
                       request_.json ? " --json" : "");
  }

  const Request& request_;
  Plan plan_;
  const Streams& streams_;
  int threads_;
  Recorders recorders_;
  Checkpointer checkpointer_;
  frontend::Slices slices_;
  Progress progress_{streams_.errors};
};

void resume_run(const Request& given, const Streams& streams) {
  refuse_changes(given);
  Checkpoint checkpoint = read_checkpoint(path_of(given.scene));
  const Attachments& saved = checkpoint.attachments;
  const Request request = resumed(given, saved);
  const double now = checkpoint.world.time();
  Run run(request, plan_of(request, saved_number(saved, "start").value_or(now), now), streams);
  if (!checkpoint.exact) {
    streams.errors << fmt::format(
        "carom: {} holds no engine's state that this release can use, so the run goes on from its positions and "
        "velocities, with its averages and soft contacts, but not bit for bit.\n",
        given.scene);
  }
  run.resume(checkpoint.world, saved);
}

} // namespace

void run_command(const Request& request, const Streams& streams) {
  if (request.exact) {
    run_exact_command(request, streams);
    return;
  }
  if (request.find_period || request.reverse)
    throw InputError(
        fmt::format("{} is for exact runs. Add --exact.", request.reverse ? "--reverse" : "--find-period"));
  if (names_checkpoint(request)) {
    resume_run(request, streams);
    return;
  }
  detail::TabledScene tabled = load_tabled_scene(request, streams.in);
  const Scene& scene = tabled.scene;
  Run run(request, plan_of(request, scene.time, scene.time), streams);
  World world = naming_scene(request, [&] {
    // A program may start with an empty world and fill it, but here nothing would.
    if (scene.bodies.empty() && !scene.gas && !tabled.has_table())
      throw InputError("there are no bodies. Give \"bodies\" or a \"gas\".");
    return detail::WorldParts::start_world(std::move(tabled));
  });
  run.begin(world);
}

} // namespace carom::cli

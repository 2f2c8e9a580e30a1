#include "recorder.hpp"

#include "commands.hpp"
#include "resuming.hpp"
#include "world/stopping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace carom::cli {
namespace {

class Warmup final : public Recorder {
public:
  explicit Warmup(double time) : time_(time) {}

  void resume(World& world, const Attachments& saved) override {
    done_ = saved_number(saved, "warmed up at") == time_;
    if (done_ || time_ >= world.time() || saved_number(saved, "--warmup") == time_) return;
    throw InputError(fmt::format("--warmup is {}, but the checkpoint is past that, at time {}. Give a later time, or "
                                 "leave the flag out.",
                                 time_, world.time()));
  }

  double next_time() const override { return done_ ? never : time_; }
  void look(World& world) override {
    world.restart_averages();
    done_ = true;
  }

  void save(Attachments& saved) override {
    if (done_) save_number(saved, "warmed up at", time_);
  }

private:
  double time_;
  bool done_ = false;
};

class Outputs final : public Recorder {
public:
  Outputs(const Request& request, const Plan& plan, std::ostream& errors)
      : request_(request), errors_(errors), names_(output_names(request)), outputs_(open_outputs(request)),
        frames_(plan, plan.every), picture_frames_(plan, plan.every < never ? never : (plan.until - plan.start) / 200) {
  }

  void begin(World& world) override {
    listen(world);
    const bool frame_due = frames_.take_if_due(world.time());
    picture_frames_.take_if_due(world.time());
    add_frames(world, frame_due, true);
  }

  void resume(World& world, const Attachments& saved) override {
    listen(world);
    frames_.resume(saved, "frame", world.time());
    picture_frames_.resume(saved, "picture frame", world.time());
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const std::optional<std::string> bookmark = saved_bookmark(saved, request_, i);
      if (!bookmark && outputs_[i].is_picture()) outputs_[i].add_frame(world);
      // A file that is new to this checkpoint may yet hold a later run's frames.
      if (!outputs_[i].continue_from(bookmark ? *bookmark : outputs_[i].bookmark()))
        errors_ << fmt::format("carom: {} is gone, so a new one starts at time {}.\n", names_[i], world.time());
      if (bookmark && i < request_.outputs.size() && !frames_.is_as_saved(saved, "frame") &&
          outputs_[i].goes_on_after(world.time())) {
        throw InputError(fmt::format("{}: it holds frames after time {}, which another --every would not write again. "
                                     "Leave that flag out, or name another file with --output.",
                                     names_[i], world.time()));
      }
    }
  }

  double next_time() const override { return std::min(frames_.next(), picture_frames_.next()); }
  double last_stop() const override { return frames_.last_stop(); }
  void look(World& world) override {
    const bool frame_due = frames_.take_if_due(world.time());
    add_frames(world, frame_due, picture_frames_.take_if_due(world.time()));
  }

  void save(Attachments& saved) override {
    frames_.save(saved, "frame");
    picture_frames_.save(saved, "picture frame");
    for (std::size_t i = 0; i < outputs_.size(); ++i) save_bookmark(saved, request_, i, outputs_[i].bookmark());
  }

  void finish(const World& world) override {
    Saving saving;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      saving.attempt([&] { outputs_[i].finish(world); });
      if (outputs_[i].goes_on_after(world.time())) {
        errors_ << fmt::format("carom: {} goes on after time {}, with what another run wrote. That was left in it.\n",
                               names_[i], world.time());
      }
      if (const std::filesystem::path aside = outputs_[i].set_aside(); !aside.empty()) {
        errors_ << fmt::format("carom: {} held what this run did not write again. The earlier file is now {}.\n",
                               names_[i], name_of(aside));
      }
    }
    saving.throw_first_failure();
  }

private:
  void listen(World& world) {
    if (std::none_of(outputs_.begin(), outputs_.end(), [](const Output& output) { return output.wants_collisions(); }))
      return;
    world.on_collision([this, &world](double /*time*/, const ContactResult& contact) {
      for (Output& output : outputs_) output.add_collision(world, contact);
    });
    if (std::none_of(outputs_.begin(), outputs_.end(), std::mem_fn(&Output::is_picture)))
      detail::mark_listener_passive(world);
  }

  void add_frames(const World& world, bool to_all, bool to_pictures) {
    for (Output& output : outputs_) {
      if (to_all || (to_pictures && output.is_picture())) output.add_frame(world);
    }
  }

  const Request& request_;
  std::ostream& errors_;
  std::vector<std::string> names_;
  std::vector<Output> outputs_;
  Ticks frames_;
  Ticks picture_frames_;
};

} // namespace

std::unique_ptr<Recorder> warmup_recorder(const Plan& plan) { return std::make_unique<Warmup>(plan.warmup); }

std::unique_ptr<Recorder> output_recorder(const Request& request, const Plan& plan, std::ostream& errors) {
  return std::make_unique<Outputs>(request, plan, errors);
}

} // namespace carom::cli

#include "measuring.hpp"

#include "commands.hpp"
#include "resuming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace carom::cli {
namespace {

class Measuring final : public Recorder {
public:
  Measuring(const Request& request, const Plan& plan, std::ostream& errors)
      : request_(request), plan_(plan), errors_(errors), folder_(request.measure) {}

  void begin(World& world) override { prepare(world, {}); }

  void resume(World& world, const Attachments& saved) override {
    if (!folder_) folder_ = saved_folder(saved);
    prepare(world, saved);
    const auto bytes = saved.find(survey_key);
    if (bytes == saved.end() || saved_number(saved, "--warmup").value_or(never) != plan_.warmup) return;
    const std::string afresh = fmt::format(" To measure afresh from here, add --warmup {}.", world.time());
    try {
      survey_ = Survey::restore(world, bytes->second);
    } catch (const InputError& error) {
      throw InputError(request_.scene + ": " + error.what() + afresh);
    }
    const SurveyOptions& kept = survey_->options();
    for (const auto& [flag, differs] : {std::pair("--sample-every", kept.interval != options_.interval),
                                        std::pair("--profile-axis", kept.profile_axis != options_.profile_axis),
                                        std::pair("--profile-bins", kept.profile_bins != options_.profile_bins)}) {
      if (differs)
        throw InputError(
            fmt::format("{} differs from that of the checkpoint's samples. Leave it out to go on.{}", flag, afresh));
    }
  }

  double next_time() const override { return survey_ ? survey_->next_time() : start_; }

  void look(World& world) override {
    if (!survey_) {
      survey_.emplace(world, options_);
      return;
    }
    survey_->sample_if_due(world);
    if (plan_.until == never) check_that_collisions_go_on(world);
  }

  void save(Attachments& saved) override {
    if (!folder_) return;
    const std::filesystem::path home = full_path(path_of(request_.checkpoint.value_or(""))).parent_path();
    save_text(saved, "--measure", name_of(full_path(path_of(*folder_)).lexically_relative(home)));
    if (options_.interval) save_number(saved, "--sample-every", *options_.interval);
    if (options_.profile_axis) save_text(saved, "--profile-axis", {"xyz"[*options_.profile_axis]});
    if (options_.profile_bins) save_number(saved, "--profile-bins", *options_.profile_bins);
    if (survey_) saved[survey_key] = survey_->save();
  }

  void finish(const World& /*world*/) override {
    if (folder_ && survey_) survey_->write(path_of(*folder_));
    if (folder_ && !survey_)
      errors_ << fmt::format("carom: the run ended before its first sample, so nothing was written to {}.\n", *folder_);
  }

private:
  static constexpr const char* survey_key = "carom.survey";

  void prepare(const World& world, const Attachments& saved) {
    const auto flag = [&](const char* name, const std::optional<std::string>& given) {
      return given ? given : saved_text(saved, name);
    };
    const std::optional<std::string> interval = flag("--sample-every", request_.sample_every);
    const std::optional<std::string> axis = flag("--profile-axis", request_.profile_axis);
    const std::optional<std::string> bins = flag("--profile-bins", request_.profile_bins);
    if ((axis || bins) && !folder_) throw InputError("the profiles are written by --measure. Add --measure FOLDER.");
    if (axis && axis != "x" && axis != "y" && axis != "z")
      throw InputError("--profile-axis is " + *axis + ", but must be x, y or z.");
    if (axis) options_.profile_axis = axis->front() - 'x';
    if (bins)
      options_.profile_bins =
          static_cast<int>(flag_count("--profile-bins", *bins, 1, 1e4, "a whole number from 1 to 10000"));
    if (interval && !folder_) throw InputError("--sample-every spaces the samples of --measure. Add --measure FOLDER.");
    if (!folder_) return;
    if (folder_->empty()) throw InputError("--measure is empty. Name a folder, such as results.");
    if (folder_ == "-") throw InputError("--measure writes several files, not standard output. Name a folder.");
    start_ = std::max(world.time(), plan_.warmup < never ? plan_.warmup : plan_.start);
    if (interval) {
      constexpr double most_samples = 1e6;
      const double least =
          std::max({plan_.until < never ? (plan_.until - start_) / most_samples : 0, 1e-12 * start_, 1e-50});
      options_.interval = flag_number("--sample-every", *interval, least, 1e50,
                                      fmt::format("positive, and give at most {:g} samples", most_samples));
    }
    try {
      Survey::prepare(world, path_of(*folder_), options_);
    } catch (const InputError& error) {
      throw InputError(std::string("--measure: ") + error.what());
    }
  }

  std::optional<std::string> saved_folder(const Attachments& saved) const {
    const std::optional<std::string> name = saved_text(saved, "--measure");
    if (!name) return std::nullopt;
    const std::filesystem::path home = full_path(path_of(request_.scene)).parent_path();
    const std::filesystem::path target = full_path(home / path_of(*name));
    // A checkpoint from a stranger must not be able to write to the rest of the disk.
    if (!lies_in(target, home) && !lies_in(target, full_path("."))) {
      throw InputError(fmt::format("{}: its run measures into {}, which is outside this folder and the checkpoint's. "
                                   "Name that folder with --measure, or another in its place.",
                                   request_.scene, name_of(target)));
    }
    return name_of(target);
  }

  /// A world tells that its collisions have ceased only if it is asked to run for ever, and samples keep it from that.
  void check_that_collisions_go_on(const World& world) {
    constexpr std::uint64_t patience = 16;
    idle_samples_ = world.collisions() == last_collisions_ ? idle_samples_ + 1 : 0;
    last_collisions_ = world.collisions();
    if (idle_samples_ == patience) World(world).advance_to(never, world.collisions() + 1);
  }

  const Request& request_;
  Plan plan_;
  std::ostream& errors_;
  std::optional<std::string> folder_;
  SurveyOptions options_;
  double start_ = never;
  std::optional<Survey> survey_;
  std::uint64_t last_collisions_ = 0;
  std::uint64_t idle_samples_ = 0;
};

} // namespace

std::unique_ptr<Recorder> survey_recorder(const Request& request, const Plan& plan, std::ostream& errors) {
  return std::make_unique<Measuring>(request, plan, errors);
}

} // namespace carom::cli

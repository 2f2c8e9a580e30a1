#include "io/write/format.hpp"
#include "system/system.hpp"
#include "text/words.hpp"

namespace carom {
namespace {

class SavedState : public Output::Format {
public:
  using Format::Format;
  void finish(const Result& result) override {
    if (write_state) {
      write_state(file.stream());
    } else {
      write_scene(file.stream(), result.scene);
    }
  }
};

bool is_event_log(const Output::Format& format) { return format.grows() && format.wants_collisions(); }

detail::Leftover leftover_of(const Output::Format& format) {
  return detail::Leftover::of(format.file.path(), format.frame_start, format.layout);
}

/// Nothing is dropped but scraps, and the frame with which an earlier run closed the file at a time now passed.
detail::Rest judge_rest(const Output::Format& format) {
  const detail::Leftover leftover = leftover_of(format);
  if (!leftover.first_time) return detail::Rest::dropped;
  if (is_event_log(format)) return detail::Rest::set_aside;
  if (!leftover.outlasts(format.frame_time)) return detail::Rest::dropped;
  // With no frame in common, it may be the file of another scene.
  return format.closing && format.frame_start > 0 ? detail::Rest::kept : detail::Rest::set_aside;
}

/// Notes the start of a frame or a row, for as long as it may differ from an earlier run's.
void begin_entry(Output::Format& format, double time) {
  if (!format.file.has_rest()) return;
  format.file.flush_if_public();
  format.frame_start = format.file.position();
  format.frame_time = time;
}

void close_file(Output::Format& format) {
  format.file.commit();
  if (!format.file.has_rest() || format.file.keeps_rest()) return;
  format.frame_start = format.file.position();
  if (!leftover_of(format).first_time) format.file.drop_rest();
}

} // namespace

Output Output::by_ending(const std::filesystem::path& file) {
  return by_ending(file, detail::os::name_of(file.extension()));
}

Output Output::by_ending(const std::filesystem::path& file, std::string_view given_ending) {
  const std::string ending = detail::lower_case(given_ending);
  if (ending == ".json") return Output(std::make_unique<SavedState>(file));
  if (ending == ".csv") return Output(detail::csv_frames(file));
  if (ending == ".xyz" || ending == ".extxyz") return Output(detail::xyz_frames(file));
  if (ending == ".dump" || ending == ".lammpstrj") return Output(detail::dump_frames(file));
  if (ending == ".svg") return Output(detail::svg_picture(file));
  detail::refuse("{}: the ending does not say what to write. Use .json, .csv, .xyz, .dump or .svg.",
                 detail::os::name_of(file));
}

Output Output::events(const std::filesystem::path& file) { return Output(detail::csv_events(file)); }

Output::Output(std::unique_ptr<Format> format) : format_(std::move(format)) {}
Output::Output(Output&& other) noexcept = default;
Output& Output::operator=(Output&& other) noexcept = default;
Output::~Output() = default;

bool Output::is_picture() const { return format_->is_picture(); }
bool Output::wants_collisions() const { return format_->wants_collisions(); }

void Output::add_frame(const World& world) {
  begin_entry(*format_, world.time());
  format_->add_frame(detail::Moment::of(world));
  format_->file.flush_if_public();
  format_->last_frame = {world.time(), world.collisions()};
}

void Output::add_collision(const World& world, const ContactResult& contact) {
  if (is_event_log(*format_)) begin_entry(*format_, world.time());
  format_->add_collision(world, contact);
}

void Output::finish(const Result& result) {
  format_->closing = true;
  begin_entry(*format_, result.scene.time);
  if (format_->last_frame != std::pair(result.scene.time, result.collisions))
    format_->add_frame(detail::Moment::of(result.scene));
  format_->finish(result);
  close_file(*format_);
}

void Output::finish(const World& world) {
  if (!format_->grows()) {
    finish(world.result());
    return;
  }
  format_->closing = true;
  if (format_->last_frame != std::pair(world.time(), world.collisions())) add_frame(world);
  format_->finish_run(world);
  close_file(*format_);
}

std::string Output::bookmark() {
  const detail::FileMark mark = format_->grows() ? format_->file.publish() : detail::FileMark{};
  return detail::to_bytes(mark.size, mark.checksum, detail::to_bytes(format_->last_frame, *format_));
}

bool Output::continue_from(std::string_view bookmark) {
  detail::FileMark mark;
  std::string memory;
  detail::from_bytes(bookmark, mark.size, mark.checksum, memory);
  const auto judge = [format = format_.get()] { return judge_rest(*format); };
  if (format_->grows() && !format_->file.continue_from(mark, judge)) return false;
  format_->frame_start = mark.size;
  if (mark.size > 0 || !format_->grows()) detail::from_bytes(memory, format_->last_frame, *format_);
  return true;
}

bool Output::goes_on_after(double time) const {
  return format_->file.has_rest() && (format_->file.keeps_rest() || leftover_of(*format_).outlasts(time));
}

std::filesystem::path Output::set_aside() const { return format_->file.aside(); }

} // namespace carom

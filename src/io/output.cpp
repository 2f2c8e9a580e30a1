#include "io/write/format.hpp"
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

} // namespace

Output Output::by_ending(const std::filesystem::path& file) {
  const std::string ending = detail::lower_case(file.extension().string());
  if (ending == ".json") return Output(std::make_unique<SavedState>(file));
  if (ending == ".csv") return Output(detail::csv_frames(file));
  if (ending == ".xyz" || ending == ".extxyz") return Output(detail::xyz_frames(file));
  if (ending == ".svg") return Output(detail::svg_picture(file));
  detail::refuse("{}: the ending does not say what to write. Use .json, .csv, .xyz or .svg.", file.string());
}

Output Output::events(const std::filesystem::path& file) { return Output(detail::csv_events(file)); }

Output::Output(std::unique_ptr<Format> format) : format_(std::move(format)) {}
Output::Output(Output&& other) noexcept = default;
Output& Output::operator=(Output&& other) noexcept = default;
Output::~Output() = default;

bool Output::is_picture() const { return format_->is_picture(); }
bool Output::wants_collisions() const { return format_->wants_collisions(); }

void Output::add_frame(const World& world) {
  format_->add_frame(detail::Moment::of(world));
  format_->file.flush_if_published();
  format_->last_frame = {world.time(), world.collisions()};
}

void Output::add_collision(const World& world, const ContactResult& contact) { format_->add_collision(world, contact); }

void Output::finish(const Result& result) {
  if (format_->last_frame != std::pair(result.scene.time, result.collisions))
    format_->add_frame(detail::Moment::of(result.scene));
  format_->finish(result);
  format_->file.commit();
}

void Output::finish(const World& world) {
  if (!format_->grows()) {
    finish(world.result());
    return;
  }
  if (format_->last_frame != std::pair(world.time(), world.collisions())) add_frame(world);
  format_->finish_run(world);
  format_->file.commit();
}

std::string Output::bookmark() {
  const detail::FileMark mark = format_->grows() ? format_->file.publish() : detail::FileMark{};
  return detail::to_bytes(mark.size, mark.checksum, detail::to_bytes(format_->last_frame, *format_));
}

bool Output::continue_from(std::string_view bookmark) {
  detail::FileMark mark;
  std::string memory;
  detail::from_bytes(bookmark, mark.size, mark.checksum, memory);
  if (!format_->file.continue_from(mark)) return false;
  if (mark.size > 0 || !format_->grows()) detail::from_bytes(memory, format_->last_frame, *format_);
  return true;
}

} // namespace carom

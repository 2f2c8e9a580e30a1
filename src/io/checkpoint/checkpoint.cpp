#include "carom/checkpoint.hpp"

#include "carom/custom_law.hpp"
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/stable_form.hpp"
#include "impact/notes.hpp"
#include "io/checkpoint/first_layouts.hpp"
#include "io/checkpoint/layouts.hpp"
#include "io/checkpoint/stable_part.hpp"
#include "system/system.hpp"
#include "text/words.hpp"

#include <sstream>

namespace carom {
namespace {

using namespace detail;

constexpr std::string_view attachment_prefix = "attachment ";

/// The layout is in the name, so an engine that has changed finds no section of its own.
std::string section_of(EngineKind kind) {
  return kind == EngineKind::rigid ? fmt::format("rigid engine {}", layout::rigid_engine)
                                   : fmt::format("ball engine {}", layout::ball_engine);
}

void check_custom_law(SectionReader& file, const CustomLaw* given) {
  if (!file.has("custom law")) {
    if (given != nullptr) refuse("its world had no custom law. Read it without one.");
    return;
  }
  std::string name;
  file.read_values("custom law", name);
  if (given != nullptr && given->name() == name) return;
  refuse("its world has the custom law {}, which a file cannot hold. Resume it in the program that wrote it, by "
         "giving that law to read_checkpoint.",
         in_quotes(name));
}

/// Null if the file has no state that an engine of this release can take. `why_not` then gives the cause.
std::unique_ptr<WorldParts> exact_world_in(SectionReader& file, const CustomLaw* custom_law, std::string& why_not) {
  constexpr std::string_view first_balls = "ball engine 1";
  const EngineKind kind = file.has(section_of(EngineKind::rigid)) ? EngineKind::rigid : EngineKind::balls;
  why_not = "Another release wrote the checkpoint.";
  if (!file.has(section_of(kind)) && !file.has(first_balls)) return nullptr;
  std::unique_ptr<WorldParts> parts = read_stable_part(file, kind, custom_law);
  try {
    if (file.has(section_of(kind))) {
      file.read_values(section_of(kind), *parts->engine);
    } else {
      file.read(first_balls,
                [&](Archive& archive) { dynamic_cast<BallEngine&>(*parts->engine).load_first_layout(archive); });
    }
  } catch (const InputError& error) {
    // Its checksums have passed, so the stable part may well be sound.
    why_not = fmt::format("The engine could not be restored, because {}", error.what());
    return nullptr;
  }
  return parts;
}

std::unique_ptr<WorldParts> stable_world_in(SectionReader& file, const CustomLaw* custom_law) {
  std::unique_ptr<WorldParts> parts = read_stable_part(file, std::nullopt, custom_law);
  Carryover carryover;
  if (file.has("rigid engine 1")) {
    file.read("rigid engine 1",
              [&](Archive& archive) { carryover = carryover_in_first_rigid_layout(archive, *parts->model); });
  } else {
    file.read_values("carryover", carryover);
  }
  parts->engine->resume(carryover);
  return parts;
}

Checkpoint checkpoint_in(SectionReader& file, const CustomLaw* custom_law) {
  check_custom_law(file, custom_law);
  std::string why_not;
  std::unique_ptr<WorldParts> parts = exact_world_in(file, custom_law, why_not);
  const bool exact = parts != nullptr;
  if (!exact) {
    parts = stable_world_in(file, custom_law);
    add_note(parts->engine->tally.notes, "checkpoint",
             why_not + " The run went on from its positions and velocities, so not bit for bit.");
  }
  Checkpoint checkpoint{WorldParts::world_of(std::move(parts)), {}, exact};
  for (const Section& section : file.sections()) {
    if (section.name.starts_with(attachment_prefix))
      file.read_values(section.name, checkpoint.attachments[section.name.substr(attachment_prefix.size())]);
  }
  return checkpoint;
}

void check_between_events(const World& world) {
  if (WorldParts::of(world).busy)
    refuse("a listener may not write a checkpoint, since the world is in the midst of an event.");
}

void write_sections(SectionWriter& writer, const World& world, const Attachments& attachments) {
  const WorldParts& parts = WorldParts::of(world);
  if (const CustomLaw* law = parts.model->settings().options.custom_law)
    writer.add_values("custom law", std::string(law->name()));
  write_stable_part(writer, parts);
  writer.add_values(section_of(parts.rigid() != nullptr ? EngineKind::rigid : EngineKind::balls), *parts.engine);
  for (const auto& [name, bytes] : attachments) writer.add_values(std::string(attachment_prefix) + name, bytes);
  writer.commit();
}

} // namespace

void write_checkpoint(const std::filesystem::path& file, const World& world, const Attachments& attachments) {
  check_between_events(world);
  SectionWriter writer(file);
  write_sections(writer, world, attachments);
}

std::string checkpoint_bytes(const World& world, const Attachments& attachments) {
  check_between_events(world);
  std::string bytes;
  SectionWriter writer(&bytes);
  write_sections(writer, world, attachments);
  return bytes;
}

Checkpoint parse_checkpoint(std::string_view bytes, const CustomLaw* custom_law) {
  SectionReader reader(std::make_unique<std::istringstream>(std::string(bytes)), bytes.size());
  return checkpoint_in(reader, custom_law);
}

Checkpoint read_checkpoint(const std::filesystem::path& file, const CustomLaw* custom_law) {
  try {
    SectionReader reader(file);
    return checkpoint_in(reader, custom_law);
  } catch (const InputError& error) {
    refuse("{}: {}", detail::os::name_of(file), error.what());
  }
}

bool is_checkpoint(const std::filesystem::path& file) { return has_checkpoint_marks(file); }

} // namespace carom

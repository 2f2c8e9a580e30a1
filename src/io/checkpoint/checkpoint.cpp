#include "carom/checkpoint.hpp"

#include "carom/custom_law.hpp"
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/stable_form.hpp"
#include "impact/notes.hpp"
#include "io/checkpoint/first_layouts.hpp"
#include "io/checkpoint/layouts.hpp"
#include "io/checkpoint/stable_part.hpp"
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

/// Null if the file has no state that an engine of this release can take.
std::unique_ptr<WorldParts> exact_world_in(SectionReader& file, const CustomLaw* custom_law) {
  for (const EngineKind kind : {EngineKind::balls, EngineKind::rigid}) {
    if (!file.has(section_of(kind))) continue;
    std::unique_ptr<WorldParts> parts = read_stable_part(file, kind, custom_law);
    file.read_values(section_of(kind), *parts->engine);
    return parts;
  }
  if (!file.has("ball engine 1")) return nullptr;
  std::unique_ptr<WorldParts> parts = read_stable_part(file, EngineKind::balls, custom_law);
  file.read("ball engine 1",
            [&](Archive& archive) { dynamic_cast<BallEngine&>(*parts->engine).load_first_layout(archive); });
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
  add_note(
      parts->engine->tally.notes, "checkpoint",
      "Another release wrote the checkpoint. The run went on from its positions and velocities, so not bit for bit.");
  return parts;
}

Checkpoint checkpoint_in(SectionReader& file, const CustomLaw* custom_law) {
  check_custom_law(file, custom_law);
  std::unique_ptr<WorldParts> parts = exact_world_in(file, custom_law);
  const bool exact = parts != nullptr;
  if (!exact) parts = stable_world_in(file, custom_law);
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
    refuse("{}: {}", file.string(), error.what());
  }
}

bool is_checkpoint(const std::filesystem::path& file) { return has_checkpoint_marks(file); }

} // namespace carom

// A world in a file, from which it goes on exactly. docs/checkpoints.md gives the format.
#pragma once

#include "carom/world.hpp"

#include <filesystem>
#include <map>

namespace carom {

/// Byte strings of the caller's, by name. Names that start with "carom." are the command line's.
using Attachments = std::map<std::string, std::string>;

/// What a checkpoint holds.
struct Checkpoint {
  /// It has no listener.
  World world;
  Attachments attachments{};
  /// False if another release wrote it, with an engine that has changed since, or if the engine's state is not sound.
  /// The world then goes on from the saved positions and velocities, with its averages, its soft contacts and the note
  /// `checkpoint`.
  bool exact = true;
};

/// When it returns, the file is on the disk. Until then, and if it throws, an earlier file is untouched.
void write_checkpoint(const std::filesystem::path& file, const World& world, const Attachments& attachments = {});

/// Throws InputError if the file is damaged, foreign or too new. A file holds only the name of a
/// custom law, so a world that had one must be given it again.
Checkpoint read_checkpoint(const std::filesystem::path& file, const CustomLaw* custom_law = nullptr);

/// Whether the file bears the marks of a checkpoint, sound or damaged.
bool is_checkpoint(const std::filesystem::path& file);

/// The bytes that `write_checkpoint` would put in a file.
std::string checkpoint_bytes(const World& world, const Attachments& attachments = {});
/// As `read_checkpoint`, from the bytes of a file.
Checkpoint parse_checkpoint(std::string_view bytes, const CustomLaw* custom_law = nullptr);

} // namespace carom

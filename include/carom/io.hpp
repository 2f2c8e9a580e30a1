// Scenes and results as text and files. docs/scenes.md and docs/command-line.md give the formats.
#pragma once

#include "carom/world.hpp"

#include <filesystem>
#include <iosfwd>

namespace carom {

/// Reads a scene file, or balls from CSV, extended XYZ, a LAMMPS dump or .sph. Throws InputError with the line.
Scene read_scene(const std::filesystem::path& file);

/// `World(read_scene(file))`, but plain balls from a table are not made into bodies, and so take the memory of a gas.
World read_world(const std::filesystem::path& file);

/// As `read_scene`, from text, which cannot name a data file. `source` stands for it in messages.
Scene parse_scene(std::string_view text, std::string_view source = "scene");

/// Reads the atoms of an extended XYZ file or a LAMMPS dump, which get this radius unless they have a column of their
/// own.
Scene read_xyz(const std::filesystem::path& file, double radius);

/// A number as a scene may write it, such as "sqrt(3)/2". Throws InputError.
double parse_number(std::string_view text);

/// A built-in scene.
struct Example {
  std::string_view name;
  /// The scene file.
  std::string_view text;
};

/// The built-in scenes, by name.
std::span<const Example> examples();

/// The built-in scene of that name. Throws InputError with the nearest name.
const Example& example(std::string_view name);

/// As a scene file that reads back to the same numbers.
void write_scene(std::ostream& out, const Scene& scene);

/// How much of a result is written.
enum class Listing : std::uint8_t {
  everything,
  /// Without bodies and contacts.
  summary,
};

/// As the command line prints it with `--json`.
void write_json(std::ostream& out, const Result& result, Listing listing = Listing::everything);
/// For a person to read. Long lists are cut short.
void write_table(std::ostream& out, const Result& result, Listing listing = Listing::everything);

/// An SVG picture of the end of a run, with a line through each lasting contact that is as thick as its force.
void write_force_chains(std::ostream& out, const Result& result);

/// A file that records an impact or a run. It appears whole at `finish`, or not at all; until then
/// an earlier file of the same name is untouched.
class Output {
public:
  /// By the name's ending: .json the final state, .csv, .xyz or .dump the frames, .svg a picture.
  /// Throws InputError at once if the file could not be written.
  static Output by_ending(const std::filesystem::path& file);
  /// As if the name had this ending, for one such as /dev/stdout.
  static Output by_ending(const std::filesystem::path& file, std::string_view ending);
  /// A CSV file with a row for each contact that takes an impulse.
  static Output events(const std::filesystem::path& file);

  Output(Output&& other) noexcept;
  Output& operator=(Output&& other) noexcept;
  ~Output();

  /// A picture of a run is animated, and is the better for a hundred or so frames.
  bool is_picture() const;
  /// Whether `add_collision` is of use to it.
  bool wants_collisions() const;

  /// Records the world as it is now.
  void add_frame(const World& world);
  /// Call it from the world's listener.
  void add_collision(const World& world, const ContactResult& contact);
  /// Adds the final state, unless that was the last frame, and puts the file in place.
  void finish(const Result& result);
  /// As with a result. For frames and events, it does not need a gas made into bodies.
  void finish(const World& world);

  /// Returns what to attach to a checkpoint, which is to be written next. Frames and events are put on the disk
  /// under the file's own name, where they grow from then on.
  std::string bookmark();
  /// Makes a new Output go on from a bookmark. What was written after that stays as long as this run writes the same.
  /// If the file is gone it returns false, and starts afresh. Throws InputError if the file has been changed.
  bool continue_from(std::string_view bookmark);
  /// Whether a continued file holds frames or events of another run that went on past this time.
  bool goes_on_after(double time) const;
  /// Where a continued file was copied because this run wrote something else in place of those. Otherwise empty.
  std::filesystem::path set_aside() const;

  class Format;

private:
  explicit Output(std::unique_ptr<Format> format);
  std::unique_ptr<Format> format_;
};

} // namespace carom

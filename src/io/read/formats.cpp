// Which reader a file gets.
#include "io/read/frames.hpp"
#include "system/system.hpp"

#include <algorithm>

namespace carom::detail {
namespace {

using Parser = Tree (*)(const Input&, const Reading&);

Tree parse_whole_json(const Input& input, const Reading& /*reading*/) { return parse_json(input.text(), input.name()); }
Tree parse_whole_csv(const Input& input, const Reading& reading) {
  return parse_csv(input.text(), input.name(), reading);
}

void refuse_foreign(std::string_view source) {
  constexpr std::string_view dynamo =
      R"(this is a DynamO configuration, which Carom does not read. Convert it with )"
      R"(DynamO's dynamo2xyz, and make the second line of that file: Lattice="X Y Z" radius=R )"
      R"(Properties=species:S:1:pos:R:3:velo:R:3)";
  constexpr std::string_view mesh =
      R"(this is a mesh. Name it in a scene, as a body: {"shape": "mesh", "file": "NAME"})";
  constexpr std::string_view packed = "the file is compressed. Unpack it first.";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> advice{
      {{".gsd", "this is a GSD file, which only Carom's Python package reads. Convert it there: "
                "carom.read_gsd(FILE).save(\"start.json\")."},
       {".obj", mesh},
       {".stl", mesh},
       {".xml", dynamo},
       {".xml.bz2", dynamo},
       {".bin", "this looks like a binary dump. Convert it with LAMMPS's binary2txt, or dump as text."},
       {".gz", packed},
       {".bz2", packed},
       {".xz", packed},
       {".zst", packed},
       {".zip", packed}}};
  for (const auto& [ending, text] : advice) {
    if (lower_case(source).ends_with(ending)) refuse("{}: {}", source, text);
  }
}

/// Null if the ending is none that Carom knows.
Parser parser_by_ending(std::string_view source) {
  constexpr std::array<std::pair<std::string_view, Parser>, 8> parsers{{{".json", parse_whole_json},
                                                                        {".csv", parse_whole_csv},
                                                                        {".tsv", parse_whole_csv},
                                                                        {".xyz", parse_xyz},
                                                                        {".extxyz", parse_xyz},
                                                                        {".dump", parse_dump},
                                                                        {".lammpstrj", parse_dump},
                                                                        {".sph", parse_sph}}};
  for (const auto& [ending, parser] : parsers) {
    if (lower_case(source).ends_with(ending)) return parser;
  }
  return nullptr;
}

Parser parser_for(const Input& input) {
  refuse_foreign(input.name());
  const Parser by_ending = parser_by_ending(input.name());
  if (by_ending == parse_whole_json || by_ending == parse_whole_csv) input.check_size();
  const std::string first = read_lines(input, [](TextLines& lines) {
                              return Tree{.text = std::string(lines.next_filled().value_or("").substr(0, 64))};
                            }).text;
  if (first.empty()) refuse("{}: the file is empty. See `carom examples` for scenes to start from.", input.name());
  if (by_ending != nullptr) return by_ending;
  if (first.find_first_of("{[/") == 0) return parse_whole_json;
  if (first.starts_with("ITEM:")) return parse_dump;
  if (first.starts_with("LAMMPS data file")) {
    refuse("{}: this is a LAMMPS data file, and Carom reads dumps. Write one with: write_dump all custom FILE.dump id "
           "type x y z vx vy vz radius mass",
           input.name());
  }
  return first.find_first_not_of("0123456789") == std::string::npos ? parse_xyz : parse_whole_csv;
}

} // namespace

Tree parse_any(const Input& input, const Reading& reading) {
  const Parser parser = parser_for(input);
  if (!reading.radius.empty() && parser != parse_xyz && parser != parse_dump)
    refuse("{}: a radius for all, as from --radius, is for the atoms of an .xyz file or a LAMMPS dump. Leave it out.",
           input.name());
  return parser(input, reading);
}

std::filesystem::path file_beside(std::string_view name, std::string_view scene_file) {
  namespace fs = std::filesystem;
  std::string relative(name);
  std::replace(relative.begin(), relative.end(), '\\', '/');
  const fs::path scene = os::path_of(scene_file);
  fs::path file = scene.parent_path() / os::path_of(relative);
  // A scene from a stranger must not be able to read the rest of the disk into a message.
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(scene, error).parent_path(), error);
  const fs::path inside = fs::weakly_canonical(fs::absolute(file, error), error).lexically_relative(folder);
  if (inside.empty() || *inside.begin() == "..") {
    refuse("{}: the data file {} is outside the scene's folder. Put it in or below that folder.", scene_file,
           in_quotes(name));
  }
  return file;
}

Input data_file(std::string_view name, std::string_view scene_file) {
  const std::filesystem::path file = file_beside(name, scene_file);
  refuse_foreign(os::name_of(file));
  if (const Parser parser = parser_by_ending(name); parser == nullptr || parser == parse_whole_json) {
    refuse("{}: \"bodies\" is {}. Give a list, or the name of a .csv, .xyz, .dump or .sph file.", scene_file,
           in_quotes(name));
  }
  return Input::of_file(file);
}

} // namespace carom::detail

#include "io/read/tree.hpp"

#include "io/read/text_file.hpp"
#include "numeric/limits.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom::detail {

void check_body_count(std::size_t count, std::string_view source) {
  if (count > limit::bodies)
    refuse("{}: it lists more than the limit of {} bodies or other items. Split the scene.", source, limit::bodies);
}

void note_passed_over(Tree& scene, std::string_view sentence) {
  for (Tree& item : scene.items) {
    if (item.key != "passed_over") continue;
    item.text.append(" ").append(sentence);
    return;
  }
  scene.add("passed_over", Tree::Kind::text, sentence);
}

Tree parse_any(std::string_view bytes, std::string_view source) {
  const std::string text = decode_text(bytes, source);
  const std::string_view content = trimmed(text);
  if (content.empty()) refuse("{}: the file is empty. See `carom examples` for scenes to start from.", source);
  const std::string name = lower_case(source);
  if (name.ends_with(".csv") || name.ends_with(".tsv")) return parse_csv(text, source);
  if (name.ends_with(".xyz") || name.ends_with(".extxyz")) return parse_xyz(text, source);
  if (name.ends_with(".json") || content.find_first_of("{[/") == 0) return parse_json(text, source);
  const std::string_view first_line = trimmed(content.substr(0, content.find('\n')));
  return first_line.find_first_not_of("0123456789") == std::string_view::npos ? parse_xyz(text, source)
                                                                              : parse_csv(text, source);
}

Tree parse_data_file(std::string_view name, std::string_view scene_file, std::string& source) {
  namespace fs = std::filesystem;
  std::string relative(name);
  std::replace(relative.begin(), relative.end(), '\\', '/');
  const fs::path file = fs::path(scene_file).parent_path() / relative;
  // A scene from a stranger must not be able to read the rest of the disk into a message.
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(scene_file, error).parent_path(), error);
  const fs::path inside = fs::weakly_canonical(fs::absolute(file, error), error).lexically_relative(folder);
  if (inside.empty() || *inside.begin() == "..") {
    refuse("{}: the data file {} is outside the scene's folder. Put it in or below that folder.", scene_file,
           in_quotes(name));
  }
  source = file.string();
  const std::string ending = lower_case(file.extension().string());
  if (ending != ".csv" && ending != ".tsv" && ending != ".xyz" && ending != ".extxyz") {
    refuse("{}: \"bodies\" is {}. Give a list, or the name of a .csv or .xyz file.", scene_file, in_quotes(name));
  }
  return parse_any(read_file(file), source);
}

} // namespace carom::detail

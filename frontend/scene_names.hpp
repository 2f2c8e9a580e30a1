// How a user names a scene, and how messages name it back.
#pragma once

#include "io/read/read_scene.hpp"
#include "system/system.hpp"

#include <carom/checkpoint.hpp>
#include <carom/io.hpp>

namespace carom::frontend {

inline bool names_checkpoint(const std::string& name) {
  return is_checkpoint(detail::os::path_of(name)) || name.ends_with(".checkpoint");
}

/// A checkpoint stands for its present state.
inline Scene read_any_scene(const std::string& file) {
  const std::filesystem::path path = detail::os::path_of(file);
  return names_checkpoint(file) ? read_checkpoint(path).world.result().scene : read_scene(path);
}

/// The same, but a file's plain balls stay a table.
inline detail::TabledScene read_any_tabled_scene(const std::string& file, std::optional<double> radius) {
  return names_checkpoint(file) ? detail::TabledScene{read_any_scene(file)}
                                : detail::read_tabled_scene(detail::os::path_of(file), radius);
}
inline detail::TabledScene parse_tabled_scene(std::string_view text, std::string_view source) {
  return {parse_scene(text, source)};
}

/// A file wins over an example of the same name.
template <class Read, class Parse> auto find_scene(const std::string& name, Read read, Parse parse) {
  std::error_code ignored;
  const std::filesystem::path path = detail::os::path_of(name);
  const bool is_file = std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored);
  if (is_file || name.find_first_of("./\\") != std::string::npos) return read(name);
  std::string_view text;
  try {
    text = example(name).text;
  } catch (const InputError& error) {
    throw InputError(name + ": there is no such file, and " + error.what());
  }
  return parse(text, name);
}

/// Calls `work`, and puts the scene's name before any message of the engine's.
template <class Work> auto naming(const std::string& label, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(label + ": " + error.what());
  }
}

} // namespace carom::frontend

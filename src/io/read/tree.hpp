// Every scene format is first read into one tree, which keeps line numbers, and numbers as they were
// written. One reader then gives the tree its meaning.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace carom::detail {

struct Tree {
  enum class Kind : std::uint8_t { null, boolean, number, text, list, object };

  Kind kind = Kind::null;
  std::uint32_t line = 0;
  /// Its key in the enclosing object, in lower case.
  std::string key{};
  std::string text{};
  std::vector<Tree> items{};

  Tree& add(std::string_view item_key, Kind item_kind, std::string_view item_text = {}) {
    return items.emplace_back(Tree{item_kind, line, std::string(item_key), std::string(item_text)});
  }

  /// Null counts as absent.
  const Tree* find(std::string_view wanted) const {
    for (const Tree& item : items) {
      if (item.key == wanted && item.kind != Kind::null) return &item;
    }
    return nullptr;
  }
};

class Input;
struct GasBalls;

/// For the readers of tables of balls.
struct Reading {
  /// For atoms that have no column for it.
  std::string radius{};
  /// If given, it takes the balls, as `BallRows` says.
  GasBalls* table = nullptr;
  /// Each atom gets the material that its type names.
  bool types_are_materials = false;
};

/// Each throws InputError that starts with the source's name and the line.
Tree parse_json(std::string_view text, std::string_view source);
Tree parse_csv(std::string_view text, std::string_view source, const Reading& reading);
Tree parse_xyz(const Input& input, const Reading& reading);
Tree parse_dump(const Input& input, const Reading& reading);
Tree parse_sph(const Input& input, const Reading& reading);

/// By the ending of its name, or else by what the text looks like.
Tree parse_any(const Input& input, const Reading& reading = {});

/// The one that a scene in `scene_file` names.
Input data_file(std::string_view name, std::string_view scene_file);
/// Throws InputError unless it is in or below the scene's folder.
std::filesystem::path file_beside(std::string_view name, std::string_view scene_file);

/// Adds a sentence to the scene's account of what its reader left out.
void note_passed_over(Tree& scene, std::string_view sentence);

/// For a reader to call before it makes a tree of so many.
void check_body_count(std::size_t count, std::string_view source);

} // namespace carom::detail

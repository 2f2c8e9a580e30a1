#pragma once

#include "carom/law.hpp"

#include <vector>

namespace carom::detail {

/// The most bodies that a note names.
inline constexpr std::size_t most_named_bodies = 20;

/// Counts a note under its code. The first text for a code stays.
inline Note& add_note(std::vector<Note>& notes, std::string_view code, std::string_view text, std::uint64_t count = 1,
                      double energy = 0) {
  for (Note& note : notes) {
    if (note.code != code) continue;
    note.count += count;
    note.energy += energy;
    return note;
  }
  return notes.emplace_back(Note{std::string(code), std::string(text), count, energy});
}

inline void add_notes(std::vector<Note>& notes, const std::vector<Note>& more) {
  for (const Note& note : more) {
    Note& sum = add_note(notes, note.code, note.text, note.count, note.energy);
    sum.body_count += note.body_count;
    for (const std::string& name : note.bodies) {
      if (sum.bodies.size() < most_named_bodies) sum.bodies.push_back(name);
    }
  }
}

} // namespace carom::detail

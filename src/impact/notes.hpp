#pragma once

#include "carom/law.hpp"

#include <vector>

namespace carom::detail {

/// Counts a note under its code. The first text for a code stays.
inline void add_note(std::vector<Note>& notes, std::string_view code, std::string_view text, std::uint64_t count = 1,
                     double energy = 0) {
  for (Note& note : notes) {
    if (note.code != code) continue;
    note.count += count;
    note.energy += energy;
    return;
  }
  notes.push_back({std::string(code), std::string(text), count, energy});
}

inline void add_notes(std::vector<Note>& notes, const std::vector<Note>& more) {
  for (const Note& note : more) add_note(notes, note.code, note.text, note.count, note.energy);
}

} // namespace carom::detail

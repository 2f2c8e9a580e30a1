// What the files of many frames share. Such a file stands for its last frame. These functions throw InputError with the
// cause, for the caller to say where.
#pragma once

#include "io/read/text_file.hpp"
#include "io/read/tree.hpp"
#include "text/words.hpp"

#include <array>

namespace carom::detail {

using Words = std::vector<std::string_view>;

inline constexpr std::string_view types_passed_over =
    "The types were passed over. They become materials if the file is the \"bodies\" of a scene with \"pairs\".";

Words split_words(std::string_view text, std::string_view separators = " \t");
std::optional<std::size_t> whole_number(std::string_view text, int base = 10);
/// A number as a scene would write it, from one as C or Fortran does.
std::string program_number(std::string_view word);

std::size_t count_of_balls(std::string_view line);
/// The frame must go on.
std::string_view next_in_frame(TextLines& lines);
/// For frames of a count, one more line, and a line for each ball. Returns the last one's count, with the line after
/// that to come next.
std::size_t find_last_counted_frame(TextLines& lines);

/// Adds a vector to a ball, and returns its value.
std::array<double, 3> add_vector(Tree& ball, std::string_view key, const std::array<std::string, 3>& parts);

/// Calls `read(lines)`, and says where its fault lies.
template <class Read> Tree read_lines(const Input& input, Read read) {
  TextLines lines(input);
  try {
    return read(lines);
  } catch (const InputError& error) {
    refuse("{}, line {}: {}", input.name(), lines.number(), error.what());
  }
}

} // namespace carom::detail

#pragma once

#include "carom/vector.hpp"
#include "storage/whole_file.hpp"

#include <string>

namespace carom::detail {

/// Text on its way to a file, in bounded memory and with no allocation for each number.
class TextStream {
public:
  explicit TextStream(WholeFile& file) : file_(file) {}

  TextStream& operator<<(std::string_view text) {
    text_ += text;
    return *this;
  }
  TextStream& operator<<(char letter) {
    text_ += letter;
    return *this;
  }
  /// The fewest digits that read back the same.
  TextStream& operator<<(double number);
  /// Each of the first components, behind a separator.
  void add_vector(char separator, const Vector& vector, int dimension = 3) {
    for (int axis = 0; axis < dimension; ++axis) *this << separator << vector[axis];
  }

  void end_line();
  /// Hands the rest to the file. Without this it is lost.
  void flush();

private:
  WholeFile& file_;
  std::string text_;
};

} // namespace carom::detail

#include "storage/text_stream.hpp"

#include <fmt/compile.h>

namespace carom::detail {

TextStream& TextStream::operator<<(double number) {
  if (number == 0) return *this << '0';
  std::array<char, 32> digits{};
  text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  return *this;
}

void TextStream::end_line() {
  constexpr std::size_t enough = std::size_t{1} << 16U;
  text_ += '\n';
  if (text_.size() >= enough) flush();
}

void TextStream::flush() {
  file_.stream() << text_;
  text_.clear();
}

} // namespace carom::detail

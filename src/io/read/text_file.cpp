#include "io/read/text_file.hpp"

#include "scene/limits.hpp"
#include "text/words.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>

namespace carom::detail {
namespace {

using Utf8 = rapidjson::UTF8<>;

/// Where RapidJSON's encoders write.
struct TextSink {
  using Ch = char;
  void Put(char byte) { text += byte; } // NOLINT(readability-identifier-naming): RapidJSON names it
  std::string text;
};

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view row_8_and_9 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  TextSink out;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    Utf8::Encode(out, code >= 0x80 && code < 0xA0 ? row_8_and_9[code - 0x80] : code);
  }
  return std::move(out.text);
}

template <class Encoding> std::optional<std::string> from_utf16(std::string_view bytes) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::EncodedInputStream<Encoding, rapidjson::MemoryStream> in(memory);
  TextSink out;
  for (unsigned code = 0; in.Peek() != 0;) {
    if (!Encoding::Decode(in, &code)) return std::nullopt;
    Utf8::Encode(out, code);
  }
  if (memory.Tell() < bytes.size()) return std::nullopt;
  return std::move(out.text);
}

std::optional<std::string> to_utf8(std::string_view bytes) {
  if (bytes.size() >= 2 && (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0))) {
    return from_utf16<rapidjson::UTF16LE<char16_t>>(bytes);
  }
  if (bytes.size() >= 2 && (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0))) {
    return from_utf16<rapidjson::UTF16BE<char16_t>>(bytes);
  }
  if (bytes.find('\0') != std::string_view::npos) return std::nullopt;
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return as_utf8(bytes);
}

} // namespace

bool is_utf8(std::string_view bytes) {
  rapidjson::MemoryStream in(bytes.data(), bytes.size());
  for (unsigned code = 0; in.Tell() < bytes.size();) {
    if (!Utf8::Decode(in, &code)) return false;
  }
  return true;
}

std::string as_utf8(std::string_view bytes) { return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes); }

std::string read_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored))
    refuse("{}: this is a folder. Name a scene file in it.", file.string());
  std::ifstream in(file, std::ios::binary);
  if (!in) refuse("{}: cannot be read: {}. Check the name.", file.string(), std::generic_category().message(errno));
  const auto check_size = [&](std::uintmax_t size) {
    if (size > limit::file_bytes) refuse("{}: it is larger than the limit of 2 GiB. Is it a scene?", file.string());
  };
  if (std::filesystem::is_regular_file(file, ignored)) check_size(std::filesystem::file_size(file, ignored));
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (in.read(block.data(), block.size()) || in.gcount() > 0) {
    check_size(bytes.size() + static_cast<std::uintmax_t>(in.gcount()));
    bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
  }
  if (in.bad())
    throw Error(fmt::format("{}: reading failed: {}.", file.string(), std::generic_category().message(errno)));
  return bytes;
}

std::string decode_text(std::string_view bytes, std::string_view source) {
  const std::optional<std::string> decoded = to_utf8(bytes);
  if (!decoded) refuse("{}: this is not a text file. Save it as JSON, CSV or extended XYZ, in UTF-8.", source);
  std::string text;
  text.reserve(decoded->size());
  // Where lines end in a bare line feed, a carriage return between quotes is part of a name.
  const bool bare_line_feeds = decoded->find('\n') < decoded->find('\r');
  bool quoted = false;
  bool after_return = false;
  for (const char letter : *decoded) {
    quoted = quoted != (letter == '"');
    const bool is_return = letter == '\r' && !(quoted && bare_line_feeds);
    if (letter != '\n' || !after_return) text += is_return ? '\n' : letter;
    after_return = is_return;
  }
  if (text.ends_with('\x1A')) text.pop_back(); // the end mark of old Windows tools
  return text;
}

} // namespace carom::detail

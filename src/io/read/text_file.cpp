#include "io/read/text_file.hpp"

#include "numeric/limits.hpp"
#include "text/words.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>

namespace carom::detail {
namespace {

using Utf8 = rapidjson::UTF8<>;

/// Where RapidJSON's encoders write.
struct TextSink {
  using Ch = char;
  void Put(char byte) { text += byte; } // NOLINT(readability-identifier-naming): RapidJSON names it
  std::string text;
};

std::string to_utf8(std::string_view bytes, std::string_view source) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  TextSink out;
  bool valid = in.HasBOM() || in.GetType() == rapidjson::kUTF8; // any other type is RapidJSON's guess
  while (valid && in.Peek() != 0) valid = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, Utf8>::Transcode(in, out);
  if (valid && memory.Tell() == bytes.size()) return std::move(out.text);
  refuse("{}, line {}: this is not a text file in UTF-8. Save it as JSON, CSV or extended XYZ with the encoding UTF-8, "
         "which a spreadsheet calls \"CSV UTF-8\".",
         source, 1 + std::count(out.text.begin(), out.text.end(), '\n'));
}

} // namespace

bool is_utf8(std::string_view bytes) {
  rapidjson::MemoryStream in(bytes.data(), bytes.size());
  for (unsigned code = 0; in.Tell() < bytes.size();) {
    if (!Utf8::Decode(in, &code)) return false;
  }
  return true;
}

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
  const std::string whole = to_utf8(bytes, source);
  std::string_view decoded = whole;
  while (decoded.starts_with("\uFEFF")) decoded.remove_prefix(3); // some editors add a second mark
  std::string text;
  text.reserve(decoded.size());
  // Where lines end in a bare line feed, a carriage return between quotes is part of a name.
  const bool bare_line_feeds = decoded.find('\n') < decoded.find('\r');
  bool quoted = false;
  bool after_return = false;
  for (const char letter : decoded) {
    quoted = quoted != (letter == '"');
    const bool is_return = letter == '\r' && !(quoted && bare_line_feeds);
    if (letter != '\n' || !after_return) text += is_return ? '\n' : letter;
    after_return = is_return;
  }
  if (text.ends_with('\x1A')) text.pop_back(); // the end mark of old Windows tools
  return text;
}

} // namespace carom::detail

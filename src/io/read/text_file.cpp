#include "io/read/text_file.hpp"

#include "numeric/limits.hpp"
#include "system/system.hpp"
#include "text/words.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <utility>

namespace carom::detail {
namespace {

using Utf8 = rapidjson::UTF8<>;
using FileBlock = std::array<char, 1 << 14>;

constexpr std::string_view byte_order_mark = "\uFEFF";
/// Old Windows tools end a file with it.
constexpr char end_mark = '\x1A';

std::ifstream opened_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) refuse("{}: cannot be read: {}. Check the name.", os::name_of(file), std::generic_category().message(errno));
  return in;
}

std::string_view next_block(std::ifstream& in, FileBlock& block, std::string_view name) {
  in.read(block.data(), static_cast<std::streamsize>(block.size()));
  if (in.bad()) throw Error(fmt::format("{}: reading failed: {}.", name, std::generic_category().message(errno)));
  return {block.data(), static_cast<std::size_t>(in.gcount())};
}

void check_file_size(std::uintmax_t size, std::string_view name) {
  if (size > limit::file_bytes) refuse("{}: it is larger than the limit of 2 GiB. Is it a scene?", name);
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names the members of its streams
struct TextSink {
  using Ch = char;
  void Put(char byte) { text += byte; }
  std::string& text;
};

} // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the decoder, which the header names, holds one
class ByteSource {
public:
  using Ch = char;

  ByteSource(std::string_view bytes, const std::optional<std::filesystem::path>& file, std::string_view name)
      : name_(name), rest_(bytes) {
    if (!file) return;
    file_ = opened_file(*file);
    rest_ = next_block(file_, block_, name_);
  }

  const char* Peek4() const { return rest_.size() < 4 ? nullptr : rest_.data(); }
  char Peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  char Take() {
    has_ended_ = rest_.empty();
    if (has_ended_) return '\0';
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    if (rest_.empty() && file_.is_open()) rest_ = next_block(file_, block_, name_);
    return byte;
  }

  /// A zero that it gave was the end, and no byte.
  bool has_ended() const { return has_ended_; }

private:
  std::string_view name_;
  std::ifstream file_;
  FileBlock block_{};
  std::string_view rest_;
  bool has_ended_ = false;
};
// NOLINTEND(readability-identifier-naming)

class Input::Decoder {
public:
  explicit Decoder(const Input& input) : bytes_(input.bytes_, input.file_, input.name_), in_(bytes_) {}

  /// Appends one letter as UTF-8, or returns false at the end.
  bool take(std::string& text) {
    const bool is_known = in_.HasBOM() || in_.GetType() == rapidjson::kUTF8; // any other type is RapidJSON's guess
    if (in_.Peek() == 0 && bytes_.has_ended()) return false;
    TextSink out{text};
    if (!is_known || in_.Peek() == 0 ||
        !rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, Utf8>::Transcode(in_, out)) {
      refuse("this is not a text file in UTF-8. Save it as JSON, CSV or extended XYZ with the encoding UTF-8, which a "
             "spreadsheet calls \"CSV UTF-8\".");
    }
    is_at_start_ = is_at_start_ && text == byte_order_mark; // some editors add a second mark
    if (is_at_start_) text.clear();
    if (text.ends_with(end_mark) && bytes_.has_ended()) text.pop_back();
    return true;
  }

private:
  ByteSource bytes_;
  rapidjson::AutoUTFInputStream<unsigned, ByteSource> in_;
  bool is_at_start_ = true;
};

bool is_utf8(std::string_view bytes) {
  rapidjson::MemoryStream in(bytes.data(), bytes.size());
  for (unsigned code = 0; in.Tell() < bytes.size();) {
    if (!Utf8::Decode(in, &code)) return false;
  }
  return true;
}

Input Input::of_file(const std::filesystem::path& file) {
  Input input({}, os::name_of(file));
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored))
    refuse("{}: this is a folder. Name a scene file in it.", input.name_);
  std::ifstream in = opened_file(file);
  if (std::filesystem::is_regular_file(file, ignored)) {
    input.file_ = file;
    return input;
  }
  auto bytes = std::make_shared<std::string>();
  for (FileBlock block{}; in; check_file_size(bytes->size(), input.name_)) *bytes += next_block(in, block, input.name_);
  input.bytes_ = *bytes;
  input.piped_ = std::move(bytes);
  return input;
}

std::size_t Input::check_size() const {
  std::error_code error;
  const std::uintmax_t size = file_ ? std::filesystem::file_size(*file_, error) : bytes_.size();
  if (error) return 0;
  check_file_size(size, name_);
  return static_cast<std::size_t>(size);
}

std::string Input::bytes() const {
  if (!file_) return std::string(bytes_);
  std::string all;
  all.reserve(check_size());
  std::ifstream in = opened_file(*file_);
  for (FileBlock block{}; in;) all += next_block(in, block, name_);
  return all;
}

std::string Input::text() const {
  std::string text;
  text.reserve(check_size());
  Decoder decoder(*this);
  // Where lines end in a bare line feed, a carriage return between quotes is part of a name.
  char first_line_end = 0;
  bool quoted = false;
  bool after_return = false;
  try {
    for (std::size_t length = 0; decoder.take(text); length = text.size()) {
      const char letter = text.size() > length ? text.back() : '\0';
      if (first_line_end == 0 && (letter == '\n' || letter == '\r')) first_line_end = letter;
      quoted = quoted != (letter == '"');
      const bool is_return = letter == '\r' && !(quoted && first_line_end == '\n');
      if (is_return) text.back() = '\n';
      if (letter == '\n' && after_return) text.pop_back();
      after_return = is_return;
    }
  } catch (const InputError& fault) {
    refuse("{}, line {}: {}", name_, 1 + std::count(text.begin(), text.end(), '\n'), fault.what());
  }
  return text;
}

TextLines::TextLines(const Input& input) : input_(input), decoder_(std::make_unique<Input::Decoder>(input)) {}
TextLines::~TextLines() = default;

std::optional<std::string_view> TextLines::next() {
  ++number_;
  line_.clear();
  while (decoder_->take(line_)) {
    const bool ends_pair = std::exchange(after_return_, line_.ends_with('\r')) && line_ == "\n";
    if (ends_pair) line_.clear();
    if (line_.ends_with('\n') || after_return_) return trimmed(line_);
    if (line_.size() > limit::file_bytes) refuse("the line is longer than the limit of 2 GiB. Is it a scene?");
  }
  return line_.empty() ? std::nullopt : std::optional(trimmed(line_));
}

std::optional<std::string_view> TextLines::next_filled() {
  std::optional<std::string_view> line = next();
  while (line && line->empty()) line = next();
  return line;
}

void TextLines::go_back_to(std::uint32_t line) {
  decoder_ = std::make_unique<Input::Decoder>(input_);
  after_return_ = false;
  for (number_ = 0; number_ < line;) next();
}

} // namespace carom::detail

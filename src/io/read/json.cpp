#include "io/read/text_file.hpp"
#include "io/read/tree.hpp"
#include "numeric/limits.hpp"
#include "text/words.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace carom::detail {
namespace {

[[noreturn]] void refuse_half_a_pair(std::string_view source, std::uint32_t line) {
  refuse(R"({}, line {}: a "\u" code is half of a pair. Add the other half.)", source, line);
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): RapidJSON's design
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
  TreeBuilder(std::string_view text, const rapidjson::MemoryStream& stream, std::string_view source)
      : text_(text), stream_(stream), source_(source) {}

  bool Null() { return add(Tree::Kind::null); }
  bool Bool(bool value) { return add(Tree::Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Tree::Kind::number, {text, size});
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Tree::Kind::text, checked({text, size}));
  }
  bool StartObject() { return open(Tree::Kind::object); }
  bool StartArray() { return open(Tree::Kind::list); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_ = lower_case(trimmed(checked({text, size})));
    return true;
  }

  std::uint32_t line_at(std::size_t offset) {
    offset = std::min(offset, text_.size());
    for (; counted_ < offset; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    for (; counted_ > offset; --counted_) line_ -= text_[counted_ - 1] == '\n' ? 1 : 0;
    return line_;
  }

  Tree release() { return std::move(open_.front().items.front()); }

private:
  std::string_view checked(std::string_view text) {
    if (!is_utf8(text)) refuse_half_a_pair(source_, line_at(stream_.Tell()));
    return text;
  }

  Tree make(Tree::Kind kind, std::string_view text = {}) {
    return {kind, line_at(stream_.Tell()), std::exchange(key_, {}), std::string(text)};
  }

  bool add(Tree::Kind kind, std::string_view text = {}) {
    open_.back().items.push_back(make(kind, text));
    return true;
  }

  bool open(Tree::Kind kind) {
    if (open_.size() > limit::nesting) {
      refuse("{}, line {}: lists and objects are nested deeper than the limit of {}. Check the brackets.", source_,
             line_at(stream_.Tell()), limit::nesting);
    }
    open_.push_back(make(kind));
    return true;
  }

  bool close() {
    Tree done = std::move(open_.back());
    open_.pop_back();
    done.items.shrink_to_fit();
    open_.back().items.push_back(std::move(done));
    return true;
  }

  std::string_view text_;
  const rapidjson::MemoryStream& stream_;
  std::string_view source_;
  std::vector<Tree> open_{Tree{}};
  std::string key_;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
};

/// Stops at a list that is too long, before a tree of it has filled the memory.
class ListCounter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ListCounter> {
public:
  bool Default() { return ++counts_.back() <= limit::bodies; }
  static bool Key(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) { return true; }
  bool StartObject() { return StartArray(); }
  bool EndObject(rapidjson::SizeType count) { return EndArray(count); }
  bool StartArray() {
    if (!Default()) return false;
    counts_.push_back(0);
    return counts_.size() <= limit::nesting + 1;
  }
  bool EndArray(rapidjson::SizeType /*count*/) {
    counts_.pop_back();
    return true;
  }

  std::size_t last_count() const { return counts_.back(); }

private:
  std::vector<std::size_t> counts_{0};
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

} // namespace

Tree parse_json(std::string_view text, std::string_view source) {
  constexpr unsigned flags =
      rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag;
  const std::string ended = std::string(text) + '\n'; // a last comment needs its line end
  rapidjson::MemoryStream stream(ended.data(), ended.size());
  if (text.size() > 2 * limit::bodies) {
    rapidjson::MemoryStream preview = stream;
    ListCounter counter;
    rapidjson::Reader().Parse<flags>(preview, counter);
    check_body_count(counter.last_count(), source);
  }
  TreeBuilder builder(text, stream, source);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  if (!result.IsError()) return builder.release();

  const std::size_t offset = std::min(result.Offset(), text.size());
  const std::string_view rest = trimmed(text.substr(offset));
  const std::uint32_t line = builder.line_at(offset);
  if (rest.empty())
    refuse("{}, line {}: the text ends before the scene does. Close its brackets, or copy it again.", source, line);
  // RapidJSON 1.1.0 finds only a first half that is alone, and later versions both.
  if (result.Code() == rapidjson::kParseErrorStringUnicodeSurrogateInvalid) refuse_half_a_pair(source, line);
  const std::string near = in_quotes(rest.substr(0, rest.find('\n')));
  if (result.Code() == rapidjson::kParseErrorNumberTooBig) {
    refuse("{}, line {}: the number at {} is too large. Choose other units.", source, line, near);
  }
  refuse("{}, line {}: not JSON at {}. {} Check the commas, brackets and double quotes up to there.", source, line,
         near, rapidjson::GetParseError_En(result.Code()));
}

} // namespace carom::detail

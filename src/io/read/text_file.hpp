// Bytes as text: UTF-8, or what a byte-order mark says, with any line ends.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace carom::detail {

bool is_utf8(std::string_view bytes);

/// Bytes that can be read more than once, with a name for messages.
class Input {
public:
  /// The bytes must outlive it.
  Input(std::string_view bytes, std::string_view name) : name_(name), bytes_(bytes) {}
  /// A pipe is read at once, and a file only as it is needed. Throws InputError with the system's reason.
  static Input of_file(const std::filesystem::path& file);

  const std::string& name() const { return name_; }
  /// Throws InputError if it is too large to be read at once.
  std::size_t check_size() const;
  /// All of it, as it is.
  std::string bytes() const;
  /// All of it, with plain line feeds.
  std::string text() const;

private:
  friend class TextLines;
  class Decoder;

  std::string name_;
  std::string_view bytes_;
  std::shared_ptr<const std::string> piped_;
  std::optional<std::filesystem::path> file_;
};

/// Goes through a text of any length. Its faults give only their cause, and lie on the line of `number`.
class TextLines {
public:
  explicit TextLines(const Input& input);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;
  ~TextLines();

  // A line has no blanks at its ends, and lasts until the next call.
  std::optional<std::string_view> next();
  std::optional<std::string_view> next_filled();
  /// Of the line that was read last, from 1.
  std::uint32_t number() const { return number_; }
  /// Starts again, so that the line after this one comes next.
  void go_back_to(std::uint32_t line);

private:
  const Input& input_;
  std::unique_ptr<Input::Decoder> decoder_;
  std::string line_;
  std::uint32_t number_ = 0;
  bool after_return_ = false;
};

} // namespace carom::detail

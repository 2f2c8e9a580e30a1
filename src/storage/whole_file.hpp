#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <vector>

namespace carom::detail {

/// How far a file had been written.
struct FileMark {
  std::uint64_t size = 0;
  /// Of its last bytes, by which it is known again.
  std::uint64_t checksum = 0;
};

/// What becomes of the rest of a file that is being continued, where that differs from what is written now.
enum class Rest : std::uint8_t {
  dropped,
  /// The whole file is first copied to another name.
  set_aside,
  /// It stays, and nothing more is written.
  kept,
};

/// A file that is written under another name beside its place, and renamed when it is whole.
/// Devices, pipes and open descriptors, which cannot be replaced, are written directly.
class WholeFile : private std::streambuf {
public:
  /// Throws InputError now, before any work is spent, if the file could not be made.
  explicit WholeFile(const std::filesystem::path& file);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile() override;

  /// Throws Error if an earlier write has failed.
  std::ostream& stream();
  void commit();
  /// The same, and it would outlast a power cut.
  void commit_to_disk();
  /// Names the draft after the file, so that one left by a killed process is replaced by the next.
  void use_steady_draft();

  /// Puts what has been written in place and on the disk. From then on the file grows there, in the open.
  FileMark publish();
  /// Goes on in the published file. What follows the mark stays as long as the same bytes are written again, and
  /// `judge` is asked at the first that differs. False if the file is gone. Throws InputError if it is another.
  bool continue_from(const FileMark& mark, std::function<Rest()> judge);
  /// Lets readers see all that has been written, unless it is a draft.
  void flush_if_public();

  const std::filesystem::path& path() const { return target_; }
  /// How far it has been written and flushed.
  std::uint64_t position() const { return position_; }
  /// Whether it was continued, and still holds earlier bytes past the position.
  bool has_rest() const { return position_ < earlier_size_; }
  /// Whether the judge has said that those stay.
  bool keeps_rest() const { return keeps_rest_; }
  void drop_rest();
  /// Empty unless it was set aside.
  const std::filesystem::path& aside() const { return aside_; }

private:
  int_type overflow(int_type letter) override;
  int sync() override;
  void write(std::string_view bytes);
  /// Returns those of the bytes that are still to be written.
  std::string_view retrace(std::string_view bytes);

  void open();
  void flush();
  void put_in_place();
  [[noreturn]] void fail(const std::error_code& reason) const;
  void discard();

  std::string name_;
  std::filesystem::path target_;
  /// Empty when writing directly.
  std::filesystem::path draft_;
  bool is_stream_;
  int descriptor_ = -1;
  std::uint64_t position_ = 0;
  std::error_code failure_;

  std::uint64_t earlier_size_ = 0;
  std::function<Rest()> judge_;
  bool keeps_rest_ = false;
  std::filesystem::path aside_;

  std::vector<char> buffer_;
  std::ostream out_{this};
};

} // namespace carom::detail

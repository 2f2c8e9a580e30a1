#include "storage/whole_file.hpp"

#include "storage/checksum.hpp"
#include "storage/file_names.hpp"
#include "system/system.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

namespace carom::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno == 0 ? EIO : errno, std::generic_category()}; }

/// Nothing if the file is shorter.
std::optional<std::uint64_t> checksum_before(const fs::path& file, std::uint64_t end) {
  std::string bytes(static_cast<std::size_t>(std::min<std::uint64_t>(end, 1U << 16U)), '\0');
  std::ifstream in(file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(end - bytes.size()));
  if (!in.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) return std::nullopt;
  return Checksum::of(bytes);
}

void sync_to_disk(const fs::path& path) {
  if (!os::sync_to_disk(path)) throw std::system_error(last_error());
}

} // namespace

WholeFile::WholeFile(const fs::path& file)
    : name_(os::name_of(file)), target_(link_target(file)), is_stream_(is_stream(file)) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) refuse("{}: this is a folder. Name a file to write.", name_);
  if (const std::optional<int> named = descriptor_named(file)) {
    // Opening it again would empty it, or write over what others add to it.
    descriptor_ = os::duplicate_for_writing(*named);
    if (descriptor_ < 0) refuse("{}: it is not open for writing. Name a file.", name_);
  }
  if (is_stream_) return;
  draft_ = target_.parent_path() / os::path_of(fmt::format(".carom-{:08x}.part", std::random_device()()));
  descriptor_ = os::create_draft(draft_, target_);
  const bool writable = descriptor_ >= 0 && (os::may_write(target_) || errno == ENOENT);
  const std::string reason = last_error().message();
  discard();
  if (!writable)
    refuse("{}: cannot be written: {}. Check that its folder exists and may be written to.", name_, reason);
}

WholeFile::~WholeFile() { discard(); }

void WholeFile::discard() {
  if (descriptor_ >= 0) os::close_file(std::exchange(descriptor_, -1));
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void WholeFile::fail(const std::error_code& reason) const {
  throw Error(fmt::format("{}: writing failed: {}.{}", name_, reason.message(),
                          draft_.empty() ? "" : " Any earlier file of that name is unchanged."));
}

void WholeFile::open() {
  if (!draft_.empty()) {
    descriptor_ = os::create_draft(draft_, target_);
  } else if (is_stream_) {
    descriptor_ = os::open_file(target_, os::Opening::stream);
  } else {
    descriptor_ = os::open_file(target_, earlier_size_ == 0 ? os::Opening::emptied : os::Opening::kept);
  }
  if (descriptor_ < 0) fail(last_error());
}

std::ostream& WholeFile::stream() {
  if (failure_) fail(failure_);
  if (descriptor_ < 0) open();
  if (buffer_.empty()) {
    buffer_.resize(std::size_t{1} << 14U);
    setp(buffer_.data(), buffer_.data() + buffer_.size());
  }
  return out_;
}

WholeFile::int_type WholeFile::overflow(int_type letter) {
  if (sync() != 0) return traits_type::eof();
  return letter == traits_type::eof() ? traits_type::not_eof(letter) : sputc(traits_type::to_char_type(letter));
}

int WholeFile::sync() {
  const std::string_view bytes(pbase(), static_cast<std::size_t>(pptr() - pbase()));
  setp(pbase(), epptr());
  try {
    if (!failure_) write(has_rest() ? retrace(bytes) : bytes);
  } catch (const std::system_error& error) {
    failure_ = error.code();
  }
  return failure_ ? -1 : 0;
}

void WholeFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::ptrdiff_t count =
        os::write_some(descriptor_, bytes, is_stream_ ? std::nullopt : std::optional(position_));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw std::system_error(last_error());
    bytes.remove_prefix(static_cast<std::size_t>(count));
    position_ += static_cast<std::uint64_t>(count);
  }
}

std::string_view WholeFile::retrace(std::string_view bytes) {
  if (keeps_rest_) return {};
  std::string earlier(static_cast<std::size_t>(std::min<std::uint64_t>(bytes.size(), earlier_size_ - position_)), '\0');
  if (os::read_at(descriptor_, earlier, position_) < 0) throw std::system_error(last_error());
  const auto same =
      static_cast<std::size_t>(std::mismatch(earlier.begin(), earlier.end(), bytes.begin()).first - earlier.begin());
  position_ += same;
  if (same < earlier.size()) {
    const Rest rest = judge_();
    keeps_rest_ = rest == Rest::kept;
    if (keeps_rest_) return {};
    if (rest == Rest::set_aside) {
      aside_ = free_old_name(target_);
      fs::copy_file(target_, aside_);
      sync_to_disk(aside_);
    }
    drop_rest();
  }
  return bytes.substr(same);
}

void WholeFile::drop_rest() {
  fs::resize_file(target_, position_);
  earlier_size_ = position_;
}

void WholeFile::flush() {
  stream();
  if (sync() != 0) fail(failure_);
}

void WholeFile::flush_if_public() {
  if (draft_.empty() && descriptor_ >= 0) flush();
}

void WholeFile::put_in_place() {
  if (draft_.empty()) return;
  std::error_code error;
  fs::rename(draft_, target_, error);
  if (error) fail(error);
  draft_.clear();
}

void WholeFile::commit() {
  flush();
  if (!os::close_file(std::exchange(descriptor_, -1))) fail(last_error());
  put_in_place();
}

void WholeFile::commit_to_disk() try {
  flush();
  if (!is_stream_) sync_to_disk(draft_);
  commit();
  if (!is_stream_) sync_to_disk(target_.parent_path() / ".");
} catch (const std::system_error& error) {
  fail(error.code());
}

void WholeFile::use_steady_draft() {
  if (draft_.empty()) return;
  draft_.replace_filename(os::path_of('.' + os::name_of(target_.filename()) + ".part"));
  discard();
}

FileMark WholeFile::publish() try {
  if (is_stream_) {
    flush_if_public();
    return {};
  }
  if (descriptor_ < 0 && position_ == 0) {
    draft_.clear();
    return {};
  }
  flush();
  sync_to_disk(draft_.empty() ? target_ : draft_);
  put_in_place();
  sync_to_disk(target_.parent_path() / ".");
  return {position_, checksum_before(target_, position_).value_or(0)};
} catch (const std::system_error& error) {
  fail(error.code());
}

bool WholeFile::continue_from(const FileMark& mark, std::function<Rest()> judge) {
  std::error_code gone;
  const std::uint64_t size = fs::file_size(target_, gone);
  if (gone || is_stream_) return mark.size == 0;
  if (mark.size > 0 && checksum_before(target_, mark.size) != mark.checksum) {
    refuse("{}: it is shorter than at the checkpoint, or has been changed, so it cannot be continued. Restore it, or "
           "move it away to start a new file.",
           name_);
  }
  draft_.clear();
  position_ = mark.size;
  earlier_size_ = size;
  judge_ = std::move(judge);
  return true;
}

} // namespace carom::detail

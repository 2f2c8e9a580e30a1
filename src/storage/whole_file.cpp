#include "storage/whole_file.hpp"

#include "storage/checksum.hpp"
#include "text/words.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>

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

} // namespace

WholeFile::WholeFile(const fs::path& file) : name_(file.string()), target_(file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::is_directory(status)) refuse("{}: this is a folder. Name a file to write.", name_);
  if (fs::exists(status) && !fs::is_regular_file(status)) return;
  if (fs::exists(status)) target_ = fs::canonical(file, error); // replace what a link points to
  draft_ = target_.parent_path() / fmt::format(".carom-{:08x}.part", std::random_device()());
  if (!std::ofstream(draft_) || (fs::exists(status) && !std::ofstream(target_, std::ios::app))) {
    const std::string reason = last_error().message();
    discard();
    refuse("{}: cannot be written: {}. Check that its folder exists and may be written to.", name_, reason);
  }
  discard();
}

WholeFile::~WholeFile() { discard(); }

void WholeFile::discard() {
  out_.close();
  out_.clear();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void WholeFile::fail(const std::error_code& reason) const {
  throw Error(fmt::format("{}: writing failed: {}.{}", name_, reason.message(),
                          draft_.empty() ? "" : " Any earlier file of that name is unchanged."));
}

std::ostream& WholeFile::stream() {
  if (!out_.is_open() && kept_.value_or(0) > 0) {
    std::error_code error;
    fs::resize_file(target_, kept_.value_or(0), error);
    if (error) fail(error);
    out_.open(target_, std::ios::binary | std::ios::app);
  } else if (!out_.is_open()) {
    out_.open(draft_.empty() ? target_ : draft_, std::ios::binary);
  }
  if (!out_) fail(last_error());
  return out_;
}

void WholeFile::put_in_place() {
  if (draft_.empty()) return;
  std::error_code error;
  const fs::file_status earlier = fs::status(target_, error);
  if (fs::exists(earlier)) fs::permissions(draft_, earlier.permissions(), error);
  fs::rename(draft_, target_, error);
  if (error) fail(error);
  draft_.clear();
}

void WholeFile::commit() {
  stream().flush();
  out_.close();
  if (!out_) fail(last_error());
  put_in_place();
}

void WholeFile::sync(const fs::path& path) const {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot sync, and a folder may be writable but not readable.
  const bool failed = descriptor < 0 ? errno != EACCES : fsync(descriptor) != 0 && errno != EINVAL;
  const std::error_code reason = last_error();
  if (descriptor >= 0) close(descriptor);
  if (failed) fail(reason);
}

void WholeFile::sync_folder() const { sync(target_.parent_path() / "."); }

void WholeFile::commit_to_disk() {
  const bool is_device = draft_.empty();
  if (!stream().flush()) fail(last_error());
  if (!is_device) sync(draft_);
  commit();
  if (!is_device) sync_folder();
}

void WholeFile::use_steady_draft() {
  if (draft_.empty()) return;
  draft_.replace_filename('.' + target_.filename().string() + ".part");
  discard();
}

FileMark WholeFile::publish() {
  if (draft_.empty() && !kept_) return {}; // a device or a pipe
  if (!out_.is_open() && kept_.value_or(0) == 0) {
    draft_.clear();
    kept_ = 0;
    return {};
  }
  if (!stream().flush()) fail(last_error());
  sync(draft_.empty() ? target_ : draft_);
  put_in_place();
  sync_folder();
  kept_ = static_cast<std::uint64_t>(out_.seekp(0, std::ios::end).tellp());
  return {*kept_, checksum_before(target_, *kept_).value_or(0)};
}

bool WholeFile::continue_from(const FileMark& mark) {
  if (mark.size == 0) return true;
  std::error_code ignored;
  if (!fs::is_regular_file(target_, ignored)) return false;
  if (checksum_before(target_, mark.size) != mark.checksum) {
    refuse("{}: it is shorter than at the checkpoint, or has been changed, so it cannot be continued. Restore it, or "
           "move it away to start a new file.",
           name_);
  }
  draft_.clear();
  kept_ = mark.size;
  return true;
}

void WholeFile::flush_if_published() {
  if (kept_ && out_.is_open()) out_.flush();
}

} // namespace carom::detail

#include "io/write/whole_file.hpp"

#include "text/words.hpp"

#include <cerrno>
#include <random>

namespace carom::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno == 0 ? EIO : errno, std::generic_category()}; }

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
  if (!out_.is_open()) out_.open(draft_.empty() ? target_ : draft_, std::ios::binary);
  if (!out_) fail(last_error());
  return out_;
}

void WholeFile::commit() {
  stream().flush();
  out_.close();
  if (!out_) fail(last_error());
  if (draft_.empty()) return;
  std::error_code error;
  const fs::file_status earlier = fs::status(target_, error);
  if (fs::exists(earlier)) fs::permissions(draft_, earlier.permissions(), error);
  fs::rename(draft_, target_, error);
  if (error) fail(error);
}

} // namespace carom::detail

#include "storage/archive.hpp"

#include "carom/error.hpp"

namespace carom::detail {
namespace {

constexpr std::size_t archive_buffer_size = std::size_t{1} << 16U;

} // namespace

Archive Archive::saving(Sink sink) {
  Archive archive;
  archive.sink_ = std::move(sink);
  archive.buffer_.resize(archive_buffer_size);
  archive.end_ = archive_buffer_size;
  return archive;
}

Archive Archive::loading(Source source, std::uint64_t size) {
  Archive archive;
  archive.source_ = std::move(source);
  archive.buffer_.resize(static_cast<std::size_t>(std::min<std::uint64_t>(size, archive_buffer_size)));
  archive.left_in_source_ = size;
  return archive;
}

Archive Archive::outlining(std::string& outline) {
  Archive archive;
  archive.outline_ = &outline;
  return archive;
}

std::size_t Archive::length(std::size_t count) {
  transfer(count);
  require(count <= unread(), "a list is longer than the data");
  return count;
}

void Archive::require(bool holds, std::string_view otherwise) const {
  if (!holds && is_loading()) throw InputError("the saved state is damaged: " + std::string(otherwise) + ".");
}

void Archive::finish() {
  require(unread() == 0, "data is left over at its end");
  if (!sink_) return;
  sink_(buffer_.data(), place_);
  place_ = 0;
}

void Archive::transfer(bool& value) {
  std::uint8_t byte = value ? 1 : 0;
  transfer(byte);
  require(byte <= 1, "a flag is neither true nor false");
  value = byte != 0;
}

void Archive::transfer(std::string& text) {
  if (outline_ != nullptr) {
    label("text");
    return;
  }
  text.resize(length(text.size()));
  transfer_bytes(text.data(), text.size());
}

void Archive::label_number(bool is_real, std::size_t size) { label((is_real ? "f" : "i") + std::to_string(8 * size)); }

void Archive::transfer_bytes(char* bytes, std::size_t count) {
  require(count <= unread(), "it ends too soon");
  while (count > 0) {
    if (place_ == end_) {
      if (is_loading()) {
        end_ = static_cast<std::size_t>(std::min<std::uint64_t>(left_in_source_, buffer_.size()));
        source_(buffer_.data(), end_);
        left_in_source_ -= end_;
      } else {
        sink_(buffer_.data(), end_);
      }
      place_ = 0;
    }
    const std::size_t part = std::min(count, end_ - place_);
    char* buffered = buffer_.data() + place_;
    std::memcpy(is_loading() ? bytes : buffered, is_loading() ? buffered : bytes, part);
    place_ += part;
    bytes += part;
    count -= part;
  }
}

std::uint64_t Archive::unread() const {
  return is_loading() ? left_in_source_ + (end_ - place_) : std::numeric_limits<std::uint64_t>::max();
}

} // namespace carom::detail

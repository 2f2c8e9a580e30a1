#include "io/checkpoint/sections.hpp"

#include "storage/checksum.hpp"
#include "text/words.hpp"

#include <cerrno>

namespace carom::detail {
namespace {

/// No text starts so, and a transfer that changes line ends or high bits spoils it.
constexpr std::string_view first_mark = "\x89"
                                        "CAROM\r\n";
constexpr std::string_view last_mark = "CAROMEND";
/// The first mark, the format, and their checksum.
constexpr std::uint64_t head_size = 20;
/// The directory's size and checksum, and the last mark.
constexpr std::uint64_t tail_size = 24;

std::string head_for(std::uint32_t format) {
  const std::string start = std::string(first_mark) + to_bytes(format);
  return start + to_bytes(Checksum::of(start));
}

[[noreturn]] void refuse_damaged(std::string_view cause) {
  refuse("the checkpoint is damaged: {}. Use another copy of it, or an earlier checkpoint.", cause);
}

} // namespace

SectionWriter::SectionWriter(const std::filesystem::path& file, std::uint32_t format) {
  file_.emplace(file).use_steady_draft();
  write(head_for(format));
}

SectionWriter::SectionWriter(std::string* bytes) : memory_(bytes) { write(head_for(checkpoint_format)); }

void SectionWriter::write(std::string_view bytes) {
  if (file_) {
    file_->stream() << bytes;
  } else {
    *memory_ += bytes;
  }
}

void SectionWriter::add(std::string name, const Transfer& save) {
  Checksum checksum;
  std::uint64_t size = 0;
  Archive archive = Archive::saving([&](const char* bytes, std::size_t count) {
    checksum.add({bytes, count});
    size += count;
    write({bytes, count});
  });
  save(archive);
  archive.finish();
  sections_.push_back({std::move(name), size, checksum.value()});
}

void SectionWriter::commit() {
  const std::string directory = to_bytes(sections_);
  write(directory + to_bytes(directory.size(), Checksum::of(directory)) + std::string(last_mark));
  if (file_) file_->commit_to_disk();
}

SectionReader::SectionReader(const std::filesystem::path& file) {
  std::error_code error;
  size_ = std::filesystem::file_size(file, error);
  if (!error) in_ = std::make_unique<std::ifstream>(file, std::ios::binary);
  if (error || !*in_)
    refuse("cannot be read: {}. Check the name.", error ? error.message() : std::generic_category().message(errno));
  const bool marked = first_mark.starts_with(bytes_at(0, std::min<std::uint64_t>(size_, first_mark.size())));
  if (!marked && !has_checkpoint_marks(file))
    refuse("this is not a Carom checkpoint. Name a file that --checkpoint or write_checkpoint wrote.");
  check();
}

SectionReader::SectionReader(std::unique_ptr<std::istream> in, std::uint64_t size) : in_(std::move(in)), size_(size) {
  check();
}

void SectionReader::check() {
  if (size_ == 0) refuse_damaged("the file is empty");
  check_head();
  read_directory();
  check_sections();
}

void SectionReader::check_head() {
  if (size_ < head_size + tail_size) refuse_damaged("it is cut short");
  std::uint32_t format = 0;
  from_bytes(bytes_at(first_mark.size(), sizeof format), format);
  if (bytes_at(0, head_size) != head_for(format)) refuse_damaged("its first bytes were altered");
  if (format > checkpoint_format)
    refuse("the checkpoint has format {}, and this Carom reads up to {}. Use a newer Carom.", format,
           checkpoint_format);
}

void SectionReader::read_directory() {
  if (bytes_at(size_ - last_mark.size(), last_mark.size()) != last_mark)
    refuse_damaged("it is cut short, or its end was altered");
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
  from_bytes(bytes_at(size_ - tail_size, tail_size - last_mark.size()), size, checksum);
  std::uint64_t room = size_ - head_size - tail_size;
  // Only its checksum shows that the size is right, so it is not held in memory before that.
  if (size > room || checksum_at(head_size + room - size, size) != checksum)
    refuse_damaged("its directory fails its checksum");
  room -= size;
  from_bytes(bytes_at(head_size + room, size), sections_);
  for (const Section& section : sections_) {
    if (section.size > room) refuse_damaged("bytes are missing from it");
    room -= section.size;
  }
  if (room > 0) refuse_damaged("bytes were added to it");
}

void SectionReader::check_sections() {
  std::uint64_t place = head_size;
  for (const Section& section : sections_) {
    if (checksum_at(place, section.size) != section.checksum)
      refuse_damaged(fmt::format("its section {} fails its checksum", in_quotes(section.name)));
    place += section.size;
  }
}

bool SectionReader::has(std::string_view name) const {
  return std::any_of(sections_.begin(), sections_.end(), [&](const Section& section) { return section.name == name; });
}

void SectionReader::read(std::string_view name, const Transfer& load) {
  std::uint64_t place = head_size;
  for (const Section& section : sections_) {
    if (section.name != name) {
      place += section.size;
      continue;
    }
    in_->seekg(static_cast<std::streamoff>(place));
    Archive archive = Archive::loading([this](char* bytes, std::size_t count) { take(bytes, count); }, section.size);
    load(archive);
    archive.finish();
    return;
  }
  refuse("the checkpoint has no section {}. Use the Carom that wrote it.", in_quotes(name));
}

void SectionReader::take(char* bytes, std::size_t count) {
  if (!in_->read(bytes, static_cast<std::streamsize>(count)))
    refuse("reading failed. Check the disk, and that nothing else is changing the file.");
}

std::string SectionReader::bytes_at(std::uint64_t place, std::uint64_t count) {
  std::string bytes(static_cast<std::size_t>(count), '\0');
  in_->seekg(static_cast<std::streamoff>(place));
  take(bytes.data(), bytes.size());
  return bytes;
}

std::uint64_t SectionReader::checksum_at(std::uint64_t place, std::uint64_t count) {
  constexpr std::uint64_t part = 1U << 16U;
  Checksum checksum;
  for (std::uint64_t done = 0; done < count; done += part)
    checksum.add(bytes_at(place + done, std::min(part, count - done)));
  return checksum.value();
}

bool has_checkpoint_marks(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false; // a look would use up a pipe
  std::ifstream in(file, std::ios::binary);
  const auto finds = [&](std::string_view mark) {
    std::string bytes(mark.size(), '\0');
    return in.read(bytes.data(), static_cast<std::streamsize>(bytes.size())) && bytes == mark;
  };
  if (finds(first_mark.substr(0, first_mark.find('\r')))) return true;
  in.seekg(-static_cast<std::streamoff>(last_mark.size()), std::ios::end);
  return finds(last_mark);
}

} // namespace carom::detail

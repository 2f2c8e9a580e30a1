// The frame of a checkpoint: a head, named sections, a directory of them, and a tail. Checksums cover every byte.
#pragma once

#include "storage/archive.hpp"
#include "storage/whole_file.hpp"

#include <fstream>

namespace carom::detail {

/// Raise it only for a change that an earlier release could not pass over. A new section is none.
inline constexpr std::uint32_t checkpoint_format = 1;

struct Section {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;

  void persist(Archive& archive) { archive(name, size, checksum); }
};

using Transfer = std::function<void(Archive&)>;

class SectionWriter {
public:
  explicit SectionWriter(const std::filesystem::path& file, std::uint32_t format = checkpoint_format);
  /// It appends to `bytes`.
  explicit SectionWriter(std::string* bytes);

  void add(std::string name, const Transfer& save);
  template <class... Values> void add_values(std::string name, const Values&... values) {
    add(std::move(name), [&](Archive& archive) { archive(const_cast<Values&>(values)...); });
  }
  /// Puts the file in place, and on the disk.
  void commit();

private:
  void write(std::string_view bytes);

  /// It has one or the other.
  std::optional<WholeFile> file_;
  std::string* memory_ = nullptr;
  std::vector<Section> sections_;
};

/// What it throws is an InputError that leaves the file's name to the caller.
class SectionReader {
public:
  /// Checks the whole file, so that nothing damaged is ever loaded.
  explicit SectionReader(const std::filesystem::path& file);
  SectionReader(std::unique_ptr<std::istream> in, std::uint64_t size);

  const std::vector<Section>& sections() const { return sections_; }
  bool has(std::string_view name) const;

  void read(std::string_view name, const Transfer& load);
  template <class... Values> void read_values(std::string_view name, Values&... values) {
    read(name, [&](Archive& archive) { archive(values...); });
  }

private:
  std::string bytes_at(std::uint64_t place, std::uint64_t count);
  std::uint64_t checksum_at(std::uint64_t place, std::uint64_t count);
  void take(char* bytes, std::size_t count);
  void check();
  void check_head();
  void read_directory();
  void check_sections();

  std::unique_ptr<std::istream> in_;
  std::uint64_t size_ = 0;
  std::vector<Section> sections_;
};

/// Whether it starts or ends as a checkpoint does.
bool has_checkpoint_marks(const std::filesystem::path& file);

} // namespace carom::detail

#pragma once

#include <filesystem>
#include <fstream>

namespace carom::detail {

/// A file that is written under another name beside its place, and renamed when it is whole.
/// Devices and pipes, which cannot be replaced, are written directly.
class WholeFile {
public:
  /// Throws InputError now, before any work is spent, if the file could not be made.
  explicit WholeFile(const std::filesystem::path& file);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  /// Throws Error if an earlier write has failed.
  std::ostream& stream();
  void commit();

private:
  [[noreturn]] void fail(const std::error_code& reason) const;
  void discard();

  std::string name_;
  std::filesystem::path target_;
  /// Empty when writing directly.
  std::filesystem::path draft_;
  std::ofstream out_;
};

} // namespace carom::detail

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace carom::detail {

/// The file's bytes. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& file);

bool is_utf8(std::string_view bytes);

/// Text as UTF-8 with plain line feeds, from UTF-8 or what a byte-order mark says, with any line ends.
std::string decode_text(std::string_view bytes, std::string_view source);

} // namespace carom::detail

#include "io/write/json_text.hpp"

#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace carom::detail {

std::string number_text(double value) { return value == 0 ? "0" : fmt::format("{}", value); }

std::string json_of(double value) { return std::isfinite(value) ? number_text(value) : "null"; }

std::string json_of(std::string_view text) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(text.empty() ? "" : text.data(),
                                                            static_cast<rapidjson::SizeType>(text.size()));
  return {buffer.GetString(), buffer.GetSize()};
}

} // namespace carom::detail

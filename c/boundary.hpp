// What every function of carom.h shares: no exception leaves it, and no NULL is followed.
#pragma once

#include "carom.h"
#include "system/system.hpp"
#include "text/words.hpp"

#include <carom/carom.hpp>

#include <cmath>
#include <sstream>

namespace carom::c {

/// Keeps the message of the exception that is being handled.
carom_status status_of_exception() noexcept;

template <class Work> carom_status guarded(Work work) noexcept {
  try {
    work();
    return CAROM_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class Value> Value& needed(Value* pointer, const char* name) {
  if (pointer == nullptr) detail::refuse("{} is NULL.", name);
  return *pointer;
}

inline std::string_view needed_text(const char* text, const char* name) { return &needed(text, name); }

template <class Value> std::span<Value> needed_array(Value* first, std::size_t count, const char* name) {
  return {count == 0 ? first : &needed(first, name), count};
}

template <class Value> void give(Value* output, const std::type_identity_t<Value>& value) {
  if (output != nullptr) *output = value;
}

/// For carom_free, with a zero after them.
void give_text(char** output, std::string_view text);

template <class Write> void give_written(char** output, Write write) {
  std::ostringstream text;
  write(text);
  give_text(output, text.str());
}

inline std::filesystem::path needed_path(const char* file) {
  if (needed_text(file, "file").empty()) detail::refuse("the file's name is empty.");
  return detail::os::path_of(file);
}

inline std::string json_of_flag(bool flag) { return flag ? "true" : "false"; }

/// A scene may give one of any length, which would stretch what a renderer draws.
inline Quaternion unit_turn(const Quaternion& q) {
  const double length = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w / length, q.x / length, q.y / length, q.z / length};
}

inline Vector from_c(const carom_vector& v) { return {v.x, v.y, v.z}; }
inline carom_vector to_c(const Vector& v) { return {v.x, v.y, v.z}; }

} // namespace carom::c

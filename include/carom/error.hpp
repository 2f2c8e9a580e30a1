// The exceptions that Carom throws.
#pragma once

#include <stdexcept>

namespace carom {

/// Base of all that Carom throws. By itself: a fault that is not the input's, such as a full disk.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The input is malformed, impossible or past a limit. The message gives the cause and the remedy.
class InputError : public Error {
public:
  using Error::Error;
};

} // namespace carom

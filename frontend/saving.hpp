#pragma once

#include <exception>

namespace carom::frontend {

/// Steps that each save something, so that one which fails does not keep the others from it.
class Saving {
public:
  template <class Step> void attempt(Step step) {
    try {
      step();
    } catch (const std::exception&) {
      if (!failure_) failure_ = std::current_exception();
    }
  }
  void throw_first_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  std::exception_ptr failure_;
};

} // namespace carom::frontend

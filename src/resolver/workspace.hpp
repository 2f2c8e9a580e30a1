#pragma once

#include <cstddef>
#include <exception>
#include <memory>

namespace carom::detail {

/// Buffers for one call. Small impacts come by the million and would spend a quarter of their time
/// allocating, so each thread keeps one set for them. A large impact gives its memory back.
template <class Buffers> class Workspace {
public:
  explicit Workspace(std::size_t problem_size) : is_small_(problem_size <= 2000) {
    buffers_ = is_small_ && kept() ? std::move(kept()) : std::make_unique<Buffers>();
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  /// An exception may have left the buffers in the middle of a step.
  ~Workspace() {
    if (is_small_ && std::uncaught_exceptions() == 0) kept() = std::move(buffers_);
  }

  Buffers& operator*() const { return *buffers_; }

private:
  static std::unique_ptr<Buffers>& kept() {
    thread_local std::unique_ptr<Buffers> buffers;
    return buffers;
  }

  bool is_small_;
  std::unique_ptr<Buffers> buffers_;
};

} // namespace carom::detail

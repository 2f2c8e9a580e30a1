#pragma once

#include <cstddef>
#include <memory>

namespace carom::detail {

/// Buffers for one call. Small impacts come by the million and would spend a quarter of their time
/// allocating, so each thread keeps one set for them. A large impact gives its memory back.
template <class Buffers> class Workspace {
public:
  explicit Workspace(std::size_t problem_size) {
    constexpr std::size_t small = 2000;
    thread_local Buffers kept;
    if (problem_size > small) own_ = std::make_unique<Buffers>();
    buffers_ = own_ ? own_.get() : &kept;
  }

  Buffers& operator*() const { return *buffers_; }

private:
  std::unique_ptr<Buffers> own_;
  Buffers* buffers_;
};

} // namespace carom::detail

#pragma once

#include <memory>

namespace carom::detail {

/// An optional value that is kept on the heap, for what is large and seldom there. A copy has its own.
template <class Value> class Indirect {
public:
  Indirect() = default;
  Indirect(const Indirect& other) : value_(other ? std::make_unique<Value>(*other) : nullptr) {}
  Indirect(Indirect&&) noexcept = default;
  Indirect& operator=(const Indirect& other) {
    if (this != &other) *this = Indirect(other);
    return *this;
  }
  Indirect& operator=(Indirect&&) noexcept = default;
  ~Indirect() = default;

  void emplace(Value value) { value_ = std::make_unique<Value>(std::move(value)); }
  explicit operator bool() const { return value_ != nullptr; }
  Value& operator*() const { return *value_; }
  Value* operator->() const { return value_.get(); }

private:
  std::unique_ptr<Value> value_;
};

} // namespace carom::detail

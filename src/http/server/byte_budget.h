#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace ergoguard::http {

// Bytes that threads borrow and give back. Thread-safe.
class ByteBudget {
  struct GiveBack {
    std::size_t bytes;

    void operator()(ByteBudget* budget) const {
      const std::lock_guard lock(budget->mutex_);
      budget->left_ += bytes;
      budget->returned_.notify_all();
    }
  };

 public:
  using Loan = std::unique_ptr<ByteBudget, GiveBack>;

  explicit ByteBudget(std::size_t bytes) : left_(bytes) {}

  // Null if that many are not free by the deadline.
  Loan borrow(std::size_t bytes, std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    if (!returned_.wait_until(lock, deadline, [&] { return left_ >= bytes; })) return {nullptr, {0}};
    left_ -= bytes;
    return {this, {bytes}};
  }

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::size_t left_;
};

}  // namespace ergoguard::http

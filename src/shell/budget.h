#pragma once

#include <cstdint>
#include <set>

#include "shell/value.h"

namespace ergoguard::shell {

// A few lines of shell can ask for any amount of work. This holds it to a multiple of the bytes that were read.
class Budget {
 public:
  // One step into a nested command, for as long as it lives. False where there is none left to take.
  class Step {
   public:
    explicit Step(Budget& budget) : budget_(budget) {
      if (++budget_.depth_ > kDeepest) budget_.left_ = -1;
      budget_.spend(kStepCost);
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --budget_.depth_; }
    explicit operator bool() const { return !budget_.exhausted(); }

   private:
    Budget& budget_;
  };

  // Each `source` counts once, however often it is read. Returns whether it was new.
  bool grant(const void* source, std::size_t bytes) {
    if (bytes == 0 || exhausted() || !sources_.insert(source).second) return false;
    left_ += kPerByteRead * static_cast<std::int64_t>(bytes);
    return true;
  }

  bool spend(std::size_t units) {
    left_ -= static_cast<std::int64_t>(units);
    return !exhausted();
  }

  bool spend(const Value& copied) {
    for (const Piece& piece : copied) spend(kStepCost + piece.text.size() / 2);
    return !exhausted();
  }

  bool exhausted() const { return left_ < 0; }

  static constexpr std::size_t kStepCost = 16;

 private:
  static constexpr std::int64_t kPerByteRead = 32;
  static constexpr int kDeepest = 100;

  std::int64_t left_ = 8192;
  int depth_ = 0;
  std::set<const void*> sources_;
};

}  // namespace ergoguard::shell

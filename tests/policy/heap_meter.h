#pragma once

#include <cstddef>

namespace ergoguard::test {

// Counts what this thread takes through operator new, from the meter's making on. One at a time.
class HeapMeter {
 public:
  HeapMeter();

  static std::size_t peakBytes();
  static std::size_t totalBytes();  // Freed or not: a measure of work that repeats.
};

}  // namespace ergoguard::test

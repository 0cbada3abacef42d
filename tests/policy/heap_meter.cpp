#include "policy/heap_meter.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

#include <malloc.h>

namespace {

struct Counts {
  std::int64_t held = 0;
  std::int64_t peak = 0;
  std::int64_t total = 0;
};

Counts& counts() {
  thread_local Counts ofThread;
  return ofThread;
}

// Blocks come from malloc as they are, with no header, so ASan still guards their edges.
void* takeBlock(std::size_t bytes) noexcept {
  void* block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) std::abort();
  const auto size = static_cast<std::int64_t>(malloc_usable_size(block));
  Counts& now = counts();
  now.total += size;
  now.held += size;
  now.peak = std::max(now.peak, now.held);
  return block;
}

void returnBlock(void* block) noexcept {
  counts().held -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace

// ASan defines each form apart, so each is replaced: a block from its operator must not reach ours.
void* operator new(std::size_t bytes) { return takeBlock(bytes); }
void* operator new[](std::size_t bytes) { return takeBlock(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept { return takeBlock(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept { return takeBlock(bytes); }
void operator delete(void* block) noexcept { returnBlock(block); }
void operator delete[](void* block) noexcept { returnBlock(block); }
void operator delete(void* block, std::size_t /*unused*/) noexcept { returnBlock(block); }
void operator delete[](void* block, std::size_t /*unused*/) noexcept { returnBlock(block); }
void operator delete(void* block, const std::nothrow_t& /*unused*/) noexcept { returnBlock(block); }
void operator delete[](void* block, const std::nothrow_t& /*unused*/) noexcept { returnBlock(block); }

namespace ergoguard::test {

HeapMeter::HeapMeter() { counts() = {}; }

std::size_t HeapMeter::peakBytes() { return counts().peak; }

std::size_t HeapMeter::totalBytes() { return counts().total; }

}  // namespace ergoguard::test

#pragma once

#include <string_view>

namespace ergoguard::jvm {

// What an option speaks of.
enum class Topic {
  None,
  Collector,    // It names one, or rules one out.
  Heap,         // The maximum heap.
  Workers,      // The CPUs, or the GC threads.
  OtherMemory,  // What lies outside the heap.
  Tuning,       // It can bear on collector, heap or workers in passing: -Xms, -XX:-UseCompressedOops.
};

// Whatever the JDK, and however well its value is written.
Topic topicOf(std::string_view option);

inline bool namesHeapOrCollector(std::string_view option) {
  const Topic topic = topicOf(option);
  return topic == Topic::Heap || topic == Topic::Collector;
}

// -Xmx, however it is spelled.
bool fixesHeap(std::string_view option);

// Whether an option that begins so has no bearing on collector, heap or workers, however it goes on.
bool isHarmlessOption(std::string_view start);

}  // namespace ergoguard::jvm

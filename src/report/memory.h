#pragma once

#include <cstdint>
#include <optional>

#include <nlohmann/json.hpp>

#include "jvm/memory/outside_heap.h"
#include "report/columns.h"

namespace ergoguard::report {

// The `outsideHeap` object of every JSON output. Null for nothing.
nlohmann::ordered_json toJson(const std::optional<jvm::OutsideHeap>& outside);

// A section with one bar, of the heap and the rest against the limit, and its legend.
void writeMemoryBar(std::int64_t heapBytes, const jvm::OutsideHeap& outside, std::optional<std::int64_t> limitBytes,
                    const Output& output);

}  // namespace ergoguard::report

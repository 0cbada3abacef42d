#pragma once

#include "jvm/memory/outside_heap.h"

namespace ergoguard::jvm {

// The collector's resident card tables, bitmaps, remembered sets and threads once the heap is full, in Mi.
double collectorMi(const Footprint& footprint);

// What may come on top of that. ZGC makes its maps and forwarding tables only as live data needs them.
double collectorGrowthMi(const Footprint& footprint);

}  // namespace ergoguard::jvm

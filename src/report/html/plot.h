#pragma once

#include <string>
#include <vector>

#include "check/report.h"

namespace ergoguard::report {

// An SVG of JVMs by their CPU and memory limits, over the region in which a JVM picks Serial.
std::string plotOf(const std::vector<const check::Row*>& rows);

}  // namespace ergoguard::report

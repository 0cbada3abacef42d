#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.h"

namespace ergoguard {

// "2027-03-31"
Result<std::chrono::sys_days> parseDate(std::string_view text);
std::string formatDate(std::chrono::sys_days day);

// In UTC.
inline std::chrono::sys_days today() { return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()); }

}  // namespace ergoguard

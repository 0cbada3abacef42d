#pragma once

#include <string_view>

#include "verify/observation.h"

namespace ergoguard::verify {

// A line of -Xlog:gc or -Xlog:gc*, without its decorations.
void readUnifiedLog(std::string_view message, JvmOutput& output);

// A line of JDK 8's -Xloggc, -verbose:gc or -XX:+PrintGCDetails.
void readJdk8Log(std::string_view line, JvmOutput& output);

}  // namespace ergoguard::verify

#pragma once

#include <string>
#include <vector>

#include "inspect/start.h"

namespace ergoguard::inspect {

// Shell lines that give java the words of `table[N]` when just those `variables` are set whose bits are set in N.
// `places` are the JVM's own variables that the rows may change.
std::string writeScript(const std::vector<std::string>& variables, const std::vector<std::vector<Word>>& table,
                        const std::vector<std::string_view>& places);

}  // namespace ergoguard::inspect

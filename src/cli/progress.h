#pragma once

#include "cli/command.h"
#include "inspect/layers.h"

namespace ergoguard::cli {

// Rewrites one line on a terminal, and does nothing elsewhere. An empty text clears it.
void showProgress(const Console& console, std::string_view text);

inspect::Progress progressBar(const Console& console, const std::string& image);

}  // namespace ergoguard::cli

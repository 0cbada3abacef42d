#pragma once

#include <string_view>

#include "shell/value.h"

namespace ergoguard::launch {

// As the launcher reads an @argfile: white space separates, quotes join, and # begins a comment.
shell::Argv readArgumentFile(std::string_view content, const shell::Origin& origin);

}  // namespace ergoguard::launch

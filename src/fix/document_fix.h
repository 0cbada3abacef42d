#pragma once

#include <span>

#include "base/yaml_node.h"
#include "fix/file_fix.h"

namespace ergoguard::fix {

// Adds each of `wanted` to `result`, as an insertion or as left by hand. The work is linear in the document's size.
void fixDocument(const SourceText& source, const YamlNode& root, std::span<const WantedFix* const> wanted,
                 FileFix& result);

}  // namespace ergoguard::fix

#pragma once

#include <optional>
#include <string>

#include "base/yaml_node.h"
#include "fix/source_text.h"
#include "policy/injection/injection.h"

namespace ergoguard::fix {

// Where an injection would go in a container's text, in the style of what is there. It is a proposal: an alias can make
// it land in another container, so the caller parses the result to confirm it.
std::optional<Insertion> placeInjection(const SourceText& source, const YamlNode& container,
                                        const policy::Injection& injection);

// In double quotes, for YAML and JSON alike.
std::string quotedScalar(const std::string& text);

}  // namespace ergoguard::fix

#pragma once

#include <functional>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "base/yaml_node.h"

namespace ergoguard {

// Shows a manifest to `read` as JSON, with numbers as kubectl reads them. An error that `read` leaves comes back with
// its line.
Result<void> readNode(JsonReader& reader, const YamlNode& node, const std::function<void(const Json&)>& read);

// The same for a file that holds one YAML or JSON document, such as the config, but with numbers as written. An empty
// file is not shown.
Result<void> readDocument(std::string_view text, const std::function<void(const Json&)>& read);

}  // namespace ergoguard

#pragma once

#include <optional>

#include "base/yaml_node.h"
#include "input/manifests.h"

namespace ergoguard::input {

// What only a controller, a key or a network could turn into Pods.

enum class Deployer { FluxKustomization, HelmRelease, Application, ApplicationSet };

std::optional<Deployer> deployerOf(std::string_view apiVersion, std::string_view kind);

// An entry of a kustomization that names another repository or a URL.
bool looksRemote(std::string_view reference);

// Stands in rendered output for a variable or a value that is set, to something that cannot be read.
inline constexpr std::string_view kUnknownMark = "ergoguard-unknown-";

// The variable that such a mark, or else Flux's ${NAME}, stands for in `text`. Empty if it holds neither.
std::string unknownVariableIn(std::string_view text, bool isRendered);

// What a raw document leaves unjudged without --render. The caller adds the file.
std::vector<Unchecked> unjudgedIn(const YamlNode& document, bool isKustomization);

}  // namespace ergoguard::input

#include "input/unjudged.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::input {
namespace {

std::vector<Unchecked> unjudgedInKustomization(const YamlNode& document) {
  std::vector<Unchecked> found;
  for (const std::string_view list : {"resources", "bases", "components"}) {
    const YamlNode* entries = document.child(list);
    for (const YamlNode* entry : entries != nullptr ? entries->children : std::vector<const YamlNode*>()) {
      if (looksRemote(entry->text))
        found.push_back({{.line = entry->start.line},
                         "remote base",
                         entry->text,
                         "it lies elsewhere; copy it into the repository"});
    }
  }
  for (const std::string_view key :
       {"patches", "patchesStrategicMerge", "patchesJson6902", "components", "replacements", "helmCharts"}) {
    if (document.key(key) == nullptr) continue;
    found.push_back({{.line = document.key(key)->start.line},
                     "kustomization",
                     "",
                     fmt::format("its {} are not applied; add --render", key)});
    break;
  }
  return found;
}

}  // namespace

std::optional<Deployer> deployerOf(std::string_view apiVersion, std::string_view kind) {
  const std::string_view group = kube::groupOf(apiVersion);
  if (group == "kustomize.toolkit.fluxcd.io" && kind == "Kustomization") return Deployer::FluxKustomization;
  if (isOneOf(group, {"helm.toolkit.fluxcd.io", "helm.fluxcd.io"}) && kind == "HelmRelease")
    return Deployer::HelmRelease;
  if (group == "argoproj.io" && kind == "Application") return Deployer::Application;
  if (group == "argoproj.io" && kind == "ApplicationSet") return Deployer::ApplicationSet;
  return std::nullopt;
}

bool looksRemote(std::string_view reference) {
  return !contains(reference, "\n") &&
         (contains(reference, "://") || contains(reference, "?ref=") || contains(reference, ".git//") ||
          startsWithOneOf(lowercase(reference),
                          {"git@", "git::", "github.com/", "github.com:", "gitlab.com/", "bitbucket.org/"}));
}

std::string unknownVariableIn(std::string_view text, bool isRendered) {
  const std::string_view opening = isRendered ? kUnknownMark : "${";
  const std::size_t at = text.find(opening);
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + opening.size());
  const std::string_view name = takeWhile(text, isNameCharacter);
  return name.empty() ? "a value" : "${" + printable(name, 63) + "}";
}

std::vector<Unchecked> unjudgedIn(const YamlNode& document, bool isKustomization) {
  if (isKustomization) return unjudgedInKustomization(document);
  const std::string kind = document.textAt("/kind");
  if (!deployerOf(document.textAt("/apiVersion"), kind)) return {};
  return {{{.line = document.start.line},
           kind,
           document.textAt("/metadata/name"),
           "what it deploys is not rendered; add --render"}};
}

}  // namespace ergoguard::input

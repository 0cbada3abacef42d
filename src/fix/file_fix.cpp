#include "fix/file_fix.h"

#include <algorithm>
#include <map>

#include "base/yaml.h"
#include "fix/document_fix.h"

namespace ergoguard::fix {

FileFix fixFile(std::string_view text, const std::vector<WantedFix>& wanted) {
  const SourceText source(text);
  std::map<int, std::vector<const WantedFix*>> byDocument;
  for (const WantedFix& fix : wanted) byDocument[fix.documentLine].push_back(&fix);
  FileFix result;
  const auto onDocument = [&](const YamlNode& root) {
    const auto fixes = byDocument.extract(root.start.line);
    if (!fixes.empty()) fixDocument(source, root, fixes.mapped(), result);
  };
  parseYaml(text, onDocument, [](const Error&) {});  // Loading the manifests has reported these.
  for (const auto& [line, unseen] : byDocument) result.byHand.insert(result.byHand.end(), unseen.begin(), unseen.end());
  std::ranges::sort(result.byHand);
  return result;
}

}  // namespace ergoguard::fix

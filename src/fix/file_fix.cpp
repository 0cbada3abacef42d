#include "fix/file_fix.h"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "base/yaml.h"
#include "fix/placement.h"

namespace ergoguard::fix {
namespace {

struct Proposal {
  const WantedFix* fix;
  Insertion insertion;
};

// Containers that share text through an alias propose the same insertion.
std::vector<Insertion> distinctInsertions(std::span<const Proposal> proposals) {
  std::vector<Insertion> insertions;
  for (const Proposal& proposal : proposals) insertions.push_back(proposal.insertion);
  insertions.erase(std::unique(insertions.begin(), insertions.end()), insertions.end());
  return insertions;
}

class DocumentFixer {
 public:
  DocumentFixer(const SourceText& source, const YamlNode& root, FileFix& result)
      : source_(source),
        original_(nlohmann::json::parse(toJson(root))),
        firstLine_(root.start.line),
        lastLine_(root.end.column == 0 ? root.end.line - 1 : root.end.line),
        result_(result) {}

  // Tries the sorted proposals together, then by halves, so that a long List is parsed only a few times.
  void settle(std::span<const Proposal> proposals) {
    if (proposals.empty()) return;
    const std::vector<Insertion> insertions = distinctInsertions(proposals);
    if (parsed(insertions) == expected(proposals)) {
      result_.insertions.insert(result_.insertions.end(), insertions.begin(), insertions.end());
    } else if (insertions.size() == 1) {
      for (const Proposal& proposal : proposals) result_.byHand.push_back(proposal.fix);
    } else {
      const auto half = std::ranges::find(proposals, insertions[insertions.size() / 2], &Proposal::insertion);
      settle({proposals.begin(), half});
      settle({half, proposals.end()});
    }
  }

 private:
  nlohmann::json expected(std::span<const Proposal> proposals) const {
    nlohmann::json document = original_;
    for (const Proposal& proposal : proposals) {
      const policy::Injection& injection = proposal.fix->injection;
      nlohmann::json& env = document[nlohmann::json::json_pointer(proposal.fix->pointer + "/env")];
      if (!injection.envIndex) env.push_back({{"name", policy::kToolOptions}});
      env[injection.envIndex.value_or(env.size() - 1)]["value"] = injection.toolOptions;
    }
    return document;
  }

  // Null unless it is one sound document.
  nlohmann::json parsed(std::span<const Insertion> insertions) const {
    if (insertions.front().line < firstLine_ || insertions.back().line > lastLine_) return nullptr;
    nlohmann::json document;
    int pieces = 0;
    const auto onDocument = [&](const YamlNode& root) {
      document = nlohmann::json::parse(toJson(root));
      ++pieces;
    };
    parseYaml(source_.edited(firstLine_, lastLine_, insertions), onDocument, [&](const Error&) { ++pieces; });
    return pieces == 1 ? document : nullptr;
  }

  const SourceText& source_;
  nlohmann::json original_;
  int firstLine_;
  int lastLine_;
  FileFix& result_;
};

}  // namespace

FileFix fixFile(std::string_view text, const std::vector<WantedFix>& wanted) {
  const SourceText source(text);
  std::map<int, std::vector<const WantedFix*>> byDocument;
  for (const WantedFix& fix : wanted) byDocument[fix.documentLine].push_back(&fix);
  FileFix result;
  const auto onDocument = [&](const YamlNode& root) {
    const auto fixes = byDocument.extract(root.start.line);
    if (fixes.empty()) return;
    std::vector<Proposal> proposals;
    for (const WantedFix* fix : fixes.mapped()) {
      const YamlNode* container = root.at(fix->pointer);
      const bool isThere = container != nullptr && !container->children.empty();
      if (auto insertion = isThere ? placeInjection(source, *container, fix->injection) : std::nullopt) {
        proposals.push_back({fix, *std::move(insertion)});
      } else {
        result.byHand.push_back(fix);
      }
    }
    std::ranges::sort(proposals, {}, &Proposal::insertion);
    DocumentFixer(source, root, result).settle(proposals);
  };
  parseYaml(text, onDocument, [](const Error&) {});  // Loading the manifests has reported these.
  for (const auto& [line, unseen] : byDocument) result.byHand.insert(result.byHand.end(), unseen.begin(), unseen.end());
  std::ranges::sort(result.byHand);
  return result;
}

}  // namespace ergoguard::fix

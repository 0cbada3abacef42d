#include "base/document.h"

#include "base/yaml.h"

namespace ergoguard {
namespace {

Result<void> showAsJson(JsonReader& reader, const YamlNode& node, Numbers numbers,
                        const std::function<void(const Json&)>& read) {
  const auto readRoot = [&](const Json& root) {
    read(root);
    return reader.finish(true);
  };
  auto result = reader.parse(toJson(node, numbers)).and_then(readRoot);
  if (result) return {};
  result.error().line = node.lineOf(result.error().pointer);
  return fail(std::move(result.error()));
}

}  // namespace

Result<void> readNode(JsonReader& reader, const YamlNode& node, const std::function<void(const Json&)>& read) {
  return showAsJson(reader, node, Numbers::AsKubectl, read);
}

Result<void> readDocument(std::string_view text, const std::function<void(const Json&)>& read) {
  JsonReader reader;
  Result<void> result;
  bool seen = false;
  const auto onError = [&](Error error) {
    if (result) result = fail(std::move(error));
  };
  const auto onDocument = [&](const YamlNode& root) {
    if (root.kind == YamlNode::Kind::Null) return;
    if (std::exchange(seen, true))
      return onError({.cause = "a second document; expected one", .line = root.start.line});
    showAsJson(reader, root, Numbers::AsWritten, read).map_error(onError);
  };
  parseYaml(text, onDocument, onError);
  return result;
}

}  // namespace ergoguard

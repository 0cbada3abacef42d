#include "base/yaml_node.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "base/yaml_number.h"

namespace ergoguard {
namespace {

// The index in `children` of a key, or else past the end. Of repeated keys the last counts, as in kubectl.
std::size_t indexOfKey(const YamlNode& node, std::string_view name) {
  if (node.kind != YamlNode::Kind::Mapping) return node.children.size();
  for (std::size_t i = node.children.size(); i > 0; i -= 2) {
    if (node.children[i - 2]->text == name) return i - 2;
  }
  return node.children.size();
}

void appendJsonString(std::string& json, std::string_view text) { json += JsonWriter().text(text).finish(); }

void appendJson(std::string& json, const YamlNode& node, Numbers numbers) {
  const bool asKubectl = numbers == Numbers::AsKubectl;
  if (node.kind == YamlNode::Kind::Null || (asKubectl && node.tag == YamlNode::Tag::Null)) {
    json += "null";
    return;
  }
  if (node.kind == YamlNode::Kind::Scalar) return appendJsonString(json, asKubectl ? textAsKubectl(node) : node.text);
  const bool isMapping = node.kind == YamlNode::Kind::Mapping;
  json += isMapping ? '{' : '[';
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    if (i > 0) json += ',';
    if (isMapping) {
      appendJsonString(json, node.children[i++]->text);
      json += ':';
    }
    appendJson(json, *node.children[i], numbers);
  }
  json += isMapping ? '}' : ']';
}

}  // namespace

const YamlNode* YamlNode::key(std::string_view name) const {
  const std::size_t index = indexOfKey(*this, name);
  return index < children.size() ? children[index] : nullptr;
}

const YamlNode* YamlNode::child(std::string_view name) const {
  const std::size_t index =
      kind == Kind::Sequence ? static_cast<std::size_t>(parseInteger(name).value_or(-1)) : indexOfKey(*this, name) + 1;
  return index < children.size() ? children[index] : nullptr;
}

const YamlNode* YamlNode::at(std::string_view jsonPointer) const {
  const YamlNode* node = this;
  for (const std::string& token : pointerTokens(jsonPointer)) node = node != nullptr ? node->child(token) : nullptr;
  return node;
}

int YamlNode::lineOf(std::string_view jsonPointer) const {
  const YamlNode* node = this;
  int line = start.line;
  for (const std::string& token : pointerTokens(jsonPointer)) {
    const YamlNode* name = node->key(token);
    node = node->child(token);
    if (node == nullptr) break;
    line = (name != nullptr ? name : node)->start.line;
  }
  return line;
}

std::string toJson(const YamlNode& node, Numbers numbers) {
  std::string json;
  json.reserve(node.expandedBytes);
  appendJson(json, node, numbers);
  return json;
}

}  // namespace ergoguard

#include "base/yaml_node.h"

#include "base/characters.h"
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

bool isJsonNumber(std::string_view text) {
  take(text, "-");
  const std::string_view whole = takeWhile(text, isDigit);
  if (whole.empty() || whole.size() > 30 || (whole.size() > 1 && whole.front() == '0')) return false;
  return (!take(text, ".") || !takeWhile(text, isDigit).empty()) && text.empty();
}

// Empty for anything but a number or a boolean, of which Kubernetes' YAML has many spellings.
std::string literalOf(const YamlNode& node) {
  if (node.kind != YamlNode::Kind::Scalar || node.style != YamlNode::Style::Plain || node.tag == YamlNode::Tag::Other)
    return "";
  if (isOneOf(node.text, {"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"})) return "true";
  if (isOneOf(node.text, {"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"})) return "false";
  std::string text = textAsKubectl(node);
  return isJsonNumber(text) ? text : "";
}

void appendJson(std::string& json, const YamlNode& node, Numbers numbers) {
  const bool asKubectl = numbers != Numbers::AsWritten;
  if (node.kind == YamlNode::Kind::Null || (asKubectl && node.tag == YamlNode::Tag::Null)) {
    json += "null";
    return;
  }
  if (const std::string literal = numbers == Numbers::Typed ? literalOf(node) : ""; !literal.empty()) {
    json += literal;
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

std::string YamlNode::textAt(std::string_view jsonPointer) const {
  const YamlNode* node = at(jsonPointer);
  return node != nullptr ? node->text : "";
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

#include "kube/operators/path.h"

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::kube {
namespace {

std::string below(std::string_view name, std::string_view key) {
  return name.empty() ? std::string(key) : fmt::format("{}.{}", name, key);
}

void collectFields(const Field& from, std::string_view path, std::vector<Field>& found) {
  if (path.empty()) return found.push_back(from);
  if (!from.value.isObject()) return;
  for (const auto& [key, value] : from.value.fields()) {
    std::string_view rest = path;
    if (!value || !take(rest, key)) continue;
    const bool crosses = take(rest, "[*]");
    if (!rest.empty() && !take(rest, ".")) continue;
    if (!crosses) collectFields({value, below(from.name, key)}, rest, found);
    const std::vector<Json> items = crosses ? value.items() : std::vector<Json>();
    for (std::size_t index = 0; index < items.size(); ++index)
      collectFields({items[index], fmt::format("{}[{}]", below(from.name, key), index)}, rest, found);
  }
}

}  // namespace

std::vector<Field> fieldsAt(const Field& from, std::string_view path) {
  std::vector<Field> found;
  collectFields(from, path, found);
  return found;
}

std::optional<Field> Surroundings::first(const std::vector<std::string>& paths) const {
  for (std::string_view path : paths) {
    const Field* from = take(path, "/") ? &root : !take(path, "^") ? &own : parent ? &*parent : nullptr;
    if (from == nullptr) continue;
    if (std::vector<Field> found = fieldsAt(*from, path); !found.empty()) return std::move(found.back());
  }
  return std::nullopt;
}

std::string Surroundings::textAt(const std::vector<std::string>& paths) const {
  const std::optional<Field> field = first(paths);
  return field ? field->value.text() : "";
}

std::string Surroundings::nameOf(std::string_view path) const {
  return take(path, "/") ? std::string(path) : below(own.name, path);
}

}  // namespace ergoguard::kube

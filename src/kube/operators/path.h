#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace ergoguard::kube {

// A value, and how a person would name its place.
struct Field {
  Json value;
  std::string name;  // "spec.nodeSets[0].config"
};

// What a dotted path leads to. "[*]" after a key crosses a list, and a key may itself hold dots, as "node.roles" does.
std::vector<Field> fieldsAt(const Field& from, std::string_view path);

// Where the paths of a JVM's description start.
struct Surroundings {
  Field own;                    // For a plain path.
  Field root;                   // For one that begins with "/".
  std::optional<Field> parent;  // For one that begins with "^".

  // The first of the paths that leads anywhere.
  std::optional<Field> first(const std::vector<std::string>& paths) const;
  std::string textAt(const std::vector<std::string>& paths) const;
  // Whether or not it is there.
  std::string nameOf(std::string_view path) const;
};

}  // namespace ergoguard::kube

#include "kube/secret_keys.h"

#include "kube/environment.h"

namespace ergoguard::kube {
namespace {

// These kinds are none of our business to validate, so a field of another shape reads as absent.
Json fieldAt(Json object, std::initializer_list<std::string_view> path) {
  for (const std::string_view key : path) {
    if (object.isObject()) object = object[key];
  }
  return object;
}

std::string textAt(const Json& object, std::initializer_list<std::string_view> path) {
  const Json value = fieldAt(object, path);
  return value.isObject() || value.isArray() ? "" : value.text();
}

void addKey(SecretOutline& secret, std::string_view key) { secret.keys.emplace(key, std::string(1, kUnreadable)); }

void addKeysOf(SecretOutline& secret, const Json& map) {
  if (!map.isObject()) return;
  for (const auto& field : map.fields()) addKey(secret, field.first);
}

bool addSealedKeys(SecretOutline& secret, const Json& object) {
  addKeysOf(secret, fieldAt(object, {"spec", "encryptedData"}));
  addKeysOf(secret, fieldAt(object, {"spec", "template", "data"}));
  // With this it adds to a Secret that is already there.
  return textAt(object, {"metadata", "annotations", "sealedsecrets.bitnami.com/patch"}) != "true";
}

bool addExternalKeys(SecretOutline& secret, const Json& object) {
  if (std::string name = textAt(object, {"spec", "target", "name"}); !name.empty()) secret.name = std::move(name);
  const Json data = fieldAt(object, {"spec", "data"});
  for (const Json& item : data.isArray() ? data.items() : std::vector<Json>())
    addKey(secret, textAt(item, {"secretKey"}));
  addKeysOf(secret, fieldAt(object, {"spec", "target", "template", "data"}));
  return !fieldAt(object, {"spec", "dataFrom"}) && !fieldAt(object, {"spec", "target", "template", "templateFrom"}) &&
         textAt(object, {"spec", "target", "creationPolicy"}) != "Merge";
}

}  // namespace

std::optional<SecretOutline> readSecretOutline(const Json& object) {
  const std::string kind = object["kind"].text();
  const std::string apiVersion = object["apiVersion"].text();
  SecretOutline secret;
  if (kind.ends_with("Secret")) secret.name = textAt(object, {"metadata", "name"});
  bool whole = kind == "Secret" && apiVersion == "v1";
  if (whole) {
    addKeysOf(secret, object["data"]);
    addKeysOf(secret, object["stringData"]);
  }
  if (kind == "SealedSecret" && apiVersion.starts_with("bitnami.com/")) whole = addSealedKeys(secret, object);
  if (kind == "ExternalSecret" && apiVersion.starts_with("external-secrets.io/"))
    whole = addExternalKeys(secret, object);
  // One with no key is a placeholder for a controller to fill.
  return whole && !secret.keys.empty() ? std::optional(std::move(secret)) : std::nullopt;
}

}  // namespace ergoguard::kube

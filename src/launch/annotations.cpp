#include "launch/annotations.h"

#include "base/text.h"
#include "kube/quantity.h"

namespace ergoguard::launch {
namespace {

// Far above any that is valid. Each container reads the Pod's, so this keeps the cost linear.
constexpr std::size_t kLongestAnnotation = 256;

Result<bool> parseSwitch(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "true" || word == "false") return word == "true";
  return fail("expected \"true\" or \"false\", found {}", inQuotes(text));
}

Result<const image::Profile*> parseProfileName(std::string_view text, const image::Catalog& catalog) {
  if (const image::Profile* profile = catalog.named(text)) return profile;
  const auto meant = closest(text, catalog.names());
  return fail(
      "unknown profile {}; {}", inQuotes(text),
      meant ? fmt::format("did you mean {}?", *meant) : "for any image that picks a collector, use own-collector");
}

}  // namespace

Annotations readAnnotations(const kube::Pod& pod, const kube::Container& container, const image::Catalog& catalog,
                            bool allowOptOut) {
  Annotations annotations;
  if (!kube::hasKeyUnder(pod.annotations, kube::kAnnotationPrefix)) return annotations;

  const auto read = [&](auto& field, const std::string& key, auto parse) {
    for (const std::string& name : {key + "." + container.name, key}) {
      const auto text = kube::annotation(pod, name);
      if (!text) continue;
      const auto value = parse(trim(text->substr(0, kLongestAnnotation)));
      if (value) return void(field = {*value, name != key});
      annotations.faults.push_back(fmt::format("ergoguard.io/{}: {}", printable(name, 80), value.error().cause));
    }
  };
  read(annotations.jvm, "jvm", parseSwitch);
  read(annotations.outsideHeapBytes, "outside-heap", kube::parseOutsideHeap);
  read(annotations.jdk, "jdk", jvm::parseJdk);
  read(annotations.profile, "profile", [&](std::string_view text) { return parseProfileName(text, catalog); });

  if (allowOptOut) return annotations;
  const auto refuse = [&](auto& field, std::string_view key) {
    field.reset();
    annotations.faults.push_back(fmt::format("ergoguard.io/{}: this cluster does not allow opting out", key));
  };
  if (annotations.jvm && !annotations.jvm->value) refuse(annotations.jvm, "jvm");
  if (annotations.profile && annotations.profile->value->runtime == image::Runtime::None)
    refuse(annotations.profile, "profile");
  return annotations;
}

}  // namespace ergoguard::launch

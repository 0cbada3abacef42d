#include "input/manifests.h"

#include <algorithm>
#include <array>

#include "base/document.h"
#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "base/yaml_number.h"

namespace ergoguard::input {
namespace {

bool isZero(const YamlNode* node) { return node != nullptr && textAsKubectl(*node) == "0"; }

std::string_view scalarAt(const YamlNode& object, std::string_view pointer) {
  const YamlNode* node = object.at(pointer);
  return node != nullptr && node->kind == YamlNode::Kind::Scalar ? std::string_view(node->text) : "";
}

bool hasContainers(const YamlNode& object) {
  return std::ranges::any_of(std::array{"", "/spec/template", "/spec/jobTemplate/spec/template"}, [&](const char* pod) {
    return object.at(fmt::format("{}/spec/containers/0/image", pod)) != nullptr;
  });
}

// A template whose expressions are all quoted is valid YAML.
std::optional<std::string> pointerToUnrendered(const kube::Workload& workload) {
  if (contains(workload.name, "{{")) return "/metadata/name";
  for (const kube::Container& container : workload.pod.containers) {
    if (contains(container.image, "{{")) return container.pointer + "/image";
  }
  return std::nullopt;
}

// Sorts the documents of one file into `Manifests`.
class FileLoader {
 public:
  FileLoader(InputFile file, const LoadOptions& options, JsonReader& reader, Manifests& manifests)
      : file_(std::move(file)),
        expectsManifests_(file_.isNamed && !options.skipNonManifests),
        options_(options),
        reader_(reader),
        manifests_(manifests) {}

  void load(std::string_view text) {
    const auto onDocument = [&](const YamlNode& root) {
      documentLine_ = root.start.line;
      loadObject(root, "");
    };
    parseYaml(text, onDocument, [&](Error error) { report(std::move(error)); });
    if (!expectsManifests_ || sawManifest_) return;
    if (firstStrayLine_ == 0) return passOver("as empty", 0);
    report({.cause = "no Kubernetes manifest: it has no apiVersion and kind", .line = firstStrayLine_});
  }

  void report(Error error) {
    error.file = file_.path;
    manifests_.errors.push_back({std::move(error), file_.isNamed});
    sawManifest_ = true;
  }

 private:
  void loadObject(const YamlNode& node, const std::string& pointer) {
    if (node.kind == YamlNode::Kind::Null) return;
    if (node.kind == YamlNode::Kind::Sequence) return loadItems(node, pointer);
    const std::string_view kind = scalarAt(node, "/kind");
    const bool hasApiVersion = !scalarAt(node, "/apiVersion").empty();
    if (kind.empty() || !hasApiVersion) {
      if (firstStrayLine_ == 0) firstStrayLine_ = node.start.line;
      if ((hasApiVersion || !kind.empty()) && node.child("metadata") != nullptr && node.child("spec") != nullptr) {
        report({.cause = hasApiVersion ? "a manifest without a kind" : "a manifest without an apiVersion",
                .line = node.start.line});
      }
      return;
    }
    sawManifest_ = true;
    // kubectl applies the items of any object that has some, whatever its kind.
    const YamlNode* items = node.child("items");
    if (items != nullptr && items->kind == YamlNode::Kind::Sequence) return loadList(node, *items, pointer);
    loadManifest(node, pointer);
  }

  void loadItems(const YamlNode& items, const std::string& pointer) {
    for (std::size_t index = 0; index < items.children.size(); ++index) {
      loadObject(*items.children[index], fmt::format("{}/{}", pointer, index));
    }
  }

  // The API server leaves apiVersion and kind out of the items of a typed list, such as a PodList.
  void loadList(const YamlNode& list, const YamlNode& items, const std::string& pointer) {
    YamlNode itemKind = *list.child("kind");
    if (itemKind.text.ends_with("List")) itemKind.text.resize(itemKind.text.rfind("List"));
    for (std::size_t index = 0; index < items.children.size(); ++index) {
      YamlNode item = *items.children[index];
      if (item.kind == YamlNode::Kind::Mapping && item.child("kind") == nullptr && !itemKind.text.empty()) {
        item.children.insert(item.children.end(),
                             {list.key("kind"), &itemKind, list.key("apiVersion"), list.child("apiVersion")});
      }
      loadObject(item, fmt::format("{}/items/{}", pointer, index));
    }
  }

  void loadManifest(const YamlNode& node, const std::string& pointer) {
    const std::string_view kind = scalarAt(node, "/apiVersion") == "v1" ? scalarAt(node, "/kind") : "";
    const std::string namespaceName(scalarAt(node, "/metadata/namespace"));
    std::optional<kube::Workload> workload;
    const Result<void> read = readNode(reader_, node, [&](const Json& object) {
      if (kind == "ConfigMap") {
        const std::string name = object["metadata"]["name"].text();
        manifests_.objects.add(file_.path, namespaceName, name, kube::readConfigMapData(object));
      } else if (kind == "LimitRange") {
        manifests_.objects.add(file_.path, namespaceName, kube::readLimitRange(object));
      } else if (auto autoscaler = kube::readAutoscaler(object)) {
        manifests_.objects.add(file_.path, namespaceName, *std::move(autoscaler));
      } else if (auto secret = kube::readSecretOutline(object)) {
        manifests_.objects.add(file_.path, namespaceName, *std::move(secret));
      } else {
        workload = kube::readWorkload(object, options_.customKinds);
      }
    });
    if (!read) return report(read.error());
    if (workload) return keep(*std::move(workload), node, pointer);
    if (hasContainers(node)) noteUnknownKind(node);
  }

  // The groups of custom kinds have a dot. In Kubernetes' own, every kind that makes Pods is known.
  void noteUnknownKind(const YamlNode& node) {
    const std::string_view apiVersion = scalarAt(node, "/apiVersion");
    const std::string kind = fmt::format("the kind {} in {}", inQuotes(scalarAt(node, "/kind")), inQuotes(apiVersion));
    const int line = node.lineOf("/kind");
    if (!contains(apiVersion.substr(0, apiVersion.find('/')), ".")) {
      return report({.cause = "Kubernetes does not have " + kind, .line = line});
    }
    passOver(kind + "; to check its Pods, add it to customKinds in the config", line);
  }

  void passOver(const std::string& what, int line) {
    manifests_.passedOver.push_back({.cause = "passed over " + what, .file = file_.path, .line = line});
  }

  void keep(kube::Workload workload, const YamlNode& node, const std::string& pointer) {
    if (const auto unrendered = pointerToUnrendered(workload)) {
      return report({.cause = std::string(kUnrenderedTemplate), .line = node.lineOf(*unrendered)});
    }
    const auto imageless = std::ranges::find(workload.pod.containers, "", &kube::Container::image);
    if (!expectsManifests_ && imageless != workload.pod.containers.end()) {
      return passOver("as a patch, since a container has no image; check the output of kustomize build",
                      node.lineOf(imageless->pointer));
    }
    Manifest& manifest =
        manifests_.workloads.emplace_back(Manifest{.workload = std::move(workload),
                                                   .file = file_,
                                                   .documentLine = documentLine_,
                                                   .pointer = pointer,
                                                   .isLive = !scalarAt(node, "/metadata/uid").empty(),
                                                   .isScaledToZero = isZero(node.at("/spec/replicas"))});
    for (const kube::Container& container : manifest.workload.pod.containers) {
      manifest.containerLines.push_back(node.lineOf(container.pointer));
    }
  }

  InputFile file_;
  bool expectsManifests_;
  const LoadOptions& options_;
  JsonReader& reader_;
  Manifests& manifests_;
  int documentLine_ = 0;
  int firstStrayLine_ = 0;
  bool sawManifest_ = false;
};

}  // namespace

Manifests loadManifests(const std::vector<std::string>& paths, const LoadOptions& options, std::istream& in) {
  Manifests manifests;
  JsonReader reader;
  for (Result<InputFile>& file : expandPaths(paths)) {
    if (!file) {
      manifests.errors.push_back({std::move(file.error())});
      continue;
    }
    const bool isStandardInput = file->path == kStandardInput;
    if (isStandardInput) file->path = "<stdin>";
    const Result<std::string> text = isStandardInput ? readStream(in, file->path) : readFile(file->path);
    FileLoader loader(*std::move(file), options, reader, manifests);
    if (text) {
      loader.load(*text);
    } else {
      loader.report(text.error());
    }
  }
  return manifests;
}

}  // namespace ergoguard::input

#include "input/file_loader.h"

#include <algorithm>
#include <array>

#include "base/document.h"
#include "base/text.h"
#include "base/yaml.h"
#include "input/unjudged.h"

namespace ergoguard::input {
namespace {

std::string_view scalarAt(const YamlNode& object, std::string_view pointer) {
  const YamlNode* node = object.at(pointer);
  return node != nullptr && node->kind == YamlNode::Kind::Scalar ? std::string_view(node->text) : "";
}

bool namesImage(const YamlNode& object) {
  return std::ranges::any_of(std::array{"", "/spec/template", "/spec/jobTemplate/spec/template"}, [&](const char* pod) {
    return object.at(fmt::format("{}/spec/containers/0/image", pod)) != nullptr;
  });
}

// Where SOPS has hidden its kind or its Pods. Of a Secret it leaves all that is read.
bool isEncrypted(const YamlNode& object) {
  const auto isHidden = [&](std::string_view pointer) { return scalarAt(object, pointer).starts_with("ENC["); };
  return object.child("sops") != nullptr &&
         (isHidden("/kind") || isHidden("/data") || isHidden("/spec/containers/0/image") ||
          isHidden("/spec/template/spec/containers/0/image"));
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
  FileLoader(InputFile file, const LoadOptions& options, bool isRendering, JsonReader& reader, Manifests& manifests)
      : file_(std::move(file)),
        expectsManifests_(file_.isNamed && !options.skipNonManifests),
        isRendering_(isRendering),
        options_(options),
        reader_(reader),
        manifests_(manifests) {}

  void load(std::string_view text) {
    const auto onDocument = [&](const YamlNode& root) {
      documentLine_ = root.start.line;
      if (!isKustomizationFile(file_.path)) return loadObject(root, "");
      sawManifest_ = true;
      listUnjudged(root, true);
    };
    mentionsPods_ = contains(text, "containers");
    parseYaml(text, onDocument, [&](Error error) { report(std::move(error)); });
    if (!expectsManifests_ || sawManifest_) return;
    if (firstStrayLine_ == 0 && file_.path == "<stdin>")
      return list(0, "input", "", "it is empty; the command before the pipe may have failed");
    if (firstStrayLine_ == 0) return passOver("as empty", 0);
    report({.cause = "no Kubernetes manifest: it has no apiVersion and kind", .line = firstStrayLine_});
  }

  void report(Error error) {
    if (file_.isHidden && mentionsPods_) list(error.line, "file", "", describeCause(error));
    if (file_.isHidden) return;
    error.file = file_.path;
    manifests_.errors.push_back({std::move(error), file_.isNamed});
    sawManifest_ = true;
  }

 private:
  void list(int line, std::string_view kind, std::string_view name, std::string why) {
    manifests_.unchecked.push_back({{file_.path, line}, std::string(kind), std::string(name), std::move(why)});
  }

  void listObject(const YamlNode& node, int line, std::string why) {
    list(line, scalarAt(node, "/kind"), scalarAt(node, "/metadata/name"), std::move(why));
  }

  void listUnjudged(const YamlNode& node, bool isKustomization) {
    for (Unchecked& entry : isRendering_ ? std::vector<Unchecked>() : unjudgedIn(node, isKustomization))
      list(entry.place.line, entry.kind, entry.name, std::move(entry.why));
  }

  void loadObject(const YamlNode& node, const std::string& pointer) {
    if (node.kind == YamlNode::Kind::Null) return;
    if (node.kind == YamlNode::Kind::Sequence) return loadItems(node, pointer);
    const std::string_view kind = scalarAt(node, "/kind");
    const bool hasApiVersion = !scalarAt(node, "/apiVersion").empty();
    if (isEncrypted(node)) {
      sawManifest_ = true;
      const bool hidesKind = kind.starts_with("ENC[");
      return list(node.start.line, hidesKind || kind.empty() ? "file" : kind,
                  hidesKind ? "" : scalarAt(node, "/metadata/name"), "it is encrypted; pipe it through sops --decrypt");
    }
    if (kind.empty() || !hasApiVersion) {
      if (firstStrayLine_ == 0) firstStrayLine_ = node.start.line;
      if ((hasApiVersion || !kind.empty()) && node.child("metadata") != nullptr && node.child("spec") != nullptr) {
        if (!expectsManifests_ && !namesImage(node))
          return passOver("as a patch; add --render to apply it", node.start.line);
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
    listUnjudged(node, false);
    std::vector<Manifest> found;
    const Result<void> read = readNode(reader_, node, [&](const Json& object) {
      found = readObject(object, kube::typeOf(object), file_.path, options_, manifests_.objects);
    });
    if (!read) {
      const std::string variable = file_.isNamed ? "" : unknownVariableIn(scalarAt(node, read.error().pointer), false);
      return variable.empty() ? report(read.error()) : listSubstitution(node, read.error().line, variable);
    }
    for (Manifest& manifest : found) keep(std::move(manifest), node, pointer);
    if (found.empty() && namesImage(node)) noteUnknownKind(node);
  }

  void listSubstitution(const YamlNode& node, int line, const std::string& variable) {
    listObject(node, line,
               fmt::format("{} is not substituted; {}", variable,
                           isRendering_ ? "no Flux Kustomization deploys this file" : "add --render"));
  }

  // The groups of custom kinds have a dot. In Kubernetes' own, every kind that makes Pods is known.
  void noteUnknownKind(const YamlNode& node) {
    const std::string_view apiVersion = scalarAt(node, "/apiVersion");
    const std::string kind = fmt::format("the kind {} in {}", inQuotes(scalarAt(node, "/kind")), inQuotes(apiVersion));
    const int line = node.lineOf("/kind");
    if (!contains(apiVersion.substr(0, apiVersion.find('/')), ".")) {
      return report({.cause = "Kubernetes does not have " + kind, .line = line});
    }
    passOver(fmt::format("{}; {}", kind, kUnknownKind), line);
    listObject(node, line, fmt::format("its kind is not known; {}", kUnknownKind));
  }

  void passOver(const std::string& what, int line) {
    manifests_.passedOver.push_back({.cause = "passed over " + what, .file = file_.path, .line = line});
  }

  void keep(Manifest manifest, const YamlNode& node, const std::string& pointer) {
    const kube::Workload& workload = manifest.workload;
    if (const auto unrendered = pointerToUnrendered(workload)) {
      return report({.cause = std::string(kUnrenderedTemplate), .line = node.lineOf(*unrendered)});
    }
    const auto imageless = std::ranges::find(workload.pod.containers, "", &kube::Container::image);
    if (!expectsManifests_ && !workload.isOperated() && imageless != workload.pod.containers.end()) {
      return passOver("as a patch, since a container has no image; add --render to apply it",
                      node.lineOf(imageless->pointer));
    }
    manifest.file = file_;
    manifest.documentLine = documentLine_;
    manifest.pointer = pointer;
    for (std::size_t index = 0; index < workload.pod.containers.size(); ++index) {
      const kube::Container& container = workload.pod.containers[index];
      manifest.containerLines[index] = node.lineOf(container.pointer);
      if (const std::string variable = unknownVariableIn(container.image, false); !variable.empty())
        listSubstitution(node, manifest.containerLines[index], variable);
    }
    manifests_.workloads.push_back(std::move(manifest));
  }

  InputFile file_;
  bool expectsManifests_;
  bool isRendering_;
  const LoadOptions& options_;
  JsonReader& reader_;
  Manifests& manifests_;
  int documentLine_ = 0;
  int firstStrayLine_ = 0;
  bool sawManifest_ = false;
  bool mentionsPods_ = false;
};

}  // namespace

void loadText(InputFile file, const Result<std::string>& text, const LoadOptions& options, bool isRendering,
              Manifests& manifests) {
  thread_local JsonReader reader;
  FileLoader loader(std::move(file), options, isRendering, reader, manifests);
  text ? loader.load(*text) : loader.report(text.error());
}

}  // namespace ergoguard::input

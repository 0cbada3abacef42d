#pragma once

#include <deque>
#include <iosfwd>
#include <string>
#include <vector>

#include "base/result.h"
#include "input/object_index.h"
#include "input/paths.h"
#include "kube/reader.h"

namespace ergoguard::input {

// A workload, and where it stands.
struct Manifest {
  kube::Workload workload;
  InputFile file;
  int documentLine = 0;
  std::string pointer;              // JSON Pointer to it in its document, which may be a List.
  std::vector<int> containerLines;  // In the Pod's order.
  bool isLive = false;              // It was read from a cluster.
  bool isScaledToZero = false;
};

struct InputError {
  Error error;
  bool inNamedFile = true;  // Rather than in one that was found in a folder.
};

struct Manifests {
  std::deque<Manifest> workloads;
  ObjectIndex objects;
  std::vector<InputError> errors;
  std::vector<Error> passedOver;  // What its owner may think is checked, and is not.

  launch::Facts factsFor(const Manifest& manifest) const {
    return objects.factsFor(manifest.workload, manifest.file.path);
  }
};

struct LoadOptions {
  std::vector<kube::TemplateKind> customKinds;
  bool skipNonManifests = false;  // Treat a named file like one found in a folder.
};

// Reads files, folders, and `in` for "-". What is broken goes to `errors`, and the rest is still read.
Manifests loadManifests(const std::vector<std::string>& paths, const LoadOptions& options, std::istream& in);

}  // namespace ergoguard::input

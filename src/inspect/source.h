#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "image/config.h"
#include "lookup/registries.h"

namespace ergoguard::inspect {

// Is given the bytes of a blob as they arrive.
using Consumer = std::function<Result<void>(const ByteSource&)>;

struct Layer {
  std::string digest;
  bool isDigestOfExpanded = false;  // As in the tar of `docker save`.
  std::int64_t size = 0;            // As stored.
  std::function<Result<void>(const Consumer&)> stream;
};

// An image whose manifest and config have been read, and whose layers have not.
struct Source {
  std::string name;
  std::string digest;
  image::ImageConfig config;
  std::vector<Layer> layers;  // The lowest first.
};

// The images of an OCI layout, as a folder or a tar, or of a `docker save` tar.
Result<std::vector<Source>> openArchive(const std::string& path, const std::string& platform);

Result<Source> openInRegistry(lookup::Registries& registries, const std::string& image,
                              const kube::StringMap& nodeSelector = {});

}  // namespace ergoguard::inspect

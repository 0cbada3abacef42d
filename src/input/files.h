#pragma once

#include <istream>

#include "input/manifests.h"

namespace ergoguard::input {

// Reads files, folders, and `in` for "-". What is broken goes to `errors`, and the rest is still read.
void loadPaths(const std::vector<std::string>& paths, const LoadOptions& options, std::istream& in,
               Manifests& manifests);

// One file's documents. With `isRendering`, something else follows the resources that deploy others.
void loadText(InputFile file, const Result<std::string>& text, const LoadOptions& options, bool isRendering,
              Manifests& manifests);

// What a walk could not enter.
void noteSkipped(const Listing& listing, Manifests& manifests);

// Why an object that has containers gave no workload, if its kind is to blame.
inline constexpr std::string_view kUnknownKind = "to check its Pods, add it to customKinds in the config";

}  // namespace ergoguard::input

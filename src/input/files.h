#pragma once

#include <istream>

#include "input/manifests.h"

namespace ergoguard::input {

// Reads files, folders, and `in` for "-". What is broken goes to `errors`, and the rest is still read.
void loadPaths(const std::vector<std::string>& paths, const LoadOptions& options, std::istream& in,
               Manifests& manifests);

// What a walk could not enter.
void noteSkipped(const Listing& listing, Manifests& manifests);

}  // namespace ergoguard::input

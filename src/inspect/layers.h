#pragma once

#include <functional>

#include "inspect/file_tree.h"
#include "inspect/source.h"

namespace ergoguard::inspect {

// Told now and then how many of the stored bytes have been read, and of how many, or of 0 where that is not known.
using Progress = std::function<void(std::int64_t read, std::int64_t total)>;

// Streams each layer once, and keeps in memory only the names of files and the text of those that a start script could
// read.
Result<FileTree> readLayers(const Source& source, const Progress& progress);

}  // namespace ergoguard::inspect

#include "input/files.h"

#include "base/document.h"
#include "base/files.h"
#include "input/file_loader.h"

namespace ergoguard::input {

void noteSkipped(const Listing& listing, Manifests& manifests) {
  for (const Error& error : listing.errors) manifests.errors.push_back({error});
  for (const std::string& path : listing.skipped)
    manifests.unchecked.push_back(
        {{path}, "folder", "", "it was skipped; name it as a PATH, or leave it out with --exclude"});
}

void loadPaths(const std::vector<std::string>& paths, const LoadOptions& options, std::istream& in,
               Manifests& manifests) {
  Listing listing = listPaths(paths, options.exclude);
  noteSkipped(listing, manifests);
  for (const std::string& chart : listing.charts) {
    std::string name;
    bool isLibrary = false;
    readDocument(readFile(chart).value_or(""), [&](const Json& root) {
      name = root["name"].text();
      isLibrary = root["type"].text() == "library";
    });
    if (!isLibrary)
      manifests.unchecked.push_back({{chart, 1}, "Chart", name, "its templates are not rendered; add --render"});
  }
  for (InputFile& file : listing.files) {
    const bool isStandardInput = file.path == kStandardInput;
    if (isStandardInput) file.path = "<stdin>";
    const Result<std::string> text = isStandardInput ? readStream(in, file.path) : readFile(file.path);
    loadText(std::move(file), text, options, false, manifests);
  }
}

}  // namespace ergoguard::input

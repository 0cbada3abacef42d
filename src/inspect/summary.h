#pragma once

#include <set>
#include <string>
#include <vector>

#include "inspect/start.h"

namespace ergoguard::inspect {

// A start script in a few lines, with its variables alive.
struct Summary {
  Start asBuilt;  // With no variable of a Pod's.
  std::string script;
  std::set<std::string> variables;  // All that the script reads.
  std::string optionsVariable;      // One that adds to the options and drops none.
  bool keepsQuotes = true;
};

// Follows the start once for each variable that it reads, to find those that bear on the JVM, and then for each way in
// which those can be set or empty. A variable whose effect depends on its value makes the result unknown once it is
// set.
Summary summarize(const FileTree& tree, const image::ImageConfig& config);

}  // namespace ergoguard::inspect

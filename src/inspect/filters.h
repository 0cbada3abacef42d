#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell/system.h"

namespace ergoguard::inspect {

inline shell::Value ofImage(std::string_view text) { return shell::known(text, shell::kImage); }

// The programs that turn text into text, in the forms that start scripts use. Any other form gives an unknown output.

// Nothing for a program that is none of them. `read` gives the content of a file.
std::optional<shell::Outcome> runFilter(const shell::Argv& argv, const shell::Value& input,
                                        const std::function<shell::Value(const shell::Value& path)>& read);

}  // namespace ergoguard::inspect

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ergoguard::policy {

enum class Severity { Off, Info, Warning, Error };

std::string_view toString(Severity severity);

// The parts stay apart so that a short warning can do without the later ones.
struct Remedy {
  std::string step;
  std::vector<std::string> alternatives;
  std::vector<std::string> notes;
};

// "STEP, or ALTERNATIVE; NOTE". To come within `maxRunes` it drops alternatives, and then notes, but never the step.
std::string toString(const Remedy& remedy, std::size_t maxRunes = std::string::npos);

// Its texts are each one printable line. They may quote heap and collector flags from env values, so they are for the
// workload's owner and never for a log.
struct Finding {
  std::string_view rule;
  Severity severity = Severity::Info;
  std::string message;
  Remedy remedy;
};

// A finding that an exception in the config has dropped.
struct Excepted {
  Finding finding;
  std::string reason;
  std::string until;  // A date, or empty.
};

}  // namespace ergoguard::policy

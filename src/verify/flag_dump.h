#pragma once

#include <map>
#include <string>
#include <string_view>

#include "verify/observation.h"

namespace ergoguard::verify {

// The flags that a JVM printed: a table from -XX:+PrintFlagsFinal or `jcmd VM.flags -all`, or a line of options from
// `jcmd VM.flags`, -XX:+PrintCommandLineFlags or the head of a JDK 8 GC log.
class FlagDump {
 public:
  // False for a line that is neither.
  bool read(std::string_view line);

  // Adds what the flags say, which is more exact than a log unless they were printed before ergonomics ended.
  void addTo(Observed& observed) const;

 private:
  bool readTableRow(std::string_view line);
  bool readOptionLine(std::string_view line);
  void keep(std::string_view flag, std::string_view value);
  std::optional<std::int64_t> positive(std::string_view flag) const;
  jvm::Collector collector() const;

  std::map<std::string, std::string, std::less<>> values_;
  bool isOptionLine_ = false;
  bool early_ = false;
};

}  // namespace ergoguard::verify

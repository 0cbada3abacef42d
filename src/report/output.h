#pragma once

#include <iosfwd>

namespace ergoguard::report {

struct Output {
  std::ostream& stream;
  bool colour = false;  // It is a terminal that wants it.
};

}  // namespace ergoguard::report

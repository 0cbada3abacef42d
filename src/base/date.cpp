#include "base/date.h"

#include "base/text.h"

namespace ergoguard {

Result<std::chrono::sys_days> parseDate(std::string_view text) {
  // Helm writes a date that it has read back as a timestamp.
  const std::string_view day = text.ends_with("T00:00:00Z") ? text.substr(0, 10) : text;
  if (day.size() == 10 && day[4] == '-' && day[7] == '-') {
    const auto part = [&](std::size_t at, std::size_t length) {
      return static_cast<int>(parseInteger(day.substr(at, length)).value_or(0));
    };
    const std::chrono::year_month_day date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
    if (date.ok() && part(0, 4) > 0) return std::chrono::sys_days(date);
  }
  return fail("expected a date such as 2027-03-31, found {}", inQuotes(text));
}

std::string formatDate(std::chrono::sys_days day) {
  const std::chrono::year_month_day date(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace ergoguard

#include "base/date.h"
#include "base/text.h"
#include "base/units.h"
#include "jvm/numbers.h"
#include "report/cells.h"
#include "report/formats.h"
#include "report/html/plot.h"

namespace ergoguard::report {
namespace {

constexpr std::string_view kStyle =
#include "report/html/page.css.inc"
    ;
constexpr std::string_view kScript =
#include "report/html/page.js.inc"
    ;

// A browser lays out no more than these at first.
constexpr std::size_t kRowsOnPage = 100;

std::string htmlText(std::string_view text) {
  std::string escaped = printable(text);
  for (const auto& [special, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    escaped = replaceAll(escaped, special, entity);
  return escaped;
}

// A line must not break after the dash of an option.
std::string htmlSentence(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split(text, " "))
    words.push_back(word.starts_with('-') ? fmt::format("<code>{}</code>", htmlText(word)) : htmlText(word));
  return join(words, " ");
}

std::string tilesOf(const check::Totals& totals) {
  std::string html;
  const auto tile = [&](const auto& figure, std::string_view label, std::string_view tone = "") {
    html += fmt::format(R"(<li class="{}"><b>{}</b>{}</li>)", tone, figure, label);
  };
  tile(totals.jvms, totals.jvms == 1 ? "JVM" : "JVMs");
  tile(totals.onSerial, "on Serial", totals.onSerial > 0 ? "error" : "");
  tile(totals.errors, totals.errors == 1 ? "error" : "errors", totals.errors > 0 ? "error" : "");
  tile(totals.warnings, totals.warnings == 1 ? "warning" : "warnings", totals.warnings > 0 ? "warning" : "");
  if (totals.oomKills > 0) tile(totals.oomKills, "killed for memory", "error");
  if (totals.savedBytes > 0) tile(formatBytes(totals.savedBytes), "to save");
  if (totals.missingBytes > 0) tile(formatBytes(totals.missingBytes), "missing", "warning");
  if (totals.unclassified > 0) tile(totals.unclassified, "may be JVMs");
  if (totals.unchecked + totals.inputErrors > 0) tile(totals.unchecked + totals.inputErrors, "unchecked");
  return html;
}

std::string barCellOf(const policy::ContainerVerdict& verdict) {
  const std::optional<jvm::OutsideHeap> outside = outsideHeap(verdict);
  if (!outside || !verdict.prediction || !verdict.heapKnown) return R"(<td data-sort="-1"></td>)";
  const std::int64_t heap = verdict.prediction->maxHeapBytes;
  const std::optional<std::int64_t> limit = verdict.machine.limits.memoryBytes;
  const auto whole = static_cast<double>(std::max(heap + outside->highBytes, limit.value_or(0)));
  const auto percent = [whole](std::int64_t bytes) { return 100 * static_cast<double>(bytes) / whole; };
  return fmt::format(
      R"(<td data-sort="{:.0f}"><div class="bar" title="heap {}, the rest likely {} and up to {}"><i class="heap" style="width:{:.0f}%"></i>)"
      R"(<i class="likely" style="width:{:.0f}%"></i><i class="high" style="width:{:.0f}%"></i>{}</div></td>)",
      limit ? 100 * percent(heap + outside->likelyBytes) / percent(*limit) : 0, formatBytes(heap),
      formatBytes(outside->likelyBytes), formatBytes(outside->highBytes), percent(heap), percent(outside->likelyBytes),
      percent(outside->highBytes - outside->likelyBytes),
      limit ? fmt::format(R"(<i class="limit" style="left:{:.0f}%"></i>)", percent(*limit)) : "");
}

std::string findingsCellOf(const check::Row& row) {
  const std::vector<policy::Finding>& findings = row.verdict.findings;
  std::string html =
      fmt::format(R"(<td data-sort="{}">)", findings.empty() ? 0 : static_cast<int>(findings.front().severity));
  const auto add = [&](std::string_view tone, std::string_view rule, std::string_view message,
                       std::string_view remedy) {
    html += fmt::format(R"(<p><b class="{}">{}</b> {} <span class="remedy">{}</span> <button>Copy</button></p>)", tone,
                        rule, htmlSentence(message), htmlSentence(remedy));
  };
  for (const policy::Finding& finding : findings)
    add(toString(finding.severity), finding.rule, finding.message, toString(finding.remedy));
  if (const std::string size = recommendationOf(row); !size.empty()) add("info", "size", "", size);
  return html + "</td>";
}

std::string tableRowOf(const check::Row& row, bool isOnPage) {
  const auto [workload, container, jdk, cpu, memory, gc, heap, workers] = cellsOf(row);
  const jvm::Limits& limits = row.verdict.machine.limits;
  const std::int64_t heapBytes =
      row.verdict.prediction && row.verdict.heapKnown ? row.verdict.prediction->maxHeapBytes : -1;
  return fmt::format(
      R"(<tr{}><td>{}<small>{}{}</small></td><td data-sort="{}">{}</td><td data-sort="{}">{}</td><td data-sort="{}">{}</td>)"
      R"(<td{}>{}</td><td data-sort="{}">{}</td>{}{}</tr>)"
      "\n",
      isOnPage ? "" : R"( class="more")", replaceAll(htmlText(workload), "/", "/<wbr>"), htmlText(container),
      row.manifest->running ? "" : ", " + htmlText(describe(row.place())), row.verdict.launch->jdk.likely.major, jdk,
      limits.cpuMillis.value_or(jvm::kHugeBytes), cpu, limits.memoryBytes.value_or(jvm::kHugeBytes), memory,
      row.collector() == jvm::Collector::Serial ? R"( class="error")" : "", gc, heapBytes, heap, barCellOf(row.verdict),
      findingsCellOf(row));
}

void writeList(std::string_view heading, const std::vector<std::string>& items, std::ostream& out) {
  if (items.empty()) return;
  out << fmt::format("<h2>{}</h2>\n<ul>\n", heading);
  for (const std::string& item : items) out << fmt::format("<li>{}</li>\n", htmlText(item));
  out << "</ul>\n";
}

}  // namespace

void writeHtml(const check::Report& report, const Output& output) {
  std::ostream& out = output.stream;
  const check::Totals totals = report.totals();
  const std::vector<const check::Row*> rows = worstFirst(report);
  out << fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ergoguard: {}</title>
<style>{}</style>
<noscript><style>tr.more {{ display: table-row }} .controls, button {{ display: none }}</style></noscript>
<h1>JVMs in {} <small>ergoguard, {}</small></h1>
<ul class="tiles">{}</ul>
<figure>{}<figcaption><i class="serial"></i>on Serial <i></i>another collector, or unknown. A circle's area is its number of JVMs.</figcaption></figure>
<div class="controls"><input id="filter" type="search" placeholder="Filter by any text" aria-label="Filter">
<label><input id="faulty" type="checkbox"> Warnings and errors only</label><output id="count"></output>
<span class="key"><i class="heap"></i>heap <i class="likely"></i>the rest, likely <i class="high"></i>at most <i class="limit"></i>limit</span></div>
<table data-page="{}"><thead><tr>)",
                     counted(totals.jvms, "JVM"), kStyle, report.isOfCluster ? "the cluster" : "the manifests",
                     formatDate(today()), tilesOf(totals), plotOf(rows), kRowsOnPage);
  for (const std::string_view heading :
       {"Workload", "JDK", "CPU", "Memory", "GC", "Heap", "Use of the limit", "Findings"})
    out << fmt::format("<th><button>{}</button></th>", heading);
  out << "</tr></thead><tbody>\n";
  for (std::size_t index = 0; index < rows.size(); ++index) out << tableRowOf(*rows[index], index < kRowsOnPage);
  out << "</tbody></table>\n<button id=\"more\" hidden>Show more</button>\n";

  std::vector<std::string> unchecked;
  for (const Error& error : report.errors) unchecked.push_back(ergoguard::describe(error));
  for (const input::Unchecked& entry : report.unchecked)
    unchecked.push_back(fmt::format("{}: {}", describe(entry.place), check::describe(entry)));
  writeList("Unchecked", unchecked, out);
  writeList("Images that may be JVMs", report.unclassifiedImages(), out);
  out << fmt::format("<script>{}</script>\n</html>\n", kScript);
}

}  // namespace ergoguard::report

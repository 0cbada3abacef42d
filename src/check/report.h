#pragma once

#include <deque>
#include <string>
#include <vector>

#include "input/manifests.h"
#include "policy/verdict.h"

namespace ergoguard::check {

// One container of the input.
struct Row {
  const input::Manifest* manifest = nullptr;
  int line = 0;
  policy::ContainerVerdict verdict;
  kube::Owner owner;    // What its chain of controllers ends in; the workload itself where it has none.
  int pods = 0;         // How many Pods of the input it stands for.
  bool folded = false;  // Another row of the same owner stands for it.

  const std::string& file() const { return manifest->file.path; }

  // "shop/Deployment/orders", printable.
  std::string ownerName() const;
  // "shop/Deployment/orders, container app", printable.
  std::string subject() const;
  // "SUBJECT: MESSAGE; REMEDY"
  std::string sentence(const policy::Finding& finding) const;
};

// Over the rows that are not folded.
struct Totals {
  int workloads = 0;
  int containers = 0;
  int jvms = 0;
  int onSerial = 0;
  int errors = 0;
  int warnings = 0;
  int infos = 0;
  int inputErrors = 0;
};

struct Report {
  std::deque<Row> rows;
  std::vector<Error> errors;
  std::vector<Error> notes;  // What was left out or could not be looked up. They fail nothing.

  Totals totals() const;

  // Calls `visit(row, finding)` for the findings of the rows that are not folded.
  void forEachFinding(auto visit) const {
    for (const Row& row : rows) {
      if (row.folded) continue;
      for (const policy::Finding& finding : row.verdict.findings) visit(row, finding);
    }
  }
};

// "2 workloads, 3 containers, 1 JVM (1 on Serial): 1 error, 2 warnings"
std::string describe(const Totals& totals);

}  // namespace ergoguard::check

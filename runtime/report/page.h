#pragma once

// The HTML report: the files of page/, with the history as JSON, in one file that loads nothing.

#include <string>

#include "history/faults.h"
#include "report/tradeoff.h"

namespace paretest {

struct PageSubject {
  std::string project;
  std::string configuration;  ///< Whose costs are shown.
  Tradeoff tradeoff;
  std::string why_no_tradeoff;  ///< Empty if the build's tests could be read.
};

/// Requires a run.
[[nodiscard]] std::string html_page(Evidence& evidence, const Ledger& ledger,
                                    const PageSubject& subject);

}  // namespace paretest

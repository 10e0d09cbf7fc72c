#pragma once

#include <string>

#include "history/faults.h"

namespace paretest {

/// The last run, its failures and the open faults, for a CI job's summary page. Requires a run.
[[nodiscard]] std::string markdown_summary(Evidence& evidence, const Ledger& ledger);

}  // namespace paretest

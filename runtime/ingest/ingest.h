#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ingest/ticket.h"

namespace paretest {

struct FailedTest {
  std::string name;
  Digest place = 0;  ///< See place_of().
};

struct Ingested {
  Run run;
  std::vector<FailedTest> failed;  ///< Those whose last attempt neither passed nor was skipped.
  std::vector<std::string> fault_news;
  std::vector<std::string> empty_launches;  ///< Those whose GoogleTest filter matched no case.
  std::size_t cut_spools = 0;       ///< Launches that passed, but whose spool file ends early.
  std::size_t uncounted_cases = 0;  ///< Cases that ran, but for which nothing was counted.
  /// All that the work used. Freeing it takes a tenth of the time, which a process can save by
  /// exiting first. It holds no statement of the history, which has been closed.
  std::shared_ptr<const void> memory;
};

/// Whether something has been linked since a run's tests.
enum class BuildAge { as_tested, newer };

/// Moves what a run folder holds into the history, in one transaction. Does nothing for a run that
/// is there already, or in which no test ran. Throws UserError if the history cannot be written.
Ingested ingest(const fs::path& run_folder, const Ticket& ticket, const Verdicts& verdicts,
                const Build& build, BuildAge age);

}  // namespace paretest

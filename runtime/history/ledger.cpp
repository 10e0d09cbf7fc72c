#include "history/ledger.h"

#include "history/query.h"

namespace paretest {

std::vector<std::string> record_run(History& history, const TestNames& /*names*/, const Run& run,
                                    std::span<const Result> results,
                                    std::span<const Failure> failures) {
  add_run(history, run, results, failures);
  return {};
}

RevealedFaults read_revealed_faults(History& history, const TestNames& names) {
  Query rows(history,
             "SELECT DISTINCT dense_rank() OVER (ORDER BY run_id) - 1, test_id FROM failure"
             " WHERE outcome IN ('failed', 'crashed', 'timed_out') ORDER BY 1");
  RevealedFaults revealed;
  std::uint32_t fault = 0;
  for (TestId test = 0; rows.next(fault, test);) revealed[names[test]].push_back(fault);
  return revealed;
}

}  // namespace paretest

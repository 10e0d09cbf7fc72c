#include "history/revealed_faults.h"

#include <numeric>
#include <utility>

#include "history/faults.h"
#include "history/query.h"

namespace paretest {

RevealedFaults::RevealedFaults(History& history, const TestNames& names)
    : starts_(names.size() + 1) {
  // Numbered by when they began, and not by id, so that equal histories give equal problems.
  Query faults(history,
               "SELECT fault.id FROM fault"
               " JOIN fault_test ON fault_id = fault.id AND position = 0"
               " JOIN run ON run.id = first_run_id JOIN test ON test.id = test_id"
               " WHERE state IN ('open', 'fixed') ORDER BY started_us, uid, name");
  Query tests(history, "SELECT test_id FROM fault_test WHERE fault_id = ?");
  std::vector<std::pair<TestId, std::uint32_t>> pairs;
  std::vector<FaultId> last_fault(names.size());
  std::uint32_t number = 0;
  for (FaultId id = 0; faults.next(id); ++number) {
    tests.with(id);
    for (TestId test = 0; tests.next(test);) {
      const std::string& name = names[test];
      if (std::exchange(last_fault[test], id) == id) continue;
      if (starts_[test]++ == 0) tests_.emplace(digest_of(name), test);
      pairs.emplace_back(test, number);
    }
  }
  // Each count becomes the end of a test's faults, and filling them backwards leaves their start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  faults_.resize(pairs.size());
  for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
    faults_[--starts_[pair->first]] = pair->second;
  }
}

std::span<const std::uint32_t> RevealedFaults::of(std::string_view test) const {
  const std::uint32_t id = tests_.find(digest_of(test));
  if (id == DigestMap::absent) return {};
  return std::span(faults_).subspan(starts_[id], starts_[id + 1] - starts_[id]);
}

}  // namespace paretest

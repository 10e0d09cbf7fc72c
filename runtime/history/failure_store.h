#pragma once

// Messages, locations and the names of suspects repeat from test to test and from run to run, so
// each distinct text is stored once, as a phrase.

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/runs.h"

namespace paretest {

class Query;

/// Local to one history. Equal texts have equal ids.
using PhraseId = std::uint32_t;

struct StoredSuspect {
  PhraseId name = 0;
  std::uint32_t passes = 0;
};

/// A Failure, with ids in place of its texts.
struct StoredFailure {
  TestId test = 0;
  Outcome outcome = Outcome::failed;
  PhraseId message = 0;
  PhraseId location = 0;
  std::vector<StoredSuspect> suspects;
};

/// Long messages and long lists of suspects are cut short.
void write_failures(History& history, RunId run, std::span<const Failure> failures);

/// Reads each run's failures and each phrase once, when first asked. References stay valid.
class FailureStore {
 public:
  explicit FailureStore(History& history);
  ~FailureStore();

  /// Ascending by test, then in the order of the attempts.
  const std::vector<StoredFailure>& in_run(RunId run);

  /// The first attempt in which the test itself went wrong, or null if no detail was stored.
  const StoredFailure* find(RunId run, TestId test);

  const std::string& text(PhraseId phrase);

  [[nodiscard]] Failure expand(const StoredFailure& stored);

 private:
  std::unique_ptr<Query> select_failures_;
  std::unique_ptr<Query> select_phrase_;
  std::unordered_map<RunId, std::vector<StoredFailure>> runs_;
  std::unordered_map<PhraseId, std::string> phrases_;
};

}  // namespace paretest

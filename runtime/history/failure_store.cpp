// failure.suspects is a list of ByteWriter numbers: a phrase id and a count of passes for each.

#include "history/failure_store.h"

#include <algorithm>

#include "history/query.h"
#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::size_t longest_message = 2000;
constexpr std::size_t most_suspects = 64;

class PhraseWriter {
 public:
  explicit PhraseWriter(History& history)
      : history_(history),
        find_(history, "SELECT id FROM phrase WHERE digest = ?"),
        insert_(history, "INSERT INTO phrase VALUES (NULL, ?, ?)") {}

  PhraseId intern(std::string_view text) {
    const auto [entry, is_new] = ids_.try_emplace(digest_of(text));
    if (is_new && !find_.with(entry->first).next(entry->second)) {
      insert_.run(entry->first, text);
      entry->second = history_.getLastInsertRowid();
    }
    return entry->second;
  }

 private:
  History& history_;
  Query find_;
  Query insert_;
  std::unordered_map<Digest, PhraseId> ids_;
};

/// Of a long list, keeps the suspects with the lowest digests. Tests that share many suspects then
/// keep the same ones.
std::string pack_suspects(const Failure& failure, PhraseWriter& phrases) {
  std::vector<std::pair<Digest, std::size_t>> order;
  for (const std::string& name : failure.suspects)
    order.emplace_back(digest_of(name), order.size());
  std::ranges::sort(order);
  order.resize(std::min(order.size(), most_suspects));
  ByteWriter writer;
  for (const auto& [digest, index] : order) {
    writer.number(phrases.intern(failure.suspects[index]));
    writer.number(index < failure.suspect_passes.size() ? failure.suspect_passes[index] : 0);
  }
  return writer.bytes();
}

}  // namespace

void write_failures(History& history, RunId run, std::span<const Failure> failures) {
  PhraseWriter phrases(history);
  Query insert(history, "INSERT INTO failure VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  for (const Failure& failure : failures) {
    const PhraseId message = phrases.intern(failure.message.substr(0, longest_message));
    const PhraseId location = phrases.intern(failure.location);
    const std::string suspects = pack_suspects(failure, phrases);
    insert.run(run, failure.test, name_of(failure.outcome), message, location, Blob{suspects});
  }
}

FailureStore::FailureStore(History& history)
    : select_failures_(std::make_unique<Query>(
          history,
          "SELECT test_id, outcome, message_id, location_id, suspects FROM failure"
          " WHERE run_id = ? ORDER BY id")),
      select_phrase_(std::make_unique<Query>(history, "SELECT text FROM phrase WHERE id = ?")) {}

FailureStore::~FailureStore() = default;

const std::vector<StoredFailure>& FailureStore::in_run(RunId run) {
  const auto [entry, is_new] = runs_.try_emplace(run);
  std::vector<StoredFailure>& failures = entry->second;
  if (!is_new) return failures;

  Query& rows = select_failures_->with(run);
  StoredFailure row;
  std::string outcome;
  for (Blob suspects; rows.next(row.test, outcome, row.message, row.location, suspects);) {
    StoredFailure& failure = failures.emplace_back(row);
    failure.outcome = outcome_named(outcome);
    for (ByteReader reader(suspects.bytes); !reader.done();) {
      StoredSuspect& suspect = failure.suspects.emplace_back();
      suspect.name = reader.number();
      suspect.passes = reader.number();
    }
  }
  std::ranges::stable_sort(failures, {}, &StoredFailure::test);
  return failures;
}

const StoredFailure* FailureStore::find(RunId run, TestId test) {
  const std::vector<StoredFailure>& failures = in_run(run);
  auto failure = std::ranges::lower_bound(failures, test, {}, &StoredFailure::test);
  for (; failure != failures.end() && failure->test == test; ++failure) {
    if (is_failure(failure->outcome)) return &*failure;
  }
  return nullptr;
}

const std::string& FailureStore::text(PhraseId phrase) {
  const auto [entry, is_new] = phrases_.try_emplace(phrase);
  if (is_new && !select_phrase_->with(phrase).next(entry->second)) {
    throw MalformedBytes("a failure's text is missing");
  }
  return entry->second;
}

Failure FailureStore::expand(const StoredFailure& stored) {
  Failure failure{stored.test, stored.outcome, text(stored.message), text(stored.location)};
  for (const StoredSuspect& suspect : stored.suspects) {
    failure.suspects.push_back(text(suspect.name));
    failure.suspect_passes.push_back(suspect.passes);
  }
  return failure;
}

}  // namespace paretest

// deal.shares is, in ByteWriter's encoding and for each shard, a count and then that many words.

#include "history/deal.h"

#include <algorithm>
#include <numeric>

#include "history/query.h"
#include "support/bytes.h"

namespace paretest {
namespace {

void write_deal(History& history, const std::string& configuration, const Deal& deal) {
  ByteWriter writer;
  for (const std::vector<Digest>& share : deal.shares) {
    writer.number(share.size());
    for (const Digest place : share) writer.word(place);
  }
  Query(history, "INSERT INTO deal VALUES (?, ?, ?, ?)")
      .run(configuration, deal.digest, deal.terms, Blob{writer.bytes()});
}

}  // namespace

std::vector<std::size_t> missing_shards(const Run& run, std::span<const Run> runs) {
  std::vector<std::size_t> missing(run.deal == 0 ? 0 : run.shard_count);
  std::ranges::iota(missing, 0);
  for (const Run& other : runs) {
    // Pipelines that start from one history can deal alike, whatever their commits.
    const bool same_commit =
        other.commit == run.commit || other.commit.empty() || run.commit.empty();
    if (other.deal == run.deal && same_commit && other.kind == RunKind::complete) {
      std::erase(missing, other.shard);
    }
  }
  return missing;
}

std::optional<Deal> read_open_deal(History& history, const std::string& configuration) {
  Query row(history, "SELECT digest, terms, shares FROM deal WHERE configuration = ?");
  Deal deal;
  Blob shares;
  if (!row.with(configuration).next(deal.digest, deal.terms, shares)) return std::nullopt;
  for (ByteReader reader(shares.bytes); !reader.done();) {
    for (Digest& place : deal.shares.emplace_back(reader.count())) place = reader.word();
  }
  return deal;
}

void note_deal(History& history, const Run& run, const Deal& deal, std::span<const Run> earlier) {
  if (run.deal == 0) return;
  if (const std::optional<Deal> open = read_open_deal(history, run.configuration)) {
    const auto sibling = std::ranges::find(earlier, open->digest, &Run::deal);
    // A shard that comes in between must not take the plan from those that still wait for it.
    if (deal.shares.empty() && !open->shares.empty() && sibling != earlier.end() &&
        sibling->build_stamp == run.build_stamp) {
      return;
    }
  }
  Query(history, "DELETE FROM deal WHERE configuration = ?").run(run.configuration);
  std::vector<std::size_t> missing = missing_shards(run, earlier);
  if (run.kind == RunKind::complete) std::erase(missing, run.shard);
  if (!missing.empty()) return write_deal(history, run.configuration, deal);

  // The siblings of such a shard must divide by name as it did.
  const auto between = std::find_if(
      std::ranges::find(earlier, run.deal, &Run::deal), earlier.end(), [&](const Run& other) {
        return other.deal != run.deal && !missing_shards(other, earlier).empty();
      });
  if (between != earlier.end()) write_deal(history, run.configuration, {between->deal});
}

}  // namespace paretest

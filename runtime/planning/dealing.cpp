#include "planning/dealing.h"

#include <algorithm>
#include <unordered_map>

namespace paretest {
namespace {

Digest place_in(const Suite& suite, const Test& test) {
  return place_of(suite.launches[test.launch].identity.key, test.name);
}

Digest terms_of(const Suite& suite, const PlanRequest& request) {
  Digest places = 0;
  for (const Test& test : suite.tests) places += place_in(suite, test);
  const Digest settings = digest_of(request.budget.text, request.shard.count);
  return combine(combine(settings, suite.build_stamp), places);
}

bool is_awaited(const Suite& suite, const PlanRequest& request) {
  const auto sibling = std::ranges::find(suite.runs, suite.open_deal->digest, &Run::deal);
  return sibling != suite.runs.end() && sibling->build_stamp == suite.build_stamp &&
         std::ranges::binary_search(missing_shards(*sibling, suite.runs), request.shard.index);
}

bool can_follow(const Suite& suite, const PlanRequest& request) {
  return suite.open_deal && suite.open_deal->shares.size() == request.shard.count &&
         suite.open_deal->terms == terms_of(suite, request) && is_awaited(suite, request);
}

/// It follows from the open deal alone, which siblings still have in common.
Deal deal_by_name(const Suite& suite, const PlanRequest& request) {
  const Deal& open = *suite.open_deal;
  const Digest terms = terms_of(suite, request);
  if (open.shares.empty() && open.terms == terms && is_awaited(suite, request)) return open;
  return {combine(open.digest, request.shard.count), terms};
}

}  // namespace

Deal deal_of(const Suite& suite, const PlanRequest& request, const Allocation& allocation) {
  if (request.shard.count == 1) return {};
  if (starts_from_a_lone_shard(suite, request)) return deal_by_name(suite, request);
  Deal deal{suite.runs.empty() ? 0 : suite.runs.back().uid, terms_of(suite, request)};
  for (const Schedule& shard : allocation.shards()) {
    std::vector<Digest>& share = deal.shares.emplace_back();
    Digest places = 0;
    for (TestIndex test = 0; test < suite.tests.size(); ++test) {
      if (shard.has(test)) places += share.emplace_back(place_in(suite, suite.tests[test]));
    }
    deal.digest = combine(deal.digest, places);
  }
  return deal;
}

std::optional<Shares> shares_to_follow(const Suite& suite, const PlanRequest& request) {
  if (!can_follow(suite, request)) return std::nullopt;
  std::unordered_map<Digest, TestIndex> tests;
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    tests[place_in(suite, suite.tests[test])] = test;
  }
  Shares shares;
  for (const std::vector<Digest>& places : suite.open_deal->shares) {
    std::vector<TestIndex>& share = shares.emplace_back();
    for (const Digest place : places) share.push_back(tests.at(place));
  }
  return shares;
}

bool starts_from_a_lone_shard(const Suite& suite, const PlanRequest& request) {
  return request.shard.count > 1 && suite.open_deal && !can_follow(suite, request);
}

std::vector<TestIndex> share_by_name(const Suite& suite, const Shard& shard) {
  std::vector<TestIndex> share;
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    const Test& test = suite.tests[index];
    const SuiteLaunch& launch = suite.launches[test.launch];
    const bool splits = launch.divisible && launch.cases_known && launch.tests.size() > 1;
    const Digest name = splits ? place_in(suite, test) : launch.identity.key;
    // A job that is tried again must not pass by leaving its failure to another.
    if (name % shard.count == shard.index || test.last_failed()) share.push_back(index);
  }
  return share;
}

}  // namespace paretest

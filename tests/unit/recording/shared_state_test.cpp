#include "recording/shared_state.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <set>
#include <span>

namespace paretest {
namespace {

using Functions = std::set<FunctionId>;

Sharer sharer(const Functions& functions, std::vector<Carrier> carriers) {
  Footprint footprint;
  for (const FunctionId function : functions) footprint.blocks.push_back({function, 0, 1});
  return {{std::make_shared<Footprint>(footprint)}, std::move(carriers)};
}

Functions functions_in(const std::vector<SharedFootprint>& footprints) {
  Functions functions;
  for (const SharedFootprint& footprint : footprints) {
    for_each_function(*footprint, [&](FunctionId id) { functions.insert(id); });
  }
  return functions;
}

std::vector<std::vector<SharedFootprint>> inherited_work(const std::vector<Sharer>& sharers,
                                                         FootprintPool& pool) {
  SharedState state(pool);
  std::vector<std::vector<SharedFootprint>> inherited;
  inherited.reserve(sharers.size());
  for (const Sharer& each : sharers) inherited.push_back(state.inherit(each));
  return inherited;
}

/// The work of the sharers before `last` that carriers connect to it, found by repeated passes.
Functions connected_work(const std::vector<Sharer>& sharers, std::size_t last) {
  std::set<Carrier> carriers(sharers[last].carriers.begin(), sharers[last].carriers.end());
  Functions functions;
  for (std::size_t pass = 0; pass < last; ++pass) {
    for (const Sharer& earlier : std::span(sharers).first(last)) {
      const auto is_connected = [&](Carrier carrier) { return carriers.contains(carrier); };
      if (std::ranges::none_of(earlier.carriers, is_connected)) continue;
      carriers.insert(earlier.carriers.begin(), earlier.carriers.end());
      functions.merge(functions_in(earlier.footprints));
    }
  }
  return functions;
}

TEST(SharedState, PassesWorkOnAlongAChainAndOnlyForwards) {
  FootprintPool pool;
  const auto inherited = inherited_work(
      {sharer({1}, {7}), sharer({2}, {9}), sharer({3}, {7, 8}), sharer({4}, {8})}, pool);
  EXPECT_EQ(functions_in(inherited[0]), Functions{});
  EXPECT_EQ(functions_in(inherited[1]), Functions{});
  EXPECT_EQ(functions_in(inherited[2]), Functions{1});
  EXPECT_EQ(functions_in(inherited[3]), (Functions{1, 3}));
}

TEST(SharedState, ANarrowCarrierHoldsOnlyItsPartAndItsSources) {
  const auto with_number = [](Sharer user, FunctionId feeder, std::vector<Carrier> sources) {
    user.narrow_uses.push_back({100, {{{feeder, 0, 1}}}, std::move(sources)});
    return user;
  };
  FootprintPool pool;
  const auto inherited = inherited_work({sharer({1}, {7}), with_number(sharer({2, 3}, {7}), 2, {7}),
                                         with_number(sharer({4, 5}, {8}), 4, {}), sharer({6}, {8})},
                                        pool);
  EXPECT_EQ(functions_in(inherited[2]), (Functions{1, 2}));
  EXPECT_EQ(functions_in(inherited[3]), (Functions{1, 2, 4, 5}));
}

TEST(SharedState, PassesOnInputsAndIgnorance) {
  const Footprint first{{}, {{InputKind::file, "table.txt", 5}}, "it runs a shell command"};
  FootprintPool pool;
  const auto inherited =
      inherited_work({{{std::make_shared<Footprint>(first)}, {1}}, sharer({2}, {1})}, pool);
  ASSERT_EQ(inherited[1].size(), 1);
  EXPECT_EQ(*inherited[1][0], first);
}

TEST(SharedState, PassesOnBlocksThatOnlyALaterCallOfAFunctionEntered) {
  const auto entering = [](std::uint64_t bits) {
    return Sharer{{std::make_shared<Footprint>(Footprint{{{1, 0, bits}}})}, {7}};
  };
  FootprintPool pool;
  const auto inherited = inherited_work({entering(0b011), entering(0b101), entering(1)}, pool);
  Footprint all;
  for (const SharedFootprint& chunk : inherited[2]) append(all, *chunk);
  normalise(all);
  EXPECT_EQ(all, (Footprint{{{1, 0, 0b111}}}));
}

TEST(SharedState, AgreesWithASlowModel) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Sharer> sharers;
    for (int count = 0; count < 16; ++count) {
      std::vector<Carrier> carriers(random() % 3);
      for (Carrier& carrier : carriers) carrier = random() % 12;
      sharers.push_back(sharer({FunctionId(random() % 40), FunctionId(random() % 40)}, carriers));
    }
    FootprintPool pool;
    const auto inherited = inherited_work(sharers, pool);
    for (std::size_t index = 0; index < sharers.size(); ++index) {
      ASSERT_EQ(functions_in(inherited[index]), connected_work(sharers, index)) << trial;
    }
  }
}

TEST(SharedState, TakesNearLinearSpace) {
  constexpr std::size_t count = 2048;
  std::vector<Sharer> sharers;
  for (FunctionId id = 0; id < count; ++id) sharers.push_back(sharer({id}, {1}));
  FootprintPool pool;
  std::map<SharedFootprint, std::size_t> words;
  for (const std::vector<SharedFootprint>& footprints : inherited_work(sharers, pool)) {
    ASSERT_LE(footprints.size(), std::bit_width(count));
    for (const SharedFootprint& each : footprints) words[each] = each->blocks.size();
  }
  std::size_t total = 0;
  for (const auto& [footprint, size] : words) total += size;
  EXPECT_LE(total, count * std::bit_width(count));
}

TEST(FootprintPool, GivesEqualFootprintsOneObjectInNormalForm) {
  const Input input{InputKind::file, "a", 1};
  FootprintPool pool;
  const SharedFootprint shared = pool.share({{{2, 0, 1}, {1, 1, 4}, {2, 0, 2}}, {input, input}});
  EXPECT_EQ(*shared, (Footprint{{{1, 1, 4}, {2, 0, 3}}, {input}}));
  EXPECT_EQ(pool.share(*shared), shared);
  EXPECT_NE(pool.share({shared->blocks, {{InputKind::file, "a", 2}}}), shared);
}

}  // namespace
}  // namespace paretest

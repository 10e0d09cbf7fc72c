#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "program/call_weights.h"
#include "program/tables.h"

namespace paretest {
namespace {

using instrument::Kind;
using Names = std::set<std::string>;

std::map<std::string, Digest> fingerprints_of(const Listing& listing) {
  const std::string section = section_of(listing);
  const instrument::Table table = instrument::read_table(section);
  const instrument::Table* tables[] = {&table};
  const SymbolGraph graph(tables);
  const std::vector<Digest> digests = find_fingerprints(graph);
  std::map<std::string, Digest> found;
  for (NodeIndex node = 0; node < digests.size(); ++node) {
    if (graph.is_function(node)) found.emplace(graph.definition(node).symbol, digests[node]);
  }
  return found;
}

Names changed(const Listing& before, const Listing& after) {
  std::map<std::string, Digest> now = fingerprints_of(after);
  Names names;
  for (const auto& [name, fingerprint] : fingerprints_of(before)) {
    if (now[name] != fingerprint) names.insert(name);
  }
  return names;
}

Listing random_listing(std::mt19937& random) {
  const std::size_t size = 2 + random() % 14;
  Listing listing;
  for (std::size_t index = 0; index < size; ++index) {
    Entry& entry = listing.entries.emplace_back();
    entry.kind = random() % 3 == 0 ? Kind::function : Kind::constant;
    entry.symbol = std::to_string(index);
    for (auto count = random() % 3; count > 0; --count) {
      entry.references.push_back(std::to_string(random() % size));
    }
  }
  return listing;
}

/// The slow model: whether a path through nothing but data leads to `goal`.
bool reaches(const Listing& listing, std::size_t from, std::size_t goal,
             std::set<std::size_t>& seen) {
  if (from == goal) return true;
  for (const std::string& name : listing.entries[from].references) {
    const std::size_t next = std::stoul(name);
    if (listing.entries[next].kind != Kind::function && seen.insert(next).second &&
        reaches(listing, next, goal, seen)) {
      return true;
    }
  }
  return false;
}

TEST(Fingerprints, AnEditChangesExactlyTheFunctionsThatReachItThroughData) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const Listing before = random_listing(random);
    const std::size_t edited = random() % before.entries.size();
    Names expected;
    for (std::size_t index = 0; index < before.entries.size(); ++index) {
      std::set<std::size_t> seen;
      if (before.entries[index].kind == Kind::function && reaches(before, index, edited, seen)) {
        expected.insert(std::to_string(index));
      }
    }
    Listing after = before;
    after.entries[edited].content = 1;
    std::shuffle(after.entries.begin(), after.entries.end(), random);
    ASSERT_EQ(changed(before, after), expected) << "round " << round;
  }
}

TEST(Fingerprints, ALongChainOfDataIsFollowedToItsEnd) {
  Listing before{{{Kind::function, "f", 0, {}, {"0"}}}};
  for (int index = 0; index < 100000; ++index) {
    before.entries.push_back(
        {Kind::constant, std::to_string(index), 0, {}, {std::to_string(index + 1)}});
  }
  Listing after = before;
  after.entries.back().content = 1;
  EXPECT_EQ(changed(before, after), Names{"f"});
}

TEST(Fingerprints, WhatACalleeResolvesToCountsInItsCaller) {
  const Listing before{{{Kind::function, "caller", 0, {"atoi"}}, {Kind::function, "twin"}}};
  Listing defined = before;
  defined.entries.push_back({Kind::function, "atoi"});
  Listing folded = before;
  folded.aliases = {{"atoi", "twin"}};
  EXPECT_EQ(changed(before, defined), Names{"caller"});
  EXPECT_EQ(changed(folded, defined), Names{"caller"});

  Listing allocating = before;
  allocating.entries.push_back({Kind::function, "malloc"});
  EXPECT_EQ(changed(before, allocating), (Names{"caller", "twin"}));
}

TEST(Fingerprints, DefinitionsOfOneKeyCombineUnlessTheyAreEqual) {
  const Listing one{{{Kind::function, "f", 1}}};
  const Listing repeated{{{Kind::function, "f", 1}, {Kind::function, "f", 1}}};
  const Listing overridden{{{Kind::function, "f", 1}, {Kind::function, "f", 2}}};
  const Listing swapped{{{Kind::function, "f", 2}, {Kind::function, "f", 1}}};
  EXPECT_EQ(changed(one, repeated), Names{});
  EXPECT_EQ(changed(one, overridden), Names{"f"});
  EXPECT_EQ(changed(overridden, swapped), Names{"f"});
}

TEST(Fingerprints, InitialisersCountInTheReadersOfTheirGlobals) {
  const Listing before{{{Kind::function, "compute"},
                        {Kind::function, "set_a", 0, {"compute"}, {"a", "_ZStL8__ioinit"}},
                        {Kind::function, "set_b", 0, {}, {"a", "b"}},
                        {Kind::function, "set_c", 0, {}, {"c", "_ZStL8__ioinit"}},
                        {Kind::function, "read_b", 0, {}, {"b"}},
                        {Kind::function, "read_c", 0, {}, {"c"}},
                        {Kind::variable, "a"},
                        {Kind::variable, "b"},
                        {Kind::variable, "c"},
                        {Kind::variable, "_ZStL8__ioinit"}},
                       {"set_a", "set_b", "set_c"}};
  Listing after = before;
  after.entries[0].content = 1;
  EXPECT_EQ(changed(before, after), (Names{"compute", "read_b", "set_a", "set_b"}));
  after = before;
  after.initialisers = {"set_c", "set_b", "set_a"};
  EXPECT_EQ(changed(before, after), (Names{"read_b", "set_a", "set_b"}));
  after.initialisers = {"set_a", "set_b"};
  EXPECT_EQ(changed(before, after), (Names{"read_c", "set_c"}));
}

TEST(Fingerprints, NeverChangeAsHistoriesHoldThem) {
  const Listing listing{{{Kind::function, "f", 1, {"g"}, {"a"}}, {Kind::variable, "a", 2}}, {"f"}};
  EXPECT_EQ(fingerprints_of(listing).at("f"), 15533242882795863903U);
}

TEST(Table, DamageIsReportedAndNeverOverruns) {
  std::mt19937 random(2);
  int reported = 0;
  for (int round = 0; round < 3000; ++round) {
    Listing listing = random_listing(random);
    listing.initialisers = {"0"};
    listing.aliases = {{"alias", "1"}};
    std::string section = section_of(listing);
    ASSERT_LE(read_all_of(section), listing.entries.size());
    section[random() % section.size()] = static_cast<char>(random());
    try {
      read_all_of(section);
    } catch (const MalformedBytes&) {
      ++reported;
    }
  }
  EXPECT_GT(reported, 300);
}

TEST(CallWeights, RankTheLibrariesCalls) {
  EXPECT_GT(call_weight("__cxa_throw"), call_weight("_ZNSolsEd"));
  EXPECT_GT(call_weight("_ZNSolsEd"), call_weight("_Znwm"));
  EXPECT_GT(call_weight("_Znwm"), call_weight("unheard_of"));
  EXPECT_GT(call_weight("unheard_of"), call_weight("_ZNSaIcED1Ev"));
  EXPECT_EQ(call_weight("_ZSt20__throw_length_errorPKc"), call_weight("__cxa_throw"));
}

}  // namespace
}  // namespace paretest

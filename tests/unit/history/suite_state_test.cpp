#include "history/suite_state.h"

#include <gtest/gtest.h>

#include "history/query.h"
#include "support/scratch_folder.h"
#include "support/user_error.h"

namespace paretest {
namespace {

class StoredState : public testing::Test {
 protected:
  /// Stores one launch of two tests with equal footprints, which execute these blocks.
  void store(const std::string& configuration, std::uint64_t bits) {
    update_history(path, [&](History& history) {
      TestNames names(history);
      SuiteState state = read_suite_state(history, names, configuration, every);
      const FunctionId function = state.catalog.intern({1, ~Digest{0}, "f"});
      const Footprint footprint{{{function, 2, bits}}, {{InputKind::file, "<source>/a", 9}}, "why"};
      LaunchState& launch = state.launches[key] = {key, "all", 5, 6};
      for (const char* name : {"unit:A.x", "unit:'); DROP TABLE test; --"}) {
        launch.tests.push_back({.name = name, .outcome = Outcome::crashed, .cpu_us = 3});
        launch.tests.back().recording = {
            std::make_shared<ProgramVersion>(ProgramVersion{{"<build>/unit"}, 4, {1, 70000}}),
            {{Role::suite, std::make_shared<Footprint>(footprint)}}};
      }
      write_suite_state(history, names, configuration, state, {&key, 1});
    });
  }

  SuiteState load(const std::string& configuration) {
    SuiteState state;
    require_history(path, [&](History& history) {
      state = read_suite_state(history, TestNames(history), configuration, every);
    });
    return state;
  }

  int objects() {
    int count = 0;
    require_history(
        path, [&](History& history) { Query(history, "SELECT count(*) FROM object").next(count); });
    return count;
  }

  static bool every(Digest /*key*/) { return true; }
  static constexpr Digest key = ~Digest{0} - 1;
  ScratchFolder folder;
  fs::path path = folder.path() / "history.db";
};

TEST_F(StoredState, ComesBackWhole) {
  store("Debug", ~0ULL);
  const SuiteState state = load("Debug");
  const LaunchState& launch = state.launches.at(key);
  ASSERT_EQ(launch.tests.size(), 2U);
  const TestState& test = launch.tests[1];
  EXPECT_EQ(test.name, "unit:'); DROP TABLE test; --");
  EXPECT_EQ(test.outcome, Outcome::crashed);
  EXPECT_EQ(test.instructions, std::nullopt);
  EXPECT_EQ(test.recording.program->product_functions, (std::vector<std::uint32_t>{1, 70000}));
  EXPECT_EQ(test.recording.parts.at(0).role, Role::suite);
  EXPECT_EQ(*test.recording.parts[0].footprint,
            (Footprint{{{0, 2, ~0ULL}}, {{InputKind::file, "<source>/a", 9}}, "why"}));
  EXPECT_EQ(state.catalog[0].fingerprint, ~Digest{0});
}

TEST_F(StoredState, KeepsEqualCoverageOnceAndDropsWhatIsReplaced) {
  store("Debug", 1);
  store("Debug", 3);
  EXPECT_EQ(objects(), 2);
}

TEST_F(StoredState, KeepsConfigurationsApart) {
  store("Debug", 1);
  store("Debug address", 3);
  EXPECT_EQ(load("Debug").launches.at(key).tests[0].recording.parts[0].footprint->blocks[0].bits,
            1U);
  EXPECT_TRUE(load("Release").launches.empty());
}

TEST_F(StoredState, IsUntouchedByAnUpdateThatThrows) {
  store("Debug", 1);
  const std::string before = read_file(path);
  const auto give_up = [](History& history) {
    TestNames(history).intern("unit:Half.Done");
    throw std::runtime_error("stop");
  };
  EXPECT_THROW(update_history(path, give_up), std::runtime_error);
  EXPECT_EQ(read_file(path), before);
}

TEST_F(StoredState, ReportsADamagedRecording) {
  store("Debug", 1);
  update_history(path, [](History& history) {
    history.exec("UPDATE object SET packed = substr(packed, 1, length(packed) - 1) || 'x'");
  });
  EXPECT_THROW(load("Debug"), UserError);
}

}  // namespace
}  // namespace paretest

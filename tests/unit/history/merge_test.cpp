#include "history/merge.h"

#include <gtest/gtest.h>

#include <random>

#include "history/compaction.h"
#include "history/history_text.h"
#include "history/job.h"
#include "history/prune.h"
#include "history/query.h"
#include "support/scratch_folder.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr Outcome passed = Outcome::passed;
constexpr Outcome failed = Outcome::failed;
constexpr Microseconds day_us = Microseconds{24} * 3600 * 1'000'000;

class Histories : public testing::Test {
 protected:
  [[nodiscard]] fs::path at(const std::string& name) const { return folder.path() / name; }

  void copy(const std::string& from, const std::string& to) const {
    fs::copy_file(at(from), at(to), fs::copy_options::overwrite_existing);
  }

  void run(const std::string& name, std::map<std::string, Outcome> outcomes) {
    ++job.run.started_us;
    job.outcomes = std::move(outcomes);
    job.store(at(name));
  }

  void run_at_random(const std::string& name, std::mt19937& random) {
    job.version = 1 + random() % 3;
    job.run.configuration = random() % 4 == 0 ? "Release" : "Debug";
    job.cases.clear();
    std::map<std::string, Outcome> outcomes;
    for (const char* test : {"E", "D", "C", "B", "A"}) {
      if (random() % 5 == 0) continue;
      job.cases.emplace_back(test);
      if (random() % 2 == 0)
        outcomes[test] = std::array{passed, passed, failed, Outcome::skipped}[random() % 4];
    }
    run(name, outcomes);
  }

  Merged merge(const std::string& into, const std::vector<std::string>& names) {
    std::vector<fs::path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(at(name));
    return merge_histories(at(into), paths);
  }

  LaunchState launch_in(const std::string& name) {
    SuiteState state;
    require_history(at(name), [&](History& history) {
      state = read_suite_state(history, TestNames(history), "Debug", [](Digest) { return true; });
    });
    return state.launches[Job::launch_key];
  }

  std::string outcomes_in(const std::string& name) {
    std::string text;
    for (const TestState& test : launch_in(name).tests)
      text += fmt::format("{} {};", test.name, name_of(test.outcome));
    return text;
  }

  int count(const std::string& name, const std::string& table) {
    int rows = 0;
    require_history(at(name), [&](History& history) {
      Query(history, ("SELECT count(*) FROM " + table).c_str()).next(rows);
    });
    return rows;
  }

  ScratchFolder folder;
  Job job;
};

TEST_F(Histories, MergeAlikeInAnyOrderGroupingOrRepetition) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    for (const fs::path& file : fs::directory_iterator(folder.path())) fs::remove(file);
    std::vector<std::string> names = {"a", "b", "c"};
    run_at_random("a", random);
    copy("a", "b");
    run_at_random("c", random);
    for (int count = 0; count < 6; ++count) run_at_random(names[random() % 3], random);
    if (seed % 2 == 0) prune_history(at("b"), {.last_runs = 1}, 0);
    const std::string input = read_file(at("a"));

    merge("all", names);
    const std::string whole = history_text(at("all"));
    const std::string bytes = read_file(at("all"));
    std::ranges::shuffle(names, random);
    merge("reordered", names);
    EXPECT_TRUE(read_file(at("reordered")) == bytes);
    EXPECT_EQ(merge("all", {names[0], "all", names[1], "reordered"}).runs_added, 0U);
    EXPECT_TRUE(read_file(at("all")) == bytes);

    copy(names[0], "left");
    merge("left", {names[1]});
    merge("left", {names[2]});
    EXPECT_EQ(history_text(at("left")), whole);
    merge("pair", {names[2], names[1]});
    copy(names[0], "right");
    merge("right", {"pair"});
    EXPECT_EQ(history_text(at("right")), whole);
    EXPECT_TRUE(read_file(at("a")) == input);
  }
}

TEST_F(Histories, MergeIntoANewFileKeepsEverything) {
  std::mt19937 random(1);
  for (int count = 0; count < 8; ++count) run_at_random("a", random);
  merge("copy", {"a"});
  EXPECT_EQ(history_text(at("copy")), history_text(at("a")));
}

TEST_F(Histories, ShardsOfOneLaunchAddUpToItsCompleteList) {
  run("a", {{"A", passed}, {"C", failed}});
  run("b", {{"B", passed}});
  EXPECT_FALSE(launch_in("a").is_complete_for(job.version));
  merge("a", {"b"});
  EXPECT_EQ(outcomes_in("a"), "A passed;B passed;C failed;");
  EXPECT_TRUE(launch_in("a").is_complete_for(job.version));
}

TEST_F(Histories, ADeletedCaseStaysDeleted) {
  run("a", {{"A", passed}, {"B", passed}, {"C", failed}});
  copy("a", "b");
  job.cases = {"A", "B", "New"};
  run("b", {{"A", passed}});
  merge("b", {"a"});
  EXPECT_EQ(outcomes_in("b"), "A passed;B passed;");
  EXPECT_FALSE(launch_in("b").is_complete_for(job.version));
}

TEST_F(Histories, AFailureYieldsOnlyToALaterPass) {
  run("a", {{"A", passed}, {"B", passed}, {"C", passed}});
  copy("a", "b");
  run("a", {{"A", failed}, {"B", failed}, {"C", failed}});
  run("b", {{"B", Outcome::skipped}, {"C", passed}});
  merge("b", {"a"});
  EXPECT_EQ(outcomes_in("b"), "A failed;B failed;C passed;");
}

TEST_F(Histories, AnUnusableInputIsNamedAndNothingIsWritten) {
  run("into", {{"A", passed}});
  run("good", {{"B", passed}});
  run("bad", {{"C", passed}});
  const std::string before = read_file(at("into"));
  for (const char* damage :
       {"UPDATE object SET packed = 'x'", "DROP TABLE launch", "PRAGMA user_version = 999"}) {
    update_history(at("bad"), [&](History& history) { history.exec(damage); });
    try {
      merge("into", {"good", "bad"});
      ADD_FAILURE() << damage;
    } catch (const UserError& error) {
      EXPECT_NE(std::string(error.what()).find(at("bad").string()), std::string::npos)
          << error.what();
    }
    EXPECT_TRUE(read_file(at("into")) == before);
  }
  EXPECT_THROW(merge("new", {"good", "absent"}), UserError);
  EXPECT_FALSE(fs::exists(at("new")));
}

TEST_F(Histories, MergeNamesMissingAndDisagreeingShards) {
  job.run.shard_count = 2;
  job.run.deal = 11;
  run("first", {{"A", passed}});
  job.run.shard = 1;
  run("second", {{"B", passed}});
  job.run.deal = 12;
  run("rival", {{"A", passed}});
  EXPECT_TRUE(merge("whole", {"first", "second"}).incomplete.empty());
  const IncompleteShards alone = merge("part", {"first"}).incomplete.at(0);
  EXPECT_EQ(alone.missing, std::vector<std::size_t>{1});
  EXPECT_FALSE(alone.disagreed);
  EXPECT_TRUE(merge("mixed", {"first", "rival"}).incomplete.at(0).disagreed);
}

TEST_F(Histories, MergeChecksThePipelinesOwnShards) {
  job.run.shard_count = 2;
  job.run.tests_total = 2;
  job.run.configuration = "Retired";
  job.run.deal = 10;
  run("base", {{"A", passed}});
  job.run.configuration = "Debug";
  job.run.deal = 11;
  job.run.commit = "ours";
  for (const char* name : {"first", "second", "rival"}) copy("base", name);
  run("first", {{"A", failed}});
  job.run.shard = 1;
  run("second", {{"B", passed}});
  EXPECT_TRUE(merge("whole", {"first", "second"}).incomplete.empty());

  // Neither another commit's shard nor running the failed tests again makes up for a missing one.
  job.run.commit = "theirs";
  run("rival", {{"B", passed}});
  job.run = {.configuration = "Debug", .started_us = job.run.started_us};
  run("first", {{"A", passed}});
  const std::vector<IncompleteShards> sets = merge("rival", {"first", "base"}).incomplete;
  ASSERT_EQ(sets.size(), 1U);
  EXPECT_EQ(sets[0].missing, std::vector<std::size_t>{1});
}

TEST_F(Histories, PruningKeepsFaultsAndStates) {
  for (job.version = 1; job.version <= 6; ++job.version) {
    run("a", {{"A", job.version % 2 == 0 ? failed : passed}, {"B", passed}});
  }
  const auto without_runs = [&] {
    const std::string text = history_text(at("a"));
    return text.substr(text.find("launch "));
  };
  const std::string before = without_runs();
  EXPECT_EQ(prune_history(at("a"), {}, 6).runs, 0U);
  EXPECT_EQ(count("a", "function"), 3);
  EXPECT_EQ(prune_history(at("a"), {.last_runs = 1, .max_age_us = 2}, 6).runs, 3U);
  EXPECT_EQ(prune_history(at("a"), {.last_runs = 0}, 6).runs_with_detail, 0U);
  EXPECT_EQ(without_runs(), before);
  EXPECT_EQ(count("a", "run"), 6);
  EXPECT_EQ(count("a", "fault"), 3);

  EXPECT_EQ(prune_history(at("a"), {.last_runs = 1}, 31 * day_us).launches, 0U);
  EXPECT_EQ(prune_history(at("a"), {.last_runs = 0}, 31 * day_us).launches, 1U);
  EXPECT_EQ(count("a", "object") + count("a", "function") + count("a", "test_state"), 0);
  EXPECT_EQ(count("a", "fault"), 3);
}

TEST_F(Histories, TheCatalogIsCompactedOnlyOnceItHasGrown) {
  run("a", {{"A", passed}, {"B", passed}});
  const std::string before = history_text(at("a"));
  const auto tidy_after_adding = [&](Digest functions) {
    std::size_t dropped = 0;
    update_history(at("a"), [&](History& history) {
      SuiteState state = read_suite_state(history, TestNames(history), "none", {});
      while (functions-- > 0) state.catalog.intern({0, 1'000'000 + state.catalog.size(), "old"});
      TestNames names(history);
      write_suite_state(history, names, "none", state, {});
      dropped = tidy_catalog(history, Tidying::when_due);
    });
    return dropped;
  };
  EXPECT_EQ(tidy_after_adding(0), 0U);
  EXPECT_EQ(tidy_after_adding(100), 0U);
  EXPECT_EQ(tidy_after_adding(3000), 3100U);
  EXPECT_EQ(history_text(at("a")), before);
}

}  // namespace
}  // namespace paretest

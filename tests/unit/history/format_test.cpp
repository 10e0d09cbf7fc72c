// Every version must open the history of each released format in tests/fixtures.

#include <gtest/gtest.h>

#include "history/history_text.h"
#include "history/job.h"
#include "history/merge.h"
#include "history/query.h"
#include "history/schema.h"
#include "support/scratch_folder.h"

namespace paretest {
namespace {

const fs::path tests_folder = PARETEST_TESTS_FOLDER;

std::string schema_of(const fs::path& path) {
  std::string schema;
  require_history(path, [&](History& history) {
    Query rows(history, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name");
    for (std::string sql; rows.next(sql);) schema += sql + "\n";
  });
  return schema;
}

class Format : public testing::TestWithParam<int> {
 protected:
  Format() { fs::copy_file(fixture + ".db", path); }

  std::string fixture = tests_folder / "fixtures" / ("format-" + std::to_string(GetParam()));
  ScratchFolder folder;
  fs::path path = folder.path() / "history.db";
  fs::path other = folder.path() / "other.db";
  std::string content = read_file(fixture + ".txt");
};

INSTANTIATE_TEST_SUITE_P(Released, Format, testing::Range(1, history_format + 1));

TEST_P(Format, IsReadWholeAndLeftAsItIs) {
  EXPECT_EQ(history_text(path), content);
  EXPECT_TRUE(read_file(path) == read_file(fixture + ".db"));
}

TEST_P(Format, IsUpgradedWholeByTheFirstWriter) {
  update_history(path, [](History&) {});
  EXPECT_EQ(History(path).execAndGet("PRAGMA user_version").getInt(), history_format);
  EXPECT_EQ(history_text(path), content);
}

TEST_P(Format, StaysAsItIsWhenThatWriterFails) {
  const auto fail = [](History&) { throw std::runtime_error("no"); };
  EXPECT_THROW(update_history(path, fail), std::runtime_error);
  EXPECT_TRUE(read_file(path) == read_file(fixture + ".db"));
}

TEST_P(Format, TakesNewRuns) {
  Job job;
  job.run = {.configuration = "Debug GNU-12", .started_us = 1'800'000'000'000'000};
  job.cases = {"unit:Cart.Adds"};
  job.outcomes = {{"unit:Cart.Adds", Outcome::passed}};
  job.version = 5;
  job.store(path);
  EXPECT_NE(content.find("open fault"), std::string::npos);
  EXPECT_EQ(history_text(path).find("open fault"), std::string::npos);
}

TEST_P(Format, MergesIntoANewHistoryOfTheSameSchema) {
  EXPECT_EQ(merge_histories(other, {&path, 1}).runs_added, 6U);
  update_history(path, [](History& history) { history.exec("DELETE FROM deal"); });
  EXPECT_EQ(history_text(other), history_text(path));
  EXPECT_EQ(schema_of(other), schema_of(path)) << "a changed schema needs a new format";
}

TEST(Schema, IsDocumented) {
  const std::string page = read_file(tests_folder / "../docs/history.md");
  History history(":memory:", SQLite::OPEN_READWRITE);
  for (const char* step : format_steps) history.exec(step);
  Query columns(history,
                "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
                " WHERE t.type = 'table'");
  for (std::string table, column; columns.next(table, column);) {
    const std::size_t row = page.find("\n| `" + table + "` |");
    ASSERT_NE(row, std::string::npos) << table;
    EXPECT_LT(page.find("`" + column + "`", row), page.find('\n', row + 1))
        << table << "." << column;
  }
}

}  // namespace
}  // namespace paretest

#include "ctest/cost_data.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"

namespace paretest {
namespace {

TEST(CostData, GivesExactTimesAndKeepsTheMeans) {
  const ScratchFolder build;
  const ScratchFolder run;
  const fs::path file = build.path() / "Testing/Temporary/CTestCostData.txt";
  fs::create_directories(file.parent_path());
  write_file(file, "a b 3 1\nfailing 1 5\nunrun 2 7\n---\nunrun\n");

  set_cost_data_aside(build.path(), run.path(), true);
  EXPECT_EQ(read_file(file), "a b 0 1\nfailing 0 5\nunrun 0 7\n---\nunrun\n");

  // A test that fails keeps the cost that ordered it.
  write_file(file, "a b 1 3\nfailing 0 1000\n---\nfailing\n");
  EXPECT_EQ(restore_cost_data(build.path(), run.path()), (TimesByName{{"a b", 3'000'000}}));
  EXPECT_EQ(read_file(file), "a b 4 1.5\nfailing 1 5\nunrun 2 7\n---\nfailing\n");
}

}  // namespace
}  // namespace paretest

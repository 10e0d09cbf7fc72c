#include "support/parallel.h"

#include <gtest/gtest.h>

#include "support/process.h"

namespace paretest {
namespace {

TEST(InParallel, RunsEachJobOnceWithItsOwnProcess) {
  std::vector<std::string> outputs(16);
  in_parallel(outputs.size(), [&](std::size_t index) {
    outputs[index] += run_process({{"printf", std::to_string(index)}}).output;
  });
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    EXPECT_EQ(outputs[index], std::to_string(index));
  }
}

TEST(InParallel, PassesOnWhatAJobThrows) {
  const auto job = [](std::size_t index) {
    if (index % 2 == 1) throw std::range_error("odd");
  };
  EXPECT_THROW(in_parallel(16, job), std::range_error);
}

}  // namespace
}  // namespace paretest

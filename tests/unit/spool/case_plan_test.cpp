#include "spool/case_plan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "spool_format.h"

namespace paretest {
namespace {

std::uint64_t tag(const std::vector<std::string>& command) {
  return command_tag(command);
}

TEST(CasePlan, TagsTellWhereArgumentsEnd) {
  const std::set<std::uint64_t> tags = {tag({"a", "b"}), tag({"ab"}), tag({"a b"}),
                                        tag({"a", "b", ""}), tag({"b", "a"})};
  EXPECT_EQ(tags.size(), 5U);
}

// A plan knows a case by its hash alone, so a clash could drop a case that is new.
TEST(CasePlan, SimilarNamesHaveDifferentHashes) {
  std::vector<std::uint64_t> hashes;
  for (int suite = 0; suite < 300; ++suite) {
    for (int index = 0; index < 300; ++index) {
      const std::string name = "Suite/" + std::to_string(suite) + ".Case/" + std::to_string(index);
      hashes.push_back(spool_format::hash_bytes(name.data(), name.size()) & 0xffffffffffff);
    }
  }
  std::ranges::sort(hashes);
  EXPECT_EQ(std::adjacent_find(hashes.begin(), hashes.end()), hashes.end());
}

}  // namespace
}  // namespace paretest

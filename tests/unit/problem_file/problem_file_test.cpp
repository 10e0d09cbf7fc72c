#include "problem_file/problem_file.h"

#include <gtest/gtest.h>

#include "problem_file/amounts.h"
#include "selection/examples.h"
#include "support/user_error.h"

namespace paretest {
namespace {

std::string file_with(const std::string& tests, const std::string& header = "") {
  return R"({"format": "paretest-problem/1", "requirements": 3, )" + header + R"("tests": [)" +
         tests + "]}";
}

std::string refusal(std::string_view text) {
  try {
    (void)parse_problem(text, "p.json");
  } catch (const UserError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ProblemFile, ReadsWhatItWrites) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Problem problem = random_problem(seed, seed % 7, seed % 9);
    for (ProblemTest& test : problem.tests) test.name = "a\"b\\c\n\xC3\xA9]}";
    problem.labels.resize(seed % 2 * problem.weights.size(), "src/a.cpp:1");
    const Problem read = parse_problem(problem_json(problem), "");
    EXPECT_EQ(read.weights, problem.weights);
    EXPECT_EQ(read.labels, problem.labels);
    EXPECT_EQ(read.fault_count, problem.fault_count);
    const auto fields = [](const ProblemTest& test) {
      return std::tie(test.name, test.cost, test.covers, test.faults);
    };
    EXPECT_TRUE(std::ranges::equal(read.tests, problem.tests, {}, fields, fields));
  }
}

TEST(ProblemFile, ReadsFilesAsOtherToolsWriteThem) {
  const Problem problem = parse_problem(
      "\xEF\xBB\xBF{\r\n\t\"tests\": [{\"covers\": [2, 0.0, 2], \"x\": {\"y\": [\"]\", null]},\r\n"
      "\"faults\": null, \"cost\": 1.2e3, \"name\": \"\\u00e9\"}], \"weights\": null,\r\n"
      "\"requirements\": 3, \"format\": \"paretest-problem\\/1\"}\r\n",
      "");
  EXPECT_EQ(problem.weights, (std::vector<Weight>{1, 1, 1}));
  EXPECT_EQ(problem.tests.at(0).name, "\xC3\xA9");
  EXPECT_EQ(problem.tests.at(0).cost, 1200);
  EXPECT_EQ(problem.tests.at(0).covers, (std::vector<std::uint32_t>{0, 2}));
}

TEST(ProblemFile, NamesTheTestAndTheField) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("cost": -1, "covers": [])", "cost"},
      {R"("cost": 1.5, "covers": [])", "cost"},
      {R"("cost": "1", "covers": [])", "cost"},
      {R"("cost": 1e30, "covers": [])", "cost"},
      {R"("cost": 18446744073709551617, "covers": [])", "cost"},
      {R"("cost": 4000000000000000000, "covers": [])", "cost"},
      {R"("cost": 1, "cost": 1, "covers": [])", "cost"},
      {R"("covers": [])", "cost"},
      {R"("cost": 1)", "covers"},
      {R"("cost": 1, "covers": 0)", "covers"},
      {R"("cost": 1, "covers": [3])", "covers"},
      {R"("cost": 1, "covers": [-1])", "covers"},
      {R"("cost": 1, "covers": [4294967296])", "covers"},
      {R"("cost": 1, "covers": [[0]])", "covers"},
      {R"("cost": 1, "covers": [], "faults": [0])", "faults"}};
  for (const auto& [members, field] : cases) {
    const std::string message = refusal(file_with(R"({"name": "A", "cost": 1, "covers": []}, {)" +
                                                  std::string(members) + R"(, "name": "B"})"));
    EXPECT_TRUE(message.starts_with("p.json: test 1 (B): field \"" + std::string(field) + '"'))
        << message;
  }
}

TEST(ProblemFile, RefusesABadHeader) {
  for (const char* header :
       {R"("weights": [1, 1],)", R"("weights": [1, 0, 1],)", R"("labels": ["a"],)",
        R"("faults": 1000000000000,)", R"("requirements": 3,)"}) {
    const std::string field = std::string(header).substr(0, std::string(header).find(':'));
    EXPECT_TRUE(refusal(file_with("", header)).starts_with("p.json: field " + field)) << header;
  }
  EXPECT_NE(refusal(R"({"format": "paretest-problem/2"})").find("\"format\""), std::string::npos);
  EXPECT_NE(refusal(file_with("") + "{}").find("more text"), std::string::npos);
}

TEST(ProblemFile, RefusesEveryTruncation) {
  const std::string text = file_with(R"({"name": "A", "cost": 12, "covers": [0, 1]})");
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_NE(refusal(text.substr(0, size)).find("ends early"), std::string::npos) << size;
  }
  EXPECT_EQ(refusal(text.substr(0, text.size() - 5)),
            "p.json: test 0 (A): field \"covers\": the file ends early at line 1, column 103");
}

TEST(Amounts, AreExact) {
  EXPECT_EQ(parse_cost("9007199254740993", 0), 9007199254740993);
  EXPECT_EQ(parse_cost(" 2e9 ", 0), 2'000'000'000);
  EXPECT_EQ(parse_cost("1e300", 0), max_total_cost);
  EXPECT_EQ(parse_cost("7.9", 0), 7);
  EXPECT_EQ(parse_cost("29%", 100), 29);
  EXPECT_EQ(parse_coverage("7%", 100), 7);
  EXPECT_EQ(parse_coverage("95.1 %", 100), 96);
  EXPECT_EQ(parse_coverage("100%", max_total_weight), max_total_weight);
}

TEST(Amounts, RefuseOtherText) {
  for (const char* text : {"", "-1", "30s", "nan", "inf", "101%", "-5%", "%", "1,000"}) {
    EXPECT_THROW((void)parse_cost(text, 10), UserError) << text;
  }
  EXPECT_THROW((void)parse_coverage("95", 100), UserError);
}

}  // namespace
}  // namespace paretest

#pragma once

// The problem file, format "paretest-problem/1":
//
//   {"format": "paretest-problem/1", "requirements": 3, "faults": 1,
//    "weights": [1, 1, 5], "labels": ["src/a.cpp:10", "src/a.cpp:11", "src/b.cpp:4"],
//    "tests": [{"name": "unit:Cart.Adds", "cost": 1200, "covers": [0, 2], "faults": [0]}]}
//
// "weights", "labels" and both "faults" are optional, and null counts as left out. Keys may come
// in any order, and unknown keys are ignored. Indexes start at 0, and may be unsorted or repeated.

#include <string>
#include <string_view>

#include "selection/problem.h"
#include "support/files.h"

namespace paretest {

inline constexpr std::string_view problem_format = "paretest-problem/1";

/// Throws UserError, naming the test and the field, if the file is malformed or past a limit.
[[nodiscard]] Problem read_problem(const fs::path& path);

/// The same for a text, which messages call `source`.
[[nodiscard]] Problem parse_problem(std::string_view text, std::string_view source);

/// The text of a problem file, one test a line, ending in a newline.
[[nodiscard]] std::string problem_json(const Problem& problem);

/// Appends the members of a subset's JSON object, without its braces.
void append_subset_members(std::string& json, const Subset& subset);

}  // namespace paretest

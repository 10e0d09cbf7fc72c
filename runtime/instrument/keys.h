#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// Stands in place of a key for data that counts by its content: strings, jump tables and the like.
constexpr Digest anonymous = 0;

/// A local symbol without the numbers that compilers count up through a file: those of clones
/// (f.isra.2), of static variables in C (count.0) and of clang's lambdas ($_3).
[[nodiscard]] std::string stable_name(std::string_view symbol);

/// The key of each symbol that is undefined, global, or the name of a routine or datum. No two are
/// equal. A local symbol's key is made of `source`, its stable name and its place among namesakes.
[[nodiscard]] std::vector<Digest> find_keys(const Assembly& assembly, std::string_view source);

}  // namespace paretest::instrument

#pragma once

#include <optional>
#include <string_view>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// Whether a variable belongs to GoogleTest's registration or to a runtime library, so that it
/// carries no state from one piece of the user's code to another.
[[nodiscard]] bool is_bookkeeping(std::string_view symbol);

/// Whether a function is the body of a GoogleTest case.
[[nodiscard]] inline bool is_test_body(std::string_view symbol) {
  return symbol.ends_with("8TestBodyEv");
}

/// If the routine is the one in which unoptimised g++ initialises all the globals of a file: what
/// it does besides registering tests, in a form that stays the same when a test is added.
[[nodiscard]] std::optional<Body> without_registrations(const Assembly& assembly,
                                                        std::size_t routine);

/// The key under which a table holds that, as a constant, given the function's own key.
[[nodiscard]] inline Digest key_without_registrations(Digest key) {
  return digest_of("without registrations", key);
}

}  // namespace paretest::instrument

#pragma once

// What the name of a symbol tells about its code.

#include <string_view>

namespace paretest {

/// Whether an uninstrumented function is known to work only on its arguments, the heap and the
/// standard streams: it opens no file, starts no program and alters no setting of the process.
[[nodiscard]] bool is_self_contained(std::string_view symbol);

/// Whether an uninstrumented function is known to give the same results whenever its arguments and
/// the files are the same.
[[nodiscard]] bool is_repeatable(std::string_view symbol);

/// Whether it reads a clock or a source of chance, starts a thread, or can tell of files that are
/// not recorded as inputs.
[[nodiscard]] bool is_known_to_vary(std::string_view symbol);

/// Whether a variable is where GoogleTest points to the parameter of the running case.
[[nodiscard]] bool is_test_parameter(std::string_view symbol);

/// Whether the compiler made this function to construct or destroy the globals of a file.
[[nodiscard]] bool is_compiler_made_initialiser(std::string_view symbol);

/// Whether a function or variable is a member of GoogleTest's namespace.
[[nodiscard]] bool belongs_to_googletest(std::string_view symbol);

/// Whether a function or variable is a member of the C++ standard library's namespaces.
[[nodiscard]] bool belongs_to_standard_library(std::string_view symbol);

}  // namespace paretest

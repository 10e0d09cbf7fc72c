#include "cli/hook_output.h"

#include <fmt/core.h>

#include "support/user_error.h"

namespace paretest {

void say(std::string_view line) {
  fmt::print("paretest: {}\n", line);
}

void warn(const std::exception& trouble, std::string_view consequence) {
  const auto* known = dynamic_cast<const UserError*>(&trouble);
  fmt::print(stderr, "paretest: warning: {}; {}\n  next: {}\n", trouble.what(), consequence,
             known != nullptr ? known->next_step() : "run `paretest doctor` in the build folder");
}

}  // namespace paretest

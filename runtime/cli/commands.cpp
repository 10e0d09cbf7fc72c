#include "cli/command.h"

namespace paretest {

std::vector<Command> all_commands() {
  return {};
}

}  // namespace paretest

#pragma once

#include <stdexcept>

namespace sheet {

/// Its text is the code that a cell shows, such as "#DIV/0!".
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sheet

#include "program/call_weights.h"

namespace paretest {

std::uint32_t call_weight(std::string_view symbol) {
  if (symbol == "__cxa_throw") return 36000;
  if (symbol.starts_with("_Znw") || symbol.starts_with("_Zna")) return 55;
  if (symbol.starts_with("_Zdl") || symbol.starts_with("_Zda")) return 96;
  return 30;
}

}  // namespace paretest

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace paretest {

/// Keeps this process's environment out of texts that are stored, such as a failing script's
/// output.
class SecretMask {
 public:
  SecretMask();

  /// Replaces with "***": the value in any "NAME=value" that is in the environment or has a name
  /// like a secret's, and the value of a secret variable wherever it stands. A secret has a name
  /// like API_TOKEN, or is an address with a password. What a cut at either end of `text` has left
  /// of one goes too.
  [[nodiscard]] std::string apply(std::string text) const;

 private:
  std::vector<std::string> assignments_;  ///< Longest first, as are the secrets.
  std::vector<std::string> secrets_;
};

}  // namespace paretest

#pragma once

// What a failure says about its cause, as small numbers that are cheap to compare.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "history/evidence.h"

namespace paretest {

/// Something that changed, and so could be a fault's cause. All the instantiations of a template
/// are one cause, and so are the bodies of all tests, into which a header's constants are compiled.
using Cause = Digest;

/// Stands for the cause of a failure that no change reached, which is not that of any other kind.
inline constexpr Cause no_change = 0;

struct Suspicion {
  Cause cause = 0;
  std::uint32_t passes = 0;  ///< The tests that depended on it in the same run, and passed.
};

struct Clue {
  std::vector<Suspicion> causes;  ///< Ascending. Empty if nothing is known to have changed.
  Digest place = 0;               ///< Its file and line. 0 if unknown.
  Digest area = 0;                ///< Its file, or else its test suite.
  Digest message = 0;             ///< Equal for equal messages.

  [[nodiscard]] const Suspicion* find(Cause cause) const;
};

/// A function's name without template arguments, and for a template without its types too:
/// "int ns::Box<int>::get<2>(long) const" gives "ns::Box::get". Other text is left as it is.
[[nodiscard]] std::string template_family(std::string_view name);

class ClueReader {
 public:
  explicit ClueReader(Evidence& evidence) : evidence_(evidence) {}

  [[nodiscard]] Clue read(RunIndex run, TestId test);

  /// A function or input that stands for a cause that read() has returned.
  [[nodiscard]] const std::string& name_of(Cause cause) const { return names_.at(cause); }

 private:
  Cause cause_of(PhraseId suspect);
  bool was_unchanged(RunIndex run, TestId test);

  Evidence& evidence_;
  RunIndex verdicts_run_ = no_run;
  std::vector<Verdict> verdicts_;
  std::unordered_map<PhraseId, Cause> causes_;
  std::unordered_map<Cause, std::string> names_;
};

}  // namespace paretest

#include "history/clues.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace paretest {
namespace {

constexpr std::string_view test_bodies = "the test's own code";

std::string without_noise(std::string name) {
  replace_all(name, "[abi:cxx11]", "");
  replace_all(name,
              "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
              "std::string");
  return name;
}

}  // namespace

const Suspicion* Clue::find(Cause cause) const {
  const auto found = std::ranges::lower_bound(causes, cause, {}, &Suspicion::cause);
  return found != causes.end() && found->cause == cause ? &*found : nullptr;
}

std::string template_family(std::string_view name) {
  constexpr std::string_view anonymous = "(anonymous namespace)";
  std::string family;
  bool is_template = false;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    if (depth > 0) {
      depth += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    } else if (name.substr(at).starts_with(anonymous)) {
      family += anonymous;
      at += anonymous.size() - 1;
    } else if (family.ends_with("operator")) {
      // Its symbol, or a conversion's type, runs up to the next bracket that is not its own.
      const std::size_t end = name.find_first_of(letter == ' ' ? "(<" : "( ", at + 1);
      const std::string_view symbol = name.substr(at, end - at);
      const std::size_t arguments = symbol.find('<', symbol.find_first_not_of('<'));
      family += symbol.substr(0, arguments);
      at += std::min(arguments, symbol.size()) - 1;
    } else if (letter == '(') {
      break;
    } else if (letter == '<') {
      is_template = true;
      depth = 1;
    } else if (letter != ' ') {
      family += letter;
    } else if (name.substr(at + 1, 1) != "<") {
      family.clear();  // That was the return type.
    }
  }
  return is_template && !family.empty() && name.contains('(') ? family : std::string(name);
}

Cause ClueReader::cause_of(PhraseId suspect) {
  const auto [entry, is_new] = causes_.try_emplace(suspect);
  if (is_new) {
    const std::string text = without_noise(evidence_.failures().text(suspect));
    const bool is_test = text.contains("::TestBody()");
    const std::string name = is_test ? std::string(test_bodies) : template_family(text);
    entry->second = digest_of(name);
    names_.emplace(entry->second, name);
  }
  return entry->second;
}

bool ClueReader::was_unchanged(RunIndex run, TestId test) {
  if (std::exchange(verdicts_run_, run) != run) verdicts_ = evidence_.verdicts(run);
  return verdicts_[test].unchanged();
}

Clue ClueReader::read(RunIndex run, TestId test) {
  Clue clue;
  const std::string_view name = evidence_.names()[test];
  clue.area = digest_of(name.substr(0, name.rfind('.')));
  const StoredFailure* failure = evidence_.failure(run, test);
  if (failure == nullptr) return clue;

  const std::string_view location = evidence_.failures().text(failure->location);
  if (!location.empty()) {
    clue.place = digest_of(location);
    clue.area = digest_of(location.substr(0, location.rfind(':')));
  }
  clue.message = combine(0, failure->message);

  for (const StoredSuspect& suspect : failure->suspects) {
    clue.causes.push_back({cause_of(suspect.name), suspect.passes});
  }
  if (clue.causes.empty() && was_unchanged(run, test)) clue.causes.push_back({no_change});
  std::ranges::sort(clue.causes, {}, [](const Suspicion& suspicion) {
    return std::pair(suspicion.cause, ~suspicion.passes);
  });
  const auto same = [](const Suspicion& one, const Suspicion& other) {
    return one.cause == other.cause;
  };
  clue.causes.erase(std::unique(clue.causes.begin(), clue.causes.end(), same), clue.causes.end());

  // Having been edited makes two tests alike only if nothing else that they ran has changed.
  if (clue.causes.size() > 1) {
    std::erase_if(clue.causes, [](const Suspicion& suspicion) {
      return suspicion.cause == digest_of(test_bodies);
    });
  }
  return clue;
}

}  // namespace paretest

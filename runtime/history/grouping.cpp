// Which failures have the same cause? Suppose that f and g changed, and five tests start to fail:
//
//   A, B  executed f        C, D  executed g        E  executed both
//
// The runs are taken in order. A streak can join an earlier group if the group is still failing,
// the test has not passed since the group began (a budget left it out, or another shard ran it),
// and they share a cause. The other streaks are covered with as few causes as possible, which
// gives {A, B} and {C, D}. A streak such as E, which fits several groups, goes to the one that it
// most resembles. Lastly, fixes are evidence too: a group whose tests recover at different times
// is split if the two halves can have had different causes.
//
// Linking every two tests that share a cause would be simpler, but E, or one harmless edit to a
// function that everything calls, would then make one fault of two.

#include "history/grouping.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "history/clues.h"

namespace paretest {
namespace {

struct Member {
  Streak streak;
  Clue clue;
};

struct Group {
  std::vector<Member> members;
  std::vector<Cause> causes;  ///< Those that all its members share, if they have any. Ascending.
  RunIndex began = never;
  RunIndex ended = no_run;
  std::set<RunIndex> recoveries;
  std::set<Digest> marks;  ///< Its members' places, areas and messages.

  [[nodiscard]] bool can_explain(const Clue& clue) const {
    return std::ranges::any_of(causes, [&](Cause cause) { return clue.find(cause) != nullptr; });
  }

  void add(Member member) {
    const Clue& clue = member.clue;
    if (causes.empty()) {
      for (const Suspicion& suspicion : clue.causes) causes.push_back(suspicion.cause);
    } else if (can_explain(clue)) {
      std::erase_if(causes, [&](Cause cause) { return clue.find(cause) == nullptr; });
    }
    began = std::min(began, member.streak.first());
    ended = std::max(ended, member.streak.ended);
    recoveries.insert(member.streak.ended);
    marks.insert({clue.place, clue.area, clue.message});
    marks.erase(0);
    members.push_back(std::move(member));
  }

  [[nodiscard]] bool accepts(const Member& member) const {
    const Streak& streak = member.streak;
    if (streak.last_pass >= began || streak.first() >= ended) return false;
    if (!causes.empty() && !member.clue.causes.empty()) return can_explain(member.clue);
    // With no cause and no earlier pass to go by, it would fit every open fault.
    return streak.last_pass != no_run || streak.first() == began ||
           marks.contains(member.clue.place);
  }

  /// Compares higher for a likelier home.
  [[nodiscard]] auto resemblance(const Member& member) const {
    const Clue& clue = member.clue;
    std::uint32_t passes = UINT32_MAX;
    for (const Cause cause : causes) {
      if (const Suspicion* shared = clue.find(cause)) passes = std::min(passes, shared->passes);
    }
    const double failure_rate = members.size() / (members.size() + static_cast<double>(passes));
    return std::tuple(can_explain(clue), recoveries.contains(member.streak.ended),
                      marks.contains(clue.place), marks.contains(clue.area),
                      marks.contains(clue.message), failure_rate);
  }
};

Group group_of(std::vector<Member> members) {
  Group group;
  for (Member& member : members) group.add(std::move(member));
  return group;
}

/// Ochiai's measure, squared and without its constant: high if most failing tests depended on the
/// cause and few passing ones did.
std::map<Cause, double> suspiciousness(const std::vector<const Clue*>& clues) {
  std::map<Cause, std::pair<double, std::uint32_t>> counts;
  for (const Clue* clue : clues) {
    for (const Suspicion& suspicion : clue->causes) {
      auto& [failures, passes] = counts[suspicion.cause];
      failures += 1;
      passes = std::max(passes, suspicion.passes);
    }
  }
  std::map<Cause, double> scores;
  for (const auto& [cause, count] : counts) {
    scores[cause] = count.first * count.first / (count.first + count.second);
  }
  return scores;
}

/// Causes that account for every clue that has any, none of which can be left out.
std::vector<Cause> cover(std::vector<const Clue*> clues) {
  std::erase_if(clues, [](const Clue* clue) { return clue->causes.empty(); });
  std::vector<Cause> chosen;
  for (std::vector<const Clue*> left = clues; !left.empty();) {
    const std::map<Cause, double> scores = suspiciousness(left);
    const Cause best =
        std::ranges::max_element(scores, {}, [](const auto& score) { return score.second; })->first;
    chosen.push_back(best);
    std::erase_if(left, [&](const Clue* clue) { return clue->find(best) != nullptr; });
  }
  for (const Cause cause : std::vector(chosen)) {
    const auto needs_it = [&](const Clue* clue) {
      const auto explains = [&](Cause other) {
        return other != cause && clue->find(other) != nullptr;
      };
      return clue->find(cause) != nullptr && std::ranges::none_of(chosen, explains);
    };
    if (std::ranges::none_of(clues, needs_it)) std::erase(chosen, cause);
  }
  return chosen;
}

/// Whether tests that recovered at different times can have had different causes.
bool are_separable(const Group& early, const Group& late) {
  if (early.causes.empty() != late.causes.empty()) return true;
  if (!early.causes.empty()) return early.causes.size() > 1 || early.causes != late.causes;
  std::set<Digest> areas;
  for (const Member& member : early.members) areas.insert(member.clue.area);
  return std::ranges::none_of(
      late.members, [&](const Member& member) { return areas.contains(member.clue.area); });
}

/// Appends `group` to `parts`, in pieces if some of its tests still failed when others passed.
void split_by_recovery(Group group, std::vector<Group>& parts) {
  for (const RunIndex recovery : std::set(group.recoveries)) {
    const auto outlasts = [&](const Member& member) { return member.streak.last() >= recovery; };
    if (!std::ranges::any_of(group.members, outlasts)) break;
    Group early;
    Group late;
    for (const Member& member : group.members) (outlasts(member) ? late : early).add(member);
    if (early.members.empty() || !are_separable(early, late)) continue;
    parts.push_back(std::move(early));
    group = std::move(late);
  }
  parts.push_back(std::move(group));
}

class Grouper {
 public:
  explicit Grouper(Evidence& evidence) : clues_(evidence) {}

  std::vector<StreakGroup> group(std::vector<Streak> streaks) {
    for (auto streak = streaks.begin(); streak != streaks.end();) {
      const RunIndex run = streak->first();
      std::vector<Member> members;
      for (; streak != streaks.end() && streak->first() == run; ++streak) {
        Clue clue = clues_.read(run, streak->test);
        members.push_back({std::move(*streak), std::move(clue)});
      }
      std::erase_if(open_, [&](std::size_t index) { return groups_[index].ended <= run; });
      place(std::move(members));
    }

    for (Group& group : groups_) hand_over(group);
    std::vector<Group> parts;
    for (Group& group : groups_) split_by_recovery(std::move(group), parts);

    std::vector<StreakGroup> result;
    result.reserve(parts.size());
    for (Group& part : parts) result.push_back(describe(std::move(part)));
    return result;
  }

 private:
  /// The open group that the member most resembles, among those that accept it. May be null.
  Group* home_of(const Member& member) {
    Group* best = nullptr;
    for (const std::size_t index : open_) {
      Group& group = groups_[index];
      if (!group.accepts(member)) continue;
      if (best == nullptr || group.resemblance(member) > best->resemblance(member)) best = &group;
    }
    return best;
  }

  void found(std::vector<Member> members) {
    open_.push_back(groups_.size());
    groups_.push_back(group_of(std::move(members)));
  }

  /// Places the streaks that begin in one run.
  void place(std::vector<Member> members) {
    std::vector<bool> is_homeless;
    std::vector<const Clue*> unexplained;
    for (const Member& member : members) {
      is_homeless.push_back(home_of(member) == nullptr);
      if (is_homeless.back()) unexplained.push_back(&member.clue);
    }
    const std::vector<Cause> causes = cover(unexplained);

    // Each new cause founds a group, with the streaks that nothing else accounts for.
    std::map<Cause, std::vector<Member>> founders;
    std::vector<Member> others;
    for (std::size_t index = 0; index < members.size(); ++index) {
      std::vector<Cause> own = causes;
      std::erase_if(own, [&](Cause cause) { return members[index].clue.find(cause) == nullptr; });
      const bool is_founder = is_homeless[index] && own.size() == 1;
      (is_founder ? founders[own.front()] : others).push_back(std::move(members[index]));
    }
    for (auto& [cause, group] : founders) found(std::move(group));

    // All choose before any joins, so that no doubtful choice sways the next.
    std::vector<Group*> homes;
    homes.reserve(others.size());
    for (const Member& member : others) homes.push_back(home_of(member));
    std::vector<Member> causeless;
    for (std::size_t index = 0; index < others.size(); ++index) {
      if (homes[index] != nullptr) {
        homes[index]->add(std::move(others[index]));
      } else {
        causeless.push_back(std::move(others[index]));
      }
    }
    if (!causeless.empty()) found(std::move(causeless));
  }

  /// A test that outlasts the rest of its group may have been broken a second time meanwhile. Its
  /// later failures then belong to the later group, so that the earlier fault can end.
  void hand_over(Group& group) {
    for (Member& member : group.members) {
      Streak& streak = member.streak;
      const auto outlasted = group.recoveries.upper_bound(streak.last());
      if (outlasted == group.recoveries.begin()) continue;
      const RunIndex recovery = *std::prev(outlasted);
      const auto rest = std::ranges::lower_bound(streak.failed, recovery);
      if (rest == streak.failed.begin()) continue;
      const auto [heir, clue] = heir_of(streak, group, *rest);
      if (heir == nullptr) continue;
      heir->add({{streak.test, streak.last_pass, {rest, streak.failed.end()}, streak.ended}, clue});
      streak.ended = *rest;
      streak.failed.erase(rest, streak.failed.end());
    }
  }

  /// A later group, failing in `run`, whose cause reached the streak's test when that group began,
  /// and with which the test recovered.
  std::pair<Group*, Clue> heir_of(const Streak& streak, const Group& own, RunIndex run) {
    for (Group& group : groups_) {
      if (&group <= &own || group.began > run || group.ended <= run) continue;
      const Clue clue =
          clues_.read(*std::ranges::lower_bound(streak.failed, group.began), streak.test);
      if (group.can_explain(clue) && group.recoveries.contains(streak.ended)) return {&group, clue};
    }
    return {};
  }

  StreakGroup describe(Group group) const {
    std::vector<const Clue*> clues;
    for (const Member& member : group.members) clues.push_back(&member.clue);
    const std::map<Cause, double> scores = suspiciousness(clues);
    std::erase(group.causes, no_change);
    std::ranges::sort(group.causes, {}, [&](Cause cause) {
      return std::pair(-scores.at(cause), std::string_view(clues_.name_of(cause)));
    });
    StreakGroup result;
    for (const Cause cause : group.causes) result.suspects.push_back(clues_.name_of(cause));
    for (Member& member : group.members) result.streaks.push_back(std::move(member.streak));
    return result;
  }

  ClueReader clues_;
  std::vector<Group> groups_;
  std::vector<std::size_t> open_;  ///< The groups that are failing in the run being placed.
};

}  // namespace

std::vector<StreakGroup> group_streaks(Evidence& evidence, std::vector<Streak> streaks) {
  return Grouper(evidence).group(std::move(streaks));
}

}  // namespace paretest

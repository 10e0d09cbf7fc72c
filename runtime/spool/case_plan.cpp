#include "spool/case_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "spool_format.h"
#include "support/bytes.h"

namespace paretest {
namespace {

std::uint64_t hash_of(std::string_view bytes) {
  return spool_format::hash_bytes(bytes.data(), bytes.size());
}

}  // namespace

std::uint64_t command_tag(std::span<const std::string> command) {
  std::string joined;
  for (const std::string& argument : command) joined.append(argument).push_back('\0');
  return hash_of(joined);
}

void write_case_plan(const fs::path& run_folder, std::uint64_t launch_tag,
                     std::span<const std::string> ordered, std::span<const std::string> dropped) {
  using spool_format::PlanEntry;
  std::vector<PlanEntry> entries;
  entries.reserve(ordered.size() + dropped.size());
  for (const std::string& name : ordered) entries.push_back({hash_of(name), entries.size() + 1});
  for (const std::string& name : dropped) {
    entries.push_back({hash_of(name), spool_format::dropped_rank});
  }
  // The recorder takes the first entry for a name, so a name that is in both lists runs.
  std::ranges::sort(entries, [](const PlanEntry& left, const PlanEntry& right) {
    return std::tie(left.name_hash, left.rank) < std::tie(right.name_hash, right.rank);
  });

  ByteWriter body;
  for (const PlanEntry& entry : entries) {
    body.word(entry.name_hash);
    body.word(entry.rank);
  }
  ByteWriter checksum;
  checksum.word(hash_of(body.bytes()));
  write_file(run_folder / fmt::format("{:x}{}", launch_tag, spool_format::plan_suffix),
             checksum.bytes() + body.bytes());
}

}  // namespace paretest

#include "spool/spool_cache.h"

#include <fmt/core.h>

#include "spool_format.h"
#include "support/bytes.h"
#include "support/user_error.h"

namespace paretest {
namespace {

void describe(ByteWriter& out, const std::vector<std::string>& texts) {
  out.number(texts.size());
  for (const std::string& text : texts) out.text(text);
}

void describe(ByteWriter& out, const Accesses& accesses) {
  for (const auto* paths :
       {&accesses.reads, &accesses.listed, &accesses.probed, &accesses.missing, &accesses.writes}) {
    describe(out, *paths);
  }
  out.number(accesses.commands.size());
  for (const auto& command : accesses.commands) describe(out, command);
}

/// Leaves out the counts, which vary with such things as the length of the command line.
void describe(ByteWriter& out, const std::vector<PackedCounts>& lanes) {
  out.number(lanes.size());
  for (const PackedCounts& lane : lanes) {
    out.number(lane.module);
    for (ByteReader pairs(lane.bytes); !pairs.done(); pairs.number()) {
      out.number(pairs.number() + 1);
    }
    out.number(0);
  }
}

}  // namespace

const fs::path& SpoolCache::resolved(std::string_view path) {
  if (const auto known = paths_.find(path); known != paths_.end()) return known->second;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return paths_.emplace(path, error ? fs::path(path) : real).first->second;
}

std::shared_ptr<const Activity> SpoolCache::set(std::uint64_t name, std::uint32_t module,
                                                bool in_static) {
  const auto [entry, is_new] = sets_.try_emplace({name, module, in_static});
  if (!is_new) return entry->second;
  try {
    const std::string file =
        read_file(run_folder_ / fmt::format("{:x}{}", name, spool_format::set_suffix));
    const std::uint64_t checksum = ByteReader(file).word();
    std::string packed = file.substr(sizeof checksum);
    if (checksum != spool_format::hash_bytes(packed.data(), packed.size())) return nullptr;
    Activity activity;
    (in_static ? activity.static_counts : activity.counts).push_back({module, std::move(packed)});
    entry->second = shared(std::move(activity));
  } catch (const UserError&) {
    return nullptr;
  } catch (const MalformedBytes&) {
    return nullptr;
  }
  return entry->second;
}

std::shared_ptr<const Activity> SpoolCache::shared(Activity activity) {
  ByteWriter description;
  describe(description, activity.counts);
  describe(description, activity.static_counts);
  describe(description, activity);
  describe(description, activity.static_accesses);
  description.text(activity.unknown);
  std::shared_ptr<const Activity>& known = activities_[description.bytes()];
  if (!known) known = std::make_shared<const Activity>(std::move(activity));
  return known;
}

}  // namespace paretest

#include "program/module_file.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>

#include "../../plugin/counter_layout.h"
#include "program/constness.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {

using instrument::Definition;

ModuleFile::ModuleFile(const fs::path& path) : elf_(path) {
  summary_.path = path;
  summary_.needed = elf_.dynamic_strings(DT_NEEDED);
  std::vector<std::string> lists = elf_.dynamic_strings(DT_RUNPATH);
  if (lists.empty()) lists = elf_.dynamic_strings(DT_RPATH);
  for (const std::string& list : lists) {
    for (const std::string_view folder : split(list, ':')) summary_.run_paths.emplace_back(folder);
  }
  if (const std::optional<CounterRange> range = elf_.counters()) {
    summary_.has_counters = true;
    counters_ = *range;
  }
  const std::optional<std::string_view> section = elf_.section(instrument::table_section);
  summary_.has_tables = section.has_value();
  try {
    if (section) read_table(*section);
  } catch (const MalformedBytes& error) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot read the table in {}: {}", path.string(), error.what()),
                    "build the project again from clean"};
  }
}

ModuleFile::~ModuleFile() = default;

void ModuleFile::read_table(std::string_view section) {
  table_ = instrument::read_table(section);
  for (std::uint32_t index = 0; index < table_.units.size(); ++index) {
    unit_indexes_.emplace(table_.units[index].id, index);
  }
  // With --gc-sections, gold and mold keep the table of a group that they drop.
  std::erase_if(table_.definitions, [&](const Definition& definition) {
    return definition.block_count != 0 &&
           (definition.counters < counters_.begin || definition.counters >= counters_.end);
  });
  for (const Definition& definition : table_.definitions) {
    if (unit_of(definition) == DigestMap::absent) throw MalformedBytes("a unit is missing");
  }
  for (const instrument::UnknownRecord& unit : table_.unknowns) {
    summary_.unknown_units.push_back(
        {std::string(unit.source), std::string(unit.reason), unit.digest});
  }
}

std::size_t ModuleFile::first_counter(const Definition& function) const {
  return (function.counters - counters_.begin) / counter_layout::counter_bytes;
}

std::uint32_t ModuleFile::owner_of(std::size_t counter) const {
  if (owners_.empty()) {
    owners_.push_back(DigestMap::absent);
    for (std::uint32_t index = 0; index < table_.definitions.size(); ++index) {
      const Definition& function = table_.definitions[index];
      if (function.block_count == 0) continue;
      const std::size_t first = first_counter(function);
      owners_.resize(std::max(owners_.size(), first + function.block_count), DigestMap::absent);
      std::fill_n(owners_.begin() + first, function.block_count, index);
    }
  }
  return counter < owners_.size() ? owners_[counter] : DigestMap::absent;
}

std::uint32_t ModuleFile::unit_of(const Definition& definition) const {
  return unit_indexes_.find(definition.unit);
}

void ModuleFile::add_name(std::string_view name) const {
  if (name_indexes_.emplace(instrument::global_key(name), names_.size()) == names_.size()) {
    names_.push_back(name);
  }
}

std::string_view ModuleFile::external_name(Digest key) const {
  if (names_.empty()) {
    add_name("");
    for (const instrument::UnitRecord& unit : table_.units) {
      for (const std::string_view name : instrument::read_texts(unit.undefined)) add_name(name);
    }
  }
  // A unit does not list a template that it defines, yet an uninstrumented copy may have won.
  if (name_indexes_.find(key) == DigestMap::absent && !std::exchange(has_symbol_names_, true)) {
    for (const ElfSymbol& symbol : elf_.symbols()) add_name(symbol.name);
  }
  const std::uint32_t index = name_indexes_.find(key);
  return index == DigestMap::absent ? "" : names_[index];
}

bool ModuleFile::has_type(const Definition& variable, TypeKind kind) const {
  if (!constness_) constness_ = std::make_unique<Constness>(elf_);
  return constness_->has_type(variable.symbol, table_.units[unit_of(variable)].source, kind);
}

void ModuleFile::forget_counters() const {
  owners_ = std::vector<std::uint32_t>();
  constness_.reset();
}

std::shared_ptr<const ModuleFile> ModuleCache::read(const fs::path& path) {
  std::unique_lock lock(mutex_);
  const auto found = files_.find(path);
  if (found != files_.end()) return found->second;
  lock.unlock();
  auto file = std::make_shared<const ModuleFile>(path);
  lock.lock();
  return files_.try_emplace(path, std::move(file)).first->second;
}

const Module& ModuleCache::describe(const fs::path& path) {
  return read(path)->summary();
}

}  // namespace paretest

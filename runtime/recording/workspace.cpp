#include "recording/workspace.h"

#include <algorithm>
#include <array>

#include "recording/file_digest.h"
#include "support/parallel.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 5> system_library_folders = {
    "/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/local/lib64", "/usr/lib64", "/usr/lib"};

/// The first file called `name` in `folders` or in the system's, with links resolved. May be empty.
fs::path search(std::vector<fs::path> folders, const std::string& name) {
  folders.append_range(system_library_folders);
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (fs::path file = fs::canonical(folder / name, absent); !absent) return file;
  }
  return {};
}

/// The files that the words of a link flag name: "-lz", "-l:libz.a", "-Wl,-T,/path/script".
void add_files_of_flag(std::string_view flag, const std::vector<fs::path>& folders,
                       std::vector<fs::path>& files) {
  for (const std::string_view word : split(flag, ' ')) {
    if (word.starts_with("-l:")) {
      files.push_back(search(folders, std::string(word.substr(3))));
    } else if (word.starts_with("-l") || !word.starts_with('-')) {
      const std::string name(word.starts_with("-l") ? word.substr(2) : word);
      files.push_back(search(folders, "lib" + name + ".a"));
    }
    for (std::string_view piece : split(word, ',')) {
      piece.remove_prefix(piece.find('=') + 1);
      const std::string extension = fs::path(piece).extension();
      if (piece.starts_with('/') && (extension == ".a" || extension == ".o")) {
        files.emplace_back(piece);
      }
    }
  }
}

}  // namespace

std::unique_ptr<Program> Workspace::read_program(const std::vector<std::string>& modules) {
  if (modules.empty()) return nullptr;
  std::vector<fs::path> files;
  files.reserve(modules.size());
  for (const std::string& module : modules) files.push_back(build_.local(module));
  try {
    return std::make_unique<Program>(files, modules_);
  } catch (const UserError&) {
    return nullptr;
  }
}

const Program* Workspace::program(const std::vector<std::string>& modules) {
  const auto [entry, added] = programs_.try_emplace(modules);
  if (added) entry->second = read_program(modules);
  return entry->second.get();
}

void Workspace::read_ahead(const std::set<std::vector<std::string>>& programs) {
  // Each job fills an entry of its own, which exists before any starts.
  std::vector<std::function<void()>> jobs;
  for (const std::vector<std::string>& modules : programs) {
    const auto program = programs_.try_emplace(modules);
    if (!program.second || modules.empty()) continue;
    jobs.emplace_back(
        [this, entry = program.first] { entry->second = read_program(entry->first); });
    for (const fs::path& file : all_link_files(build_.local(modules.front()))) {
      const auto code = linked_code_.try_emplace(file);
      if (!code.second) continue;
      jobs.emplace_back([this, entry = code.first] {
        entry->second = read_linked_code(entry->first, build_, false);
      });
    }
  }
  in_parallel(jobs.size(), [&](std::size_t index) { jobs[index](); });
}

void Workspace::forget_counters() {
  for (const auto& [modules, program] : programs_) {
    if (program) program->forget_counters();
  }
}

const Module* Workspace::describe(const fs::path& module) {
  try {
    return &modules_.describe(module);
  } catch (const UserError&) {
    return nullptr;
  }
}

bool Workspace::is_instrumented(const fs::path& module) {
  const Module* description = describe(module);
  return description != nullptr && description->has_counters;
}

fs::path Workspace::find_library(const Module& user, const std::string& name) const {
  std::vector<fs::path> folders;
  for (std::string folder : user.run_paths) {
    replace_all(folder, "${ORIGIN}", "$ORIGIN");
    replace_all(folder, "$ORIGIN", user.path.parent_path().native());
    folders.emplace_back(folder);
  }
  // Without a run path, a test finds the project's own libraries through its environment.
  for (const Target& target : build_.targets) {
    if (target.file.filename().native().starts_with(name)) {
      folders.push_back(target.file.parent_path());
    }
  }
  return search(std::move(folders), name);
}

std::vector<fs::path> Workspace::loaded_with(const fs::path& module) {
  std::vector<fs::path> files = {module};
  for (std::size_t next = 0; next < files.size(); ++next) {
    const Module* user = describe(files[next]);
    if (user == nullptr) continue;
    for (const std::string& name : user->needed) {
      fs::path file = find_library(*user, name);
      if (!file.empty() && !std::ranges::contains(files, file)) {
        files.push_back(std::move(file));
      }
    }
  }
  return files;
}

std::vector<std::string> Workspace::instrumented_modules(const std::string& module) {
  std::vector<std::string> modules;
  for (const fs::path& file : loaded_with(build_.local(module))) {
    if (modules.empty() || is_instrumented(file)) modules.push_back(build_.portable(file.native()));
  }
  return modules;
}

std::vector<fs::path> Workspace::all_link_files(const fs::path& module) const {
  const Target* target = build_.target_at(module);
  if (target == nullptr) return {};
  const std::vector<std::string_view> items = split(target->link_inputs, ';');
  std::vector<fs::path> folders;
  for (const std::string_view item : items) {
    for (const std::string_view word : split(item, ' ')) {
      if (word.starts_with("-L/")) folders.emplace_back(word.substr(2));
    }
  }
  std::vector<fs::path> files;
  for (const std::string_view item : items) {
    if (item.starts_with('/')) {
      files.emplace_back(item);
    } else {
      add_files_of_flag(item, folders, files);
    }
  }
  return files;
}

std::vector<fs::path> Workspace::link_files(const fs::path& module) {
  std::vector<fs::path> files = all_link_files(module);
  std::erase_if(files, [&](const fs::path& file) { return linked_code(file).digest == 0; });
  return files;
}

const LinkedCode& Workspace::linked_code(const fs::path& file) {
  const auto [entry, added] = linked_code_.try_emplace(file);
  if (added) entry->second = read_linked_code(file, build_, false);
  return entry->second;
}

const std::vector<Effect>& Workspace::effects(const std::string& module) {
  const auto [entry, added] = effects_.try_emplace(module);
  const Program* code = added ? program(instrumented_modules(module)) : nullptr;
  if (code == nullptr) return entry->second;

  std::unordered_set<std::string> replaceable;
  const auto add_symbols_of = [&](const fs::path& file) {
    LinkedCode& known = linked_code_[file];
    if (known.replaceable.empty()) known = read_linked_code(file, build_, true);
    replaceable.insert(known.replaceable.begin(), known.replaceable.end());
  };
  for (const fs::path& file : loaded_with(build_.local(module))) {
    if (!is_instrumented(file)) add_symbols_of(file);
    for (const fs::path& linked : link_files(file)) {
      if (!linked_code(linked).is_shared) add_symbols_of(linked);
    }
  }
  return entry->second = find_effects(*code, replaceable);
}

Digest Workspace::library_digest(const fs::path& file) {
  // A shared library names the folder that it was built in. Its objects can be read without it.
  std::error_code absent;
  const fs::path resolved = fs::canonical(file, absent);
  const std::vector<fs::path> sources = link_files(resolved);
  const bool has_objects =
      std::ranges::any_of(sources, [](const fs::path& one) { return one.extension() == ".o"; });
  // CMake lists a module among its own inputs when it cannot name all the others.
  const bool is_complete = !std::ranges::contains(sources, resolved);
  if (!has_objects || !is_complete) return linked_code(file).digest;
  Digest digest = link_digest(resolved);
  for (const fs::path& source : sources) {
    if (!linked_code(source).is_shared) digest = combine(digest, linked_code(source).digest);
  }
  return digest;
}

Digest Workspace::link_digest(const fs::path& module) {
  Digest digest = 0;
  if (const Target* target = build_.target_at(module)) {
    for (const std::string_view item : split(target->link_inputs, ';')) {
      if (item.starts_with('-')) digest = digest_of(build_.portable(item), digest);
    }
  }
  for (const fs::path& file : link_files(module)) {
    digest = digest_of(build_.portable(file.native()), digest);
  }
  const Module* description = describe(module);
  if (description == nullptr) return digest;
  for (const std::string& name : description->needed) {
    digest = digest_of(name, digest);
    digest = digest_of(build_.portable(find_library(*description, name).native()), digest);
  }
  // dlopen() searches these too. CMake pads the list with empty entries, to edit it on installing.
  for (const std::string& folder : description->run_paths) {
    if (!folder.empty()) digest = digest_of(build_.portable(folder), digest);
  }
  for (const UnknownUnit& unit : description->unknown_units) digest = combine(digest, unit.digest);
  return digest;
}

Digest Workspace::compute_digest(InputKind kind, const std::string& portable_path) {
  const fs::path path = build_.local(portable_path);
  switch (kind) {
    case InputKind::file:
      return content_digest(path);
    case InputKind::tree:
      return tree_digest(path);
    case InputKind::presence:
      return presence_digest(path);
    case InputKind::library:
      return library_digest(path);
    case InputKind::link:
      return link_digest(path);
    case InputKind::program: {
      const Program* helper = program(instrumented_modules(portable_path));
      return helper == nullptr ? content_digest(path) : helper->digest();
    }
    case InputKind::effects: {
      Digest digest = 0;
      for (const Effect& effect : effects(portable_path)) digest = combine(digest, effect.digest);
      return digest;
    }
  }
  return 0;
}

Digest Workspace::input_digest(InputKind kind, const std::string& portable_path) {
  const auto [entry, added] = digests_.try_emplace({kind, portable_path});
  if (added) entry->second = compute_digest(kind, portable_path);
  return entry->second;
}

}  // namespace paretest

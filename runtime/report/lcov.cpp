#include "report/lcov.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <unordered_set>

#include "support/sort_unique.h"

namespace paretest {
namespace {

using LinesByFile = std::map<std::string_view, std::vector<std::uint32_t>>;

/// lcov allows only letters, digits and underscores, and joins the sections of equal names.
std::string lcov_name(std::string name, std::map<std::string, std::string>& owners) {
  const std::string original = name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  while (owners.try_emplace(name, original).first->second != original) name += '_';
  return name;
}

void append_sections(std::string& text, const std::string& name, LinesByFile& files, int count,
                     const Build& build) {
  for (auto& [file, lines] : files) {
    sort_unique(lines);
    text += fmt::format("TN:{}\nSF:{}\n", name, build.local(file).string());
    for (const std::uint32_t line : lines) {
      fmt::format_to(std::back_inserter(text), "DA:{},{}\n", line, count);
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), lines.size() * count);
  }
}

/// Every line of the project's own code in the recorded programs.
LinesByFile all_lines(const Suite& suite, Workspace& workspace) {
  std::set<const Program*> programs;
  for (const Test& test : suite.tests) {
    if (test.state == nullptr || !test.state->recording.program) continue;
    programs.insert(workspace.program(test.state->recording.program->modules));
  }
  programs.erase(nullptr);
  LinesByFile files;
  for (const Program* program : programs) {
    for (FunctionIndex function = 0; function < program->functions().size(); ++function) {
      for (std::uint32_t block = 0; block < program->functions()[function].block_count; ++block) {
        for (const SourceLine& line : program->lines(function, block)) {
          if (line.line != 0) files[program->files()[line.file]].push_back(line.line);
        }
      }
    }
  }
  std::erase_if(files,
                [&](const auto& file) { return !workspace.build().is_product_source(file.first); });
  return files;
}

}  // namespace

std::string lcov_tracefile(const Suite& suite, const Requirements& requirements,
                           Workspace& workspace) {
  const auto add_group = [&](LinesByFile& files, const std::vector<SourceLine>& group) {
    for (const SourceLine& line : group) files[requirements.files[line.file]].push_back(line.line);
  };
  std::string text;
  std::map<std::string, std::string> owners;
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    LinesByFile files;
    for (const auto group : requirements.covers[test]) add_group(files, requirements.groups[group]);
    append_sections(text, lcov_name(suite.tests[test].name, owners), files, 1, workspace.build());
  }

  LinesByFile reached;
  for (const std::vector<SourceLine>& group : requirements.groups) add_group(reached, group);
  LinesByFile missed = all_lines(suite, workspace);
  for (auto& [file, lines] : missed) {
    const std::unordered_set<std::uint32_t> hit(reached[file].begin(), reached[file].end());
    std::erase_if(lines, [&](std::uint32_t line) { return hit.contains(line); });
  }
  std::erase_if(missed, [](const auto& file) { return file.second.empty(); });
  append_sections(text, "", missed, 0, workspace.build());
  return text;
}

}  // namespace paretest

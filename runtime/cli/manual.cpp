#include "cli/manual.h"

#include <fmt/core.h>

#include "support/text.h"

namespace paretest {
namespace {

constexpr const char* manual_ending = R"(.SH ENVIRONMENT
These are read by
.BR ctest (1)
in a build that includes Paretest.
.TP
.B PARETEST_BUDGET
What a run may spend: a time such as 30s or 1m30s, a share of the full suite's time such as 10%,
instructions such as 2e9instr,
.B affected
for all that a change can break, or
.B all
(the default).
.TP
.B PARETEST_DB
The history file.
.TP
.B PARETEST_SHARD
This job's part of the plan, such as 2/4.
.TP
.B PARETEST_OBSERVE
With 1, everything runs, and the summary says what the budget would have missed.
.SH FILES
.TP
.I .paretest/history.db
The history, in the source tree unless PARETEST_DB names another file.
.SH SEE ALSO
.BR cmake (1),
.BR ctest (1),
and the pages in
.I share/doc/paretest/docs
below the installation's prefix.
)";

/// `text` as literal roff lines.
std::string roff(std::string_view text) {
  std::string result;
  for (const std::string_view piece : split(text, '\n')) {
    std::string line(piece);
    replace_all(line, "\\", "\\e");
    replace_all(line, "-", "\\-");
    replace_all(line, "'", "\\(aq");
    result += fmt::format("\\&{}\n", line);
  }
  return result;
}

void describe_in_manual(std::string& page, const std::string& parent, const Command& command) {
  if (command.summary.empty()) return;
  const std::string path = parent + " " + command.name;
  page += fmt::format(".SS {}{}", roff(path), roff(command.summary));
  for (const Option& option : command.options) {
    std::string heading = option.names + (option.value.empty() ? "" : " " + option.value);
    replace_all(heading, ",-", ", -");
    page += fmt::format(".TP\n.B {}{}", roff(heading), roff(option.help));
  }
  if (!command.examples.empty()) page += fmt::format(".PP\n.nf\n{}.fi\n", roff(command.examples));
  for (const Command& subcommand : command.subcommands) describe_in_manual(page, path, subcommand);
}

/// A word that may be typed next.
struct Word {
  std::string text;
  std::string help;
  bool takes_value = false;
};

/// What may follow a command, such as "paretest faults".
struct Context {
  std::string path;
  std::vector<Word> subcommands;
  std::vector<Word> options;
};

/// Adds the contexts of `command` and all below it. A subcommand also takes its parent's `options`.
void add_contexts(std::vector<Context>& contexts, const std::string& path, const Command& command,
                  std::vector<Word> options) {
  for (const Option& option : command.options) {
    for (const std::string_view name : split(option.names, ',')) {
      if (name.starts_with('-')) {
        options.push_back({std::string(name), option.help, !option.value.empty()});
      }
    }
  }
  Context context{path, {}, options};
  for (const Command& subcommand : command.subcommands) {
    if (subcommand.summary.empty()) continue;
    context.subcommands.push_back({subcommand.name, subcommand.summary});
    add_contexts(contexts, path + " " + subcommand.name, subcommand, options);
  }
  contexts.push_back(std::move(context));
}

std::vector<Context> list_contexts(const std::vector<Command>& commands) {
  std::vector<Context> contexts;
  add_contexts(contexts, "paretest", {.subcommands = commands},
               {{"--help", "Describe the command"}});
  contexts.back().options.push_back({"--version", "Print the version"});
  return contexts;
}

std::string shell_quoted(std::string text) {
  replace_all(text, "'", "'\\''");
  return "'" + text + "'";
}

/// A shell function that sets the arrays `subcommands` and `flags`, and the text `valued`, for the
/// command named by its argument, and fails if there is no such command. Both shells read it.
std::string context_function(const std::vector<Command>& commands, bool with_help) {
  const auto array = [with_help](const std::vector<Word>& words) {
    std::string text;
    for (const Word& word : words) {
      const std::string help = word.help.substr(0, word.help.find('\n'));
      text += " " + shell_quoted(with_help ? word.text + ":" + help : word.text);
    }
    return text;
  };
  std::string script = "_paretest_context() {\n  case $1 in\n";
  for (const Context& context : list_contexts(commands)) {
    std::string valued;
    for (const Word& option : context.options) {
      if (option.takes_value) valued += " " + option.text;
    }
    script += fmt::format(
        "    '{}')\n      subcommands=({} )\n      flags=({} )\n      valued='{} ' ;;\n",
        context.path, array(context.subcommands), array(context.options), valued);
  }
  return script + "    *) return 1 ;;\n  esac\n}\n";
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH PARETEST 1\n"
      ".SH NAME\nparetest \\- regression test selection for CTest\n"
      ".SH SYNOPSIS\n.B paretest\n.I COMMAND\n.RI [ OPTION ]...\n"
      ".SH DESCRIPTION\n{}"
      "A project includes its CMake module, and ctest then records and selects by itself.\n"
      "The commands below inspect and maintain what was recorded.\n"
      ".SH COMMANDS\n",
      roff(program_summary));
  for (const Command& command : commands) describe_in_manual(page, "paretest", command);
  return page + manual_ending;
}

std::string bash_completion(const std::vector<Command>& commands) {
  return "# shellcheck shell=bash\n" + context_function(commands, false) + R"script(
_paretest() {
  local named=paretest word subcommands flags valued
  _paretest_context "$named"
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if _paretest_context "$named $word"; then named+=" $word"; fi
  done
  COMPREPLY=()
  if [[ $valued == *" $3 "* ]]; then
    return 0
  elif [[ $2 == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "${flags[*]}" -- "$2")
  else
    mapfile -t COMPREPLY < <(compgen -W "${subcommands[*]}" -- "$2")
  fi
}
complete -o default -F _paretest paretest
)script";
}

std::string zsh_completion(const std::vector<Command>& commands) {
  return "#compdef paretest\n" + context_function(commands, true) + R"script(
local named=paretest word valued
local -a subcommands flags
_paretest_context $named
for word in ${words[2,CURRENT-1]}; do
  if _paretest_context "$named $word"; then named+=" $word"; fi
done
if [[ $valued == *" ${words[CURRENT-1]} "* ]]; then
  _files
elif [[ ${words[CURRENT]} == -* ]]; then
  _describe option flags
else
  _describe command subcommands || _files
fi
)script";
}

}  // namespace paretest

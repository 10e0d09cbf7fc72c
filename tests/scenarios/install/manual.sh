#!/usr/bin/env bash
# The manual page and the completions know every command and option that --help does.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

share=$paretest_prefix/share
run groff -man -Tascii -P-cbou -ww "$share/man/man1/paretest.1"
expect_no '^(troff|an[.a-z]*):'
cp output manual
# shellcheck source=/dev/null
source "$share/bash-completion/completions/paretest"

# completions WORD...: what bash offers for the last word.
completions() {
  COMP_WORDS=(paretest "$@") COMP_CWORD=$#
  _paretest paretest "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

run paretest --help
commands=$(sed -En '/^Subcommands/,/^$/s/^  ([a-z-]+) .*/\1/p' output | xargs)
expect_equal "$(completions '')" "$commands"
expect_equal "$(completions cmake-m)" cmake-module
for command in $commands; do
  expect "^ +paretest $command\$" manual
  run paretest "$command" --help
  while read -r option; do
    [[ " $(completions "$command" --) " == *" $option "* ]] || fail "$command lacks $option"
    [[ $option == --help ]] || expect "^ +(-., )?$option\\b" manual
  done < <(sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p' output)
done
expect_equal "$(completions select --build '')" ''

# zsh's own helpers need a terminal, so these print what they are given.
# shellcheck disable=SC2016
run zsh -fc '_describe() { print -l -- ${(P)2}; }; words=(paretest select --); CURRENT=3
  complete() { source $1; }; complete $0' "$share/zsh/vendor-completions/_paretest"
expect '^--budget:.'

#!/usr/bin/env bash
# The commands that README.md shows are taken from it and run, and print what it says they print.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

# block LANGUAGE: the README's code in that language.
block() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$checkout/README.md"
}

# Paretest is built already, and CI itself starts tests/run.
expect_equal "$(block sh | cut -d' ' -f1 | xargs)" 'examples/demo tests/run'
expect '^step tests/run( |$)' "$checkout/.ci/run"
CMAKE_CXX_COMPILER_LAUNCHER=ccache run "$checkout/examples/demo" --use "$paretest_prefix" src
expect '100% tests passed'
expect 'Median.OfAnEvenCountLiesBetween \(Failed\)'
expect 'Median.OfAnEvenCountLiesBetween' src/build/report.html
expect_equal "$(grep Paretest src/CMakeLists.txt | grep -v '^#')" "$(block cmake)"

# Masks what depends on the machine's speed: times, and what a share of the time buys.
steady() {
  sed -E 's/[0-9.]+ (us|ms|s)\b/TIME/g; /budget 10%/s/ran [0-9]+/ran N/
    /kept|left out/{s/ \(.*//; s/[0-9.]+/N/}'
}

rm -r src/.paretest
commands=0
while IFS= read -r line <&3; do
  if [[ $line == '$ '*'# after a slip'* ]]; then
    replace src/statistics.cpp 'numbers[middle - 1] + ' 'numbers[middle] + '
    build_dir=src/build build
    run_failing env -C src/build bash -c "${line#$ }"
    ((++commands))
  elif [[ $line == '$ '* ]]; then
    run env -C src/build bash -c "${line#$ }"
    ((++commands))
  elif [[ -n $line ]]; then
    steady <output >printed
    grep -qxF "$(steady <<<"$line")" printed || fail "the README shows: $line"
  fi
done 3< <(block console)
expect_equal "$commands" 3

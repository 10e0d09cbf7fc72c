#!/usr/bin/env bash
# The commands of the recipes in docs/ci.md work. Folders stand in for caches and artifacts.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

# recipe HEADING: the first code block under it.
recipe() {
  awk -v heading="## $1" '$0 == heading { found = 1 }
    found && /^```/ { if (inside++) exit; next }
    inside' "$checkout/docs/ci.md"
}

# job FILE NAME: runs the shell commands of that job, in src/, with $shard as its number.
job() {
  awk -v job="$2:" '/^(  )?[a-z]+:$/ && $1 != "script:" { inside = $1 == job }
    inside && (sub(/^      - run: /, "") || sub(/^    - /, ""))' "$1" |
    sed "s/\${{ matrix.shard }}/${shard:-}/" >job.sh
  [[ -s job.sh ]] || fail "$1 has no commands for $2"
  (cd src && CI_NODE_INDEX=${shard:-} CI_NODE_TOTAL=3 bash -e ../job.sh) >output 2>&1
}

github_pipeline() {
  local -x PARETEST_DB
  local shard
  PARETEST_DB=$(sed -n 's/^  PARETEST_DB: //p' github.yml)
  job github.yml start || fail 'start'
  mv src/history.db start.db
  rm -rf src/shards
  for shard in 1 2 3; do
    cp start.db src/history.db
    job github.yml test || verdict=failed
    mkdir -p "src/shards/shard-$shard"
    mv src/history.db "src/shards/shard-$shard"
  done
  cp start.db src/history.db
  job github.yml merge || fail 'merge'
}

gitlab_pipeline() {
  local shard
  job gitlab.yml start || fail 'start'
  mv src/history.db start.db
  for shard in 1 2 3; do
    cp start.db src/history.db
    job gitlab.yml test || verdict=failed
  done
  cp start.db src/history.db
  job gitlab.yml merge || fail 'merge'
}

slurm_pipeline() {
  (cd src && PATH=$scratch/bin:$PATH bash ../slurm.sh) >output 2>&1 || verdict=failed
  expect 'added 3 runs'
  expect_no 'did not (arrive|finish)'
}

recipe 'GitHub Actions' >github.yml
recipe 'GitLab CI' >gitlab.yml
recipe 'A Slurm array' >slurm.sh
run shellcheck --shell=sh slurm.sh
actionlint=$(PATH=$PATH:$paretest_prefix/actionlint/bin command -v actionlint || true)
if [[ -n $actionlint ]]; then
  run "$actionlint" github.yml
else
  echo 'SKIPPED: actionlint is not installed'
fi

mkdir bin
cat >bin/sbatch <<'END'
#!/usr/bin/env bash
[[ $* =~ --array=1-([0-9]+) ]] && cat >task.sh || exit 9
for task in $(seq "${BASH_REMATCH[1]}"); do SLURM_ARRAY_TASK_ID=$task sh -e task.sh || status=1; done
exit "${status:-0}"
END
chmod +x bin/sbatch

write_shop <<<'add_test(NAME all COMMAND unit)'
for folder in build build-{1,2,3}; do build_dir=src/$folder configure -DCMAKE_BUILD_TYPE=Debug; done
export PARETEST_BUDGET=affected

for system in github gitlab slurm; do
  verdict=passed
  "${system}_pipeline"
  expect_equal "$system $verdict $(cases_run | fold -w1 | sort | tr -d '\n')" "$system passed ABCDEF"
  mv src/history.db "$system.db"
done

replace shop.cpp 'return 3' 'return 33'
for system in github gitlab slurm; do
  verdict=passed
  mv "$system.db" src/history.db
  "${system}_pipeline"
  expect_equal "$system $verdict $(cases_run)" "$system failed C"
  PARETEST_DB=src/history.db run_json paretest faults --json
  expect_json '[.faults[] | [.state, .tests]] == [["open", ["unit:Shop.C"]]]'
done

#!/usr/bin/env bash
# front, select, minimize and compare on a problem file: Yoo and Harman's example, with a fault.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

cat >suite.json <<'EOF'
{"format": "paretest-problem/1", "requirements": 10, "faults": 1, "tests": [
 {"name": "T1", "cost": 4, "covers": [0, 1, 2, 3, 4, 5, 6, 7]},
 {"name": "T2", "cost": 5, "covers": [0, 1, 3, 4, 5, 6, 7, 8, 9]},
 {"name": "T3", "cost": 3, "covers": [8, 2, 1, 0], "faults": [0]},
 {"name": "T4", "cost": 3, "covers": [0, 1, 2, 3, 4]}]}
EOF
two=(--problem suite.json --objectives "cost,coverage")

run_json paretest front "${two[@]}" --json
expect_json '.exact and [.points[] | [.cost, .coverage]] == [[3, 5], [4, 8], [5, 9], [8, 10]]'
run_json paretest front "${two[@]}" --algorithm greedy --json
expect_json '(.exact | not) and [.points[].tests] == [[0], [0, 1]]'
run paretest front "${two[@]}"
expect '^ +4 .* 8 .*<- elbow$'
expect '^4 points for 4 tests, proved exact$'
run_json paretest front --problem suite.json --json
expect_json '.points | any(.tests == [2])'

run_json paretest select "${two[@]}" --budget 5 --json
expect_json '.tests == [1] and .coverage == 9 and .bound == 9 and .optimal and .apfd == null'
run_json paretest select --problem suite.json --budget 5 --json
expect_json '.tests == [2] and .faults == 1 and .bound == 9 and .optimal'
run_json paretest select --problem suite.json --budget 5 --fault-weight 10 --json
expect_json '.tests == [1]'
run_json paretest select --problem suite.json --budget 0 --json
expect_json '.tests == [] and .optimal'
run paretest select --problem suite.json --budget 8
expect '^order +APFD 0.750, APFDc 0.812$'
expect '^2 of 4 tests chosen, 2 omitted: optimal$'

run_json paretest minimize --problem suite.json --coverage 85% --json
expect_json '.cost == 5 and .bound == 5 and .optimal'
run_json paretest minimize --problem suite.json --algorithm greedy --json
expect_json '.cost == 9 and .bound == 8 and (.optimal | not)'

run_json paretest compare "${two[@]}" --runs 2 --json
expect_json '.reference.size == 4 and [.algorithms[].undominated.mean] == [4, 1, 4, 4]'
run paretest compare --problem suite.json --coverage 100% --runs 2
expect 'auto against greedy +always lower'

sed 's/"cost": 5/"cost": -5/' suite.json >negative.json
run_failing paretest front --problem negative.json
expect_equal "$status" 3
expect 'test 1 \(T2\): field "cost"'
run_failing paretest select --problem suite.json --budget 30s
expect_equal "$status" 2
expect "cost unit"
run_failing paretest select --problem suite.json --budget 5 --shard 1/2
expect "no jobs or shards"
run_failing paretest selct
expect_equal "$status" 2
expect '^paretest: error: .*selct'
run_failing paretest minimize --problem suite.json --algorithm nsga2
expect 'auto, greedy, genetic, hgs, delayed-greedy'

echo '{"format": "paretest-problem/1", "requirements": 0, "tests": []}' >empty.json
run_json paretest front --problem empty.json --json
expect_json '.exact and .points == []'
run_json paretest minimize --problem empty.json --json
expect_json '.tests == [] and .optimal'

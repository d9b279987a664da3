#!/usr/bin/env bats
# The error rates of the verdicts, on seeded simulations.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# rate OUTCOME: its percentage in the calibration's output, rounded down.
rate() { sed -n "s/^  $1 *\([0-9]*\)\..*/\1/p" <<<"$output"; }

# rates_hold SIMULATION
rates_hold() {
    expect 0 python3 "$top/tests/support/calibration.py" --simulate "$1" --draws 60
    (($(rate 'identical: regression') <= 5 && $(rate 'slower pass: named') >= 85))
    (($(rate 'faster pass: regression') <= 5 && $(rate 'many faster: regression') <= 5))
    (($(rate 'one run: regression') <= 5 && $(rate 'summary: regression') <= 5))
    (($(rate 'slower build: regression') >= 70))
    printed 'slower build: no-change        0.0%'
}

@test "the error rates hold on a simulated shared machine" {
    rates_hold shared
}

@test "the error rates hold where each compile has its own luck" {
    rates_hold compiles
}

@test "the error rates hold in Swift's few long compiles, of which any may fill the cache" {
    rates_hold swift
}

@test "the error rates hold in a simulated replay" {
    expect 0 python3 "$top/tests/support/calibration.py" --simulate replay --runs 5 --draws 40
    (($(rate 'identical: regression') + $(rate 'identical: improvement') <= 5))
    (($(rate 'slower pass: named') >= 95 && $(rate 'slower build: regression') == 100))
}

@test "the calibration sizes a pass over all its jobs, whether or not they race" {
    # Of 100 s, "large" has 16 and "middle" has 8, each half in a job that races.
    PYTHONPATH=$top/tests/support expect 0 python3 -B -c '
from calibration import Key, Run, middle_passes
build = Run({Key("m", race, "", race, "", "swift", name, "cpu", "s", "sum", ""): seconds
             for race in ("", "index") for name, seconds in [("job", 50), ("large", 8), ("middle", 4)]})
print(*middle_passes([build], 0.005, 0.1))'
    output_is middle
}

#!/usr/bin/env bats
# The laws of the pipeline, and every reader against a second implementation.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "law 1: piping records gives what reading the directory gives" {
    python3 "$top/tests/support/laws.py" pipe
}

@test "law 2: the order of the files and the number of threads change no byte" {
    python3 "$top/tests/support/laws.py" order
}

@test "law 3: merged shards equal the merged whole" {
    python3 "$top/tests/support/laws.py" shards
}

@test "an archive gives what its directory gives, whatever the order of its members" {
    needs_library libarchive
    python3 "$top/tests/support/laws.py" archives
}

@test "random builds average to what exact arithmetic gives" {
    python3 "$top/tests/support/laws.py" averages
}

@test "every file in testdata has the totals that the oracle finds" {
    expect 0 python3 "$top/tests/support/oracle.py" "$data"/{swift,clang,llvm,oxcaml/*/,oxcaml-reconstructed}
    output_is "llvm=1 oxcaml=11 swift=$(find "$data/swift" -name '*-swift-*' | wc -l) trace=$(find "$data/clang" -type f | wc -l)"
}

@test "so has every report of gcc, rustc and OCaml there" {
    expect 0 python3 "$top/tests/support/oracle.py" "$data"/{gcc,rustc,ocaml}
    count() { find "$data/$1" -type f -name "$2" | wc -l; }
    output_is "gcc=$(($(count gcc words.txt) + 2)) ocaml=$(count ocaml '*') rustc=2 sarif=$(count gcc '*.sarif') statistics=2"
}

@test "every file in STATS_SAMPLES has the totals that the oracle finds" {
    [ -d "${STATS_SAMPLES:-}" ] || skip "STATS_SAMPLES names no directory of more compiler output"
    expect 0 python3 "$top/tests/support/oracle.py" "$STATS_SAMPLES"
    [ -n "$output" ]
    expect 0 stats-merge "$STATS_SAMPLES"
}

@test "input that outgrows memory's share gives the same sums, and leaves no temporary file" {
    python3 -c '
keys = ",".join(f"\"G.K{key}\": {2**63 + key}" for key in range(1000))
for job in range(500):
    open(f"stats-1-swift-frontend-M-f{job}-t-o-O-1.json", "w").write("{" + keys + "}")'
    mkdir tmp
    expect 0 env TMPDIR=tmp stats-merge .
    has_line "M,G.K999,$(python3 -c 'print(500 * (2**63 + 999))')"
    [ -z "$(ls -A tmp)" ]
    refuses "set TMPDIR" env TMPDIR=absent stats-merge .
}

#!/usr/bin/env bats
# stats-history --show, on stored notes with round figures.
# shellcheck source=tests/support/history.bash
source "$BATS_TEST_DIRNAME/../support/history.bash"

# The ends' three rounds are 10 ± 0.2%, so the margin is 4.303 * 0.2 / sqrt(3) + 0.1 * 1.1 = 0.607.
# The step's six have a deviation of 0.0894: 2.571 * 0.0894 / sqrt(6) + 0.1 * 1.08 = 0.202.
# The creep is 1.10 / 1.08, or 1.85%.

@test "a history in format 1 still opens, and a subject cannot control the terminal" {
    stored_history
    expect 0 stats-history --show
    has_line "1 step in $(short v1.0)..$(short main) (8 commits) of: make"
    has_line 'gcc 12.2.0, Linux x86_64, --prepare ./configure'
    has_line "$(short main~2) =Finish <b>the</b> parser </script> \x1b[31m"
    has_line '    CPU time +8.0% ± 0.2, code size +5.0%'
    has_line '    parser.h:3 now includes <regex>, in 8 files'
    has_line '    It may be the commit before, which does not build.'
    has_line "Does not build: $(short main~3) Begin the parser"
    output=$(tr -s ' ' <<<"$output")
    has_line "at $(short v1.0) 2.00 s 100 MiB 200 KiB"
    has_line 'creep +1.9% ± 0.7 0.0% ± 0.5 0.0%'
    printed "total, to $(short main) +10.0% ± 0.6 "
    printed "$(short main~2) 2026-01-07 +8.6% ± 0.4 "
}

@test "JSON and CSV have the same figures, and a subject is no formula" {
    stored_history
    expect 0 stats-history --show --format json
    json_is '[round(x, 2) for x in d["series"][0]["totals"][0]["total"]["cpu"]["ci_pct"]]' '[9.39, 10.61]'
    json_is '[(s["rounds"], s["metrics"]) for s in d["series"][0]["steps"]]' "[(6, ['cpu', 'code'])]"
    json_is '[(c["position"], c["links"]) for c in d["series"][0]["commits"]]' \
        '[(0, 0), (4, 1), (5, None), (6, 1), (8, 1)]'
    json_is 'd["series"][0]["releases"]' "[{'name': 'v1.0', 'position': 0}]"
    expect 0 stats-history --show --format csv -o ../history.csv
    output=$(python3 -c 'import csv, sys
for row in csv.DictReader(sys.stdin):
    print(row["kind"], row["cpu_pct"], row["code_high_pct"], row["subject"][:5], sep="|")' <../history.csv)
    output_is 'level|0|0|Start' 'level|0.5|0|Renam' 'failed|||Begin' "level|8.6|5|'=Fin" \
        'level|10|5|Tidy ' "step|8|5|'=Fin" 'creep|1.852|0|Tidy ' 'total|10|5|Tidy '
}

@test "a range and a threshold choose what is shown" {
    stored_history
    expect 0 stats-history --show main~4..
    printed "1 step in $(short main~4)..$(short main) (4 commits)"
    # No pair spans these, so two are multiplied: 1.08 * 1.008.
    contains "$(tr -s ' ' <<<"$output")" "total, to $(short main) +8.9% ± 0.5"
    expect 0 stats-history --show --threshold 9
    printed '0 steps'
    refuses 'no measurements of these commits are stored' stats-history --show main~8..main~6
}

@test "a line that cannot be read is named and left out, and an editor's changes do no harm" {
    stored_history
    expect 0 stats-history --show
    clean=$output
    git notes --ref compiler-stats show main >../note
    { printf '\xef\xbb\xbf' && sed 's/$/\r\n/' ../note && printf '%s\n' 'hello' '{"format":2}' &&
        sed -n '1s/\[[0-9.]*,/[-100,/p' ../note; } >../edited
    as_someone notes --ref compiler-stats add -f -C "$(git hash-object -w ../edited)" main
    expect 0 stats-history --show
    [ "$output" = "$clean" ]
    said "a line of the note of $(short main) is left out: column 5"
    said 'a later release wrote it'
    said 'a change in "cpu" is not a number above -100'
}

@test "mistakes are refused before any build" {
    stored_history
    refuses 'give a range' stats-history -- make
    refuses 'not of the form A..B' stats-history main -- make
    refuses 'not of the form A..B' stats-history v1.0...main -- make
    refuses "there is no revision 'v2'" stats-history v2..main -- make
    refuses 'give the older one first' stats-history main..v1.0 -- make
    refuses 'put -- before the build command' stats-history v1.0.. make
    refuses 'give the build command' stats-history v1.0..
    refuses 'takes no build command' stats-history --show -- make
    refuses 'leaves nothing to search for' stats-history --gate Parse v1.0.. -- make
    refuses 'stats-compare: unknown' stats-history --compare-option=--colour v1.0.. -- make
    refuses '--push needs --record' stats-pr -o ../out --push origin -- make
    git clone -q --depth 3 "file://$PWD" ../shallow
    cd ../shallow
    refuses 'this clone is shallow' stats-history HEAD~8.. -- make
    left_nothing
}

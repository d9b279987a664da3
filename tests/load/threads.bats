#!/usr/bin/env bats
# Every reading tool on several threads. Under ThreadSanitizer, a race ends a tool with status 66.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# Two repetitions of every format that a walk reads, each file twice.
every_format() {
    local run copy place
    for run in 1 2; do
        for copy in 1 2; do
            place=all/run-$run/$copy
            mkdir -p "$place"
            cp -R "$data"/{gcc,llvm,ocaml,rustc,swift-trace,oxcaml-reconstructed,profiles} \
                "$data/clang/14" "$data/stored/1/replayed/run-1/stats-jobs" "$place"
            chmod -R u+w "$place"
            echo 'main;parse 12' >"$place/a.folded"
            echo '{"parse": "3ms"}' >"$place/a.json"
            printf '%s\n' pass,time parse,3ms >"$place/a.csv"
        done
        cp "$data/stored/1/wrapped/run-1/stats-run.json" "all/run-$run"
    done
}

# same_on_threads COMMAND...
same_on_threads() {
    "$@" -j 1 -o one 2>/dev/null
    expect 0 "$@" -j 4 -o four
    cmp one four
}

@test "a directory of every format" {
    every_format
    same_on_threads stats-collect all
    same_on_threads stats-merge all --by module,pass,entity --exclude-stat 'sys$'
    same_on_threads stats-compare all all
    same_on_threads stats-flame all
    same_on_threads stats-export --format trace all
    expect 0 process-stats-dir --compare-stats-dirs "$data/swift/old" "$data/swift/old"
}

@test "archives, alone and among files" {
    needs_library libarchive
    every_format
    tar -czf all.tar.gz all
    same_on_threads stats-collect all.tar.gz
    python3 -m zipfile -c all.zip all
    gzip -c "$data/clang/19/checksum.json" >index.json.gz
    same_on_threads stats-merge all.tar.gz all.zip index.json.gz all
}

@test "records that outgrow memory, from several files" {
    local part
    for part in 1 2 3 4; do
        # 20 bytes each in the spool.
        awk -v part="$part" 'BEGIN {
            print "run,module,file,pass,metric,unit,value"
            for (i = 0; i < 120000; i++) printf "1,m,%d-%d,p%d,size,B,1e10\n", part, i / 100, i % 100
        }' >"$part.csv"
    done
    expect 0 stats-merge -j 4 ./?.csv --by pass
    has_line p99,48000000000000
}

@test "damaged files" {
    every_format
    truncate -s 900 all/run-?/?/{14/checksum.json,llvm/checksum.stats}
    same_on_threads stats-merge all --keep-going
    refuses '8 files could not be used' stats-merge all -j 4
}

@test "progress on a terminal" {
    every_format
    mkfifo slow.csv
    # The pipe keeps one thread waiting until the line has been drawn.
    {
        echo run,module,file,pass,metric,unit,value
        sleep 1.5
        echo 1,m,f,p,time,s,1
    } >slow.csv 3>&- &
    expect 0 python3 "$top/tests/support/terminal.py" stats-merge -j 4 -o summary.csv all/run-1 slow.csv
    printed ' files'
    printed 'status 0'
}

#!/usr/bin/env bats
# Reading Swift's and LLVM's counters and timers.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "each kind of key gets its pass, metric and unit" {
    swift_job d App a.swift '"AST.NumDecls": 3, "LLVM.NumLLVMBytesOutput": 10,
        "Frontend.WallClockMicroseconds": 1500, "AST.NumSourceLinesPerSecond": 7,
        "time.swift.SIL verification, pre.wall": 2.49e-04, "time.swift.a/b.mem": -3.2e+02,
        "time.swift-frontend.App-a.swift-macos14.0-o-O.instr": 1.1779578389000000e+10'
    expect 0 stats-merge --format long d
    output_is module,pass,metric,unit,value \
        App,AST.NumDecls,count,count,3 \
        App,AST.NumSourceLinesPerSecond,rate,1/s,7 \
        App,Frontend.WallClockMicroseconds,wall,s,0.0015 \
        App,LLVM.NumLLVMBytesOutput,bytes,B,10 \
        App,swift-frontend,instructions,count,11779578389 \
        'App,"swift.SIL verification, pre",wall,s,0.000249' \
        'App,swift.a\/b,mem,B,-320'
}

@test "repeated keys are added, peaks are not, and rates are left out" {
    for file in a b; do
        swift_job d M $file '"regalloc.NumRemats": 1868, "regalloc.NumRemats": 81,
            "Frontend.MaxMallocUsage": 60, "sroa.MaxUses": 4, "sroa.MaxUses": 5,
            "Sema.DefaultAndMaxAccessLevelRequest": 2, "cvp.NumMinMax": 1,
            "AST.NumSourceLinesPerSecond": 100'
    done
    expect 0 stats-merge --by pass d
    output_is pass,bytes,count ,B,count Frontend.MaxMallocUsage,60, \
        Sema.DefaultAndMaxAccessLevelRequest,,4 cvp.NumMinMax,,2 regalloc.NumRemats,,3898 \
        sroa.MaxUses,,5
}

@test "integers stay exact to 64 bits and beyond" {
    swift_job d M a '"A.Big": 18446744073709551615, "A.Odd": 9007199254740993'
    swift_job d M b '"A.Big": 1'
    expect 0 stats-merge <(stats-collect d)
    has_line M,A.Big,18446744073709551616
    has_line M,A.Odd,9007199254740993
}

@test "a sum that is out of range is an error" {
    swift_job d M a '"A.Big": 9e21, "A.Big": 9e21'
    refuses "A.Big.count is too large" stats-merge d
}

@test "the driver is not added to its subprocesses, nor a phase to its job" {
    swift_job d M a '"time.swift.sema.wall": 1, "time.swift-frontend.M-a-linux-o-O.wall": 2'
    echo '{"time.swift-driver.M-all-linux-o-O.wall": 9}' >d/stats-1-swift-driver-M-all-linux-o-O-1.json
    expect 0 stats-merge --by module d
    output_is module,wall ,s M,2
}

@test "a job's instructions are counted once, though it reports them twice" {
    swift_job d M a '"Frontend.NumInstructionsExecuted": 50, "time.swift-frontend.M-a.instr": 11'
    swift_job d M b '"time.swift-frontend.M-b.instr": 7'
    expect 0 stats-merge --by module d
    has_line M,57
}

@test "real Swift: a failure is seen, a dependency scan is none, and an unclean build is flagged" {
    expect 0 stats-merge --by module "$data/swift/failed"
    said "Geometry.swift: failed to compile"
    printed failed-jobs
    grep -q '"Frontend.NumProcessFailures": 1' "$data"/swift/dependency-scan/*-all-*
    expect 0 stats-merge "$data/swift/dependency-scan"
    [ -z "$stderr" ]
    expect 0 stats-merge "$data/swift/up-to-date"
    said "its object file was up to date"
}

@test "LLVM stats are known by name or by their first key, and may be several objects" {
    mkdir -p d/lib
    printf '{\n}\n{\n\t"licm.NumHoisted": 2\n}\n{\n\t"licm.NumHoisted": 3\n}\n' >d/lib/a.txt
    printf '{"time.pass.aa.wall": 1e-3, "time.pass.aa.wall": 2e-3}' >d/b.stats
    echo '{}' >d/c.stats
    expect 0 stats-merge --by module,file,pass d
    output_is module,file,pass,wall,count ,,,s,count .,b.stats,pass.aa,0.003, \
        lib,lib/a.txt,licm.NumHoisted,,5
}

@test "a byte-order mark and CRLF change nothing" {
    cp -R "$data/swift/every-key" "$data/llvm" .
    stats-merge every-key llvm >clean.csv
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' every-key/* llvm/*
    stats-merge every-key llvm | cmp - clean.csv
}

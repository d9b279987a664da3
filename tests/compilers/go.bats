#!/usr/bin/env bats
# Go: its packages and phases, in a wrapped build and in a replay.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

# The packages that need no runtime, so that -a is quick.
enter_go() {
    needs go
    export GOCACHE=$BATS_TEST_TMPDIR/cache GOFLAGS='' GOPROXY=off GOTOOLCHAIN=local
    enter_project go
    rm main.go
    mkdir user
    printf '%s\n' 'package user' 'import "example.org/hello/util"' 'var X = util.Twice(1)' >user/user.go
}

bench() {
    printf '%s\n' 'commit: go1.19.8' 'goos: linux' 'goarch: amd64'
    printf "BenchmarkCompile:$1:%s 1 %s ns/op 1.00 %%\\n" fe:parse 300 fe:subtotal 300 be:dumpobj 700 \
        be:subtotal 700 total 1000
}

@test "Go's -bench file is a job for each package, with its phases nested" {
    { bench example.org/a && bench b; } >bench.txt
    expect 0 stats-merge --by pass bench.txt
    output_is pass,time ,s be,0.0000014 be/dumpobj,0.0000014 fe,0.0000006 fe/parse,0.0000006 total,0.000002
    expect 0 stats-merge --by module bench.txt
    output_is module,time ,s b,0.000001 example.org/a,0.000001
    sed '$d' bench.txt >cut.txt
    refuses 'cut.txt:15: cut short' stats-merge cut.txt
}

@test "a Go build gives its packages and phases, and builds what it would have" {
    enter_go
    go build -a -o plain.a ./user
    expect 0 stats-collect -o ../out -- go build -a -o wrapped.a ./user
    cmp plain.a wrapped.a
    jobs_of ../out 'm["module"], short(m["file"])'
    output_is 'example.org/hello/user user/*.go' 'example.org/hello/util util/*.go'
    has_pass ../out fe/parse 'user/*.go' 'util/*.go'
}

@test "a Go build replays after go has deleted its files, and only what differs is run" {
    enter_go
    cp -R . ../new
    echo 'var Y = X' >>../new/user/user.go
    expect 0 stats-collect -o ../a -- go build -a -trimpath ./...
    cd ../new
    expect 0 stats-collect -o ../b -- go build -a -trimpath -toolexec stats-launch ./...
    expect 0 stats-replay --rounds 4 -o ../r ../a ../b
    has_pass ../r/new be/dumpobj 'user/*.go'
}

@test "a Go package that is deleted is accounted for, and one that is left out is missing" {
    enter_go
    expect 0 stats-collect -o ../all -- go build -a ./...
    expect 0 stats-collect -o ../some -- go build -a ./util
    run stats-compare ../all ../some
    printed 'missing from the new build'
    rm -r user
    expect 0 stats-collect -o ../rest -- go build -a ./...
    run stats-compare ../all ../rest
    lacks 'missing from the new build'
}

#!/usr/bin/env bats
# The sections and symbols of what a build delivers. binutils' nm and size say what those are.
# shellcheck disable=SC2016 # awk and the build's own shell expand these.
# shellcheck source=tests/support/builds.bash
source "$BATS_TEST_DIRNAME/../support/builds.bash"

begin() {
    needs_library libelf
    needs nm
    needs "$1"
}

# row DIRECTORY KIND NAME: its bytes and copies.
row() { awk -F'\t' -v kind="$2" -v name="$3" '$1 == kind && $5 == name { print $2, $3 }' "$1/run-1/stats-symbols.tsv"; }

# by_nm FILE PATTERN: the bytes and number of the symbols that match, each address once.
by_nm() { nm -S -t d "$1" | grep -E "$2" | sort -u -k1,1 | awk '{ sum += $2 } END { print sum, NR }'; }

@test "a template's instances are one row, and sections add up to the code size" {
    begin c++
    cat >a.cc <<'END'
template <class T, int N> struct Box {
    T items[N];
    Box() {}
    bool operator<(const Box &other) const { return items[0] < other.items[0]; }
    template <class U> U as(int i) { return U(items[i]); }
};
template <class T> long use() { Box<T, sizeof(T)> a, b; return (a < b) + a.template as<long>(0); }
char zeroed[70000];
extern const char table[3000] = {1};
int main() { return use<char>() + use<int>() + use<double>() > 9; }
END
    stats-collect --jobs-only -o out -- sh -c 'c++ -ffunction-sections -c a.cc && c++ a.o -o app'
    [ "$(row out symbol 'Box<...>::as<...>')" = "$(by_nm app _ZN3Box.*2as)" ]
    [ "$(row out symbol 'Box<...>::operator<')" = "$(by_nm app _ZNK3Box.*lt)" ]
    [ "$(row out symbol 'Box<...>::Box')" = "$(by_nm app '_ZN3Box.*C[12]Ev')" ]
    [ "$(row out symbol 'use<...>')" = "$(by_nm app _Z3use)" ]
    [ "$(row out symbol table)" = "3000 1" ]
    [ -z "$(row out symbol zeroed)" ]
    [ "$(row out section .text)" = "$(size -A app | awk '$1 == ".text" { print $2, 1 }')" ]
    [ "$(awk '$1 == "section" { sum += $2 } END { print sum }' out/run-1/stats-symbols.tsv)" = \
        "$(size app | awk 'NR > 1 { print $1 + $2 }')" ]
}

@test "a generic function's copies are one row in either of Rust's manglings" {
    begin rustc
    echo '#![no_std]
          pub struct Pair<T>(T, T);
          impl<T: Copy> Pair<T> { pub fn first(&self) -> T { self.0 } }
          fn twice<T: Copy>(x: T) -> T { Pair(x, x).first() }
          pub fn all() -> u64 { twice(1u8) as u64 ^ twice(2u16) as u64 ^ twice(3u64) }' >lib.rs
    stats-collect --jobs-only -o usual -- rustc --crate-type lib --emit obj lib.rs
    stats-collect --jobs-only -o v0 -- rustc --crate-type lib --emit obj -Csymbol-mangling-version=v0 lib.rs
    for out in usual v0; do
        [ "$(row $out symbol 'lib::Pair<...>::first')" = "$(nm -S -t d lib.o | awk '/first/ { sum += $2 } END { print sum, 3 }')" ]
        grep -qP '^symbol\t\d+\t3\t.*\tlib::twice(<\.\.\.>)?$' $out/run-1/stats-symbols.tsv
    done
}

@test "a Go program has its symbols, though go moves it" {
    begin go
    export GOCACHE=$BATS_TEST_TMPDIR/cache GOFLAGS='' GOPROXY=off GOTOOLCHAIN=local
    printf 'module m\ngo 1.18\n' >go.mod
    printf '%s\n' 'package main' '//go:noinline' 'func Id[T any](x T) T { return x }' \
        'func main() { println(Id(1), Id("a")) }' >main.go
    stats-collect --jobs-only -o out -- go build -o app
    [ "$(row out symbol 'main.Id[...]')" = "$(by_nm app ' main\.Id\[')" ]
    [ -z "$(find out -name output.input)" ]
}

@test "a stripped program has its sections, and is not taken to be empty" {
    begin cc
    echo 'int main(void) { return 0; }' >a.c
    stats-collect --jobs-only -o out -- cc -s a.c
    [ "$(row out symbol '(stripped files)')" = "$(size a.out | awk 'NR > 1 { print $1 + $2, 1 }')" ]
    [ -n "$(row out section .text)" ]
}

@test "records and replays carry the table, merges pass over it, and a cut one is refused" {
    begin cc
    echo 'const char table[3000] = {1};' >a.c
    stats-collect -o out -- cc -c a.c
    stats-collect out >records.csv
    grep -q '^1,,a.o,symbol,entity-bytes,B,3000,.*,run-command,sum,table,' records.csv
    diff <(stats-merge --by file,pass out) <(stats-merge --by file,pass records.csv)
    expect 0 stats-merge --by file,pass records.csv
    lacks symbol
    stats-replay --rounds 1 -o paired out out
    cmp out/run-1/stats-symbols.tsv paired/new/run-1/stats-symbols.tsv
    sed -i.bak '$d' out/run-1/stats-symbols.tsv
    refuses 'stats-symbols.tsv:' stats-collect out
    said 'cut short'
}

#!/usr/bin/env bats
# Archives and compressed files as inputs.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# traces DIRECTORY MICROSECONDS: two traces, whose names come from their paths.
traces() {
    needs_library libarchive
    trace "$1/src/a.json" "$(event ExecuteCompiler 0 "$2")"
    trace "$1/lib/b.json" "$(event ExecuteCompiler 0 2000000)"
}

# gives_traces INPUT...: what `traces d 1000000` holds.
gives_traces() {
    expect 0 stats-merge --by file --select-stat '\.time$' "$@"
    output_is file,time ,s lib/b.json,2 src/a.json,1
}

# flip FILE OFFSET: changes one bit. A negative offset is from the end.
flip() {
    python3 -S -c '
import sys
contents = bytearray(open(sys.argv[1], "rb").read())
contents[int(sys.argv[2])] ^= 1
open(sys.argv[1], "wb").write(contents)' "$@"
}

offset_of() { grep -abo -F -m 1 "$2" "$1" | sed -n '1s/:.*//p'; }

@test "every kind of archive is read, named or piped, and by its bytes alone" {
    needs bsdtar && needs zip && needs zstd
    traces d 1000000
    tar cf a1 -C d .
    tar czf a2 d
    tar --zstd -cf a3 ./d
    bsdtar -cJf a4 d
    bsdtar --lz4 -cf a5 d
    bsdtar --format 7zip -cf a6 d
    bsdtar -cjf - d | cat >a7
    bsdtar -czf - d | cat >a8
    (cd d && zip -qrD - . | cat >../a9)
    zip -qr - d >a10
    gzip <a10 >a11
    tar czPf a12 "$PWD/d"
    for archive in a{1..12}; do
        gives_traces "$archive"
        gives_traces <"$archive"
        gives_traces <(cat "$archive")
        [ -z "$stderr" ]
    done
}

@test "archives of old and new match, however each was made" {
    needs zip
    traces old 1000000
    traces new 3000000
    tar czf old.tar.gz old
    zip -qrD new.zip new
    expect 1 stats-compare old new
    expected=$output
    expect 1 stats-compare old.tar.gz new.zip
    output_is "$expected"
    expect 1 stats-compare - new <old.tar.gz
    output_is "$expected"
}

@test "a directory's only subdirectory stays in the names" {
    needs zip
    traces d 1000000
    rm -r d/lib
    tar czf inside.tgz -C d .
    tar czf outside.tgz d
    (cd d && zip -qrD ../uploaded.zip .)
    for archive in inside.tgz outside.tgz uploaded.zip; do
        expect 0 stats-merge --by file --select-stat '\.time$' $archive
        has_line src/a.json,1
    done
}

@test "every tool gives for an archive what it gives for the directory" {
    needs_library libarchive
    for name in swift/old swift/new swift-trace profiles/swift clang/9 stored/1/replayed; do
        mkdir -p "plain/$name" "packed/$(dirname $name)"
        cp -R "$data/$name/." "plain/$name"
        tar czf "packed/$name" -C "$data" $name
    done
    for command in "stats-collect stored/1/replayed" "stats-merge --by entity profiles/swift" \
        "stats-compare --format json swift/old swift/new" "stats-flame clang/9" \
        "stats-export --format trace swift-trace" "stats-export --format folded clang/9" \
        "process-stats-dir --compare-stats-dirs swift/old swift/new"; do
        for side in plain packed; do
            (cd $side && $command >../$side.out || echo $? >>../$side.out)
        done
        [ "$(wc -c <plain.out)" -gt 100 ]
        cmp plain.out packed.out
    done
    refuses "unpack an archive first" stats-replay -o out packed/swift/old packed/swift/new
}

@test "archives are parts or repetitions of a build, as directories are" {
    needs_library libarchive
    swift_job out/run-1 M a '"A.N": 4'
    swift_job out/run-2 M a '"A.N": 8'
    tar czf run-1.tgz -C out/run-1 .
    tar czf run-2.tgz -C out/run-2 .
    tar czf second.tgz -C out run-2
    expect 0 stats-merge run-1.tgz run-2.tgz
    has_line M,A.N,12
    said "added up as parts"
    for arguments in "--runs run-1.tgz second.tgz" "--root . run-1.tgz run-2.tgz"; do
        # shellcheck disable=SC2086
        expect 0 stats-merge $arguments
        has_line M,A.N,6
    done
    refuses "counted twice" stats-merge run-1.tgz ./run-1.tgz
}

@test "links, repeated names, holes and odd names in an archive are as on the disk" {
    needs bsdtar && needs zip
    traces d 1000000
    ln d/src/a.json d/src/hard.json
    ln -s a.json d/src/soft.json
    ln -s .. d/src/up
    cp d/src/a.json $'d/caf\xe9.json'
    cp d/src/a.json 'd/back\slash.json'
    mkfifo d/fifo
    cp -R "$data/stored/1/wrapped/run-1/stats-jobs/1-0" d/job
    mv d/job/time-passes.txt d/job/kept.input
    ln -s ../job/kept.input d/job/time-passes.txt
    stats-collect d >expected
    grep -q hard.json expected
    tar --format=pax -cf pax d
    find d | tar -cf twice -T -
    bsdtar --format newc -cf cpio d
    for archive in pax twice cpio; do
        stats-collect $archive | cmp - expected
    done
    trace d/lib/b.json "$(event ExecuteCompiler 0 5000000)"
    tar rf twice d/lib/b.json
    cmp <(stats-collect twice) <(stats-collect d)

    truncate -s 1M d/lib/b.json
    tar -cSf holes d
    refuses "holes/d/lib/b.json:1:" stats-merge holes
    said "found the byte 0x00"
}

@test "a link that leaves an archive is named" {
    traces d 1000000
    ln -s ../elsewhere d/more
    tar cf d.tar d
    gives_traces d.tar
    said "d.tar/d/more: passed over: it is a link to something that the archive lacks"
    ln -s ../gone d/stats-1-swift-frontend-M-a-t-o-O-1.json
    tar cf d.tar d
    refuses "O-1.json: cannot open: it is a link" stats-merge d.tar
}

@test "a compressed file is read as the file, and several in a row as their contents" {
    needs zstd && needs xz && needs bzip2
    traces d 1000000
    stats-collect --select-module src d >src.csv
    stats-collect --select-module lib d >lib.csv
    for program in gzip zstd xz bzip2; do
        $program -c <src.csv >both
        $program -c <lib.csv >>both
        gives_traces both
        gives_traces <(cat both)
        flip both "$($program -c <src.csv | wc -c)"
        refuses "both: cut short or damaged" stats-merge both
    done
    zstd -q d/src/a.json
    gzip d/lib/b.json
    gives_traces --root d d/src/a.json.zst d/lib/b.json.gz
    swift_job s M a '"A.N": 5'
    gzip s/*
    expect 0 stats-merge s/*
    has_line M,A.N,5
}

@test "an archive that holds only records or another archive gives that" {
    needs zip
    traces d 1000000
    stats-collect d >records.csv
    gzip -k records.csv
    tar czf d.tar.gz d
    (cd d && zip -qr ../inner.zip .)
    echo notes >README
    for file in records.csv records.csv.gz d.tar.gz inner.zip; do
        zip -q "$file.zip" $file
        gives_traces $file.zip
        zip -q "$file.zip" README
        gives_traces <(cat $file.zip)
    done
    zip -q two.zip records.csv d.tar.gz
    refuses "such as two.zip/records.csv, unpack it and name those" stats-merge two.zip
    for depth in 1 2 3; do
        tar cf $depth.tar "$([ $depth = 1 ] && echo inner.zip || echo $((depth - 1)).tar)"
    done
    gives_traces 2.tar
    refuses "3.tar/2.tar/1.tar/inner.zip: archives lie more than 3 deep" stats-merge 3.tar
}

@test "a walk counts no archive and no compressed copy" {
    traces d 1000000
    tar czf stats.tar.gz d
    mkdir downloads
    cp stats.tar.gz d
    cp stats.tar.gz downloads
    gzip -k d/src/a.json
    echo text | gzip >d/manual.1.gz
    stats-collect d | gzip >records.csv.gz
    mv records.csv.gz d
    tar cf all.tar d
    for input in d all.tar; do
        gives_traces $input
        [ -z "$stderr" ]
    done
    mv d/src/a.json.gz d/copy.json.gz
    gives_traces d
    said "d/copy.json.gz: passed over: it is compressed and other stats here are not"
    refuses "such as downloads/stats.tar.gz, name those" stats-merge downloads
}

@test "a directory whose stats are all compressed is read" {
    traces d 1000000
    gzip -r d
    gives_traces d
    for name in stored/1/wrapped stored/1/collected profiles/swift; do
        rm -rf copy
        cp -R "$data/$name" copy
        chmod -R u+w copy
        gzip -r copy
        tar cf copy.tar copy
        cmp <(stats-collect copy) <(stats-collect "$data/$name")
        cmp <(stats-collect copy.tar) <(stats-collect "$data/$name")
    done
    flip d/src/a.json.gz -6
    refuses "d/src/a.json.gz: cut short or damaged" stats-merge d
    : >d/src/a.json.gz
    refuses "d/src/a.json.gz: cut short or damaged" stats-merge d
}

@test "a job's compressed report is read beside its plain manifest" {
    needs_library libarchive
    cp -R "$data/stored/1/wrapped" d
    chmod -R u+w d
    gzip d/run-1/stats-jobs/1-0/time-passes.txt
    cmp <(stats-collect d) <(stats-collect "$data/stored/1/wrapped")
}

@test "an archive that is cut short is refused, even with --keep-going" {
    needs zip && needs zstd
    traces d 1000000
    tar -b 1 -cf whole.tar d
    gzip -k whole.tar
    zstd -q whole.tar
    zip -qr whole.zip d
    for whole in whole.tar.gz whole.tar.zst whole.zip; do
        size=$(wc -c <$whole)
        for length in 20 $((size / 2)) $((size - 9)) $((size - 3)); do
            head -c $length $whole >part
            refuses "part: cut short" stats-merge --keep-going part
        done
    done
    # Between any two blocks, which includes between two members.
    for length in $(seq 512 512 $(($(wc -c <whole.tar) - 1024))); do
        head -c "$length" whole.tar >part
        refuses "cut short" stats-merge --keep-going <part
    done
}

@test "a changed bit, a lost header and archives in a row are refused" {
    needs zip
    traces d 1000000
    # Stored as it is, a digit changes and nothing else does.
    python3 -S -c '
import gzip, sys
sys.stdout.buffer.write(gzip.compress(sys.stdin.buffer.read(), 0))' < <(tar c d) >d.tgz
    zip -0 -qr d.zip d
    tar cf d.tar d
    for archive in d.tgz d.zip d.tar; do
        cat $archive $archive >two
        refuses "several archives in a row" stats-merge two
    done
    cp d.zip header.zip
    flip header.zip $(($(offset_of d.zip d/src/a.json) - 30))
    refuses "header.zip: cut short or damaged" stats-merge --keep-going header.zip
    flip d.tgz $(($(offset_of d.tgz 1000000) + 1))
    refuses "d.tgz: cut short or damaged: gzip: incorrect data check" stats-merge --keep-going d.tgz
    flip d.zip $(($(offset_of d.zip 1000000) + 1))
    refuses "d.zip/d/src/a.json: cut short or damaged" stats-merge --keep-going d.zip
    dd if=/dev/zero of=d.tar bs=512 seek=$(($(offset_of d.tar d/src/a.json) / 512)) count=1 conv=notrunc
    refuses "d.tar: cut short, damaged" stats-merge --keep-going d.tar
}

@test "an encrypted member is named" {
    needs zip
    traces d 1000000
    zip -qr d.zip d/lib
    zip -q -P secret d.zip d/src/a.json
    refuses "d.zip/d/src/a.json: it is encrypted" stats-merge --keep-going d.zip
}

@test "a damaged member is named with its line, and --keep-going skips it" {
    traces d 1000000
    printf '{"traceEvents":[\n\n}' >d/bad.json
    tar czf d.tgz d
    refuses "d.tgz/d/bad.json:3:1: expected" stats-merge d.tgz
    expect 0 stats-merge --keep-going --by file d.tgz
    said "skipped d.tgz/d/bad.json:3:1"
    printed src/a.json
    gzip d/bad.json
    refuses "d/bad.json.gz:3:1: expected" stats-merge d/bad.json.gz
}

@test "large members are streamed, and jobs that lie far apart are put together, with no file" {
    needs_library libarchive
    python3 -S -c '
import io, json, tarfile
def add(name, text):
    member = tarfile.TarInfo(name)
    member.size = len(text)
    archive.addfile(member, io.BytesIO(text.encode()))
with tarfile.open("d.tgz", "w:gz", compresslevel=1) as archive:
    for job in range(16):
        event = {"ph": "X", "ts": 0, "dur": (job + 1) * 10**6, "name": "ExecuteCompiler"}
        padding = " " * ((9 if job % 8 == 0 else 5) << 20)
        add(f"{job}/t.json", "{\"traceEvents\":[" + padding + json.dumps(event) + "]}")
    for job in reversed(range(16)):
        add(f"{job}/stats-job.json", json.dumps({
            "format": 1, "kind": "compile", "start": 1, "exit_status": 0, "producer": "clang",
            "file": f"m/{job}.c", "arguments": [], "environment": []}))'
    expect 0 env TMPDIR=absent stats-merge -j 3 --by module,pass --select-stat '\.time$' d.tgz
    output_is module,pass,time ,,s m,ExecuteCompiler,136
}

@test "without libarchive, an archive is refused with the reason" {
    [[ $(stats-merge --version) == *"without libarchive"* ]] || skip "built with libarchive"
    swift_job d M a '"A.N": 5'
    tar czf d.tar.gz d
    refuses "left out of this build, which was made without libarchive" stats-merge d.tar.gz
    gzip -r d
    refuses "left out of this build, which was made without libarchive" stats-merge d
}

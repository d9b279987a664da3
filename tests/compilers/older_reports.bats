#!/usr/bin/env bats
# The text reports of LLVM, and the layouts that older gcc, rustc and perf wrote.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# table TITLE COLUMNS ROW...
table() {
    local rule=$'===-------------------------------------------------------------------------==='
    printf '%s\n' "$rule" "                  $1" "$rule" '  Total Execution Time: 1.0 seconds (1.0 wall clock)' '' \
        "   $2  --- Name ---" "${@:3}" ''
}

passes() {
    table '... Pass execution timing report ...' '---User Time---   --User+System--   ---Wall Time---' \
        '   0.3000 ( 75.0%)   0.3000 ( 75.0%)   0.5000 ( 71.4%)  X86 DAG->DAG' \
        '   0.1000 ( 25.0%)   0.1000 ( 25.0%)   0.2000 ( 28.6%)  X86 DAG->DAG #2' \
        '   0.4000 (100.0%)   0.4000 (100.0%)   0.7000 (100.0%)  Total'
}

whole() {
    table "$1" '--System Time--   --User+System--   ---Wall Time---  ---Instr---' \
        '   0.5000 (100.0%)   0.5000 (100.0%)   2.0000 (100.0%)  12345  Front end' \
        '   0.5000 (100.0%)   0.5000 (100.0%)   2.0000 (100.0%)  12345  Total'
}

@test "LLVM's tables are read by their own columns, and a pass's instances are added" {
    { passes && whole 'Clang front-end time report'; } >a.log
    expect 0 stats-merge --by pass a.log
    output_is pass,wall,user,sys,instructions ,s,s,s,count 'clang/Front end,2,0,0.5,12345' pass,0.7,0.4,0, \
        'pass/X86 DAG->DAG,0.7,0.4,0,' total,2,0,0.5,12345
    passes >opt.log
    expect 0 stats-merge --by pass opt.log
    has_line total,0.7,0.4,0
    head -n 7 opt.log >cut.log
    refuses 'cut.log:7: cut short' stats-merge cut.log
}

@test "each compile in a log of clang's reports is a job, whichever table comes first" {
    for file in a b; do echo "clang -ftime-report -c $file.c" && passes && whole 'Clang front-end time report'; done >last.log
    for file in a b; do echo "clang -ftime-report -c $file.c" && whole 'Clang time report' && passes; done >first.log
    for log in last.log first.log; do
        expect 0 stats-merge --by file --select-stat wall "$log"
        output_is file,wall ,s a.c,2 b.c,2
    done
}

@test "a real clang's and a real opt's totals are those that they print" {
    needs clang-19
    needs opt-19
    echo 'int f(int x) { return x * 3; }' >a.c
    clang-19 -O1 -ftime-report -S -emit-llvm a.c 2>clang.log
    opt-19 -O1 -time-passes -disable-output a.ll 2>opt.log
    wall() { sed -n 's/.*seconds (\(.*\) wall clock)/\1/p' "$1"; }
    expect 0 stats-merge --by pass --format long clang.log
    has_line "total,wall,s,$(wall clang.log | awk 'END { print $1 + 0 }')"
    expect 0 stats-merge --by pass --format long opt.log
    has_line "total,wall,s,$(wall opt.log | awk '{ sum += $1 } END { print sum }')"
}

@test "gcc's report from before version 8 has a label on each value" {
    printf '%s\n' 'Execution times (seconds)' \
        ' phase opt and generate  :1200.00 (99%) usr   8.00 (80%) sys1208.00 (99%) wall    3000 kB (75%) ggc' \
        ' TOTAL                 :1210.00            10.00          1220.00               4000 kB' >all.log
    expect 0 stats-merge --by pass all.log
    output_is pass,wall,user,sys,ggc ,s,s,s,B TOTAL,1220,1210,10,4096000 'phase opt and generate,1208,1200,8,3072000'
    printf '%s\n' 'Execution times (seconds)' ' parser                :   0.25 (50%) usr   0.30 (50%) wall' \
        ' TOTAL                 :   0.50             0.60' >two.log
    expect 0 stats-merge --by pass two.log
    output_is pass,wall,user ,s,s TOTAL,0.6,0.5 parser,0.3,0.25
}

@test "rustc's layout of 2020 has one reading of memory or none" {
    printf 'time: 0.100; rss: 50MB\tparse_crate\ntime: 1.500; rss: 70MB\t\ttotal\n' >rss.log
    expect 0 stats-merge --by pass rss.log
    output_is pass,time,rss ,s,B parse_crate,0.1,50000000 total,1.5,70000000
    printf 'time: 0.100\tparse_crate\ntime: 1.500\t\ttotal\n' >plain.log
    expect 0 stats-merge --by pass plain.log
    output_is pass,time ,s parse_crate,0.1 total,1.5
}

@test "perf script without times or periods gives a count of samples" {
    for _ in 1 2 3; do printf 'my tool 4242 cpu-clock: \n\t  400570 leaf (/opt/tool)\n\t  400600 main (/opt/tool)\n\n'; done >p.txt
    expect 0 stats-merge --by pass --format long p.txt
    has_line '(all),time-samples,count,3'
    has_line leaf,self-samples,count,3
}

@test "perf stat without units has its clock in milliseconds" {
    printf '%s\n' 1500.25,task-clock '<not supported>,cycles' 42,page-faults >oldest.csv
    printf '%s\n' 1500.25,,task-clock 42,,page-faults >older.csv
    printf '%s\n' 1500.25,,task-clock,1500250000,100.00 42,,page-faults,1500250000,100.00 >old.csv
    printf '%s\n' 1500250000,,task-clock,1500250000,100.00 42,,page-faults,1500250000,100.00 >raw.csv
    for file in oldest older old raw; do
        expect 0 stats-merge --by pass "$file.csv"
        output_is pass,page-faults,task-clock ,count,s '(perf stat),42,1.50025'
    done
}

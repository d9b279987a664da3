# Records that are made up row by row, for the tests of verdicts.
# shellcheck source=tests/support/helpers.bash
source "${BASH_SOURCE[0]%/*}/helpers.bash"

# series FILE PASS,METRIC,UNIT VALUE...: adds a row for each run. The variables `producer`, `file`,
# `state`, `pairing`, `clock`, `machine`, `race`, `identity` and `bytes` fill their columns, and
# `controls` has one for each run.
series() {
    local out=$1 name=$2 number=0 value control
    shift 2
    read -ra control <<<"${controls:-}"
    [ -e "$out" ] || echo run,module,file,pass,metric,unit,value,producer,status,pairing,clock,machine,race,control,identity,source-bytes >"$out"
    for value; do
        echo "$((++number)),m,${file:-f},$name,$value,${producer:-generic},${state:-},${pairing:-},${clock:-},${machine:-},${race:-},${control[number - 1]:-},${identity:-},${bytes:-}"
    done >>"$out"
}

# both PASS,METRIC,UNIT 'OLD...' 'NEW...'
both() {
    # shellcheck disable=SC2086 # Each word is a run.
    series old.csv "$1" $2 && series new.csv "$1" $3
}

# verdict STATUS VERDICT [OPTION]...
verdict() {
    expect "$1" stats-compare --format json old.csv new.csv "${@:3}"
    json_is 'd["verdict"]' "$2"
}

again() { rm -f old.csv new.csv; }

# passes 'OLD-SPEED...' 'NEW-SPEED...' FACTOR...: twelve passes of a second, which follow each run's
# speed to within 1%. The new side's first passes are each FACTOR times as slow.
passes() {
    python3 - "$@" <<'END'
import random, sys
rng = random.Random(1)
for side, speeds in zip(["old", "new"], sys.argv[1:]):
    with open(side + ".csv", "w") as out:
        print("run,module,file,pass,metric,unit,value", file=out)
        for run, speed in enumerate(speeds.split(), 1):
            times = [float(speed) * rng.uniform(0.99, 1.01) for _ in range(12)]
            for index, factor in enumerate(sys.argv[3:] if side == "new" else []):
                times[index] *= float(factor)
            for name, value in [*enumerate(times), ("job", sum(times))]:
                print(f"{run},m,f,{name},time,s,{value:.6f}", file=out)
END
}

# rows_are VERDICT LIST: the passes that have that verdict.
rows_are() { json_is "[r['pass'] for r in d['rows'] if r['verdict'] == '$1' and r['pass']]" "$2"; }

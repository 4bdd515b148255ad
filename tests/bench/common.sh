# shellcheck shell=sh
# Times guest programs under two emulators. doc/performance.md has the method.

export LC_ALL=C
bench_source=$top_srcdir/tests/bench
bench_build=$top_builddir/bench

# Copies the lines that match one of the patterns in BENCH_FILTER.
filter_names() (
    set -f
    while read -r name; do
        for pattern in ${BENCH_FILTER:-*}; do
            # shellcheck disable=SC2254 # it is a pattern
            case $name in $pattern) echo "$name" && break ;; esac
        done
    done
)

# in_rounds OURS COMMAND ARGUMENT...: runs COMMAND FOLDER ARGUMENT... by turns
# for stock and for the folder OURS. It must print lines as guest/main.c does.
# Prints each name with the nanoseconds of one run under stock and ours, then
# the two checksums. Fails if they differ or COMMAND fails.
in_rounds() (
    ours=$1 command=$2
    shift 2
    for _ in $(seq "${BENCH_ROUNDS:-3}"); do
        echo stock
        "$command" "$QEMU_STOCK" "$@" || printf '\nfailed\n'
        echo ours
        "$command" "$ours" "$@" || printf '\nfailed\n'
    done | awk -v takes_median="${takes_median-}" -f "$bench_source/compare.awk"
)

# emulator_in FOLDER TARGET: stock has other names for the generated targets.
emulator_in() {
    case $1/$2 in
    "$QEMU_STOCK/rv64" | "$QEMU_STOCK/rvv") echo "$1/qemu-riscv64" ;;
    */rvv) echo "$1/qemu-rv64" ;;
    "$QEMU_STOCK/mips32") echo "$1/qemu-mipsel" ;;
    *) echo "$1/qemu-$2" ;;
    esac
}

# run_guest FOLDER TARGET PROGRAM [ARGUMENT]...
run_guest() (
    emulator=$(emulator_in "$1" "$2") program=$bench_build/$3
    shift 3
    "$emulator" "$program" "$@"
)

# tabulate_forms TARGET TIMES: adds to each form's times its kind, and whether
# stock calls a helper for it.
tabulate_forms() (
    log=$bench_build/$1/stock.log
    # shellcheck disable=SC2046 # a list
    QEMU_LOG=in_asm,op QEMU_LOG_FILENAME=$log \
        run_guest "$QEMU_STOCK" "$1" "forms-$1" 0 $(cut -f 1 "$2") >/dev/null &&
        awk -f "$bench_source/form-table.awk" "$bench_build/$1/loops.s" "$log" "$2" &&
        rm "$log"
)

# report AWK-FILE ARGUMENT...
report() (
    program=$1
    shift
    awk -F '\t' -f "$bench_source/ratios.awk" -f "$bench_source/$program" "$@"
)

#!/bin/sh
# Usage: bench.sh TREE TARGETS SUITE...
# Runs each SUITE (sample, forms, kernels, codecs, startup, riscv, vectors, mips,
# others or helpers) under stock and under the emulators in the folder TREE. Tables
# are left in bench/*.tsv.
set -eu
. "$top_srcdir/tests/bench/common.sh"
. "$top_srcdir/tests/bench/codecs.sh"
. "$top_srcdir/tests/bench/helpers.sh"
. "$top_srcdir/tests/bench/others.sh"
. "$top_srcdir/tests/mips/jobs.sh"

tree=$1
targets=$2
shift 2

# time_program TARGET PROGRAM MICROSECONDS: writes bench/PROGRAM.tsv, and sets
# $names. It is empty if the filter matches nothing.
time_program() {
    names=$(run_guest "$QEMU_STOCK" "$1" "$2") || {
        echo "bench: stock cannot run $2" >&2
        exit 1
    }
    names=$(printf '%s\n' "$names" | filter_names)
    [ -n "$names" ] || return 0
    matched=yes
    # shellcheck disable=SC2086 # a list
    in_rounds "$tree" "${runner:-run_guest}" "$@" $names >"$bench_build/$2.tsv" || status=1
}

bench_sample() {
    printf '\n%-28s %-7s %11s %10s\n' kernel QEMU checksum time
    BENCH_FILTER=half_pixel
    for target in $targets; do
        time_program "$target" "kernels-$target" 20000
        awk -v target="$target" '{
            printf "%-28s %-7s %11s %7.1f us\n", $1 " on " target, "stock", $4, $2 / 1000
            printf "%-28s %-7s %11s %7.1f us  %.1f times the speed\n", "", "tinsel",
                $5, $3 / 1000, $2 / $3
        }' "$bench_build/kernels-$target.tsv"
    done
}

# retime_slow_forms TARGET TABLE: noise can make a form look slow, so those that
# do get more rounds, twice.
retime_slow_forms() {
    for _ in 1 2; do
        suspects=$(report slow-forms.awk "$2")
        [ -n "$suspects" ] || break
        # shellcheck disable=SC2086 # a list
        in_rounds "$tree" run_guest "$1" "forms-$1" 500 $suspects >"$2.times" || status=1
        tabulate_forms "$1" "$2.times" | report best-times.awk "$2" - >"$2.new"
        mv "$2.new" "$2"
        rm "$2.times"
    done
}

# time_forms TARGET
time_forms() {
    time_program "$1" "forms-$1" 150
    [ -n "$names" ] || return 0
    table=$bench_build/forms-$1.tsv
    tabulate_forms "$1" "$table" >"$table.new"
    mv "$table.new" "$table"
    retime_slow_forms "$1" "$table"
    tables="$tables suite=forms target=$1 forms-$1.tsv"
    report forms.awk title="$1 forms" "$table"
    echo "The lowest ratios; $table has them all:"
    sed 1d "$table" | sort -k 6,6g | awk 'NR <= 12 {
        printf "  %-33s %9.2f %9.2f %7.2fx  %s, stock %s\n", $1, $4, $5, $6, $2, $3
    }'
}

bench_forms() {
    for target in $targets; do
        time_forms "$target"
    done
}

bench_kernels() {
    host=$bench_build/kernels-host
    # shellcheck disable=SC2046 # a list
    "$host" 5000 $("$host" | filter_names) >"$host.tsv"
    for target in $targets; do
        time_program "$target" "kernels-$target" 5000
        [ -n "$names" ] || continue
        set -- title="$target kernels" unit=us native=1 "$host.tsv" native=0
        if [ "$target" = hexagon ]; then
            time_program hexagon storeless-hexagon 5000
            set -- "$@" storeless=1 "$bench_build/storeless-hexagon.tsv" storeless=0
        fi
        report kernels.awk "$@" "$bench_build/kernels-$target.tsv"
        tables="$tables suite=kernels target=$target kernels-$target.tsv"
    done
}

# time_job JOB COMMAND...: prints a line as guest/main.c does, for a command that
# writes its result to $job_output.
job_output=$bench_build/job.out
time_job() {
    before=$(date +%s%N)
    printf %s "$1"
    shift
    "$@" >"$job_output" 2>"$bench_build/job.log" || return
    taken=$(($(date +%s%N) - before))
    echo " $(cksum <"$job_output" | cut -d ' ' -f 1) 1 $taken"
}

# time_codec FOLDER JOB
time_codec() {
    time_job "$2" run_codec "$1" "$2" "$job_output"
}

bench_codecs() {
    case " $targets " in *' aarch64 '*) ;; *) return ;; esac
    if [ ! -f "$codecs/ready" ]; then
        printf '\nThe codecs are not timed: make codecs fetches them.\n'
        return
    fi
    # shellcheck disable=SC2086 # a list
    names=$(printf '%s\n' $codec_jobs | filter_names)
    [ -n "$names" ] || return 0
    matched=yes
    prepare_codecs
    for job in $names; do
        in_rounds "$tree" time_codec "$job" || status=1
    done >"$bench_build/codecs.tsv"
    report kernels.awk title=codecs unit=ms "$bench_build/codecs.tsv"
    tables="$tables suite=codecs target=aarch64 codecs.tsv"
}

# time_mips_job FOLDER JOB
time_mips_job() {
    time_job "$2" run_mips_job "$(emulator_in "$1" mips32)" "$2"
}

bench_mips() {
    # shellcheck disable=SC2086 # a list
    names=$(printf '%s\n' $mips_timed_jobs | filter_names)
    [ -n "$names" ] || return 0
    matched=yes
    for job in $names; do
        in_rounds "$tree" time_mips_job "$job" || status=1
    done >"$bench_build/mips.tsv"
    report kernels.awk title='MIPS32 programs' unit=ms "$bench_build/mips.tsv"
    tables="$tables suite=programs target=mipsel mips.tsv"
}

# compare_launches TITLE TARGET PROGRAM ARGUMENT...
compare_launches() (
    title=$1 target=$2 program=$bench_build/$3
    shift 3
    for folder in "$QEMU_STOCK" "$tree"; do
        "$top_builddir/tests/bench/launch" "$(emulator_in "$folder" "$target")" \
            "$program" "$@"
    done | xargs | awk -v title="$title" -v table="$bench_build/startup.tsv" '
        NF != 4 { exit 1 }
        { print title "\t" $1 * 1000 "\t" $3 * 1000 >> table }
        { printf "%-22s %9.1f %9.1f %9.2f %9.1f %9.1f %9.2f\n", title,
            $1 / 1000, $3 / 1000, $3 / $1, $2 / 1024, $4 / 1024, $4 / $2 }'
)

bench_startup() {
    [ -z "${BENCH_FILTER-}" ] || return 0
    : >"$bench_build/startup.tsv"
    tables="$tables suite=cost target=startup startup.tsv"
    printf '\n%-22s %9s %9s %9s %9s %9s %9s\n' 'short programs' \
        'stock ms' 'ours ms' cost 'stock MB' 'ours MB' cost
    for target in $targets; do
        compare_launches "$target, no vectors" "$target" "kernels-$target"
        compare_launches "$target, one kernel" "$target" "kernels-$target" 0 half_pixel
    done
    if [ -x "$tree/qemu-rv64" ] && [ -f "$bench_build/riscv-call" ]; then
        compare_launches 'rv64, no kernel' rv64 riscv-call
    fi
}

# time_riscv_without TITLE VARIABLE=VALUE...: the mean of $names in $kind with
# patches to TCG turned off, since stock's frontend could use those as well.
time_riscv_without() (
    title=$1
    shift
    export "${@?}"
    # shellcheck disable=SC2086 # a list
    in_rounds "$tree" run_guest rv64 "riscv-$kind" 20000 $names |
        report kernels.awk | awk -v title="the same without $title" '
            END { printf "%-44s %8s\n", title, $NF }'
)

bench_riscv() {
    for kind in call float; do
        names=$(run_guest "$QEMU_STOCK" rv64 "riscv-$kind" | filter_names)
        [ -n "$names" ] || continue
        matched=yes
        # shellcheck disable=SC2086 # a list
        in_rounds "$tree" run_guest rv64 "riscv-$kind" 20000 $names \
            >"$bench_build/riscv-$kind.tsv" || status=1
        report kernels.awk title="RV64GC $kind programs" unit=us "$bench_build/riscv-$kind.tsv"
        tables="$tables suite=$kind target=riscv64 riscv-$kind.tsv"
        time_riscv_without 'jump patches' TINSEL_LOOKUP=0
        time_riscv_without 'jump or float patches' TINSEL_LOOKUP=0 TINSEL_FRAGMENTS=0
    done
    time_forms rv64
}

# time_vector_kernels LENGTH PROGRAM
time_vector_kernels() {
    time_program rvv "$2-rvv" 5000
    [ -n "$names" ] || return 0
    mv "$bench_build/$2-rvv.tsv" "$bench_build/$2-rvv$1.tsv"
    report kernels.awk title="$2, $1 bits" unit=us native=1 "$bench_build/kernels-host.tsv" \
        native=0 "$bench_build/$2-rvv$1.tsv"
    tables="$tables suite=$2 target=rvv$1 $2-rvv$1.tsv"
}

bench_vectors() {
    # shellcheck disable=SC2046 # a list
    "$bench_build/kernels-host" 5000 $("$bench_build/kernels-host") >"$bench_build/kernels-host.tsv"
    for length in ${BENCH_LENGTHS:-128 256 512}; do
        export QEMU_CPU="max,vlen=$length"
        time_vector_kernels "$length" kernels
        time_vector_kernels "$length" intrinsics
        time_program rvv forms-rvv 100
        [ -n "$names" ] || continue
        table=$bench_build/forms-rvv$length.tsv
        tabulate_forms rvv "$bench_build/forms-rvv.tsv" >"$table"
        tables="$tables suite=forms target=rvv$length ${table##*/}"
        report forms.awk title="vector forms, $length bits" "$table"
    done
    unset QEMU_CPU
    time_program rv64 kernels-rv64 5000
    [ -z "$names" ] || report kernels.awk title='the same, scalar' unit=us "$bench_build/kernels-rv64.tsv"
}

# Sets the means beside their goals, and draws them.
summarize() (
    cd "$bench_build"
    : >summary.tsv
    # shellcheck disable=SC2086 # a list
    report summary.awk tree="${tree##*/}" "$bench_source/goals.tsv" $tables
    [ -s summary.tsv ] || return 0
    report chart.awk summary.tsv >chart.svg
    echo "The chart is $bench_build/chart.svg."
)

matched=
tables=
status=0
mkdir -p "$bench_build"
for suite; do
    "bench_$suite"
done
if [ -n "$tables" ] && [ -z "${BENCH_FILTER-}" ]; then
    summarize
fi
if [ -z "$matched" ] && [ -n "${BENCH_FILTER-}" ]; then
    echo "bench: nothing matches BENCH_FILTER=$BENCH_FILTER" >&2
    exit 1
fi
exit $status

# shellcheck shell=sh
# The suite `helpers` of bench.sh: Hexagon's own C helpers, translated, against
# stock with idef-parser.
# shellcheck disable=SC2034,SC2154 # bench.sh has the variables

# Lists the HVX forms that have a helper from the idef files, translated or not.
helper_forms() {
    sed -n 's/^DEF_HELPER[A-Z_0-9]*(\(V6_[^,]*\),.*/\1/p' \
        "$1/target/hexagon/helper_protos_generated.h.inc"
}

# time_helpers SUITE PROGRAM MICROSECONDS: of $names, into helpers-SUITE.tsv.
time_helpers() {
    table=$bench_build/helpers-$1.tsv
    tables="$tables suite=$1 target=helpers helpers-$1.tsv"
    matched=yes
    # shellcheck disable=SC2086 # a list
    in_rounds "$helpers_tree" run_guest hexagon "$2" "$3" $names >"$table" || status=1
}

bench_helpers() {
    case " $targets " in *' hexagon '*) ;; *) return ;; esac
    helpers_tree=$top_builddir/qemu/helpers
    # The faster block lookup has nothing to do with helpers.
    export TINSEL_LOOKUP=0

    names=$(run_guest "$QEMU_STOCK" hexagon scalar-hexagon | filter_names)
    if [ -n "$names" ]; then
        time_helpers scalar scalar-hexagon 20000
        report kernels.awk title='C helpers, scalar' unit=us "$table"
    fi

    names=$(helper_forms "$helpers_tree" | filter_names)
    if [ -n "$names" ]; then
        export TINSEL_FRAGMENTS=0
        time_helpers tcg forms-hexagon 150
        report helpers.awk title='C helpers of HVX forms, TCG alone' "$table"
        unset TINSEL_FRAGMENTS
        time_helpers fragments forms-hexagon 150
        report helpers.awk title='The same with fragments' "$table"
    fi
    unset TINSEL_LOOKUP
}

# shellcheck shell=sh disable=SC2154
# Debugs programs that $cc has built, under the emulator $ours.

# debug EMULATOR PROGRAM GDB-OPTION...: prints the values that gdb does.
debug() {
    rm -f socket
    timeout 60 "$1" -g socket "./$2" >/dev/null &
    for _ in $(seq 100); do
        [ -S socket ] || sleep 0.1
    done
    shift
    gdb-multiarch -batch -nx -ex 'target remote socket' "$@" -ex kill 2>&1 | grep '^\$'
    wait
}

# passes_gdb_test SCRIPT PROGRAM [ARGUMENT]: both are among QEMU's own tests.
passes_gdb_test() {
    multiarch=$QEMU_SOURCE/tests/tcg/multiarch
    set -- "$1" "$2" "${3-}" "$(find "$multiarch" -name "$2.c")"
    [ -f "$2" ] || "$cc" -g -static -pthread -o "$2" "$4" || return
    PYTHONDONTWRITEBYTECODE=1 PROT_NONE_PY=1 timeout 300 \
        python3 "$QEMU_SOURCE/tests/guest-debug/run-test.py" \
        --gdb gdb-multiarch --qemu "'$ours'" --qargs '' --binary "$2 $3" \
        --test "'$multiarch/gdbstub/$1.py'" >gdb.out 2>&1
    cat gdb.out
    # The runner succeeds when it skips a test, too.
    grep -q '^PASS' gdb.out && grep -qx 'All tests complete: 0 failures' gdb.out
}

# check_gdb_tests SCRIPT: all but that one.
check_gdb_tests() {
    left_out=$1
    while read -r script program argument; do
        [ "$script" != "$left_out" ] || continue
        check "QEMU's gdb test $script" passes_gdb_test "$script" "$program" "$argument" </dev/null
    done <<END
registers sha512
sha1 sha1
test-qxfer-auxv-read sha1
test-qxfer-siginfo-read segfault -s
test-proc-mappings sha1
test-thread-breakpoint testthread
prot-none prot-none
follow-fork-mode-child follow-fork-mode
follow-fork-mode-parent follow-fork-mode
END
}

# shellcheck shell=sh
# The jobs for the programs that get-programs.sh fetches.

mips_programs=$top_builddir/mips-programs
mips_scripts=$(cd "$top_srcdir/tests/mips/jobs" && pwd)
# shellcheck disable=SC2034 # for the scripts that source this
mips_timed_jobs='bash perl python lua sqlite gzip bzip2 xz zstd lame flac' \
    mips_other_jobs='bash_signals python_signals xz_threads zstd_threads'

# run_mips_job EMULATOR JOB: its result goes to standard output.
run_mips_job() (
    emulator=$1
    case $2 in
    bash) set -- bin/bash "$mips_scripts/bash.sh" ;;
    bash_signals) set -- bin/bash "$mips_scripts/traps.sh" ;;
    perl) set -- usr/bin/perl "$mips_scripts/perl.pl" ;;
    python) set -- usr/bin/python3.11 -BS "$mips_scripts/python.py" ;;
    python_signals) set -- usr/bin/python3.11 -BS "$mips_scripts/signals.py" ;;
    lua) set -- usr/bin/lua5.4 "$mips_scripts/lua.lua" ;;
    sqlite) set -- usr/bin/sqlite3 -bail :memory: ".read '$mips_scripts/sqlite.sql'" ;;
    gzip) set -- bin/gzip -9nc words.txt ;;
    bzip2) set -- bin/bzip2 -c words.txt ;;
    xz) set -- usr/bin/xz -2c words.txt ;;
    xz_threads) set -- usr/bin/xz -1c -T4 --block-size=200000 words.txt ;;
    zstd) set -- usr/bin/zstd -12qc --single-thread words.txt ;;
    zstd_threads) set -- usr/bin/zstd -qc -T4 -B524288 words.txt ;;
    lame) set -- usr/bin/lame --quiet -r tones.raw - ;;
    flac)
        set -- usr/bin/flac -8sc --force-raw-format --endian=little --sign=signed \
            --channels=2 --bps=16 --sample-rate=44100 tones.raw
        ;;
    esac
    program=$1
    shift
    cd "$mips_programs" &&
        PYTHONHOME=root/usr PYTHONHASHSEED=0 PERL_HASH_SEED=0 LC_ALL=C \
            "$emulator" -L "$PWD/root" "root/$program" "$@"
)

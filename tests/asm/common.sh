# shellcheck shell=sh
# shellcheck source=tests/tap.sh
. "$top_srcdir/tests/tap.sh"

# every_form DESCRIPTION CASES: random words of every form, as data for `tinsel asm`.
every_form() {
    "$TINSEL" test "$1" --list --cases "$2" | cut -f 2 | tr ' ' '\n' |
        awk '{ print (length($1) == 4 ? ".half 0x" : ".word 0x") $1 }'
}

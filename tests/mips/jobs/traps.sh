# shellcheck shell=bash
# Subshells, pipes and signals.

trap 'echo "the parent is told"' USR1
kill -USR1 $$
for i in 1 2 3; do
    (echo "child $i" && exit "$i") | while read -r line; do echo "got $line"; done
    echo "${PIPESTATUS[*]}"
done
(while :; do :; done) &
kill -KILL $!
wait $! 2>/dev/null
echo "killed: $?"

# shellcheck shell=bash
# Arithmetic, functions, strings and an associative array, with no other program.

declare -A counts
steps() {
    local n=$1
    for ((length = 0; n > 1; length++)); do
        ((n = n % 2 ? 3 * n + 1 : n / 2))
    done
}
for ((i = 1; i < 400; i++)); do
    steps "$i"
    printf '%s ' "$length"
done
while read -ra line && ((++i < 1400)); do
    for word in "${line[@]}"; do
        key=${word//[aeiou]/}
        group=x${key:0:2}
        counts[$group]=$((${counts[$group]:-0} + 1))
    done
done <words.txt
for key in "${!counts[@]}"; do
    echo "$key ${counts[$key]}"
done

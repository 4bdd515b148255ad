# Sums up a table from compare.awk under `title`.

{
    add("ratio", $2 / $3)
    slower += $2 / $3 < 0.9
}

END {
    printf "\n%s: %.2fx over %d forms, %d of them under 0.9x\n", title, mean("ratio"),
        NR, slower
}

# Merges tables from form-table.awk, keeping each emulator's best time.

NR == 1 { print }
FNR == 1 { next }

!($1 in row) {
    names[++count] = $1
    row[$1] = $0
    stock[$1] = $4
    ours[$1] = $5
}

$4 < stock[$1] { stock[$1] = $4 }
$5 < ours[$1] { ours[$1] = $5 }

END {
    OFS = "\t"
    for (i = 1; i <= count; i++) {
        $0 = row[names[i]]
        $4 = stock[$1]
        $5 = ours[$1]
        $6 = sprintf("%.3f", $4 / $5)
        print
    }
}

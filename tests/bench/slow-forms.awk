# Names the slow forms in a table from form-table.awk.

NR > 1 && is_slow($4, $5) { print $1 }

# Reports a table from form-table.awk under `title`, by groups.

function join(group) {
    add(group " stock", $4)
    add(group " ours", $5)
    add(group, $6)
    slower[group] += $6 < 0.9
}

function show(group) {
    if (group in members) {
        printf "%-28s %6d %9.2f %9.2f %7.2fx %10d\n", group, members[group],
            mean(group " stock"), mean(group " ours"), mean(group), slower[group]
    }
}

NR > 1 && $7 != "ordinary" {
    if (!(("float, " $7 " inputs") in members)) {
        classes[++class_count] = "float, " $7 " inputs"
    }
    join("float, " $7 " inputs")
}

NR > 1 && $7 == "ordinary" {
    join("all")
    join("all, stock " $3)
    join($2)
    join($2 ", stock " $3)
}

END {
    printf "\n%-28s %6s %9s %9s %8s %10s\n", title, "forms", "stock ns", "ours ns",
        "ratio", "under 0.9x"
    count = split("all integer float memory", kinds, " ")
    for (i = 1; i <= count; i++) {
        show(kinds[i])
        show(kinds[i] ", stock helper")
        show(kinds[i] ", stock inline")
    }
    for (i = 1; i <= class_count; i++) {
        show(classes[i])
    }
}

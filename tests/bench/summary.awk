# Reads goals.tsv under `tree`, then tables, each under its `suite` and `target`.
# Prints each group's figure beside its goal, lists the slow forms, and writes
# the means to summary.tsv.

# A cost should be low, and a speed-up high.
function is_worse(group, one, other) {
    return group ~ / cost$/ ? one > other : one < other
}

function keep_worst(group, value) {
    if (!(group in worst) || is_worse(group, value, worst[group])) {
        worst[group] = value
    }
}

# Ends a line with the goal of row `i`, if it has one.
function judge(i, unit, is_met) {
    if (goal[i] != "-") {
        printf " %7s %s", goal[i] unit, is_met ? "met" : "missed"
    }
    print ""
}

/^#/ { next }

suite == "" {
    groups[++count] = $1 " " $2
    goal[count] = tree == "portable" ? $3 : $4
    title[count] = $5
    next
}

{ group = target " " suite }

# In these two suites the goal holds for each program, so the worst stands for all.
suite == "least" { keep_worst(group, $2 / $3); next }
suite == "cost" { keep_worst(group, $3 / $2); next }

suite != "forms" { add(group, $2 / $3); next }

FNR == 1 { next }

{
    group = $7 == "ordinary" ? "slow ordinary" : "slow special"
    slow[group] += is_slow($4, $5)
}

is_slow($4, $5) {
    list = list sprintf("  %-8s %-33s %9.2f %9.2f %7.2fx\n", target, $1, $4, $5, $6)
}

$7 == "ordinary" {
    add(target " forms", $6)
    add(target " " $2, $6)
    add(target " " $3, $6)
    add(target " " $2 " " $3, $6)
}

END {
    if (list != "") {
        printf "\n%-44s %9s %9s %8s\n%s", "under 0.8x and over 0.5 ns slower", "stock ns",
            "ours ns", "ratio", list
    }
    printf "\n%-40s %8s %7s\n", "geometric means over stock", "ratio", "goal"
    for (i = 1; i <= count; i++) {
        group = groups[i]
        if (group in members) {
            printf "%-40s %7.2fx", title[i], mean(group)
            judge(i, "x", mean(group) >= goal[i] + 0)
            print title[i] "\t" mean(group) > "summary.tsv"
        } else if (group in worst) {
            printf "%-40s %7.2fx", title[i], worst[group]
            judge(i, "x", !is_worse(group, worst[group], goal[i] + 0))
        } else if (group in slow) {
            printf "%-40s %8d", title[i], slow[group]
            judge(i, "", slow[group] <= goal[i] + 0)
        }
    }
}

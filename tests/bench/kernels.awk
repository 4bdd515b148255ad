# Reports a table from compare.awk under `title`, in `unit` (us or ms). For HVX,
# the table of the kernels without their stores comes first, under storeless=1.

# What the kernels printed when built for the host comes first under native=1.
native { host[$1] = $4 / $3; has_host = 1; next }
storeless { bare_stock[$1] = $2; bare_ours[$1] = $3; has_bare = 1; next }

FNR == 1 {
    scale = unit == "ms" ? 1e6 : 1e3
    printf "\n%-22s %10s %10s %8s", title, "stock " unit, "ours " unit, "ratio"
    printf "%s", has_host ? "  ours/host" : ""
    print has_bare ? "   stores' share  stores alone  no stores" : ""
}

{
    add("ratio", $2 / $3)
    printf "%-22s %10.2f %10.2f %7.2fx", $1, $2 / scale, $3 / scale, $2 / $3
    if ($1 in host) {
        add("host", $3 / host[$1])
        printf " %9.1fx", $3 / host[$1]
    } else if (has_host) {
        printf " %10s", "-"
    }
    if (has_bare) {
        alone = $2 / bare_stock[$1]
        add("alone", alone)
        add("rest", bare_stock[$1] / bare_ours[$1])
        print_stores(alone, bare_stock[$1] / bare_ours[$1])
    }
    print ""
}

function print_stores(alone, rest) {
    printf " %14.0f%% %12.2fx %9.2fx", 100 - 100 / alone, alone, rest
}

END {
    printf "%-44s %7.2fx", "geometric mean", mean("ratio")
    if (has_host) {
        printf " %10s", ("host" in members) ? sprintf("%.1fx", mean("host")) : "-"
    }
    if (has_bare) {
        print_stores(mean("alone"), mean("rest"))
    }
    print ""
}

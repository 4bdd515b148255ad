# Draws summary.tsv as SVG: bars on a logarithmic scale that start at stock.

function x(ratio) {
    return left + width * log(ratio / least) / log(most / least)
}

function text(at, y, anchor, words) {
    printf "<text x='%.0f' y='%d' text-anchor='%s'>%s</text>\n", at, y, anchor, words
}

BEGIN { least = 1; most = 2; left = 290; width = 400; top = 36; step = 24 }

{
    title[NR] = $1
    ratio[NR] = $2
    while (most < $2) most *= 2
    while (least > $2) least /= 2
}

END {
    bottom = top + step * NR
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'",
        left + width + 60, bottom + 28
    print " font-family='sans-serif' font-size='13' fill='#222'>"
    print "<rect width='100%' height='100%' fill='#fff'/>"
    text(left + width / 2, 20, "middle", "Speed over stock QEMU, geometric mean")
    for (tick = least; tick <= most; tick *= 2) {
        printf "<path d='M%.0f %dV%d' stroke='#ccc'/>\n", x(tick), top, bottom
        text(x(tick), bottom + 16, "middle", tick "x")
    }
    for (i = 1; i <= NR; i++) {
        y = top + step * (i - 1)
        printf "<path d='M%.0f %dH%.0f' stroke='#2a6fb0' stroke-width='16'/>\n",
            x(1), y + step / 2, x(ratio[i])
        text(left - 8, y + 16, "end", title[i])
        text(x(ratio[i] > 1 ? ratio[i] : 1) + 5, y + 16, "start", sprintf("%.1fx", ratio[i]))
    }
    print "</svg>"
}

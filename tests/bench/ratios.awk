# What the reports share: geometric means, and the test for a slow form.

function is_slow(stock_ns, ours_ns) {
    return stock_ns / ours_ns < 0.8 && ours_ns - stock_ns > 0.5
}

function add(series, value) {
    logarithms[series] += log(value)
    members[series]++
}

function mean(series) {
    return exp(logarithms[series] / members[series])
}

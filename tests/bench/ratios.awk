# Geometric means, for the reports.

function add(series, value) {
    logarithms[series] += log(value)
    members[series]++
}

function mean(series) {
    return exp(logarithms[series] / members[series])
}

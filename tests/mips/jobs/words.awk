# Prints text with a vocabulary of made-up words, some far more common than others.

function random(limit) {
    seed = (seed * 16807 + 1) % 2147483647
    return seed % limit
}

BEGIN {
    for (i = 0; i < 5000; i++) {
        for (letters = 2 + random(8); letters > 0; letters--) {
            words[i] = words[i] substr("eeettaaooinnsshrdlcumwfgypbvk", 1 + random(29), 1)
        }
    }
    for (i = 1; i <= 400000; i++) {
        printf "%s%s", words[random(1 + random(1 + random(5000)))], i % 11 ? " " : "\n"
    }
}

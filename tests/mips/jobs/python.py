# Calls, dictionaries, sorting, floating point and long integers.
def queens(size, placed=()):
    if len(placed) == size:
        return 1
    return sum(queens(size, placed + (column,)) for column in range(size)
               if all(abs(column - other) not in (0, len(placed) - row)
                      for row, other in enumerate(placed)))


counts = {}
with open("words.txt") as text:
    for word in text.read(600000).split():
        counts[word] = counts.get(word, 0) + 1
print(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:200])
print(queens(8), sum((-1) ** k / (2 * k + 1) for k in range(50000)), 7 ** 4000)

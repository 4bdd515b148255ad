/* Scalar integer programs that spend their time in calls and indirect jumps. */
#include "tests/bench/guest/bench.h"

#include <stddef.h>

#define OUT_OF_LINE __attribute__((noinline))

enum {
    TREE_NODES = 255,
    VARIABLES = 8,
    SORTED_ITEMS = 1024,
    HASH_BITS = 10,
    LEAST_MATCH = 3,
    MOST_MATCH = 18,
};

/* An interpreter that walks a tree of expressions, as a closure compiler's
 * does. */
typedef struct Node Node;
typedef uint32_t Evaluate(const Node *node, uint32_t *variables);
struct Node {
    Evaluate *evaluate;
    const Node *left, *right;
    uint32_t value;
};

static uint32_t value_of(const Node *node, uint32_t *variables)
{
    return node->evaluate(node, variables);
}

static uint32_t read_constant(const Node *node, uint32_t *variables)
{
    (void)variables;
    return node->value;
}

static uint32_t read_variable(const Node *node, uint32_t *variables)
{
    return variables[node->value % VARIABLES];
}

static uint32_t add_both(const Node *node, uint32_t *variables)
{
    const uint32_t left = value_of(node->left, variables);

    return left + value_of(node->right, variables);
}

static uint32_t multiply_both(const Node *node, uint32_t *variables)
{
    const uint32_t left = value_of(node->left, variables);

    return left * (value_of(node->right, variables) | 1);
}

static uint32_t assign_then(const Node *node, uint32_t *variables)
{
    variables[node->value % VARIABLES] = value_of(node->left, variables);
    return value_of(node->right, variables);
}

static uint32_t if_odd(const Node *node, uint32_t *variables)
{
    const uint32_t condition = value_of(node->left, variables);

    return condition & 1 ? value_of(node->right, variables) : condition >> 1;
}

KERNEL(interpreter)
{
    static Evaluate *const leaves[] = { read_constant, read_variable };
    static Evaluate *const branches[] = { add_both, multiply_both, assign_then,
                                          if_odd };
    static Node tree[TREE_NODES];
    uint32_t variables[VARIABLES];

    for (int i = 0; i < TREE_NODES; i++) {
        const bool is_leaf = 2 * i + 1 >= TREE_NODES;

        tree[i].evaluate =
            is_leaf ? leaves[first.u8[i] % 2] : branches[first.u8[i] % 4];
        tree[i].left = is_leaf ? NULL : &tree[2 * i + 1];
        tree[i].right = is_leaf ? NULL : &tree[2 * i + 2];
        tree[i].value = variables[i % VARIABLES] = second.u32[i];
    }
    for (int i = 0; i < 64; i++) {
        variables[0] += i;
        output.u32[i] = value_of(tree, variables);
    }
}

typedef int Compare(const void *a, const void *b);

static int compare_words(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

    return (x > y) - (x < y);
}

OUT_OF_LINE static void quicksort(uint32_t *items, int count, Compare *compare)
{
    while (count > 1) {
        const uint32_t pivot = items[count / 2];
        int low = 0, high = count - 1;

        while (low <= high) {
            while (compare(&items[low], &pivot) < 0) {
                low++;
            }
            while (compare(&items[high], &pivot) > 0) {
                high--;
            }
            if (low <= high) {
                const uint32_t item = items[low];

                items[low++] = items[high];
                items[high--] = item;
            }
        }
        quicksort(items, high + 1, compare);
        items += low;
        count -= low;
    }
}

KERNEL(callback_sort)
{
    /* As with a library's qsort, the compiler cannot see which one it is. */
    static Compare *const volatile compare = compare_words;

    for (int i = 0; i < SORTED_ITEMS; i++) {
        output.u32[i] = first.u32[i];
    }
    quicksort(output.u32, SORTED_ITEMS, compare);
}

/* LZSS, with the helpers out of line as they would be in other files. */
typedef struct Writer {
    uint8_t *next;
    uint32_t pending, count;
} Writer;

OUT_OF_LINE static void put_bits(Writer *writer, uint32_t bits, uint32_t count)
{
    writer->pending |= bits << writer->count;
    for (writer->count += count; writer->count >= 8; writer->count -= 8) {
        *writer->next++ = (uint8_t)writer->pending;
        writer->pending >>= 8;
    }
}

OUT_OF_LINE static uint32_t hash_at(const uint8_t *text)
{
    return (text[0] | text[1] << 8 | text[2] << 16) * 0x9e3779b1U >>
           (32 - HASH_BITS);
}

OUT_OF_LINE static int match_length(const uint8_t *a, const uint8_t *b)
{
    int length = 0;

    while (length < MOST_MATCH && a[length] == b[length]) {
        length++;
    }
    return length;
}

KERNEL(compressor)
{
    static uint8_t text[PIXELS + MOST_MATCH];
    static uint16_t latest[1 << HASH_BITS];
    Writer writer = { output.u8, 0, 0 };

    /* Few letters, some commoner than others, so that phrases recur. */
    for (int i = 0; i < PIXELS; i++) {
        text[i] = 'a' + (first.u8[i] & second.u8[i] & 15);
        latest[i % (1 << HASH_BITS)] = 0;
    }
    for (int at = 0; at < PIXELS;) {
        uint16_t *slot = &latest[hash_at(&text[at])];
        const int length = at ? match_length(&text[*slot], &text[at]) : 0;

        if (length >= LEAST_MATCH) {
            put_bits(&writer, (at - *slot) << 1 | 1, 13);
            put_bits(&writer, length - LEAST_MATCH, 4);
        } else {
            put_bits(&writer, text[at] << 1, 9);
        }
        *slot = (uint16_t)at;
        at += length >= LEAST_MATCH ? length : 1;
    }
}

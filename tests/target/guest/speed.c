/* Usage: speed NAME. Programs for tests/target/bench.sh; each prints a sum. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALLED __attribute__((noinline))

static uint32_t next_random(void)
{
    static uint32_t x = 1;

    x = x * 1664525 + 1013904223;
    return x >> 8;
}

typedef struct Node {
    long (*evaluate)(const struct Node *node, long x);
    const struct Node *left, *right;
} Node;

static long variable(const Node *node, long x)
{
    (void)node;
    return x;
}

static long add(const Node *node, long x)
{
    return node->left->evaluate(node->left, x) +
           node->right->evaluate(node->right, x + 1);
}

static long choose(const Node *node, long x)
{
    long left = node->left->evaluate(node->left, x);

    return left & 1 ? left ^ node->right->evaluate(node->right, x) : left >> 1;
}

static const Node *grow(Node **room, int depth)
{
    Node *node = (*room)++;

    node->evaluate = !depth ? variable : next_random() % 3 ? add : choose;
    node->left = depth ? grow(room, depth - 1) : NULL;
    node->right = depth ? grow(room, depth - 1) : NULL;
    return node;
}

static double interpreter(void)
{
    static Node nodes[512];
    Node *room = nodes;
    const Node *root = grow(&room, 8);
    long sum = 0;

    for (long x = 0; x < 60000; x++) {
        sum += root->evaluate(root, x) & 0xff;
    }
    return (double)sum;
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static double sort(void)
{
    static int items[600000];
    const size_t count = sizeof(items) / sizeof(*items);

    for (size_t i = 0; i < count; i++) {
        items[i] = (int)next_random();
    }
    qsort(items, count, sizeof(*items), compare);
    return items[count / 3];
}

static CALLED unsigned match_length(const uint8_t *a, const uint8_t *b)
{
    unsigned length = 0;

    while (length < 32 && a[length] == b[length]) {
        length++;
    }
    return length;
}

static CALLED void put_bits(uint32_t *digest, uint32_t value, unsigned bits)
{
    *digest = (*digest << bits | *digest >> (32 - bits)) ^ value;
}

/* LZ77 with one candidate for each hash. */
static double compressor(void)
{
    static uint8_t text[1 << 20];
    static uint32_t last[1 << 12];
    uint32_t digest = 0;

    for (size_t i = 0; i < sizeof(text); i++) {
        text[i] = (uint8_t)(i > 99 && next_random() % 4 ? text[i - 99]
                                                        : next_random() % 24);
    }
    for (int pass = 0; pass < 16; pass++) {
        for (uint32_t at = 1; at < sizeof(text) - 32;) {
            uint32_t *slot =
                &last[(text[at] << 8 ^ text[at + 1] << 4 ^ text[at + 2]) &
                      0xfff];
            unsigned length =
                *slot < at ? match_length(text + *slot, text + at) : 0;

            put_bits(&digest, length > 2 ? at - *slot : text[at],
                     length > 2 ? 17 : 9);
            *slot = at;
            at += length > 2 ? length : 1;
        }
    }
    return digest;
}

static double matrix(void)
{
    enum {
        N = 256
    };
    static double a[N][N], c[N][N];

    for (int i = 0; i < N * N; i++) {
        a[i / N][i % N] = next_random() / 3e6;
    }
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < N; k++) {
            for (int j = 0; j < N; j++) {
                c[i][j] += a[i][k] * a[k][j];
            }
        }
    }
    return c[N / 2][N / 3];
}

static double functions(void)
{
    double sum = 0;

    for (int i = 1; i < 400000; i++) {
        sum += sin(i * 0.001) * exp(i * -1e-5) + sqrt(i) / log(i + 1.0);
    }
    return sum;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } programs[] = {
        { "interpreter", interpreter }, { "sort", sort },
        { "compressor", compressor },   { "matrix", matrix },
        { "functions", functions },
    };

    for (size_t i = 0; argc == 2 && i < sizeof(programs) / sizeof(*programs);
         i++) {
        if (strcmp(argv[1], programs[i].name) == 0) {
            printf("%a\n", programs[i].run());
            return 0;
        }
    }
    return 2;
}

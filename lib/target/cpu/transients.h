/*
 * A transient register cannot be seen while its guards, which are modes, are
 * all zero. So a block keeps its value in a temp, and stores that only if it is
 * left with a guard set. A delayed branch then costs no more than any other.
 */
#ifndef TINSEL_TRANSIENTS_H
#define TINSEL_TRANSIENTS_H

/* Further ones are treated as any other register. */
#define MAX_TRANSIENTS 8

typedef struct Transients {
    unsigned count;
    const FileLayout *files[MAX_TRANSIENTS];
    TCGv_i64 values[MAX_TRANSIENTS]; /* NULL until the block writes it */
} Transients;

/* Without this, a block has none. */
void transients_begin(Transients *transients);

bool transients_include(const Transients *transients, const FileLayout *file);

/* NULL if it must be read from the state. */
TCGv_i64 transients_lend(const Transients *transients, const FileLayout *file,
                         uint64_t flags);
void transients_write(Transients *transients, const FileLayout *file,
                      TCGv_i64 value);
/* Stores those that can be seen, given the flags that may be set. */
void transients_store(const Transients *transients, uint64_t flags);

#endif

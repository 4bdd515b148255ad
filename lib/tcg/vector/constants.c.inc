/* A block's constants, in a table that costs nothing to empty. */

#define CONSTANT_SLOT_BITS 10

QEMU_BUILD_BUG_ON(1 << CONSTANT_SLOT_BITS <= TCG_MAX_TEMPS);

/*
 * A slot holds a temp's index plus this base. Each block raises the base, and a
 * slot below it counts as empty.
 */
static __thread uint64_t constant_base = TCG_MAX_TEMPS;
static __thread uint64_t constant_slots[1 << CONSTANT_SLOT_BITS];

static void tinsel_forget_constants(void)
{
    constant_base += TCG_MAX_TEMPS;
}

static TCGTemp *tinsel_constant(TCGContext *s, TCGType type, int64_t value)
{
    unsigned at =
        (uint64_t)value * 0x9e3779b97f4a7c15 >> (64 - CONSTANT_SLOT_BITS);
    TCGTemp *ts;

    for (; constant_slots[at] >= constant_base;
         at = (at + 1) % ARRAY_SIZE(constant_slots)) {
        ts = &s->temps[constant_slots[at] - constant_base];
        if (ts->val == value && ts->base_type == type) {
            return ts;
        }
    }
    ts = tcg_temp_alloc(s);
    ts->base_type = ts->type = type;
    ts->kind = TEMP_CONST;
    ts->temp_allocated = 1;
    ts->val = value;
    constant_slots[at] = constant_base + temp_idx(ts);
    return ts;
}

/* Signal frames: their items, and the state that they keep out of sight. */
#include "compiler/target/target.h"

enum {
    MOST_ALIGNMENT = 16,
    MOST_FRAME_BYTES = 1 << 20,
    /* Linux's generic frame, in bytes and in words. */
    INFO_BYTES = 128,
    MASK_ROOM_BYTES = 128,
    FLAGS_AND_LINK_WORDS = 2,
    STACK_WORDS = 3,
};

typedef struct FrameWriter {
    TargetWriter *w;
    GPtrArray *items;
} FrameWriter;

static unsigned word_bytes(const Isa *isa)
{
    return isa->address_bits > 32 ? 8 : 4;
}

/* At most, for a scalable register. */
static unsigned item_bytes(const Isa *isa, const AbiFrameItem *item)
{
    return item->part == FRAME_NEXT_ADDRESS ? word_bytes(isa)
           : item->type                     ? item->type->bits / 8
           : item->part == FRAME_REGISTER
               ? target_register_bytes(isa, &item->reg)
               : 0;
}

static unsigned padding(unsigned at, unsigned alignment)
{
    return (alignment - at % alignment) % alignment;
}

static void add_part(FrameWriter *f, FramePart part, unsigned bytes)
{
    if (bytes || part != FRAME_NUMBER) {
        pool_add(&f->w->pool, f->items, "{%d, %u}", part, bytes);
    }
}

static void add_item(FrameWriter *f, const AbiFrameItem *item)
{
    const Type *type = item->type;
    const char *number =
        item->number ? target_cpu_number(f->w, item->number) : "NULL";

    pool_add(&f->w->pool, f->items, "{%d, %u, %s, %s, %s}", item->part,
             item_bytes(f->w->isa, item),
             type && type->is_signed ? "true" : "false", number,
             target_slots(
                 f->w, (AbiRegisters){ &item->reg, .count = item->part ==
                                                            FRAME_REGISTER }));
}

static AbiFrame context_of(TargetWriter *w)
{
    if (w->isa->abi->signal_context.count) {
        return w->isa->abi->signal_context;
    }
    const AbiRegisters all = target_all_registers(w);
    AbiFrameItem *items = ARENA_NEW(w->pool.arena, AbiFrameItem, all.count);

    for (unsigned i = 0; i < all.count; i++) {
        items[i] = (AbiFrameItem){ FRAME_REGISTER, .reg = all.items[i] };
    }
    return (AbiFrame){ items, .count = all.count };
}

/* As in a C structure, each item is aligned to its size, or to its lanes. */
static void add_context(FrameWriter *f)
{
    const Isa *isa = f->w->isa;
    const AbiFrame context = context_of(f->w);
    const unsigned least = abi_number(isa->abi->signal_context_bytes, 0);
    unsigned at = 0;

    FOR_EACH (const AbiFrameItem, item, context.items, context.count) {
        const unsigned bytes = item_bytes(isa, item);
        const unsigned unit =
            item->type ? type_element_bytes(item->type) : bytes;
        const unsigned gap = padding(at, CLAMP(unit, 1, MOST_ALIGNMENT));

        add_part(f, FRAME_NUMBER, gap);
        add_item(f, item);
        at += gap + bytes;
    }
    add_part(f, FRAME_NUMBER, MAX(at, least) - at);
}

static void add_generic_frame(FrameWriter *f)
{
    const unsigned word = word_bytes(f->w->isa);

    add_part(f, FRAME_INFO, 0);
    add_part(f, FRAME_UCONTEXT, 0);
    add_part(f, FRAME_NUMBER, FLAGS_AND_LINK_WORDS * word);
    add_part(f, FRAME_STACK, 0);
    add_part(f, FRAME_MASK, MASK_ROOM_BYTES);
    add_part(f, FRAME_NUMBER,
             padding(INFO_BYTES + (FLAGS_AND_LINK_WORDS + STACK_WORDS) * word +
                         MASK_ROOM_BYTES,
                     MOST_ALIGNMENT));
    add_context(f);
}

const char *target_frame(TargetWriter *w, AbiFrame frame)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FrameWriter f = { w, items };

    if (!frame.count) {
        add_generic_frame(&f);
    }
    FOR_EACH (const AbiFrameItem, item, frame.items, frame.count) {
        if (item->part == FRAME_CONTEXT) {
            add_context(&f);
        } else {
            add_item(&f, item);
        }
    }
    return arena_printf(
        w->pool.arena, "{%s, %u}",
        pool_define_array(&w->pool, "const FrameItem", "frame", items),
        items->len);
}

bool target_frame_has(AbiFrame frame, FramePart part)
{
    FOR_EACH (const AbiFrameItem, item, frame.items, frame.count) {
        if (item->part == part) {
            return true;
        }
    }
    return false;
}

/* A register with no pieces is pc. */
static bool saves(const Abi *abi, AbiFrame frame, const AbiRegister *reg)
{
    FOR_EACH (const AbiFrameItem, item, frame.items, frame.count) {
        if (item->part == FRAME_CONTEXT
                ? !abi->signal_context.count ||
                      saves(abi, abi->signal_context, reg)
                : item->part == FRAME_REGISTER &&
                      (reg->count ? target_registers_overlap(&item->reg, reg)
                                  : !item->reg.count)) {
            return true;
        }
    }
    return false;
}

static bool refuse(Location at, const char *complaint)
{
    report_error(at, "%s", complaint);
    return false;
}

static bool check_items(const Isa *isa, AbiFrame frame, bool is_context)
{
    uint64_t bytes = 0;

    for (unsigned i = 0; i < frame.count; i++) {
        const AbiFrameItem *item = &frame.items[i];
        const bool is_named = item->part != FRAME_REGISTER &&
                              item->part != FRAME_NUMBER &&
                              item->part != FRAME_NEXT_ADDRESS;

        if (is_named && is_context) {
            return refuse(item->at,
                          "'signal_context' holds registers, numbers and "
                          "zeros: put this in 'signal_frame'");
        }
        if (is_named && target_frame_has((AbiFrame){ frame.items, .count = i },
                                         item->part)) {
            return refuse(item->at, "the frame has this part already");
        }
        bytes += item_bytes(isa, item);
    }
    return bytes <= MOST_FRAME_BYTES ||
           refuse(frame.at, "a signal frame has at most 1 MiB");
}

static bool check_frame(const Isa *isa, AbiFrame frame, bool is_old)
{
    const Abi *abi = isa->abi;
    const bool has_info = target_frame_has(frame, FRAME_INFO);

    if (!frame.at.source) {
        return true;
    }
    if (!saves(abi, frame, &(AbiRegister){ .count = 0 }) ||
        (abi->stack_pointer.count &&
         !saves(abi, frame, abi->stack_pointer.items))) {
        return refuse(frame.at, "add pc and the stack pointer to this frame, "
                                "or a \"context\" that has them");
    }
    if (!target_frame_has(frame, FRAME_MASK) &&
        !(target_frame_has(frame, FRAME_MASK_LOW) &&
          target_frame_has(frame, FRAME_MASK_HIGH))) {
        return refuse(frame.at,
                      "add \"mask\" to this frame, or both \"mask_low\" "
                      "and \"mask_high\"");
    }
    if (is_old && (has_info || target_frame_has(frame, FRAME_INFO_ADDRESS))) {
        return refuse(frame.at, "only 'signal_frame' can have \"info\"");
    }
    if (!is_old && !(has_info && target_frame_has(frame, FRAME_UCONTEXT))) {
        return refuse(frame.at,
                      "add \"info\" and \"ucontext\" to this frame, to "
                      "which a handler's arguments point");
    }
    return check_items(isa, frame, false);
}

bool target_check_frames(const Isa *isa)
{
    const Abi *abi = isa->abi;

    return check_items(isa, abi->signal_context, true) &&
           check_frame(isa, abi->signal_frame, false) &&
           check_frame(isa, abi->old_signal_frame, true);
}

/* Whether the hook may use a register of that storing file in this way. */
static bool hook_uses(const Form *hook, const RegisterFile *file,
                      unsigned number, Direction direction)
{
    for (unsigned i = 0; hook && i < hook->operand_count; i++) {
        const Operand *operand = hook->operands[i];
        const Range numbers = operand->number->range;

        for (unsigned long n = mpz_get_ui(numbers.lo);
             operand->direction & direction && n <= mpz_get_ui(numbers.hi);
             n++) {
            if (registers_overlap(&operand->file->registers[n],
                                  &file->registers[number],
                                  OVERLAP_IN_REGISTER)) {
                return true;
            }
        }
    }
    return false;
}

const char *target_hidden_state(TargetWriter *w, bool is_passing)
{
    const Form *const *hooks = w->isa->hooks;
    const AbiRegisters all = target_all_registers(w);
    g_autofree AbiRegister *items = g_new(AbiRegister, all.count);
    unsigned count = 0;

    FOR_EACH (const AbiRegister, reg, all.items, all.count) {
        const RegisterFile *file = reg->files[0];
        const unsigned n = reg->numbers[0];

        if (file &&
            (is_passing ? file->mode && hook_uses(hooks[HOOK_AFTER], file, n,
                                                  DIRECTION_OUT)
                        : file->mode ||
                              hook_uses(hooks[HOOK_BEFORE], file, n,
                                        DIRECTION_INOUT) ||
                              hook_uses(hooks[HOOK_AFTER], file, n,
                                        DIRECTION_INOUT))) {
            items[count++] = *reg;
        }
    }
    return target_slots(w, (AbiRegisters){ items, .count = count });
}

/* The layout of a target's registers, and the environments that use them. */
#include "compiler/target/target.h"
#include "lang/model/visit.h"

#include <inttypes.h>

enum {
    WORD_BITS = 64,
    STICKY_WORDS = 2,
    VECTOR_ALIGNMENT_WORDS = 2,
    MAX_CONTROL_BITS = 16,
};

/* A mask has a byte for each bit. */
static unsigned stored_bits(const RegisterFile *file)
{
    return file->type->bits * (file->type->kind == TYPE_MASK ? 8 : 1);
}

unsigned target_mode_bits(const Isa *isa)
{
    unsigned bits = 0;

    FOR_MODES (mode, isa) {
        bits += mode->file ? mode->type->bits : 0;
    }
    return bits;
}

void target_plan_state(TargetWriter *w)
{
    const Isa *isa = w->isa;
    unsigned flag_bits = 0;
    const unsigned room =
        MIN(target_mode_bits(isa) + MAX_CONTROL_BITS, MAX_FLAG_BITS);
    unsigned promised = target_mode_bits(isa);

    w->files = ARENA_NEW(w->pool.arena, FilePlan, isa->file_count);
    w->state_words = 1;
    FOR_FILES (file, isa) {
        FilePlan *plan = &w->files[file->index];

        plan->flag_bit = -1;
        plan->is_float_control = environment_use(isa, file) & DIRECTION_IN;
        plan->is_float_result = environment_use(isa, file) & DIRECTION_OUT;
        if (file->is_alias) {
            continue;
        }
        if (file->is_sticky || file->type->kind != TYPE_INT) {
            w->state_words += w->state_words % VECTOR_ALIGNMENT_WORDS;
        } else if (file->mode || (file->is_single && plan->is_float_control &&
                                  !plan->is_float_result &&
                                  promised + file->type->bits <= room)) {
            /*
             * A register that only steers floating point seldom changes. So it
             * too goes in a block's flags, and code is translated for its
             * value.
             */
            plan->flag_bit = (int)flag_bits;
            flag_bits += file->type->bits;
            promised += file->mode ? 0 : file->type->bits;
        }
        plan->word = w->state_words;
        plan->words_each =
            file->is_sticky ? STICKY_WORDS
                            : (stored_bits(file) + WORD_BITS - 1) / WORD_BITS;
        w->state_words += file->count * plan->words_each;
    }
    w->events_can_wait = true;
    for (unsigned i = 0; i < isa->environments.count; i++) {
        w->events_can_wait &=
            target_plan_events(w,
                               (const Environment *)isa->environments.items[i])
                .can_wait;
    }
}

AbiRegisters target_all_registers(TargetWriter *w)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(AbiRegister));

    g_array_append_vals(all, &(AbiRegister){ .name = "pc" }, 1);
    FOR_FILES (file, w->isa) {
        for (unsigned n = 0; !file->is_alias && n < file->count; n++) {
            AbiRegister reg = {
                file->registers[n].name, file->at, { file }, { n }, .count = 1
            };

            g_array_append_val(all, reg);
        }
    }
    return (AbiRegisters){ arena_copy(w->pool.arena, all->data,
                                      all->len * sizeof(AbiRegister)),
                           .count = all->len };
}

unsigned target_register_bytes(const Isa *isa, const AbiRegister *reg)
{
    unsigned bits = reg->count ? 0 : isa->address_bits;

    for (unsigned i = 0; i < reg->count; i++) {
        bits += stored_bits(reg->files[i]);
    }
    return reg->count && reg->files[0]->type->kind != TYPE_INT ? bits / 8
           : bits > 32                                         ? 8
                                                               : 4;
}

/* Gives how many it appended. */
static unsigned append_parts(TargetWriter *w, GString *out,
                             const RegisterFile *file, unsigned number)
{
    const Register *reg = &file->registers[number];

    if (reg->part_count == 0) {
        g_string_append_printf(out, "{PART_CONSTANT, %u, %#" PRIx64 "}, ",
                               file->type->bits, int_bits(reg->constant, 0));
    }
    for (unsigned i = 0; i < reg->part_count; i++) {
        const RegisterFile *stored = reg->parts[i].file;
        FilePlan *plan = &w->files[stored->index];

        plan->is_in_slot = true;
        if (stored->type->length) {
            g_string_append_printf(out, "{PART_SCALABLE, %u, %u}, ",
                                   stored->index, reg->parts[i].number);
            continue;
        }
        g_string_append_printf(out, "{PART_%s, %u, %u}, ",
                               stored->is_sticky                ? "STICKY"
                               : stored->type->kind == TYPE_INT ? "INTEGER"
                                                                : "BYTES",
                               stored->type->bits,
                               plan->word +
                                   reg->parts[i].number * plan->words_each);
    }
    return MAX(reg->part_count, 1);
}

/* Gives the members of a Slot, for a register in one bank. */
static const char *slot_members(TargetWriter *w, const AbiRegister *reg,
                                unsigned bank)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    unsigned count = !reg->count;

    if (!reg->count) {
        g_string_printf(parts, "{PART_INTEGER, %u, PC_WORD}",
                        w->isa->address_bits);
    }
    for (unsigned i = 0; i < reg->count; i++) {
        count += append_parts(w, parts, reg->files[i],
                              bank * reg->files[i]->count + reg->numbers[i]);
    }
    return arena_printf(w->pool.arena, "%s, %u, %u, {%s}",
                        target_quote(w, reg->name),
                        target_register_bytes(w->isa, reg), count, parts->str);
}

static const char *define_of_modes(TargetWriter *w, const char *name,
                                   const Expr *number)
{
    return pool_define(
        &w->pool, "int64_t", name,
        arena_printf(w->pool.arena,
                     "(const int64_t *mode)\n{\n    return %s;\n}\n",
                     pool_expression(&w->pool, number)));
}

static void add_slot(TargetWriter *w, GPtrArray *items, const AbiRegister *reg)
{
    const RegisterFile *file = reg->files[0];
    g_autoptr(GPtrArray) banks = g_ptr_array_new();

    if (!reg->count || !file->bank) {
        pool_add(&w->pool, items, "{%s}", slot_members(w, reg, 0));
        return;
    }
    for (unsigned bank = 0; bank < file->bank_count; bank++) {
        pool_add(&w->pool, banks, "{%s}", slot_members(w, reg, bank));
    }
    const char *choose = define_of_modes(w, "bank", file->bank);

    pool_add(&w->pool, items, "{%s, %s, %s}", slot_members(w, reg, 0),
             pool_define_array(&w->pool, "const Slot", "banks", banks), choose);
}

static const char *define_slots(TargetWriter *w, GPtrArray *items)
{
    return items->len == 0
               ? "{0}"
               : arena_printf(
                     w->pool.arena, "{%s, %u}",
                     pool_define_array(&w->pool, "const Slot", "slots", items),
                     items->len);
}

const char *target_slots(TargetWriter *w, AbiRegisters registers)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (unsigned i = 0; i < registers.count; i++) {
        add_slot(w, items, &registers.items[i]);
    }
    return define_slots(w, items);
}

const char *target_layouts(TargetWriter *w)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_FILES (file, w->isa) {
        const FilePlan *plan = &w->files[file->index];
        const Expr *length = file->type->length;

        pool_add(&w->pool, items, "{%s, %u, %u, %u, %d, %s, %#" PRIx64 ", %s}",
                 file->is_alias ? "NULL" : target_quote(w, file->name),
                 plan->word, plan->words_each, file->type->bits, plan->flag_bit,
                 file->is_indexed ? "true" : "false",
                 target_transient_guards(w, file),
                 length && is_of_parameters(length)
                     ? define_of_modes(w, "length", length)
                     : "NULL");
    }
    return pool_define_array(&w->pool, "const FileLayout", "layouts", items);
}

const char *target_modes(TargetWriter *w)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_MODES (mode, w->isa) {
        pool_add(&w->pool, items, "{%d, %u, %s}",
                 mode->file ? w->files[mode->file->index].flag_bit : 0,
                 mode->file ? mode->type->bits : 0,
                 mode->type->is_signed ? "true" : "false");
    }
    return items->len
               ? pool_define_array(&w->pool, "const ModeLayout", "modes", items)
               : "NULL";
}

static void append_statements(TargetWriter *w, GString *out, const Stmt *stmt,
                              int indent)
{
    for (; stmt; stmt = stmt->next) {
        const char *value =
            stmt->value ? pool_expression(&w->pool, stmt->value) : "0";

        g_string_append_printf(out, "%*s", indent, "");
        if (stmt->kind == STMT_IF) {
            g_string_append_printf(out, "if (%s) {\n", value);
            append_statements(w, out, stmt->body, indent + 4);
            g_string_append_printf(out, "%*s} else {\n", indent, "");
            append_statements(w, out, stmt->otherwise, indent + 4);
            g_string_append_printf(out, "%*s}\n", indent, "");
        } else if (stmt->kind == STMT_LET) {
            g_string_append_printf(out,
                                   "G_GNUC_UNUSED int64_t local_%u = %s;\n",
                                   stmt->local->index, value);
        } else if (stmt->kind == STMT_RAISE) {
            for (unsigned i = 0; i < stmt->symbol->parameter_count; i++) {
                g_string_append_printf(
                    out, "raised_with[%u] = %s;\n%*s", i,
                    pool_expression(&w->pool, stmt->arguments[i]), indent, "");
            }
            g_string_append_printf(out, "return %u;\n", stmt->symbol->index);
        } else if (stmt->place) {
            g_string_append_printf(out, "value[%u] %s extract64(%s, 0, %u);\n",
                                   stmt->place->storage->index,
                                   stmt->kind == STMT_SET_FLAG ? "|=" : "=",
                                   value,
                                   MIN(stmt->place->type->bits, WORD_BITS));
        }
    }
}

const char *target_environments(TargetWriter *w)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (unsigned i = 0; i < w->isa->environments.count; i++) {
        const Environment *environment =
            (const Environment *)w->isa->environments.items[i];
        const Form *form = &environment->form;
        g_autoptr(GPtrArray) values = g_ptr_array_new();
        g_autoptr(GString) body =
            g_string_new("(int64_t *value, const int64_t *field, "
                         "const int64_t *mode, int64_t *raised_with)\n{\n");

        for (unsigned k = 0; k < form->storage_count; k++) {
            const Operand *operand = form->storages[k]->operand;

            if (operand) {
                add_slot(w, values,
                         &(AbiRegister){ operand->name,
                                         form->at,
                                         { operand->file },
                                         { (unsigned)operand->bias },
                                         .count = 1 });
            } else {
                pool_add(&w->pool, values, "{0}");
            }
        }
        append_statements(w, body, form->body, 4);
        const char *run =
            pool_define(&w->pool, "int", "environment",
                        g_string_append(body, "    return -1;\n}\n")->str);
        pool_add(&w->pool, items, "{%s, %s, %s, %s, %s}", run,
                 define_slots(w, values),
                 environment->is_per_instruction ? "true" : "false",
                 w->events_can_wait ? "true" : "false",
                 !form->effects ? "TRAPS_NEVER"
                 : target_plan_events(w, environment).traps_by_flags
                     ? "TRAPS_BY_FLAGS"
                     : "TRAPS_ANY_TIME");
    }
    return items->len ? pool_define_array(&w->pool, "const TargetEnvironment",
                                          "environments", items)
                      : "NULL";
}

/* How the calls and arguments of lib/runtime/emit/emitter.h are spelt. */
#include "compiler/emit/printer.h"

#include <inttypes.h>
#include <string.h>

#define SCRATCH_ALIGNMENT 32

void put(GString *to, const char *text)
{
    g_string_append(to, text);
}

void put_number(GString *to, const char *before, uint64_t number)
{
    g_string_append_printf(to, "%s%c", before, HOLE);
    append_number(to, number);
    g_string_append_c(to, HOLE);
}

void put_size(GString *to, uint64_t bytes, bool is_signed)
{
    put_number(to, ", ", g_bit_storage(bytes) - 1);
    put(to, is_signed ? " | MO_SIGN" : "");
}

void put_place(Printer *p, GString *to, const Area *area, uint64_t offset)
{
    if (!area) {
        put(to, "TV_NOWHERE");
        return;
    }
    if (area->kind == AREA_SCRATCH) {
        if (!g_hash_table_contains(p->offsets, area)) {
            g_hash_table_insert(p->offsets, (gpointer)area,
                                GUINT_TO_POINTER(p->usage.scratch_bytes));
            p->usage.scratch_bytes +=
                (area->bytes + SCRATCH_ALIGNMENT - 1) & -SCRATCH_ALIGNMENT;
        }
        offset += GPOINTER_TO_UINT(g_hash_table_lookup(p->offsets, area));
        put(to, "TV_SCRATCH");
    } else {
        g_string_append_printf(to, "%s(%u)",
                               area->kind == AREA_FILE ? "TV_FILE" : "TV_REG",
                               area->index);
    }
    if (offset) {
        put_number(to, " + ", offset);
    }
}

static void put_table(Printer *p, GString *to, const Value *value)
{
    const bool is_map = value->kind == VALUE_GATHER;
    const unsigned count = value->table_bytes / (is_map ? 2 : 8);
    g_autoptr(GString) items = g_string_new(NULL);
    g_autofree char *hash = NULL;
    Table table = { .is_code = false };

    for (unsigned i = 0; i < count; i++) {
        uint64_t word;

        if (is_map) {
            word = (uint64_t)((const int16_t *)value->table)[i];
        } else {
            memcpy(&word, (const uint64_t *)value->table + i, sizeof(word));
        }
        put(items, i ? ", " : "");
        append_number(items, word);
    }
    hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, items->str, -1);
    table.name =
        arena_printf(p->result, "%s_%.10s", is_map ? "map" : "words", hash);
    table.definition =
        arena_printf(p->result, "static const %s %s[] = { %s };",
                     is_map ? "int16_t" : "uint64_t", table.name, items->str);
    g_array_append_val(p->tables, table);
    put(to, table.name);
}

void put_variable(Printer *p, GString *to, uint64_t variable)
{
    gpointer key = GUINT_TO_POINTER(variable);
    guint index;

    if (!g_ptr_array_find(p->variables, key, &index)) {
        index = p->variables->len;
        g_ptr_array_add(p->variables, key);
    }
    g_string_append_printf(to, "%u", index);
}

void put_call(Printer *p, GString *to, const Value *value)
{
    const Span place = value->place;

    switch (value->kind) {
    case VALUE_CONSTANT:
        put(to, value->table ? "tv_words(" : "tv_const(");
        if (value->table) {
            put_table(p, to, value);
        } else {
            put_number(to, "", value->number);
        }
        break;
    case VALUE_FIELD:
    case VALUE_SCALAR:
        g_string_append_printf(to, "tv_%s(%" PRIu64,
                               value->kind == VALUE_FIELD ? "field" : "scalar",
                               value->number);
        break;
    case VALUE_PC:
        put(to, "tv_pc(");
        break;
    case VALUE_VARIABLE:
        put(to, "tv_get(");
        put_variable(p, to, value->number);
        break;
    case VALUE_GUEST_READ:
    case VALUE_GET:
        put_number(to,
                   value->kind == VALUE_GUEST_READ ? "tv_guest_read("
                   : value->size & SCALABLE_STEP   ? "tv_scalable_get("
                                                   : "tv_helper_get(",
                   value->size);
        put_number(to, ", ", value->element);
        put_number(to, ", ", value->alignment);
        break;
    case VALUE_OP:
    case VALUE_DUP:
        g_string_append_printf(
            to, "tv_%s(",
            value->kind == VALUE_OP ? lane_op_rows[value->op].name : "dup");
        put_number(to, "", value->bits);
        break;
    case VALUE_LOAD:
    case VALUE_READ:
        put(to, value->kind == VALUE_LOAD ? "tv_load(" : "tv_read(");
        put_place(p, to, place.area, place.offset);
        if (value->kind == VALUE_READ) {
            put_size(to, value->size, value->is_signed);
        }
        break;
    case VALUE_GATHER:
        put(to, "tv_gather(");
        put_place(p, to, place.area, place.offset);
        put_number(to, ", ", value->size);
        put(to, ", ");
        put_table(p, to, value);
        break;
    case VALUE_LOOKUP:
        put_number(to, value->table ? "tv_lookup_constant(" : "tv_lookup(",
                   value->bits);
        put_number(to, ", ", value->number);
        put_size(to, value->size, false);
        put(to, ", ");
        if (value->table) {
            put_table(p, to, value);
            put_number(to, ", ", value->table_bytes);
            break;
        }
        /* fall through */
    case VALUE_WINDOW:
        put(to, value->kind == VALUE_WINDOW ? "tv_window(" : "");
        put_place(p, to, place.area, place.offset);
        put_number(to, ", ", place.bytes);
        break;
    case VALUE_IMPOSSIBLE:
        g_assert_not_reached();
    }
}

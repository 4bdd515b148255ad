/*
 * Loops over the items of an array, with no index to keep. Each declares `x` as
 * a pointer to a T. The array must not grow inside the loop.
 */
#pragma once

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared */
/* Over an array of T, and over a GArray of them. */
#define FOR_EACH(T, x, items, count)                                           \
    for (__typeof__(T) *x = (items); x && x < (items) + (count); x++)
#define FOR_ARRAY(T, x, array)                                                 \
    FOR_EACH (T, x, (T *)(void *)(array)->data, (array)->len)
#define FOR_TABLE(x, table)                                                    \
    FOR_EACH (__typeof__(*(table)), x, table, G_N_ELEMENTS(table))

/* Over an array of pointers to T, and over a GPtrArray of them. */
#define FOR_POINTERS(T, x, items, count)                                       \
    for (__typeof__(T) *const *x##_at = (items), *x;                           \
         x##_at && x##_at < (items) + (count) && (x = *x##_at, 1); x##_at++)
#define FOR_LIST(T, x, list)                                                   \
    FOR_POINTERS (T, x, (T *const *)(list)->pdata, (list)->len)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Over parts of the model. */
#define FOR_FORMS(x, isa)                                                      \
    FOR_POINTERS (const Form, x, (isa)->forms, (isa)->form_count)
#define FOR_TRANSLATED(x, isa)                                                 \
    FOR_POINTERS (const Form, x, (isa)->forms, (isa)->translated_count)
#define FOR_MODES(x, isa)                                                      \
    FOR_POINTERS (const Symbol, x, (isa)->modes.items, (isa)->modes.count)
#define FOR_REGISTERS(x, file)                                                 \
    FOR_EACH (const Register, x, (file)->registers,                            \
              (size_t)(file)->count * (file)->bank_count)
#define FOR_FILES(x, isa)                                                      \
    FOR_POINTERS (const RegisterFile, x, (isa)->files, (isa)->file_count)
#define FOR_OPERANDS(x, form)                                                  \
    FOR_POINTERS (const Operand, x, (form)->operands, (form)->operand_count)
#define FOR_STORAGES(x, form)                                                  \
    FOR_POINTERS (const Storage, x, (form)->storages, (form)->storage_count)

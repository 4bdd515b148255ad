/* Making and comparing types. */
#include "lang/check/checker.h"

const Type *type_int(Checker *c, unsigned bits, bool is_signed)
{
    const Type **known = &c->int_types[is_signed][bits];

    if (!*known) {
        const char *name =
            arena_printf(c->arena, "%c%u", is_signed ? 's' : 'u', bits);

        *known = NEW(c, Type, .kind = TYPE_INT, .bits = bits,
                     .is_signed = is_signed, .name = name);
    }
    return *known;
}

const Type *type_bool(Checker *c)
{
    return type_int(c, 1, false);
}

const Type *type_sized(Checker *c, TypeKind kind, unsigned bits)
{
    const char *name = arena_printf(c->arena, "%s(%u)",
                                    kind == TYPE_MASK ? "mask" : "bits", bits);

    return NEW(c, Type, .kind = kind, .bits = bits, .name = name);
}

const Type *type_array(Checker *c, const Type *lane, unsigned count)
{
    const char *name = arena_printf(c->arena, "%s[%u]", lane->name, count);

    return NEW(c, Type, .kind = TYPE_BITS, .bits = lane->bits * count,
               .lane = lane, .name = name);
}

const Type *type_holding(Checker *c, Location at, Range range)
{
    unsigned needed = range_bits(range);
    unsigned bits = 8;

    if (needed > MAX_VALUE_BITS) {
        fail(c, at, "this value can need more than %d bits", MAX_VALUE_BITS);
    }
    while (bits < needed) {
        bits *= 2;
    }
    return type_int(c, bits, mpz_sgn(range.lo) < 0);
}

bool type_parse(const char *name, Type *type)
{
    guint64 bits = 0;

    if ((name[0] != 'u' && name[0] != 's') || name[1] == '0' ||
        !g_ascii_string_to_unsigned(name + 1, 10, 1, MAX_VALUE_BITS, &bits,
                                    NULL)) {
        return false;
    }
    *type = (Type){ .kind = TYPE_INT,
                    .bits = (unsigned)bits,
                    .is_signed = name[0] == 's',
                    .name = name };
    return true;
}

bool type_equal(const Type *a, const Type *b)
{
    return a == b || (a && b && a->kind == b->kind && a->bits == b->bits &&
                      a->is_signed == b->is_signed && a->format == b->format &&
                      a->length == b->length && type_equal(a->lane, b->lane));
}

Range type_range(Checker *c, const Type *type)
{
    return range_of_type(c->arena, type->bits, type->is_signed);
}

void require_lane_type(Checker *c, Location at, const Type *lane)
{
    if (lane->kind == TYPE_INT && (lane->bits & (lane->bits - 1)) != 0) {
        fail(c, at, "an integer lane's width must be a power of two, not %u",
             lane->bits);
    }
}

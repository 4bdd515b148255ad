/* Prints a term as SMT-LIB, with one `let` for the nodes of each depth. */
#include "compiler/smt/formula.h"

#include <inttypes.h>

typedef struct Binding {
    const Formula *term;
    unsigned depth, number;
} Binding;

typedef struct Printer {
    FormulaNamer *namer;
    void *context;
    GString *text;
    GArray *bindings;
    GHashTable *places; /* in `bindings`, from 1, by term */
} Printer;

static bool is_inline(const Formula *term)
{
    return term->kind <= FORMULA_REPEAT;
}

/* Gives the depth of the deepest binding that the term needs. */
static unsigned bind(Printer *printer, const Formula *term)
{
    if (!term || is_inline(term)) {
        return term ? bind(printer, term->a) : 0;
    }
    unsigned place =
        GPOINTER_TO_UINT(g_hash_table_lookup(printer->places, term));
    if (place) {
        return g_array_index(printer->bindings, Binding, place - 1).depth;
    }
    Binding binding = { .term = term };
    const Formula *rest = term;
    while (rest->kind == FORMULA_CONCAT) {
        unsigned depth = bind(printer, rest->a);
        binding.depth = MAX(binding.depth, depth);
        rest = rest->b;
    }
    const Formula *operands[] = { term->a, term->b, term->c };
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        unsigned depth = bind(printer, rest == term ? operands[i] : rest);
        binding.depth = MAX(binding.depth, depth);
    }
    binding.depth++;
    binding.number = printer->bindings->len + 1;
    g_array_append_val(printer->bindings, binding);
    g_hash_table_insert(printer->places, (void *)term,
                        GUINT_TO_POINTER(binding.number));
    return binding.depth;
}

static void append_number(GString *text, const char *before, uint64_t number)
{
    char digits[24];
    char *first = digits + sizeof(digits);

    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    g_string_append(text, before);
    g_string_append_len(text, first, digits + sizeof(digits) - first);
}

static void print_use(Printer *printer, const Formula *term)
{
    GString *text = printer->text;

    switch (term->kind) {
    case FORMULA_CONSTANT:
        append_number(text, "(_ bv", term->value);
        append_number(text, " ", term->bits);
        g_string_append_c(text, ')');
        return;
    case FORMULA_VARIABLE:
    case FORMULA_UNSPECIFIED:
        printer->namer(printer->context, term, text);
        return;
    case FORMULA_EXTRACT:
        append_number(text, "((_ extract ", term->value + term->bits - 1);
        append_number(text, " ", term->value);
        break;
    case FORMULA_REPEAT:
        append_number(text, "((_ repeat ", term->bits);
        break;
    default:
        append_number(
            text, "?",
            GPOINTER_TO_UINT(g_hash_table_lookup(printer->places, term)));
        return;
    }
    g_string_append(text, ") ");
    print_use(printer, term->a);
    g_string_append_c(text, ')');
}

static void print_pieces(Printer *printer, const Formula *term)
{
    if (term->kind == FORMULA_CONCAT) {
        print_pieces(printer, term->b);
    }
    g_string_append_c(printer->text, ' ');
    print_use(printer, formula_lowest_piece(term));
}

static void print_definition(Printer *printer, const Formula *term)
{
    /* Each % is the next operand. */
    static const char *const patterns[] = {
        [FORMULA_ITE] = "(ite (= % #b1) % %)",
        [FORMULA_LOAD] = "(select % %)",
        [FORMULA_STORE] = "(store % % %)",
        [FORMULA_AND] = "(bvand % %)",
        [FORMULA_OR] = "(bvor % %)",
        [FORMULA_XOR] = "(bvxor % %)",
        [FORMULA_ADD] = "(bvadd % %)",
        [FORMULA_SUB] = "(bvsub % %)",
        [FORMULA_MUL] = "(bvmul % %)",
        [FORMULA_SDIV] = "(bvsdiv % %)",
        [FORMULA_SMOD] = "(bvsmod % %)",
        [FORMULA_SHL] = "(bvshl % %)",
        [FORMULA_LSHR] = "(bvlshr % %)",
        [FORMULA_ASHR] = "(bvashr % %)",
        [FORMULA_EQ] = "(bvcomp % %)",
        [FORMULA_ULT] = "(ite (bvult % %) #b1 #b0)",
        [FORMULA_SLT] = "(ite (bvslt % %) #b1 #b0)",
    };
    const Formula *operands[] = { term->a, term->b, term->c };
    unsigned used = 0;

    if (term->kind == FORMULA_CONCAT) {
        g_string_append(printer->text, "(concat");
        print_pieces(printer, term);
        g_string_append_c(printer->text, ')');
        return;
    }
    for (const char *next = patterns[term->kind]; *next; next++) {
        if (*next == '%' && used < G_N_ELEMENTS(operands)) {
            print_use(printer, operands[used++]);
        } else {
            g_string_append_c(printer->text, *next);
        }
    }
}

static int by_depth(const void *first, const void *second)
{
    return (int)((const Binding *)first)->depth -
           (int)((const Binding *)second)->depth;
}

void formula_print(const Formula *term, FormulaNamer *namer, void *context,
                   GString *text)
{
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Printer printer = { namer, context, text, bindings, places };
    unsigned depth = 0;

    bind(&printer, term);
    g_array_sort(bindings, by_depth);
    for (unsigned i = 0; i < bindings->len; i++) {
        const Binding *binding = &g_array_index(bindings, Binding, i);
        if (binding->depth > depth) {
            g_string_append(text, depth ? ")\n  (let (" : "(let (");
            depth = binding->depth;
        } else {
            g_string_append(text, "\n        ");
        }
        append_number(text, "(?", binding->number);
        g_string_append_c(text, ' ');
        print_definition(&printer, binding->term);
        g_string_append_c(text, ')');
    }
    g_string_append(text, depth ? ")\n  " : "");
    print_use(&printer, term);
    while (depth--) {
        g_string_append_c(text, ')');
    }
}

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
    bool avoids_ite;
    GArray *bindings;
    GHashTable *places; /* in `bindings`, from 1, by term */
} Printer;

static bool is_inline(const Formula *term)
{
    return term->kind <= FORMULA_REPEAT;
}

/* Gives the depth of the deepest binding that the term needs. */
static unsigned name_nodes(Printer *printer, const Formula *term)
{
    if (!term || is_inline(term)) {
        return term ? name_nodes(printer, term->a) : 0;
    }
    unsigned place =
        GPOINTER_TO_UINT(g_hash_table_lookup(printer->places, term));
    if (place) {
        return g_array_index(printer->bindings, Binding, place - 1).depth;
    }
    Binding binding = { .term = term };
    const Formula *rest = term;
    while (rest->kind == FORMULA_CONCAT) {
        unsigned depth = name_nodes(printer, rest->a);
        binding.depth = MAX(binding.depth, depth);
        rest = rest->b;
    }
    const Formula *operands[] = { term->a, term->b, term->c };
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        unsigned depth = name_nodes(printer, rest == term ? operands[i] : rest);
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

static const char unsigned_borrow[] =
    "((_ extract N N) (bvsub ((_ zero_extend 1) A) ((_ zero_extend 1) B)))";
static const char signed_borrow[] =
    "((_ extract N N) (bvsub ((_ sign_extend 1) A) ((_ sign_extend 1) B)))";

static void print_definition(Printer *printer, const Formula *term)
{
    /* A, B and C are the operands, F is a function and N is B's width. */
    static const char *const patterns[] = {
        [FORMULA_ITE] = "(ite (= A #b1) B C)",
        [FORMULA_LOAD] = "(select A B)",
        [FORMULA_STORE] = "(store A B C)",
        [FORMULA_APPLY] = "(F A B)",
        [FORMULA_AND] = "(bvand A B)",
        [FORMULA_OR] = "(bvor A B)",
        [FORMULA_XOR] = "(bvxor A B)",
        [FORMULA_ADD] = "(bvadd A B)",
        [FORMULA_SUB] = "(bvsub A B)",
        [FORMULA_MUL] = "(bvmul A B)",
        [FORMULA_UDIV] = "(bvudiv A B)",
        [FORMULA_SDIV] = "(bvsdiv A B)",
        [FORMULA_SMOD] = "(bvsmod A B)",
        [FORMULA_SHL] = "(bvshl A B)",
        [FORMULA_LSHR] = "(bvlshr A B)",
        [FORMULA_ASHR] = "(bvashr A B)",
        [FORMULA_EQ] = "(bvcomp A B)",
        [FORMULA_ULT] = "(ite (bvult A B) #b1 #b0)",
        [FORMULA_SLT] = "(ite (bvslt A B) #b1 #b0)",
    };
    static const char *const without_ite[G_N_ELEMENTS(patterns)] = {
        [FORMULA_ITE] = "(bvxor C (bvand ((_ repeat N) A) (bvxor B C)))",
        [FORMULA_ULT] = unsigned_borrow,
        [FORMULA_SLT] = signed_borrow,
    };
    const Formula *operands[] = { term->a, term->b, term->c };

    if (term->kind == FORMULA_CONCAT) {
        g_string_append(printer->text, "(concat");
        print_pieces(printer, term);
        g_string_append_c(printer->text, ')');
        return;
    }
    for (const char *next = printer->avoids_ite && without_ite[term->kind]
                                ? without_ite[term->kind]
                                : patterns[term->kind];
         *next; next++) {
        if (*next >= 'A' && *next <= 'C') {
            print_use(printer, operands[*next - 'A']);
        } else if (*next == 'F') {
            printer->namer(printer->context, term, printer->text);
        } else if (*next == 'N') {
            append_number(printer->text, "", term->b->bits);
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

void formula_print(const Formula *term, bool avoids_ite, FormulaNamer *namer,
                   void *context, GString *text)
{
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Printer printer = { namer, context, text, avoids_ite, bindings, places };
    unsigned depth = 0;

    name_nodes(&printer, term);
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

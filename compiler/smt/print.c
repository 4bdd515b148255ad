/* Prints a term as SMT-LIB, with one `let` for the nodes of each depth. */
#include "compiler/smt/formula.h"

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

/* Leaves and slices are printed where they are used, and get no name. */
static bool is_inline(const Formula *term)
{
    return !term->a || term->kind == FORMULA_EXTRACT ||
           term->kind == FORMULA_REPEAT;
}

/* The node with a name that a use of `term` shows, or NULL. */
static const Formula *named_part(const Formula *term)
{
    while (term && is_inline(term)) {
        term = term->a;
    }
    return term;
}

/* A node whose operands are being named. */
typedef struct Visit {
    Binding binding;
    const Formula *rest; /* of its pieces */
    unsigned taken;
} Visit;

/* Its operands, or all its pieces, one at a time; then NULL. */
static const Formula *next_operand(Visit *visit)
{
    const Formula *term = visit->binding.term, *rest = visit->rest;

    if (term->kind != FORMULA_CONCAT) {
        const Formula *operands[] = { term->a, term->b, term->c, NULL };
        return operands[visit->taken++];
    }
    visit->rest = rest && rest->kind == FORMULA_CONCAT ? rest->b : NULL;
    return rest ? formula_lowest_piece(rest) : NULL;
}

static void start_visit(GArray *path, const Formula *term)
{
    const Visit visit = { .binding.term = term, .rest = term };
    g_array_append_val(path, visit);
}

/* Operands come first. A long loop is too deep a term for recursion. */
static void name_nodes(Printer *printer, const Formula *root)
{
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(Visit));

    if (named_part(root)) {
        start_visit(path, named_part(root));
    }
    while (path->len) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);
        const Visit before = *visit;
        const Formula *operand = next_operand(visit);
        const Formula *named = named_part(operand);
        unsigned place =
            GPOINTER_TO_UINT(g_hash_table_lookup(printer->places, named));

        if (!operand) {
            visit->binding.depth++;
            visit->binding.number = printer->bindings->len + 1;
            g_array_append_val(printer->bindings, visit->binding);
            g_hash_table_insert(printer->places, (void *)visit->binding.term,
                                GUINT_TO_POINTER(visit->binding.number));
            g_array_set_size(path, path->len - 1);
        } else if (place) {
            visit->binding.depth =
                MAX(visit->binding.depth,
                    g_array_index(printer->bindings, Binding, place - 1).depth);
        } else if (named) {
            /* It comes back to this operand once that has a name. */
            *visit = before;
            start_visit(path, named);
        }
    }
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
    FOR_ARRAY (const Binding, binding, bindings) {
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

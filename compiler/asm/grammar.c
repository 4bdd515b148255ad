/* Builds the tree. match.c walks it. */
#include "compiler/asm/grammar.h"

#include "compiler/asm/solve.h"

#include <string.h>

/* A set of names is represented by the first SyntaxPiece that has them. */
typedef struct Builder {
    Arena *arena;         /* that the tree lies in */
    GPtrArray *forked;    /* the branches that have forks */
    GPtrArray *endings;   /* of Endings */
    GHashTable *by_file;  /* from a RegisterFile to its set */
    GHashTable *by_names; /* from names, joined, to their set */
    GHashTable *by_fork;  /* from a branch and a set to what follows them */
    GHashTable *by_sets;  /* from a list of sets to the tree of their names */
} Builder;

static Branch *add_text(Builder *b, Branch *branch, const char *text)
{
    for (; *text; text++) {
        Branch *child = branch_child(branch, *text);

        if (!child) {
            child = ARENA_MAKE(b->arena, Branch, .letter = *text,
                               .sibling = branch->children);
            branch->children = child;
        }
        branch = child;
    }
    return branch;
}

static unsigned name_count(const SyntaxPiece *piece)
{
    return piece->kind == SYNTAX_CHOICE
               ? (unsigned)int_bits(piece->value->range.hi, 0) + 1
               : piece->operand->file->count;
}

/* NULL for a choice that is never made. */
static const char *name_of(const SyntaxPiece *piece, unsigned value)
{
    if (piece->kind == SYNTAX_REGISTER) {
        return piece->operand->file->registers[value].name;
    }
    return value < int_bits(piece->value->range.lo, 0) ? NULL
                                                       : piece->choices[value];
}

static const SyntaxPiece *set_of(Builder *b, const SyntaxPiece *piece)
{
    const RegisterFile *file =
        piece->kind == SYNTAX_REGISTER ? piece->operand->file : NULL;
    const SyntaxPiece *set =
        file ? g_hash_table_lookup(b->by_file, file) : NULL;

    if (set) {
        return set;
    }
    g_autoptr(GString) key = g_string_new(NULL);

    for (unsigned i = 0; i < name_count(piece); i++) {
        const char *name = name_of(piece, i);

        if (name) {
            g_string_append_printf(key, "%u %zu %s", i, strlen(name), name);
        }
    }
    set = g_hash_table_lookup(b->by_names, key->str);
    if (!set) {
        set = piece;
        g_hash_table_insert(b->by_names, g_strdup(key->str), (void *)set);
    }
    if (file) {
        g_hash_table_insert(b->by_file, (void *)file, (void *)set);
    }
    return set;
}

static Branch *add_fork(Builder *b, Branch *branch, const SyntaxPiece *piece)
{
    const SyntaxPiece *set = set_of(b, piece);
    g_autofree char *key =
        g_strdup_printf("%p %p", (void *)branch, (const void *)set);
    Branch *next = g_hash_table_lookup(b->by_fork, key);

    if (next) {
        return next;
    }
    if (!branch->forks) {
        branch->forks = arena_list(b->arena);
        g_ptr_array_add(b->forked, branch);
    }
    next = ARENA_MAKE(b->arena, Branch, .set = set);
    g_ptr_array_add(branch->forks, next);
    g_hash_table_insert(b->by_fork, g_steal_pointer(&key), next);
    return next;
}

static void add_ending(Builder *b, Branch *branch, const Form *form,
                       const Wording *wording)
{
    const unsigned bytes = form->encoding.bits / 8;

    if (!branch->endings) {
        branch->endings = ARENA_MAKE(b->arena, Endings,
                                     .items = ARENA_ARRAY(b->arena, Ending),
                                     .first = form, .least_bytes = bytes);
        g_ptr_array_add(b->endings, branch->endings);
    }
    Endings *endings = branch->endings;

    endings->least_bytes = MIN(endings->least_bytes, bytes);
    endings->most_bytes = MAX(endings->most_bytes, bytes);
    g_array_append_vals(endings->items,
                        &(Ending){ .form = form, .wording = wording }, 1);
}

static void add_wording(Builder *b, Branch *branch, const Form *form,
                        const Wording *wording)
{
    for (const SyntaxPiece *piece = wording->pieces; piece;
         piece = piece->next) {
        if (piece->kind == SYNTAX_TEXT) {
            branch = add_text(b, branch, piece->text);
        } else if (piece->kind == SYNTAX_REGISTER ||
                   piece->kind == SYNTAX_CHOICE) {
            branch = add_fork(b, branch, piece);
        } else {
            if (!branch->after_number) {
                branch->after_number = ARENA_NEW(b->arena, Branch, 1);
            }
            branch = branch->after_number;
        }
        branch->ends_piece = true;
    }
    add_ending(b, branch, form, wording);
}

static void add_names(Builder *b, Branch *tree, const SyntaxPiece *set,
                      unsigned fork)
{
    for (unsigned i = 0; i < name_count(set); i++) {
        const char *name = name_of(set, i);

        if (name) {
            Branch *end = add_text(b, tree, name);
            end->spellings =
                ARENA_MAKE(b->arena, Spelling, end->spellings, fork, i);
        }
    }
}

/* Branches that fork on the same sets share one tree of names. */
static void gather_names(Builder *b, Branch *branch)
{
    const GPtrArray *forks = branch->forks;
    g_autoptr(GString) key = g_string_new(NULL);

    for (unsigned i = 0; i < forks->len; i++) {
        g_string_append_printf(key, "%p ",
                               (const void *)((Branch *)forks->pdata[i])->set);
    }
    branch->names = g_hash_table_lookup(b->by_sets, key->str);
    if (branch->names) {
        return;
    }
    branch->names = ARENA_NEW(b->arena, Branch, 1);
    g_hash_table_insert(b->by_sets, g_strdup(key->str), branch->names);
    for (unsigned i = 0; i < forks->len; i++) {
        add_names(b, branch->names, ((Branch *)forks->pdata[i])->set, i);
    }
}

/* The piece that gives a line its `key`th value, from 0, or NULL. */
static const SyntaxPiece *value_piece_of(const Ending *ending, unsigned key)
{
    const SyntaxPiece *piece = ending->wording->pieces;

    while (piece && (piece->kind == SYNTAX_TEXT || key-- > 0)) {
        piece = piece->next;
    }
    return piece;
}

static int compare_endings(const void *a, const void *b)
{
    const int64_t x = ((const Ending *)a)->least;
    const int64_t y = ((const Ending *)b)->least;

    return (x > y) - (x < y);
}

/* Gives the number of different ranges. */
static unsigned sort_endings(Endings *endings, unsigned key)
{
    GArray *items = endings->items;
    int64_t reach = INT64_MIN;
    unsigned different = 0;

    FOR_ARRAY (Ending, ending, items) {
        const SyntaxPiece *piece = value_piece_of(ending, key);

        if (!piece || piece->is_relative ||
            !piece_range(piece, &ending->least, &ending->most)) {
            ending->least = INT64_MIN;
            ending->most = INT64_MAX;
        }
    }
    g_array_sort(items, compare_endings);
    for (unsigned i = 0; i < items->len; i++) {
        Ending *ending = &g_array_index(items, Ending, i);

        different += i == 0 || ending->least != ending[-1].least;
        ending->reach = reach = MAX(reach, ending->most);
    }
    endings->key = key;
    return different;
}

/* Sorts by the value that best tells the forms apart. */
static void index_endings(Endings *endings)
{
    unsigned best_key = 0;
    unsigned best = 0;

    for (unsigned key = 0;
         value_piece_of(&g_array_index(endings->items, Ending, 0), key);
         key++) {
        const unsigned different = sort_endings(endings, key);

        if (different > best) {
            best = different;
            best_key = key;
        }
    }
    sort_endings(endings, best_key);
}

const Branch *grammar_new(Arena *arena, const Isa *isa)
{
    g_autoptr(Arena) scratch = arena_new();
    Branch *root = ARENA_NEW(arena, Branch, 1);
    Builder b = { .arena = arena,
                  .forked = arena_list(scratch),
                  .endings = arena_list(scratch),
                  .by_file = arena_table(scratch),
                  .by_names = arena_text_table(scratch),
                  .by_fork = arena_text_table(scratch),
                  .by_sets = arena_text_table(scratch) };

    FOR_FORMS (form, isa) {
        for (const Wording *wording = form->syntax; wording;
             wording = wording->next) {
            add_wording(&b, root, form, wording);
        }
    }
    for (unsigned i = 0; i < b.forked->len; i++) {
        gather_names(&b, b.forked->pdata[i]);
    }
    for (unsigned i = 0; i < b.endings->len; i++) {
        index_endings(b.endings->pdata[i]);
    }
    return root;
}

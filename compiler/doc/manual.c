/* Sorts forms into families and groups, and gives those their titles. */
#include "compiler/doc/notes.h"

#include "compiler/trial/trial.h"

#include <string.h>

#define MOST_MNEMONICS_IN_TITLE 8

const Category categories[] = {
    { AST_REGISTER, "register", "Register files" },
    { AST_MEMORY, "memory", "Memories" },
    { AST_MODE, "mode", "Modes" },
    { AST_CPU, "cpu", "CPU models" },
    { AST_MODE, "parameter", "Parameters" },
    { AST_HOOK, "hook", "Hooks" },
    { AST_OCCASION, "on", "Hooks outside instructions" },
    { AST_DECODER, "operand", "Operand decoders" },
    { AST_ENVIRONMENT, "environment", "Floating-point environments" },
    { AST_FEATURE, "feature", "Features" },
    { AST_EXCEPTION, "exception", "Exceptions" },
    { AST_CHECK, "check", "Checks" },
    { AST_FIELD, "field", "Fields of the frontend" },
    { AST_TYPE, "type", NULL },
    { AST_CONST, "const", NULL },
    { AST_FUNCTION, "fn", NULL },
    { 0 },
};

const Category *category_of(const Ast *declaration)
{
    const Category *category = categories;
    /* A parameter is a mode with a default. */
    const bool is_parameter = declaration->kind == AST_MODE && declaration->b;

    while (category->keyword &&
           (category->kind != declaration->kind ||
            is_parameter != g_str_equal(category->keyword, "parameter"))) {
        category++;
    }
    return category->keyword ? category : NULL;
}

char *read_asset(const char *name)
{
    g_autofree char *path =
        g_build_filename(command_library(), "doc", name, NULL);

    return read_needed_file(path, NULL);
}

void remove_repeats(GPtrArray *items, GHashFunc hash, GEqualFunc equal)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash, equal);
    int kept = 0;

    for (unsigned i = 0; i < items->len; i++) {
        if (g_hash_table_add(seen, items->pdata[i])) {
            items->pdata[kept++] = items->pdata[i];
        }
    }
    g_ptr_array_set_size(items, kept);
}

void remove_repeated_names(GPtrArray *names)
{
    remove_repeats(names, g_str_hash, g_str_equal);
}

GPtrArray *list_at(Arena *arena, GHashTable *table, const void *key)
{
    if (!g_hash_table_contains(table, key)) {
        g_hash_table_insert(table, (void *)key, arena_list(arena));
    }
    return g_hash_table_lookup(table, key);
}

unsigned count_text(GHashTable *counts, const char *text, unsigned added)
{
    const unsigned sum =
        GPOINTER_TO_UINT(g_hash_table_lookup(counts, text)) + added;

    g_hash_table_insert(counts, g_strdup(text), GUINT_TO_POINTER(sum));
    return sum;
}

static void add_mode(const Expr *expr, void *modes)
{
    if (expr->kind == EXPR_MODE && !g_ptr_array_find(modes, expr->mode, NULL)) {
        g_ptr_array_add(modes, (void *)expr->mode);
    }
}

void find_modes(const Expr *expr, GPtrArray *modes)
{
    visit_block(&(Visitor){ .expression = add_mode, .data = modes },
                &(Stmt){ .kind = STMT_EVALUATE, .value = expr });
}

const char *join(Arena *arena, const GPtrArray *texts, const char *separator,
                 unsigned most)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned i = 0; i < MIN(texts->len, most); i++) {
        g_string_append(text, i ? separator : "");
        g_string_append(text, texts->pdata[i]);
    }
    return arena_strndup(arena, text->str, text->len);
}

static void collect_mentions(GPtrArray *mentions, const Ast *node)
{
    const Ast *children[] = { node->a, node->b, node->c, node->d };

    if (node->meant) {
        g_ptr_array_add(mentions, (void *)node);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        for (const Ast *child = children[i]; child; child = child->next) {
            collect_mentions(mentions, child);
        }
    }
}

static int compare_places(const void *a, const void *b)
{
    Location x = (*(const Ast *const *)a)->at;
    Location y = (*(const Ast *const *)b)->at;

    return x.line != y.line ? (int)x.line - (int)y.line
                            : (int)x.column - (int)y.column;
}

GPtrArray *find_mentions(Manual *manual, const Ast *declaration)
{
    GPtrArray *mentions = arena_list(manual->arena);

    collect_mentions(mentions, declaration);
    g_ptr_array_sort(mentions, compare_places);
    return mentions;
}

const char *source_stem(Arena *arena, const Source *source)
{
    g_autofree char *base = g_filename_display_basename(source->path);
    size_t length = strlen(base);

    return arena_strndup(
        arena, base,
        length > 4 && g_str_has_suffix(base, ".isa") ? length - 4 : length);
}

/* The `//` lines with which a file begins. */
static const char *opening_comment(Arena *arena, const Source *source)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *line = source->text;

    while (g_str_has_prefix(line, "//") && line[2] != '/') {
        line += 2 + (line[2] == ' ');

        size_t length = strcspn(line, "\n");
        g_string_append_printf(text, "%s%.*s", text->len ? "\n" : "",
                               (int)length, line);
        line += length + (line[length] == '\n');
    }
    return text->len ? arena_printf(arena, "%s", text->str) : NULL;
}

/* The prose's own spelling of a name with digits, as SHA-512 for sha512. */
static const char *spelling_in(Arena *arena, const char *prose,
                               const char *word)
{
    g_auto(GStrv) candidates =
        g_strsplit_set(prose ? prose : "", " \n,.:;()", 0);

    for (char **candidate = candidates; *candidate; candidate++) {
        g_autoptr(GString) plain = g_string_new(*candidate);

        g_string_replace(plain, "-", "", 0);
        if (strpbrk(word, G_CSET_DIGITS) &&
            g_ascii_strcasecmp(plain->str, word) == 0) {
            return arena_printf(arena, "%s", *candidate);
        }
    }
    return word;
}

static const char *group_title(Arena *arena, const char *stem,
                               const char *prose)
{
    g_auto(GStrv) words = g_strsplit_set(stem, "-_", 0);
    g_autoptr(GString) title = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        g_string_append_printf(title, "%s%s", word == words ? "" : " ",
                               spelling_in(arena, prose, *word));
    }
    title->str[0] = g_ascii_toupper(title->str[0]);
    return arena_printf(arena, "%s", title->str);
}

static Group *new_group(Manual *manual, const Source *source, GHashTable *names)
{
    Arena *arena = manual->arena;
    Group *group = ARENA_NEW(arena, Group, 1);
    const char *stem = source_stem(arena, source);
    const char *prose = opening_comment(arena, source);
    char *name = g_strcanon(arena_printf(arena, "%s", stem),
                            G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '-');

    if (!g_hash_table_add(names, g_ascii_strdown(name, -1))) {
        name = arena_printf(arena, "%s_%u", name, manual->groups->len);
    }
    *group = (Group){ name, group_title(arena, stem, prose), prose,
                      arena_list(manual->arena) };
    g_ptr_array_add(manual->groups, group);
    return group;
}

static const char *family_title(Arena *arena, const GPtrArray *mnemonics)
{
    const char *title = join(arena, mnemonics, ", ", MOST_MNEMONICS_IN_TITLE);

    return mnemonics->len <= MOST_MNEMONICS_IN_TITLE
               ? title
               : arena_printf(arena, "%s and %u more", title,
                              mnemonics->len - MOST_MNEMONICS_IN_TITLE);
}

/* Families of a group that share a title add the name of their first member. */
static void tell_families_apart(Arena *arena, const Group *group)
{
    GHashTable *titles = arena_text_table(arena);

    FOR_LIST (const InsnFamily, family, group->families) {
        count_text(titles, family->title, 1);
    }
    FOR_LIST (InsnFamily, family, group->families) {
        if (count_text(titles, family->title, 0) > 1) {
            family->title = arena_printf(
                arena, "%s (%s%s)", family->title,
                outline_name(arena, family->members[0].form, false),
                family->outlines->len > 1 ? ", ..." : "");
        }
    }
}

/* Members that differ only in their register files name them. */
static void tell_apart(Arena *arena, Member *members, unsigned count)
{
    GHashTable *syntaxes = arena_text_table(arena);

    FOR_EACH (const Member, member, members, count) {
        count_text(syntaxes, member->syntax, 1);
    }
    FOR_EACH (Member, member, members, count) {
        if (count_text(syntaxes, member->syntax, 0) > 1) {
            member->syntax = syntax_text(arena, member->form->syntax, "", true);
        }
    }
}

Manual *manual_new(Arena *arena, const Isa *isa)
{
    Member *members = ARENA_NEW(arena, Member, isa->form_count);
    GHashTable *groups = arena_table(arena);
    GHashTable *names = arena_text_table(arena);
    unsigned done = 0;
    Manual *manual =
        ARENA_MAKE(arena, Manual, isa, arena, arena_list(arena),
                   types_by_name(arena, isa), .surveys = arena_table(arena));

    find_flag_files(manual);
    for (unsigned i = isa->type_count; i-- > 0;) {
        if (isa->types[i]->format) {
            manual->formats[isa->types[i]->format] = isa->types[i];
        }
    }
    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        if (node->kind != AST_INSN) {
            continue;
        }
        InsnFamily *family = ARENA_MAKE(
            arena, InsnFamily, .node = node, .members = &members[done],
            .mnemonics = arena_list(arena),
            .examples = ARENA_ARRAY(arena, Example));

        for (; done < isa->form_count &&
               same_location(isa->forms[done]->at, node->at);
             done++) {
            members[done] =
                describe_member(arena, isa->forms[done], family->mnemonics);
            family->member_count++;
        }
        remove_repeated_names(family->mnemonics);
        tell_apart(arena, members + done - family->member_count,
                   family->member_count);
        family->outlines = find_outlines(arena, family);
        family->title = family_title(arena, family->mnemonics);
        add_examples(manual, family);

        Group *group = g_hash_table_lookup(groups, node->at.source);
        if (!group) {
            group = new_group(manual, node->at.source, names);
            g_hash_table_insert(groups, (void *)node->at.source, group);
        }
        g_ptr_array_add(group->families, family);
    }
    for (unsigned i = 0; i < manual->groups->len; i++) {
        tell_families_apart(arena, manual->groups->pdata[i]);
    }
    return manual;
}

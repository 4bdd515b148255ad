/* Sorts forms into families and groups, and gives those their titles. */
#include "compiler/doc/notes.h"

#include "compiler/support/invocation.h"

#include <string.h>

#define MOST_MNEMONICS_IN_TITLE 8

char *read_asset(const char *name)
{
    g_autofree char *path =
        g_build_filename(command_library(), "doc", name, NULL);
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, &error)) {
        command_bad_input("%s", error->message);
    }
    return text;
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
    GPtrArray *mentions = heap_list(manual->heap);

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
                      heap_list(manual->heap) };
    g_ptr_array_add(manual->groups, group);
    return group;
}

static const char *family_title(Manual *manual, const InsnFamily *family)
{
    const GPtrArray *mnemonics = family->mnemonics;
    g_autoptr(GString) title = g_string_new(NULL);

    for (unsigned i = 0; i < MIN(mnemonics->len, MOST_MNEMONICS_IN_TITLE);
         i++) {
        g_string_append_printf(title, "%s%s", i ? ", " : "",
                               (char *)mnemonics->pdata[i]);
    }
    if (mnemonics->len > MOST_MNEMONICS_IN_TITLE) {
        g_string_append_printf(title, " and %u more",
                               mnemonics->len - MOST_MNEMONICS_IN_TITLE);
    }
    return arena_printf(manual->arena, "%s", title->str);
}

/* Families of a group that share a title add the name of their first member. */
static void tell_families_apart(Arena *arena, const Group *group)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < group->families->len; i++) {
        const InsnFamily *family = group->families->pdata[i];
        if (!g_hash_table_add(seen, (void *)family->title)) {
            g_hash_table_add(repeated, (void *)family->title);
        }
    }
    for (unsigned i = 0; i < group->families->len; i++) {
        InsnFamily *family = group->families->pdata[i];
        if (g_hash_table_contains(repeated, family->title)) {
            family->title =
                arena_printf(arena, "%s (%s%s)", family->title,
                             family->members[0].form->name,
                             family->member_count > 1 ? ", ..." : "");
        }
    }
}

/* Members that differ only in their register files name them. */
static void tell_apart(Arena *arena, Member *members, unsigned count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < count; i++) {
        if (!g_hash_table_add(seen, (void *)members[i].syntax)) {
            g_hash_table_add(repeated, (void *)members[i].syntax);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        if (g_hash_table_contains(repeated, members[i].syntax)) {
            members[i] = describe_member(arena, members[i].form, true);
        }
    }
}

static bool is_member(const Form *form, const Ast *family)
{
    return form->at.source == family->at.source &&
           form->at.line == family->at.line &&
           form->at.column == family->at.column;
}

static void index_types(Manual *manual)
{
    manual->types =
        HEAP_OWN(manual->heap, g_hash_table_new(g_str_hash, g_str_equal),
                 g_hash_table_unref);
    for (unsigned i = manual->isa->type_count; i-- > 0;) {
        const Type *type = manual->isa->types[i];

        g_hash_table_insert(manual->types, (void *)type->name, (void *)type);
        if (type->format) {
            manual->formats[type->format] = type;
        }
    }
}

Manual *manual_new(Heap *heap, const Isa *isa)
{
    Arena *arena = heap->arena;
    Manual *manual = ARENA_NEW(arena, Manual, 1);
    Member *members = ARENA_NEW(arena, Member, isa->form_count);
    GHashTable *groups = heap_table(heap);
    GHashTable *names = heap_text_table(heap);
    unsigned done = 0;

    *manual = (Manual){ isa, heap, arena, heap_list(heap),
                        .surveys = heap_table(heap) };
    find_flag_files(manual);
    index_types(manual);
    for (unsigned i = 0; i < isa->declaration_count; i++) {
        const Ast *node = isa->declarations[i];

        if (node->kind != AST_INSN) {
            continue;
        }
        InsnFamily *family = ARENA_NEW(arena, InsnFamily, 1);
        *family = (InsnFamily){ .node = node,
                                .members = &members[done],
                                .mnemonics = heap_list(manual->heap),
                                .examples = heap_list(manual->heap) };
        for (; done < isa->form_count && is_member(isa->forms[done], node);
             done++) {
            members[done] = describe_member(arena, isa->forms[done], false);
            add_mnemonics(arena, isa->forms[done], family->mnemonics);
            family->member_count++;
        }
        remove_repeated_names(family->mnemonics);
        tell_apart(arena, members + done - family->member_count,
                   family->member_count);
        family->title = family_title(manual, family);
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

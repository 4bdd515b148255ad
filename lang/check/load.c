/* Reads a description and its imports, then has it checked. */
#include "lang/check/checker.h"
#include "lang/model/toolchain.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FILE_MIB = 4,
    MAX_IMPORT_DEPTH = 64,
    MAX_IMPORTS = 16384,
};

typedef struct Loader {
    Reader reader;
    const char *library;
    GHashTable *is_open; /* for each real path, whether it is being read */
    GPtrArray *sources, *declarations;
    unsigned depth, import_count;
} Loader;

static void read_declarations(Loader *loader, const Source *source);

static char *real_path(Loader *loader, const char *path)
{
    g_autofree char *real = realpath(path, NULL);

    return arena_printf(loader->reader.arena, "%s", real ? real : path);
}

/* Looks beside the importing file, then in tinsel's lib/ and isa/. */
static char *find_import(const Loader *loader, const Ast *node)
{
    g_autofree char *folder = g_path_get_dirname(node->at.source->path);
    g_autofree char *beside =
        g_path_is_absolute(node->text) || g_str_equal(folder, ".")
            ? g_strdup(node->text)
            : g_build_filename(folder, node->text, NULL);
    g_autofree char *top = g_path_get_dirname(loader->library);
    g_autofree char *in_library =
        g_build_filename(loader->library, node->text, NULL);
    g_autofree char *in_isa = g_build_filename(top, "isa", node->text, NULL);
    const char *const paths[] = { beside, in_library, in_isa };

    FOR_TABLE (path, paths) {
        if (g_file_test(*path, G_FILE_TEST_EXISTS)) {
            return g_strdup(*path);
        }
    }
    return g_steal_pointer(&beside);
}

static void import(Loader *loader, const Ast *node)
{
    g_autofree char *path = find_import(loader, node);
    const char *problem = NULL;
    void *is_open = NULL;

    if (++loader->import_count > MAX_IMPORTS) {
        problem = "A description has at most 16384 imports";
    } else if (g_hash_table_lookup_extended(
                   loader->is_open, real_path(loader, path), NULL, &is_open)) {
        problem = is_open ? "It imports this file in turn" : NULL;
    } else if (loader->depth == MAX_IMPORT_DEPTH) {
        problem = "Imports nest more than 64 deep";
    } else if (g_file_test(path, G_FILE_TEST_EXISTS) &&
               !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        problem = "It is not a regular file";
    } else {
        const Source *source = source_read_up_to(loader->reader.arena, path,
                                                 MAX_FILE_MIB, &problem);

        if (source) {
            read_declarations(loader, source);
        }
    }
    if (problem) {
        loader->reader.error_count++;
        report_error(node->at, "cannot import '%s': %s", path, problem);
    }
}

static void read_declarations(Loader *loader, const Source *source)
{
    char *real = real_path(loader, source->path);
    Ast *node = NULL;

    g_ptr_array_add(loader->sources, (void *)source);
    g_hash_table_insert(loader->is_open, g_strdup(real), GINT_TO_POINTER(true));
    if (source_validate(source)) {
        node = parse_file(&loader->reader, source);
    } else {
        loader->reader.error_count++;
    }
    loader->depth++;
    for (; node && loader->reader.error_count < MAX_ERRORS; node = node->next) {
        if (node->kind == AST_IMPORT) {
            import(loader, node);
        } else {
            g_ptr_array_add(loader->declarations, node);
        }
    }
    loader->depth--;
    g_hash_table_insert(loader->is_open, g_strdup(real), NULL);
}

/* Reads a file that nothing imports. */
static const Source *read_root(Loader *loader, const char *path,
                               bool is_prelude)
{
    const char *problem = NULL;
    Source *source =
        source_read_up_to(loader->reader.arena, path, MAX_FILE_MIB, &problem);

    if (source) {
        source->is_prelude = is_prelude;
        read_declarations(loader, source);
    } else {
        fprintf(stderr, "%s: error: cannot read it: %s\n", path, problem);
        loader->reader.error_count++;
    }
    return source;
}

static bool check(Loader *loader, Isa *isa, const Source *root)
{
    Checker *c = &(Checker){ .arena = isa->arena,
                             .reader = &loader->reader,
                             .isa = isa,
                             .forms = arena_list(isa->arena),
                             .form_names = arena_text_table(isa->arena),
                             .encodings = arena_text_table(isa->arena),
                             .mode_files = arena_list(isa->arena),
                             .implied_modes = arena_list(isa->arena) };

    declare_standard_builtins(c);
    declare_memory_builtins(c);
    declare_float_builtins(c);
    check_declarations(c, loader->declarations, (Location){ root, 1, 1 });
    return c->error_count == 0 && loader->reader.error_count == 0;
}

Isa *isa_load(const char *path, const char *prelude_path)
{
    Arena *arena = arena_new();
    g_autoptr(Isa) isa =
        ARENA_MAKE(arena, Isa, .arena = arena,
                   .toolchain = ARENA_NEW(arena, Toolchain, 1));
    g_autofree char *library = g_path_get_dirname(prelude_path);
    Loader loader = {
        .reader = { arena, arena_text_table(arena), arena_list(arena), 0 },
        .library = library,
        .is_open = arena_text_table(arena),
        .sources = arena_list(arena),
        .declarations = arena_list(arena),
    };

    read_root(&loader, prelude_path, true);
    const Source *root = read_root(&loader, path, false);
    if (loader.reader.error_count > 0 || !check(&loader, isa, root)) {
        return NULL;
    }
    isa->declaration_count = loader.declarations->len;
    isa->declarations = (const Ast *const *)loader.declarations->pdata;
    isa->source_count = loader.sources->len;
    isa->sources = (const Source *const *)loader.sources->pdata;
    return g_steal_pointer(&isa);
}

void isa_free(Isa *isa)
{
    if (isa) {
        arena_free(isa->arena);
    }
}

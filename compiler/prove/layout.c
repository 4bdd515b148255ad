/* Reads the notes that the runtime adds to the log of ops. */
#include "compiler/prove/proof.h"

#include "compiler/prove/tcg.h"

static void add_home(Layout *layout, Home home)
{
    FOR_ARRAY (const Home, known, layout->homes) {
        if (known->address == home.address) {
            return;
        }
    }
    g_array_append_val(layout->homes, home);
}

static void read_note(Layout *layout, const Isa *isa, const char *note)
{
    g_auto(GStrv) words = g_strsplit(note, " ", 4);
    uint64_t numbers[3] = { 0 };

    for (unsigned i = 1; i < g_strv_length(words); i++) {
        numbers[i - 1] = g_ascii_strtoull(words[i], NULL, 16);
    }
    const RegisterFile *file =
        numbers[0] < isa->file_count ? isa->files[numbers[0]] : NULL;
    if (g_strcmp0(words[0], "constant") == 0) {
        g_hash_table_insert(layout->constants, GSIZE_TO_POINTER(numbers[0]),
                            GSIZE_TO_POINTER(numbers[1]));
    } else if (g_strcmp0(words[0], "fixed") == 0 && file) {
        g_hash_table_add(layout->fixed_files, (void *)file);
    } else if (g_strcmp0(words[0], "register") == 0 && file &&
               numbers[1] < file->count) {
        add_home(layout, (Home){ file, numbers[1], ENV_ADDRESS + numbers[2] });
    }
}

Layout layout_read(Arena *arena, const Isa *isa, const GPtrArray *notes)
{
    Layout layout = { ARENA_ARRAY(arena, Home), arena_table(arena),
                      arena_table(arena) };

    for (unsigned i = 0; i < notes->len; i++) {
        read_note(&layout, isa, notes->pdata[i]);
    }
    return layout;
}

static bool is_named(const RegisterFile *file, unsigned number,
                     const char *global)
{
    char numbered[128];

    if (g_str_equal(file->registers[number].name, global)) {
        return true;
    }
    return g_str_has_prefix(global, file->name) &&
           g_snprintf(numbered, sizeof(numbered), "%s%u", file->name, number) &&
           g_str_equal(numbered, global);
}

bool layout_find_global(const Target *target, const char *global, Home *home)
{
    const Isa *isa = target->isa;

    if (g_str_has_prefix(global, "tmp")) {
        return false;
    }
    g_autofree char *other =
        g_key_file_get_string(target->settings, "globals", global, NULL);
    FOR_FILES (file, isa) {
        bool is_scalar =
            !file->is_alias && !file->is_sticky && file->type->kind == TYPE_INT;
        for (unsigned n = 0; is_scalar && n < file->count; n++) {
            if (is_named(file, n, other ? other : global)) {
                *home = (Home){ file, n, 0 };
                return true;
            }
        }
    }
    return false;
}

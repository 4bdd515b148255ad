/*
 * A target that `tinsel target` generated runs tests itself, so it needs no
 * guest program and no toolchain. This is the host's side of that; the
 * emulator's is lib/target/linux-user/runner.c.inc.
 */
#include "compiler/asm/executable.h"
#include "compiler/target/target.h"
#include "compiler/harness/target.h"
#include "lib/frontends/guest-protocol.h"

enum {
    PROGRAM_ADDRESS = 0x10000,
    SMALL_PROGRAM_ADDRESS = 0x1000,
    SMALL_MEMORY_ADDRESS = 0x8000,
    NEAR_CODE_BYTES = 0x2000,
    WORD_BYTES = 8,
    STATE_ALIGNMENT = 64,
};

GKeyFile *generated_settings(const Isa *isa, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    TargetWriter layout = { .isa = isa, .pool = { .arena = arena } };

    target_plan_state(&layout);
    unsigned bytes = layout.state_words * WORD_BYTES;
    if (bytes > GUEST_STATE_BYTES) {
        fail(error, "the registers of %s take %u bytes, and tests hold %d",
             isa->name, bytes, GUEST_STATE_BYTES);
        return NULL;
    }
    GKeyFile *settings = g_key_file_new();
    g_autofree char *cpu = g_strconcat("cpu ", isa->name, NULL);
    g_autofree char *variant = g_strconcat("variant ", isa->name, NULL);

    g_key_file_set_uint64(settings, "guest", "state_bytes",
                          (bytes + STATE_ALIGNMENT - 1) & -STATE_ALIGNMENT);
    FOR_FILES (file, isa) {
        const FilePlan *plan = &layout.files[file->index];

        if (!file->is_alias) {
            g_key_file_set_value(
                settings, "state", file->name,
                arena_printf(arena,
                             "offset=%u bits=%u count=%u stride=%u spread=%u",
                             plan->word * WORD_BYTES, file->type->bits,
                             file->count, plan->words_each * WORD_BYTES,
                             file->type->kind == TYPE_MASK ? 8 : 1));
        }
    }
    FOR_MODES (mode, isa) {
        if (!mode->file) {
            g_key_file_set_value(settings, "state", mode->name, "hidden");
        }
    }
    g_key_file_set_value(settings, cpu, "features", "*");
    g_key_file_set_boolean(settings, variant, "big_endian",
                           isa->abi->big_endian);
    /* A big-endian word goes into memory highest byte first. */
    g_key_file_set_integer(settings, variant, "unit_bytes",
                           isa->abi->big_endian);
    return settings;
}

static bool is_small(const Isa *isa)
{
    return isa->address_bits < 32;
}

static void note_pc(const Expr *expr, void *reads_pc)
{
    *(bool *)reads_pc |= expr->kind == EXPR_PC;
}

static bool loads_near_code(const Isa *isa)
{
    bool reads_pc = false;

    FOR_FORMS (form, isa) {
        if (form->effects & EFFECT_LOAD && !(form->effects & EFFECT_JUMP)) {
            visit_block(&(Visitor){ .expression = note_pc, .data = &reads_pc },
                        form->body);
        }
    }
    return reads_pc;
}

/* Less room for code takes more runs of the emulator. */
GuestMap generated_map(const Isa *isa)
{
    const uint32_t memory = is_small(isa) ? SMALL_MEMORY_ADDRESS : GUEST_MEMORY;

    if (!is_small(isa) && !loads_near_code(isa)) {
        return (GuestMap)GUEST_USUAL_MAP;
    }
    return (GuestMap){ memory, memory - GUEST_PAGE_BYTES - NEAR_CODE_BYTES,
                       memory + GUEST_MEMORY_BYTES + GUEST_PAGE_BYTES,
                       NEAR_CODE_BYTES };
}

bool generated_write_program(const Isa *isa, const char *path, GError **error)
{
    const uint64_t address =
        is_small(isa) ? SMALL_PROGRAM_ADDRESS : PROGRAM_ADDRESS;
    static const uint8_t code[WORD_BYTES];
    g_autoptr(GByteArray) file = executable_write(
        &(Extent){ address, code, sizeof(code) }, 1, address,
        (uint16_t)abi_number(isa->abi->elf_machine, 0), executable_format(isa));

    return g_file_set_contents_full(path, (const char *)file->data, file->len,
                                    G_FILE_SET_CONTENTS_NONE, 0700, error);
}

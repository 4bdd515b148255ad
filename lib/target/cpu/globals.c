/* Ties TCG globals to registers, block by block. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op-common.h"
#include "tinsel/tinsel.h"
#include "globals.h"

#define FIRST_ROOM 16
#define GROWTH 3

/* Has tb_gen_code() translate the same instructions again. */
#define RESTART_TRANSLATION (-3)

TCGv_i64 global_pc;

static const char *names[TINSEL_STATE_WORDS];
static __thread unsigned next_room = FIRST_ROOM;

void translate_init(void)
{
    global_pc = tcg_global_mem_new_i64(tcg_env, word_offset(PC_WORD), "pc");
    for (unsigned i = 0; i < description.file_count; i++) {
        const TinselFile *file = &description.isa->files[i];
        const FileLayout *layout = &description.files[i];

        if (layout->name && file->kind == TINSEL_FILE_SCALAR) {
            for (unsigned n = 0; n < file->count; n++) {
                names[layout->word + n] =
                    g_strdup_printf("%s%u", layout->name, n);
            }
        }
    }
}

void globals_begin(Globals *globals, int *max_insns)
{
    /* TCG adds some of its own after translate_init(). */
    static int lasting_globals;

    if (!lasting_globals) {
        lasting_globals = tcg_ctx->nb_globals;
    }
    globals->count = 0;
    globals->room = next_room;
    globals->max_insns = max_insns;
    globals->first_max_insns = *max_insns;
    next_room = FIRST_ROOM;
    tcg_ctx->nb_temps = tcg_ctx->nb_globals = lasting_globals;
    for (unsigned i = 0; i < globals->room; i++) {
        globals->values[i] = tcg_global_mem_new_i64(tcg_env, 0, NULL);
    }
}

TCGv_i64 global_for(Globals *globals, unsigned word)
{
    TCGTemp *temp;

    for (unsigned i = 0; i < globals->count; i++) {
        if (globals->words[i] == word) {
            return globals->values[i];
        }
    }
    if (globals->count == MAX_GLOBALS) {
        return NULL;
    }
    if (globals->count == globals->room) {
        next_room = MIN(GROWTH * globals->room, MAX_GLOBALS);
        *globals->max_insns = globals->first_max_insns;
        siglongjmp(tcg_ctx->jmp_trans, RESTART_TRANSLATION);
    }
    temp = tcgv_i64_temp(globals->values[globals->count]);
    temp->mem_offset = word_offset(word);
    temp->name = names[word];
    globals->words[globals->count] = word;
    return globals->values[globals->count++];
}

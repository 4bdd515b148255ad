/* Ties TCG globals to registers, block by block. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "qemu/log.h"
#include "tcg/tcg-op-common.h"
#include "tcg/tcg-temp-internal.h"
#include "tinsel/tinsel.h"
#include "globals.h"

#define FIRST_ROOM 16
#define GROWTH 3

/* Has tb_gen_code() translate the same instructions again. */
#define RESTART_TRANSLATION (-3)

TCGv_i64 global_pc;

static const char *names[TINSEL_STATE_WORDS];
static bool is_narrow[TINSEL_STATE_WORDS];
static __thread unsigned next_room = FIRST_ROOM;

void translate_init(void)
{
    global_pc = tcg_global_mem_new_i64(tcg_env, word_offset(PC_WORD), "pc");
    for (unsigned i = 0; i < description.file_count; i++) {
        const TinselFile *file = &description.isa->files[i];
        const FileLayout *layout = &description.files[i];

        if (layout->name && file->kind == TINSEL_FILE_SCALAR &&
            !layout->is_in_memory) {
            for (unsigned n = 0; n < file->count; n++) {
                names[layout->word + n] =
                    g_strdup_printf("%s%u", layout->name, n);
                is_narrow[layout->word + n] = layout->bits <= 32;
            }
        }
    }
}

/* Tells `tinsel prove`, which reads the log, of integers that have no global.
 */
static void log_other_integers(void)
{
    for (unsigned i = 0; i < description.file_count; i++) {
        const FileLayout *layout = &description.files[i];
        const bool is_fixed = layout->flag_bit >= 0;
        const TinselFile *file = &description.isa->files[i];

        if (is_fixed) {
            qemu_log("tinsel fixed %x\n", i);
        }
        for (unsigned n = 0;
             (is_fixed || layout->is_in_memory) &&
             file->kind == TINSEL_FILE_SCALAR && n < file->count;
             n++) {
            qemu_log("tinsel register %x %x %" PRIxPTR "\n", i, n,
                     word_offset(layout->word + n));
        }
    }
}

void globals_begin(Globals *globals, int *max_insns)
{
    /* TCG adds some of its own after translate_init(). */
    static int lasting_globals;

    if (!lasting_globals) {
        lasting_globals = tcg_ctx->nb_globals;
        if (qemu_loglevel_mask(CPU_LOG_TB_OP)) {
            log_other_integers();
        }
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

/* Gives MAX_GLOBALS if the word stays in memory. */
static unsigned index_for(Globals *globals, unsigned word)
{
    TCGTemp *temp;

    for (unsigned i = 0; i < globals->count; i++) {
        if (globals->words[i] == word) {
            return i;
        }
    }
    if (globals->count == MAX_GLOBALS || !names[word]) {
        return MAX_GLOBALS;
    }
    if (globals->count == globals->room) {
        next_room = MIN(GROWTH * globals->room, MAX_GLOBALS);
        *globals->max_insns = globals->first_max_insns;
        siglongjmp(tcg_ctx->jmp_trans, RESTART_TRANSLATION);
    }
    temp = tcgv_i64_temp(globals->values[globals->count]);
    temp->mem_offset = word_offset(word);
    temp->name = names[word];
    if (is_narrow[word]) {
        set_bit(temp_idx(temp), globals->narrow.l);
    }
    globals->words[globals->count] = word;
    globals->constants[globals->count] = NULL;
    return globals->count++;
}

TCGv_i64 globals_lend(Globals *globals, unsigned word)
{
    const unsigned i = index_for(globals, word);

    return i == MAX_GLOBALS        ? NULL
           : globals->constants[i] ? globals->constants[i]
                                   : globals->values[i];
}

void globals_write(Globals *globals, unsigned word, unsigned bits,
                   TCGv_i64 value)
{
    const unsigned i = index_for(globals, word);
    const TCGTemp *temp = tcgv_i64_temp(value);

    if (i == MAX_GLOBALS) {
        TCGv_i64 kept = tcg_temp_ebb_new_i64();

        tcg_gen_extract_i64(kept, value, 0, bits);
        tcg_gen_st_i64(kept, tcg_env, word_offset(word));
        tcg_temp_free_i64(kept);
    } else if (temp->kind == TEMP_CONST) {
        value = tcg_constant_i64(extract64(temp->val, 0, bits));
        if (globals->constants[i] != value) {
            tcg_gen_mov_i64(globals->values[i], value);
        }
        globals->constants[i] = value;
    } else {
        tcg_gen_extract_i64(globals->values[i], value, 0, bits);
        globals->constants[i] = NULL;
    }
}

void globals_forget_constants(Globals *globals)
{
    memset(globals->constants, 0, globals->count * sizeof(TCGv_i64));
}

/* Registers that only carry a value from an instruction to a hook. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op-common.h"
#include "globals.h"
#include "transients.h"

void transients_begin(Transients *transients)
{
    for (unsigned i = 0; i < description.file_count; i++) {
        if (description.files[i].guards && transients->count < MAX_TRANSIENTS) {
            transients->files[transients->count++] = &description.files[i];
        }
    }
}

static int index_of(const Transients *transients, const FileLayout *file)
{
    for (unsigned i = 0; file->guards && i < transients->count; i++) {
        if (transients->files[i] == file) {
            return (int)i;
        }
    }
    return -1;
}

bool transients_include(const Transients *transients, const FileLayout *file)
{
    return index_of(transients, file) >= 0;
}

TCGv_i64 transients_lend(const Transients *transients, const FileLayout *file,
                         uint64_t flags)
{
    TCGv_i64 value = transients->values[index_of(transients, file)];

    return value || flags & file->guards ? value : tcg_constant_i64(0);
}

void transients_write(Transients *transients, const FileLayout *file,
                      TCGv_i64 value)
{
    const int i = index_of(transients, file);
    const TCGTemp *temp = tcgv_i64_temp(value);

    if (temp->kind == TEMP_CONST) {
        transients->values[i] =
            tcg_constant_i64(extract64(temp->val, 0, file->bits));
    } else {
        transients->values[i] = tcg_temp_new_i64();
        tcg_gen_extract_i64(transients->values[i], value, 0, file->bits);
    }
}

void transients_store(const Transients *transients, uint64_t flags)
{
    for (unsigned i = 0; i < transients->count; i++) {
        const FileLayout *file = transients->files[i];

        if (transients->values[i] && flags & file->guards) {
            tcg_gen_st_i64(transients->values[i], tcg_env,
                           word_offset(file->word));
        }
    }
}

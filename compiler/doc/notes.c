/* The features, modes, flags, exceptions and checks of one form. */
#include "compiler/doc/notes.h"

const NoteStyle note_styles[] = {
    { NOTE_FEATURE, "features", "Features: " },
    { NOTE_MODE, "modes", "Depends on " },
    { NOTE_FLAG, "flags", "May set " },
    { NOTE_WRITE, "writes", "May write " },
    { NOTE_ENVIRONMENT, "environments", "Computes under " },
    { NOTE_EXCEPTION, "exceptions", "May raise " },
    { NOTE_CHECK, "checks", "Subject to " },
    { 0 },
};

static void note(Notes *notes, NoteKind kind, const char *name)
{
    g_ptr_array_add(notes->names[kind], (void *)name);
}

static void note_expression(const Expr *expr, void *data)
{
    Notes *notes = data;

    if (expr->kind == EXPR_CONSTANT) {
        g_ptr_array_add(notes->constants, (void *)expr->range.lo);
    } else if (expr->kind == EXPR_MODE) {
        g_ptr_array_add(notes->modes, (void *)expr->mode);
        note(notes, NOTE_MODE, expr->mode->name);
    } else if (expr->kind == EXPR_FLOAT) {
        g_ptr_array_add(notes->environments, (void *)expr->call->environment);
        g_ptr_array_add(notes->calls, (void *)expr->call);
    }
}

static bool note_statement(const Stmt *stmt, void *data)
{
    Notes *notes = data;
    const Storage *written = stmt->place ? stmt->place->storage : NULL;

    if (stmt->kind == STMT_RAISE || stmt->kind == STMT_CHECK) {
        note(notes, stmt->kind == STMT_RAISE ? NOTE_EXCEPTION : NOTE_CHECK,
             stmt->symbol->name);
    }
    /* Saturating a value that always fits does not set the flag. */
    if (written && written->operand &&
        (stmt->kind != STMT_SET_FLAG || mpz_sgn(stmt->value->range.hi) > 0)) {
        notes->written |= 1U << written->operand->index;
    }
    if (written && written->kind == STORAGE_FILE) {
        g_ptr_array_add(notes->indexed, (void *)written->file);
    }
    notes->needs_alignment |= stmt->alignment > 1;
    return stmt->kind != STMT_RAISE;
}

Notes find_contents(Arena *arena, const Form *form)
{
    Notes notes = {
        .modes = arena_list(arena),
        .environments = arena_list(arena),
        .calls = arena_list(arena),
        .constants = arena_list(arena),
        .indexed = arena_list(arena),
    };

    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        notes.names[kind] = arena_list(arena);
    }
    visit_block(&(Visitor){ note_statement, note_expression, &notes },
                form->body);
    remove_repeats(notes.modes, NULL, NULL);
    remove_repeats(notes.environments, NULL, NULL);
    return notes;
}

/*
 * A register counts as a flag if it is sticky. A single register does too if an
 * environment sets it, or if it is shorter than a byte and no environment reads
 * it.
 */
void find_flag_files(Manual *manual)
{
    const Isa *isa = manual->isa;
    bool *is_flag = ARENA_NEW(manual->arena, bool, isa->file_count);

    FOR_FILES (file, isa) {
        const unsigned use = environment_use(isa, file);

        is_flag[file->index] =
            file->is_sticky ||
            (file->is_single &&
             (use ? use & DIRECTION_OUT : file->type->bits < 8));
    }
    manual->is_flag_file = is_flag;
}

/* One part's share of the bits that a register gains, at their own place. */
static uint64_t gained_by_part(const Register *reg, unsigned index,
                               uint64_t gained)
{
    const RegisterPart *part = &reg->parts[index];

    if (reg->part_count * part->bits > 64 || part->file->type->bits > 64) {
        return ANY_BITS;
    }
    return (gained >> index * part->bits & ANY_BITS >> (64 - part->bits))
           << part->first_bit;
}

/* Adds to `bits`, a word for each file. False if a part is not a flag. */
static bool add_flags(const Manual *manual, const Register *reg,
                      uint64_t gained, uint64_t *bits)
{
    bool is_all_flags = true;

    for (unsigned i = 0; i < reg->part_count; i++) {
        const unsigned file = reg->parts[i].file->index;

        if (manual->is_flag_file[file]) {
            bits[file] |= gained_by_part(reg, i, gained);
        } else {
            is_all_flags = false;
        }
    }
    return is_all_flags;
}

static void add_write(const Manual *manual, const Operand *operand,
                      uint64_t gained, uint64_t *bits, Notes *notes)
{
    const RegisterFile *file = operand->file;
    const long last = operand->is_implicit
                          ? operand->bias
                          : mpz_get_si(operand->field_range.hi);

    for (long number = operand->bias; number <= last; number++) {
        const Register *reg = &file->registers[number];

        if (!add_flags(manual, reg, gained, bits) && operand->is_implicit) {
            note(notes, NOTE_WRITE, file->is_single ? file->name : reg->name);
        }
    }
}

static void add_environment(Manual *manual, const Environment *environment,
                            uint64_t *bits, Notes *notes)
{
    Survey *survey = g_hash_table_lookup(manual->surveys, environment);
    uint64_t gained[MAX_OPERANDS] = { 0 };

    if (!survey) {
        survey = survey_new(manual, environment);
        g_hash_table_insert(manual->surveys, (void *)environment, survey);
    }
    note(notes, NOTE_ENVIRONMENT, environment->symbol.name);
    g_ptr_array_extend(
        notes->names[NOTE_MODE],
        (GPtrArray *)survey_find_gains(survey, notes->calls, gained), NULL,
        NULL);
    for (unsigned i = 0; i < environment->form.operand_count; i++) {
        if (gained[i]) {
            add_write(manual, environment->form.operands[i], gained[i], bits,
                      notes);
        }
    }
}

static void list_flags(const Isa *isa, const uint64_t *bits, Notes *notes)
{
    FOR_FILES (file, isa) {
        const uint64_t all = ANY_BITS >> (64 - MIN(file->type->bits, 64));
        const uint64_t set = bits[file->index];

        if (set) {
            notes->flag_bits[notes->names[NOTE_FLAG]->len] =
                (set & all) == all ? 0 : set;
            note(notes, NOTE_FLAG, file->name);
        }
    }
}

Notes find_notes(Arena *arena, Manual *manual, const Form *form)
{
    const Isa *isa = manual->isa;
    uint64_t *bits = ARENA_NEW(arena, uint64_t, isa->file_count);
    Notes notes = find_contents(arena, form);

    notes.flag_bits = ARENA_NEW(arena, uint64_t, isa->file_count);
    for (unsigned i = 0; i < isa->features.count; i++) {
        if (form->features >> i & 1) {
            note(&notes, NOTE_FEATURE, isa->features.items[i]->name);
        }
    }
    FOR_OPERANDS (operand, form) {
        /* A declared result that is never assigned still becomes zero. */
        if (notes.written >> operand->index & 1 ||
            (!operand->is_implicit && operand->direction == DIRECTION_OUT)) {
            add_write(manual, operand, ANY_BITS, bits, &notes);
        }
    }
    FOR_LIST (const RegisterFile, file, notes.indexed) {
        note(&notes, NOTE_WRITE, file->name);
    }
    FOR_LIST (const Environment, environment, notes.environments) {
        add_environment(manual, environment, bits, &notes);
    }
    list_flags(isa, bits, &notes);
    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        remove_repeated_names(notes.names[kind]);
    }
    return notes;
}

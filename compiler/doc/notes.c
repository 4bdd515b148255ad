/* The features, modes, flags, exceptions and checks of one form. */
#include "compiler/doc/notes.h"

const NoteStyle note_styles[] = {
    { NOTE_FEATURE, "features", "Features: ", false },
    { NOTE_MODE, "modes", "Depends on ", false },
    { NOTE_READ, "reads_by_index", "Reads by index from ", true },
    { NOTE_FLAG, "flags", "May set ", false },
    { NOTE_WRITE, "writes", "May write ", false },
    { NOTE_ASSIGNED_MODE, "assigns_modes", "May change the mode ", true },
    { NOTE_MEMORY, "memories", "Accesses ", true },
    { NOTE_ENVIRONMENT, "environments", "Computes under ", false },
    { NOTE_EXCEPTION, "exceptions", "May raise ", false },
    { NOTE_CHECK, "checks", "Subject to ", false },
    { 0 },
};

static void note(Notes *notes, NoteKind kind, const char *name)
{
    g_ptr_array_add(notes->names[kind], (void *)name);
}

/* `place` may be NULL. */
static void note_access(Notes *notes, NoteKind kind, const Place *place)
{
    const Storage *storage = place ? place->storage : NULL;

    if (storage && (storage->kind == STORAGE_FILE ||
                    (kind == NOTE_READ && storage->operand &&
                     storage->operand->is_indexed))) {
        note(notes, kind, storage->file->name);
    }
}

static void note_expression(const Expr *expr, void *data)
{
    Notes *notes = data;

    if (expr->kind == EXPR_CONSTANT) {
        g_ptr_array_add(notes->constants, (void *)expr->range.lo);
    } else if (expr->kind == EXPR_MODE) {
        g_ptr_array_add(notes->modes, (void *)expr->mode);
        note(notes, NOTE_MODE, expr->mode->name);
    } else if (expr->kind == EXPR_READ) {
        note_access(notes, NOTE_READ, expr->place);
    } else if (expr->kind == EXPR_FLOAT) {
        g_ptr_array_add(notes->environments, (void *)expr->call->environment);
        g_ptr_array_add(notes->calls, (void *)expr->call);
    }
}

static bool note_exception(const Stmt *stmt, void *notes)
{
    if (stmt->kind == STMT_RAISE || stmt->kind == STMT_CHECK) {
        note(notes, stmt->kind == STMT_RAISE ? NOTE_EXCEPTION : NOTE_CHECK,
             stmt->symbol->name);
    }
    return stmt->kind != STMT_RAISE;
}

static bool note_statement(const Stmt *stmt, void *data)
{
    Notes *notes = data;
    const Storage *written = stmt->place ? stmt->place->storage : NULL;

    /* Saturating a value that always fits does not set the flag. */
    if (written && written->operand &&
        written->operand->direction & DIRECTION_OUT &&
        (stmt->kind != STMT_SET_FLAG || mpz_sgn(stmt->value->range.hi) > 0)) {
        notes->written |= OPERAND_BIT(written->operand->index);
    }
    note_access(notes, NOTE_WRITE, stmt->place);
    note_access(notes, NOTE_READ, stmt->source);
    if (stmt->memory && stmt->memory->name) {
        note(notes, NOTE_MEMORY, stmt->memory->name);
    }
    notes->needs_alignment |= stmt->alignment > 1;
    return note_exception(stmt, notes);
}

Notes find_contents(Arena *arena, const Form *form)
{
    Notes notes = {
        .modes = arena_list(arena),
        .environments = arena_list(arena),
        .calls = arena_list(arena),
        .constants = arena_list(arena),
    };

    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        notes.names[kind] = arena_list(arena);
    }
    visit_block(&(Visitor){ note_statement, note_expression, .data = &notes },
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
            (file->is_single && (!file->mode || use & DIRECTION_OUT) &&
             (use ? use & DIRECTION_OUT : file->type->bits < 8));
    }
    manual->is_flag_file = is_flag;
}

/* One part's share of the bits that a register gains, at their own place. */
static uint64_t gained_by_part(const RegisterPart *part, unsigned offset,
                               uint64_t gained)
{
    if (offset + part->bits > 64 || part->file->type->bits > 64) {
        return ANY_BITS;
    }
    return (gained >> offset & ANY_BITS >> (64 - part->bits))
           << part->first_bit;
}

/*
 * Adds its flags to `bits`, a word for each file, and notes its modes. False if
 * a part is neither.
 */
static bool add_parts(const Manual *manual, const Register *reg,
                      uint64_t gained, uint64_t *bits, Notes *notes)
{
    bool is_covered = true;
    unsigned offset = 0;

    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        if (manual->is_flag_file[part->file->index]) {
            bits[part->file->index] |= gained_by_part(part, offset, gained);
        } else if (part->file->mode) {
            note(notes, NOTE_ASSIGNED_MODE, part->file->name);
        } else {
            is_covered = false;
        }
        offset += part->bits;
    }
    return is_covered;
}

static void add_write(const Manual *manual, const Operand *operand,
                      uint64_t gained, uint64_t *bits, Notes *notes)
{
    const RegisterFile *file = operand->file;
    const long last = mpz_get_si(operand->field_range.hi);

    for (unsigned bank = 0; bank < file->bank_count; bank++) {
        for (long number = operand->bias; number <= last; number++) {
            const Register *reg =
                &file->registers[(size_t)bank * file->count + number];

            if (!add_parts(manual, reg, gained, bits, notes) &&
                operand->is_implicit) {
                note(notes, NOTE_WRITE,
                     file->is_single || operand->is_indexed
                         ? file->name
                         : file->registers[number].name);
            }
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
    notes->effects |= environment->form.effects;
    g_ptr_array_extend(
        notes->names[NOTE_MODE],
        (GPtrArray *)survey_find_gains(survey, notes->calls, gained), NULL,
        NULL);
    visit_block(&(Visitor){ note_exception, .data = notes },
                environment->form.body);
    for (unsigned i = 0; i < environment->form.operand_count; i++) {
        gained[i] |= environment->assigned & OPERAND_BIT(i) ? ANY_BITS : 0;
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

static Notes find_own_notes(Arena *arena, Manual *manual, const Form *form,
                            uint64_t *bits)
{
    const Isa *isa = manual->isa;
    Notes notes = find_contents(arena, form);
    GPtrArray *modes = arena_list(arena);

    for (unsigned i = 0; i < isa->features.count; i++) {
        if (form->features >> i & 1) {
            note(&notes, NOTE_FEATURE, isa->features.items[i]->name);
        }
    }
    find_modes(form->encoding.constraint, modes);
    FOR_OPERANDS (operand, form) {
        find_modes(operand->number, modes);
        /* A declared result that is never assigned still becomes zero. */
        if (notes.written & OPERAND_BIT(operand->index) ||
            (!operand->is_implicit && operand->direction == DIRECTION_OUT)) {
            add_write(manual, operand, ANY_BITS, bits, &notes);
        }
    }
    FOR_LIST (const Symbol, mode, modes) {
        note(&notes, NOTE_MODE, mode->name);
    }
    FOR_LIST (const Environment, environment, notes.environments) {
        add_environment(manual, environment, bits, &notes);
    }
    return notes;
}

Notes find_notes(Arena *arena, Manual *manual, const Form *const *forms,
                 unsigned count)
{
    const Isa *isa = manual->isa;
    uint64_t *bits = ARENA_NEW(arena, uint64_t, isa->file_count);
    Notes all = find_contents(arena, &(Form){ .body = NULL });

    FOR_POINTERS (const Form, form, forms, count) {
        g_autoptr(Arena) scratch = arena_new();
        const Notes own = find_own_notes(scratch, manual, form, bits);

        for (int kind = 0; kind < NOTE_KINDS; kind++) {
            g_ptr_array_extend(all.names[kind], own.names[kind], NULL, NULL);
        }
        all.needs_alignment |= own.needs_alignment;
        all.effects |= form->effects | own.effects;
    }
    all.flag_bits = ARENA_NEW(arena, uint64_t, isa->file_count);
    list_flags(isa, bits, &all);
    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        remove_repeated_names(all.names[kind]);
    }
    return all;
}

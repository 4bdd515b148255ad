/* Defines each form's decoding and results as SMT-LIB functions. */
#include "compiler/smt/export.h"

#include "compiler/smt/float.h"
#include "compiler/smt/logic.h"
#include "compiler/smt/meaning.h"
#include "lang/interpret/interpret.h"

#define NUMBER_BITS 16

typedef struct Export {
    Meaning meaning;
    const char *name; /* with which its functions begin */
    Arena *arena;
    GString *text;
    GString *parameters; /* so far */
    GPtrArray *names;    /* of the parameters, by their variables' keys */
} Export;

static void append_sort(const Export *export, unsigned bits, GString *text)
{
    if (bits) {
        g_string_append_printf(text, "(_ BitVec %u)", bits);
    } else {
        g_string_append_printf(text, "(Array (_ BitVec %u) (_ BitVec 8))",
                               export->meaning.isa->flat_bits);
    }
}

/* An implicit operand's name, such as X[30], is no symbol as it stands. */
static const char *symbol(const Export *export, const char *prefix,
                          const char *name)
{
    return g_strcanon(arena_printf(export->arena, "%s%s", prefix, name),
                      G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.", '_');
}

static const Formula *add_parameter(Export *export, const char *name,
                                    unsigned bits)
{
    g_string_append_printf(export->parameters, "%s(%s ",
                           export->names->len ? " " : "", name);
    append_sort(export, bits, export->parameters);
    g_string_append_c(export->parameters, ')');
    g_ptr_array_add(export->names, (void *)name);
    return formula_variable(export->meaning.terms, bits,
                            export->names->len - 1);
}

static void name_parameter(void *context, const Formula *variable,
                           GString *text)
{
    const Export *export = context;

    if (variable->kind == FORMULA_APPLY) {
        g_string_append_printf(text, "|%s.float.%u|", export->name,
                               (unsigned)variable->value);
    } else {
        g_string_append(text, export->names->pdata[variable->value]);
    }
}

static void define(const Export *export, const char *name, const Formula *value,
                   bool is_bool)
{
    GString *text = export->text;

    g_string_append_printf(text, "\n(define-fun |%s.%s| (%s) ", export->name,
                           name, export->parameters->str);
    if (is_bool) {
        g_string_append(text, "Bool\n  (= #b1 ");
    } else {
        append_sort(export, value->bits, text);
        g_string_append(text, "\n  ");
    }
    /* z3 4.8 takes minutes to read a definition with many nested `ite`s. */
    formula_print(value, true, name_parameter, (void *)export, text);
    g_string_append(text, is_bool ? "))\n" : ")\n");
}

static const Formula *field_of(const Operand *operand, const Formula *word)
{
    const Formula *field = formula_constant(word->owner, 64, 0);
    unsigned bits = 1;

    FOR_EACH (const FieldSlice, slice, operand->slices, operand->slice_count) {
        const Formula *part = formula_resize(
            formula_extract(word, slice->word_bit, slice->bits), 64, false);
        field = either(field, formula_binary(FORMULA_SHL, part,
                                             like(part, slice->field_bit)));
        bits = MAX(bits, slice->field_bit + slice->bits);
    }
    field = formula_resize(formula_extract(field, 0, bits), 64,
                           !operand->file && operand->type->is_signed);
    return formula_binary(FORMULA_ADD, field, like(field, operand->bias));
}

static const Formula *word_like(const Formula *word, Word value)
{
    const Formula *low =
        formula_constant(word->owner, MIN(word->bits, 64), (uint64_t)value);

    return word->bits <= 64
               ? low
               : formula_concat(low,
                                formula_constant(word->owner, word->bits - 64,
                                                 (uint64_t)(value >> 64)));
}

/* The model's word, from a parameter that has it as the description writes it.
 */
static const Formula *add_word(Export *export, const Encoding *encoding)
{
    const Formula *written = add_parameter(export, "word", encoding->bits);
    const unsigned unit =
        encoding->unit_bits ? encoding->unit_bits : encoding->bits;
    const Formula *word = formula_extract(written, 0, unit);

    for (unsigned at = unit; at < encoding->bits; at += unit) {
        word = formula_concat(formula_extract(written, at, unit), word);
    }
    return word;
}

static const Formula *const *add_modes(Export *export)
{
    const Symbols all = export->meaning.isa->modes;
    const Formula **modes =
        ARENA_NEW(export->arena, const Formula *, all.count);

    for (unsigned i = 0; i < all.count; i++) {
        modes[i] =
            add_parameter(export, symbol(export, "mode.", all.items[i]->name),
                          all.items[i]->type->bits);
    }
    return modes;
}

/* The same, with parameters of its own that start as those so far. */
static Export copy_of(const Export *outer, GString *parameters)
{
    Export export = *outer;

    export.parameters = g_string_assign(parameters, outer->parameters->str);
    export.names = arena_list(outer->arena);
    g_ptr_array_extend(export.names, outer->names, NULL, NULL);
    return export;
}

/* These have the modes after the word. */
static void define_numbers(const Export *outer)
{
    g_autoptr(GString) parameters = g_string_new(NULL);
    Export export = copy_of(outer, parameters);

    export.meaning.modes = add_modes(&export);
    FOR_OPERANDS (operand, export.meaning.form) {
        if (operand->number && operand->file != export.meaning.isa->jumped) {
            define(&export, symbol(&export, "number.", operand->name),
                   formula_resize(
                       meaning_of_fields(&export.meaning, operand->number),
                       NUMBER_BITS, false),
                   false);
        }
    }
}

/* If the constraint reads modes, `matches` alone has them after the word. */
static void define_match(const Export *outer, Meaning *as_encoded,
                         const Formula *matches)
{
    const Expr *constraint = as_encoded->form->encoding.constraint;
    g_autoptr(GString) parameters = g_string_new(NULL);
    Export export = copy_of(outer, parameters);
    if (constraint && constraint->depends & DEPENDS_ON_MODE) {
        as_encoded->modes = add_modes(&export);
    }
    if (constraint) {
        matches = both(matches,
                       formula_any(meaning_of_fields(as_encoded, constraint)));
    }
    define(&export, "matches", matches, true);
}

static void define_decoding(Export *export)
{
    Meaning *meaning = &export->meaning;
    const Form *form = meaning->form;
    Meaning as_encoded = *meaning;
    const Encoding *encoding = &form->encoding;
    const Formula *word = add_word(export, encoding);
    const Formula *matches =
        formula_binary(FORMULA_EQ, both(word, word_like(word, encoding->mask)),
                       word_like(word, encoding->match));

    FOR_EACH (const WordCopy, copy, encoding->copies, encoding->copy_count) {
        matches = both(
            matches,
            formula_binary(
                FORMULA_EQ, formula_extract(word, copy->word_bit, copy->bits),
                formula_extract(word, copy->original_bit, copy->bits)));
    }

    FOR_OPERANDS (operand, form) {
        const Formula *field = field_of(operand, word);

        meaning->fields[operand->index] =
            formula_resize(field, range_bits(operand->field_range), false);
        if (!operand->is_implicit || !operand->number) {
            define(export, symbol(export, "field.", operand->name),
                   meaning->fields[operand->index], false);
        }
        /* The constraint also sees numbers that are past the last register. */
        as_encoded.fields[operand->index] =
            operand->file
                ? formula_resize(field, g_bit_storage(operand_reach(operand)),
                                 false)
                : meaning->fields[operand->index];
    }
    define_match(export, &as_encoded, matches);
}

static void add_inputs(Export *export)
{
    Meaning *meaning = &export->meaning;
    const Isa *isa = meaning->isa;
    const Form *form = meaning->form;

    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->direction & DIRECTION_IN) {
            meaning->values[operand->index] =
                add_parameter(export, symbol(export, "in.", operand->name),
                              operand->type->bits);
        }
    }
    meaning->modes = add_modes(export);
    meaning->pc = add_parameter(export, "pc", isa->address_bits);
    if (form->effects & (EFFECT_LOAD | EFFECT_STORE)) {
        meaning->memory = add_parameter(export, "memory", 0);
    }
    meaning->files = ARENA_NEW(export->arena, const Formula *, isa->file_count);
    for (unsigned i = 0; i < form->storage_count; i++) {
        const RegisterFile *file = form->storages[i]->file;
        if (form->storages[i]->kind == STORAGE_FILE) {
            meaning->files[file->index] =
                add_parameter(export, symbol(export, "file.", file->name), 0);
        }
    }
}

static const Formula *add_float_register(void *export, const Register *reg,
                                         unsigned bits)
{
    return add_parameter(export, symbol(export, "state.", reg->name), bits);
}

/* It has parameters of its own, and each lane applies it. */
static void define_float_call(const Export *outer, unsigned number)
{
    const FloatCall *call = outer->meaning.float_calls->pdata[number];
    g_autoptr(GString) parameters = g_string_new(NULL);
    Export export = { outer->meaning, outer->name, outer->arena,
                      outer->text,    parameters,  arena_list(outer->arena) };
    const Formula *settings =
        add_parameter(&export, "settings", FLOAT_SETTING_BITS);
    const Formula *arguments =
        add_parameter(&export, "arguments", float_argument_bits(call));
    define(&export, arena_printf(export.arena, "float.%u", number),
           float_formula(call, settings, arguments), false);
}

static void define_other_state(const Export *export)
{
    const Meaning *meaning = &export->meaning;

    for (unsigned i = 0; i < meaning->isa->file_count; i++) {
        if (meaning->files[i]) {
            define(export,
                   symbol(export, "file.", meaning->isa->files[i]->name),
                   meaning->files[i], false);
        }
    }
    FOR_ARRAY (const FloatRegister, used, meaning->float_registers) {
        if (used->accrued) {
            define(export, symbol(export, "accrued.", used->reg->name),
                   used->accrued, false);
        }
    }
}

/* Gives NULL, or why there are none. */
static const char *define_results(Export *export)
{
    Meaning *meaning = &export->meaning;
    const Form *form = meaning->form;
    const char *obstacle = meaning_run(meaning);

    if (obstacle) {
        return obstacle;
    }
    for (unsigned i = 0; i < meaning->float_calls->len; i++) {
        define_float_call(export, i);
    }
    define(export, "faults", meaning->faults, true);
    define(export, "pc", meaning->pc, false);
    if (meaning->isa->translated_count > meaning->isa->form_count) {
        define(export, "jumps", meaning->jumps, true);
    }
    if (form->effects & EFFECT_STORE) {
        define(export, "memory", meaning->memory, false);
    }
    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->direction & DIRECTION_OUT) {
            define(export, symbol(export, "out.", operand->name),
                   meaning->values[operand->index], false);
        }
    }
    define_other_state(export);
    return NULL;
}

/* One form's share of the work. */
typedef struct Job {
    const Form *form;
    bool is_hook;
    char *text;
    const char *obstacle;
} Job;

static void write_form(void *data, void *context)
{
    Job *job = data;
    const Isa *isa = context;
    const Form *form = job->form;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Formulas) terms = formulas_new();
    g_autoptr(GString) parameters = g_string_new(NULL);
    g_auto(GStrv) prose =
        g_strsplit_set(form->prose ? form->prose : "", "\r\n", -1);
    Export export = { { .terms = terms,
                        .isa = isa,
                        .form = form,
                        .float_calls = arena_list(arena),
                        .float_registers = ARENA_ARRAY(arena, FloatRegister),
                        .read_float_register = add_float_register,
                        .context = &export },
                      arena_printf(arena, "%s%s", job->is_hook ? "hook." : "",
                                   form->name),
                      arena,
                      g_string_new(NULL),
                      parameters,
                      arena_list(arena) };

    g_string_append_printf(export.text, "; %s, of %s\n", form->name, isa->name);
    for (char **line = prose; *line; line++) {
        g_string_append_printf(export.text, "; %s\n", *line);
    }
    if (!job->is_hook) {
        define_decoding(&export);
    }
    define_numbers(&export);
    if (form->effects & EFFECT_SCALABLE) {
        g_string_append(
            export.text,
            "\n; It is scalable, so its results have no fixed sorts.\n");
    } else {
        add_inputs(&export);
        job->obstacle = define_results(&export);
    }
    job->text = g_string_free(export.text, false);
}

bool smt_write(const Isa *isa, GHashTable *files)
{
    g_autofree Job *jobs = g_new0(Job, isa->translated_count);
    bool is_good = true;
    GThreadPool *pool = g_thread_pool_new(
        write_form, (void *)isa, (int)g_get_num_processors(), true, NULL);

    FOR_POINTERS (const Form, form, isa->forms, isa->translated_count) {
        jobs[form->index] =
            (Job){ form, form->index >= isa->form_count, NULL, NULL };
        g_thread_pool_push(pool, &jobs[form->index], NULL);
    }
    g_thread_pool_free(pool, false, true);
    FOR_POINTERS (const Form, form, isa->forms, isa->translated_count) {
        const Job *job = &jobs[form->index];

        g_hash_table_insert(files,
                            g_strdup_printf("%s-%s.smt2",
                                            job->is_hook ? "hook" : "form",
                                            form->name),
                            job->text);
        if (job->obstacle) {
            report_error(form->at, "cannot export '%s': %s", form->name,
                         job->obstacle);
            is_good = false;
        }
    }
    return is_good;
}

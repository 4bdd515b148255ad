/* Reads differences.ini and matches cases against it. */
#include "compiler/test/differences.h"

static void difference_free(void *data)
{
    Difference *difference = data;

    g_free(difference->name);
    g_strfreev(difference->forms);
    g_clear_pointer(&difference->syntax, g_regex_unref);
    g_free(difference->below.operand);
    g_free(difference->unaligned.operand);
    g_free(difference->ignored_region);
    g_free(difference);
}

static bool read_bound(GKeyFile *file, const char *group, const char *key,
                       Bound *bound, GError **error)
{
    g_auto(GStrv) items =
        g_key_file_get_string_list(file, group, key, NULL, NULL);
    if (!items) {
        return true;
    }
    bound->operand = g_strdup(items[0]);
    return (g_strv_length(items) == 2 &&
            parse_number(items[1], &bound->number) && bound->number) ||
           settings_error(error, group, "%s is not OPERAND;NUMBER", key);
}

static bool read_ending(GKeyFile *file, const char *group, EndingKind *ending,
                        GError **error)
{
    g_autofree char *name = g_key_file_get_string(file, group, "signal", NULL);

    *ending = g_strcmp0(name, "SIGBUS") == 0    ? ENDING_MISALIGNED
              : g_strcmp0(name, "SIGSEGV") == 0 ? ENDING_PAGE_FAULT
                                                : ENDING_NORMAL;
    return !name || *ending != ENDING_NORMAL ||
           settings_error(error, group, "signal is not SIGBUS or SIGSEGV");
}

static bool read_difference(GKeyFile *file, const char *group,
                            Difference *difference, GError **error)
{
    g_autofree char *syntax = g_key_file_get_value(file, group, "syntax", NULL);
    g_autofree char *reason =
        g_key_file_get_string(file, group, "reason", error);

    *difference = (Difference){
        .name = g_strdup(group),
        .forms = g_key_file_get_string_list(file, group, "forms", NULL, NULL),
        .is_for_refused = g_key_file_get_boolean(file, group, "refused", NULL),
        .ignored_region = g_key_file_get_string(file, group, "ignore", NULL),
        .excuses_faults = g_key_file_get_boolean(file, group, "faults", NULL),
    };
    if (!reason ||
        !read_bound(file, group, "below", &difference->below, error) ||
        !read_bound(file, group, "unaligned", &difference->unaligned, error) ||
        !read_ending(file, group, &difference->ending, error)) {
        return false;
    }
    difference->syntax = syntax ? g_regex_new(syntax, 0, 0, error) : NULL;
    return !syntax || difference->syntax;
}

GPtrArray *differences_load(const Target *target, GError **error)
{
    g_autoptr(GPtrArray) differences =
        g_ptr_array_new_with_free_func(difference_free);

    if (target->is_own_runner) {
        return g_steal_pointer(&differences);
    }
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *path =
        g_canonicalize_filename("../differences.ini", folder);
    g_autoptr(GKeyFile) file = g_key_file_new();

    bool is_valid = g_key_file_load_from_file(file, path, 0, error);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; is_valid && *group; group++) {
        g_autofree char *frontend =
            g_key_file_get_string(file, *group, "frontend", NULL);
        if (g_strcmp0(frontend, target->isa->frontend) == 0) {
            Difference *difference = g_new0(Difference, 1);
            g_ptr_array_add(differences, difference);
            is_valid = read_difference(file, *group, difference, error);
        }
    }
    if (!is_valid) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&differences);
}

static bool names_form(const Difference *difference, const Form *form)
{
    return !difference->forms || matches_any(difference->forms, form->name);
}

/* Reads the operand that the bound names as signed; false if there is none. */
static bool read_operand(const Bound *bound, const Target *target,
                         const Step *step, const Image *input, int64_t *value)
{
    const Form *form = step->instruction.form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (operand->file && g_str_equal(operand->name, bound->operand)) {
            unsigned unused = 64 - MIN(operand->type->bits, 64);
            uint64_t bits =
                image_get_integer(input, target, step_register(step, i));
            *value = (int64_t)(bits << unused) >> unused;
            return true;
        }
    }
    return false;
}

static bool covers_step(const Difference *difference, const Target *target,
                        const Step *step, const Image *input)
{
    const Bound *below = &difference->below;
    const Bound *unaligned = &difference->unaligned;
    int64_t value;

    return names_form(difference, step->instruction.form) &&
           (!below->operand ||
            (read_operand(below, target, step, input, &value) &&
             value < (int64_t)below->number)) &&
           (!unaligned->operand ||
            (read_operand(unaligned, target, step, input, &value) &&
             (uint64_t)value % unaligned->number != 0));
}

static bool covers(const Difference *difference, const Target *target,
                   const Program *program, const Image *input,
                   EndingKind ending)
{
    bool has_step = false;

    if (difference->is_for_refused ||
        (difference->ending != ENDING_NORMAL && difference->ending != ending)) {
        return false;
    }
    for (unsigned i = 0; i < program->step_count; i++) {
        has_step |= covers_step(difference, target, &program->steps[i], input);
    }
    if (!has_step || !difference->syntax) {
        return has_step;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    program_print(program, text);
    return g_regex_match(difference->syntax, text->str, 0, NULL);
}

bool difference_skips_stock(const Difference *difference,
                            const Program *program)
{
    unsigned packets = 0;

    for (unsigned i = 0; i < program->step_count; i++) {
        packets += !program->steps[i].joins_next;
    }
    return difference && (packets > 1 || (!difference->ignored_region &&
                                          !difference->excuses_faults));
}

const Difference *differences_find(const GPtrArray *differences,
                                   const Target *target, const Program *program,
                                   const Image *input, EndingKind ending)
{
    const Difference *found = NULL;

    for (unsigned i = 0; i < differences->len; i++) {
        if (!difference_skips_stock(found, program) &&
            covers(differences->pdata[i], target, program, input, ending)) {
            found = differences->pdata[i];
        }
    }
    return found;
}

bool differences_excuse_word(const GPtrArray *differences, const Isa *isa,
                             uint64_t word)
{
    for (unsigned i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        for (unsigned j = 0; difference->is_for_refused && j < isa->form_count;
             j++) {
            const Form *form = isa->forms[j];
            if ((word & form->encoding.mask) == form->encoding.match &&
                names_form(difference, form)) {
                return true;
            }
        }
    }
    return false;
}

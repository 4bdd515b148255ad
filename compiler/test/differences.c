/* Reads differences.ini and matches cases against it. */
#include "compiler/test/differences.h"

static void difference_free(void *data)
{
    Difference *difference = data;

    g_free(difference->name);
    g_strfreev(difference->forms);
    g_clear_pointer(&difference->syntax, g_regex_unref);
    g_strfreev(difference->below);
    g_free(difference->ignored_region);
    g_free(difference);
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
        .below = g_key_file_get_string_list(file, group, "below", NULL, NULL),
        .is_for_refused = g_key_file_get_boolean(file, group, "refused", NULL),
        .ignored_region = g_key_file_get_string(file, group, "ignore", NULL),
        .excuses_faults = g_key_file_get_boolean(file, group, "faults", NULL),
    };
    if (!reason) {
        return false;
    }
    if (difference->below &&
        (g_strv_length(difference->below) != 2 ||
         !parse_number(difference->below[1], &difference->bound))) {
        return settings_error(error, group, "below is not OPERAND;NUMBER");
    }
    difference->syntax = syntax ? g_regex_new(syntax, 0, 0, error) : NULL;
    return !syntax || difference->syntax;
}

GPtrArray *differences_load(const Target *target, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *path =
        g_canonicalize_filename("../differences.ini", folder);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GPtrArray) differences =
        g_ptr_array_new_with_free_func(difference_free);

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

/* Registers are taken as signed. */
static bool is_below(const Difference *difference, const Target *target,
                     const Step *step, const Image *input)
{
    const Form *form = step->instruction.form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (operand->file && g_str_equal(operand->name, difference->below[0])) {
            uint64_t value =
                image_get_integer(input, target, step_register(step, i));
            return value < difference->bound ||
                   value >> (MIN(operand->type->bits, 64) - 1);
        }
    }
    return false;
}

static bool covers(const Difference *difference, const Target *target,
                   const Step *step, const Image *input)
{
    if (difference->is_for_refused ||
        !names_form(difference, step->instruction.form) ||
        (difference->below && !is_below(difference, target, step, input))) {
        return false;
    }
    if (!difference->syntax) {
        return true;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    instruction_print(&step->instruction, text);
    return g_regex_match(difference->syntax, text->str, 0, NULL);
}

bool difference_skips_stock(const Difference *difference)
{
    return difference && !difference->ignored_region &&
           !difference->excuses_faults;
}

const Difference *differences_find(const GPtrArray *differences,
                                   const Target *target, const Program *program,
                                   const Image *input)
{
    const Difference *found = NULL;

    for (unsigned i = 0; i < differences->len; i++) {
        for (unsigned j = 0; j < program->step_count; j++) {
            if (!difference_skips_stock(found) &&
                covers(differences->pdata[i], target, &program->steps[j],
                       input)) {
                found = differences->pdata[i];
            }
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

/* Reads the map, which says what helpers' arguments are: doc/helpers.md. */
#include "compiler/helpers/helpers.h"

#include "lib/abi/emitter-limits.h"

#define MAX_WRAPPERS 64

bool is_identifier(const char *text)
{
    return *text && !g_ascii_isdigit(*text) &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static const char *read_identifier(const Translation *t, const char *key)
{
    GError *error = NULL;
    char *text = g_key_file_get_string(t->map, "helpers", key, &error);

    NEED_IN_MAP(t, text, "%s", error->message);
    NEED_IN_MAP(t, is_identifier(text), "%s must be a C identifier", key);
    return arena_own(t->arena, text, g_free);
}

static void check_settings(const Translation *t)
{
    static const char *const known[] = { "name", "scratch", "calls", "skip",
                                         NULL };
    g_auto(GStrv) keys = g_key_file_get_keys(t->map, "helpers", NULL, NULL);

    for (char **key = keys; *key; key++) {
        NEED_IN_MAP(t, g_strv_contains(known, *key),
                    "unknown key %s in [helpers]", *key);
    }
}

static void check_group(const Translation *t, const char *group)
{
    g_auto(GStrv) keys = g_key_file_get_keys(t->map, group, NULL, NULL);
    const bool is_vectors = g_str_equal(group, "vectors");

    NEED_IN_MAP(t, is_vectors || g_str_has_prefix(group, "immediates "),
                "unknown group [%s]", group);
    for (char **key = keys; *key; key++) {
        gsize count = 0;
        g_autofree int *numbers =
            g_key_file_get_integer_list(t->map, group, *key, &count, NULL);

        if (is_vectors) {
            NEED_IN_MAP(t,
                        count == 1 && *numbers > 0 && *numbers % 8 == 0 &&
                            *numbers <= TINSEL_MAX_OPERAND_BYTES,
                        "[%s] %s must be a multiple of 8, up to %d", group,
                        *key, TINSEL_MAX_OPERAND_BYTES);
        }
        NEED_IN_MAP(t, count > 0 && count <= MAX_WRAPPERS,
                    "[%s] %s must list 1 to %d numbers", group, *key,
                    MAX_WRAPPERS);
    }
}

void map_read(Translation *t)
{
    GError *error = NULL;

    NEED_IN_MAP(t, g_key_file_load_from_file(t->map, t->map_path, 0, &error),
                "%s", error->message);

    g_auto(GStrv) groups = g_key_file_get_groups(t->map, NULL);

    t->name = read_identifier(t, "name");
    t->scratch = read_identifier(t, "scratch");
    check_settings(t);
    globals_read(t);
    for (char **group = groups; *group; group++) {
        if (!g_str_equal(*group, "helpers") &&
            !g_str_equal(*group, "globals")) {
            check_group(t, *group);
        }
    }
}

bool map_lists(const Translation *t, const char *key, const char *name)
{
    g_auto(GStrv) globs =
        g_key_file_get_string_list(t->map, "helpers", key, NULL, NULL);

    for (char **glob = globs; glob && *glob; glob++) {
        if (g_pattern_match_simple(g_strstrip(*glob), name)) {
            return true;
        }
    }
    return false;
}

/* The numbers of the group's first key that matches `name`, or NULL. */
static const int *numbers_for(const Translation *t, const char *group,
                              const char *name, unsigned *count)
{
    g_auto(GStrv) keys = g_key_file_get_keys(t->map, group, NULL, NULL);

    for (char **key = keys; key && *key; key++) {
        if (g_pattern_match_simple(*key, name)) {
            gsize length;
            int *numbers =
                g_key_file_get_integer_list(t->map, group, *key, &length, NULL);

            *count = (unsigned)length;
            return arena_own(t->arena, numbers, g_free);
        }
    }
    return NULL;
}

static void find_values(const Translation *t, const Helper *helper,
                        Parameter *argument)
{
    g_auto(GStrv) groups = g_key_file_get_groups(t->map, NULL);

    for (char **group = groups; *group && !argument->values; group++) {
        g_auto(GStrv) words = g_strsplit(*group, " ", 0);

        for (unsigned i = 1; words[i] && !argument->values; i++) {
            if (g_pattern_match_simple(words[i], helper->name)) {
                argument->values = numbers_for(t, *group, argument->name,
                                               &argument->value_count);
            }
        }
    }
}

/* 0 unless TCG has values of this type. */
static unsigned scalar_bytes(LLVMTypeRef type)
{
    const unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind
                              ? LLVMGetIntTypeWidth(type)
                              : 0;

    return bits == 32 || bits == 64 ? bits / 8 : 0;
}

static const char *describe_argument(const Translation *t, const Helper *helper,
                                     LLVMValueRef parameter,
                                     Parameter *argument)
{
    const char *name = arena_printf(t->arena, "%s", name_of(parameter));
    unsigned count;

    *argument =
        (Parameter){ name, .bytes = scalar_bytes(LLVMTypeOf(parameter)) };
    /* Clang passes a structure in such parts, and clang 19 also 128 bits. */
    if (strstr(name, ".coerce") || integer_bits(parameter) == 128) {
        return "an argument is a structure or has 128 bits";
    }
    if (argument->bytes) {
        find_values(t, helper, argument);
        argument->kind =
            argument->values ? TINSEL_HELPER_EQUALS : TINSEL_HELPER_SCALAR;
        return NULL;
    }
    if (!is_pointer(parameter)) {
        return "an argument is no pointer and no 32- or 64-bit integer";
    }
    if (g_str_equal(name, "env")) {
        argument->kind = TINSEL_HELPER_ENV;
        return NULL;
    }
    const int *bytes = numbers_for(t, "vectors", name, &count);

    if (!bytes) {
        return *name
                   ? arena_printf(t->arena,
                                  "the map gives no size for the pointer '%s'",
                                  name)
                   : "its arguments have no names: compile with "
                     "-fno-discard-value-names";
    }
    argument->kind = TINSEL_HELPER_VECTOR;
    argument->bytes = (unsigned)*bytes;
    return NULL;
}

static void add_wrappers(const Translation *t, Helper *helper)
{
    helper->wrappers = ARENA_NEW(t->arena, Wrapper, helper->wrapper_count);
    for (unsigned i = 0; i < helper->wrapper_count; i++) {
        unsigned rest = i;

        helper->wrappers[i].helper = helper;
        for (unsigned k = 0; k < helper->argument_count; k++) {
            const Parameter *argument = &helper->arguments[k];

            if (argument->kind == TINSEL_HELPER_EQUALS) {
                helper->wrappers[i].values[k] =
                    argument->values[rest % argument->value_count];
                rest /= argument->value_count;
            }
        }
    }
}

void map_describe(const Translation *t, Helper *helper, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMTypeRef result = LLVMGetReturnType(type);
    uint64_t choices = 1;

    helper->result_bytes = scalar_bytes(result);
    if (!helper->result_bytes && LLVMGetTypeKind(result) != LLVMVoidTypeKind) {
        helper->refusal = "its result is no 32- or 64-bit integer";
    } else if (LLVMCountParams(function) > HELPER_MAX_ARGUMENTS ||
               LLVMIsFunctionVarArg(type)) {
        helper->refusal = "it has more arguments than a TCG call";
    }
    while (!helper->refusal &&
           helper->argument_count < LLVMCountParams(function)) {
        Parameter *argument = &helper->arguments[helper->argument_count];

        helper->refusal = describe_argument(
            t, helper, LLVMGetParam(function, helper->argument_count++),
            argument);
        choices *= MAX(argument->value_count, 1);
    }
    if (!helper->refusal && choices > MAX_WRAPPERS) {
        helper->refusal = "its immediates have more than " G_STRINGIFY(
            MAX_WRAPPERS) " combinations";
    }
    helper->wrapper_count = helper->refusal ? 0 : (unsigned)choices;
    add_wrappers(t, helper);
}

/* Reads a frontend's guest.ini and ties it to a description. */
#include "compiler/harness/target.h"

#include "compiler/harness/program.h"
#include "compiler/target/target.h"
#include "lang/model/cpu.h"

#include <string.h>

GPtrArray *select_forms(const Target *target, char *const *patterns)
{
    const Isa *isa = target->isa;
    GPtrArray *forms = arena_list(target->arena);

    for (char *const *pattern = patterns; *pattern; pattern++) {
        bool has_match = false;

        FOR_FORMS (form, isa) {
            has_match =
                has_match || g_pattern_match_simple(*pattern, form->name);
        }
        NEED(has_match, "no instruction matches '%s'", *pattern);
    }
    FOR_FORMS (form, isa) {
        if (!*patterns || matches_any(patterns, form->name)) {
            g_ptr_array_add(forms, (void *)form);
        }
    }
    NEED(forms->len, "%s has no instructions", isa->name);
    return forms;
}

bool parse_number(const char *text, uint64_t *number)
{
    bool is_hex = g_str_has_prefix(text, "0x");
    return g_ascii_string_to_unsigned(is_hex ? text + 2 : text,
                                      is_hex ? 16 : 10, 0, UINT64_MAX, number,
                                      NULL);
}

bool target_check(Target *target, bool holds, const char *format, ...)
{
    if (!holds && !target->error) {
        va_list arguments;

        va_start(arguments, format);
        fail(&target->error, "%s: %s", target->path,
             arena_vprintf(target->arena, format, arguments));
        va_end(arguments);
    }
    return holds;
}

/* What follows `kind` and a space in a group's name, or NULL. */
static const char *group_of_kind(const char *group, const char *kind)
{
    size_t length = strlen(kind);
    return g_str_has_prefix(group, kind) && group[length] == ' '
               ? group + length + 1
               : NULL;
}

/* Reads exactly `count` numbers with colons between them. */
static bool parse_numbers(const char *text, uint64_t *numbers, unsigned count)
{
    g_auto(GStrv) items = g_strsplit(text, ":", -1);
    bool is_valid = g_strv_length(items) == count;
    for (unsigned i = 0; is_valid && i < count; i++) {
        is_valid = parse_number(items[i], &numbers[i]);
    }
    return is_valid;
}

const Region *target_find_region(const Target *target, const char *name)
{
    FOR_REGIONS (region, target) {
        if (g_strcmp0(region->name, name) == 0) {
            return region;
        }
    }
    return NULL;
}

static bool read_attribute(Target *target, Region *region, const char *text)
{
    g_auto(GStrv) pair = g_strsplit(text, "=", 2);
    if (g_strv_length(pair) != 2) {
        region->is_hidden = g_str_equal(text, "hidden");
        return region->is_hidden;
    }
    if (g_str_equal(pair[0], "requires")) {
        region->feature = arena_printf(target->arena, "%s", pair[1]);
        return true;
    }
    if (g_str_equal(pair[0], "clears")) {
        region->clears = target_find_region(target, pair[1]);
        return region->clears != NULL;
    }

    uint64_t number = 0;
    if (!parse_number(pair[1], &number) || number > GUEST_STATE_BYTES) {
        return false;
    }
    if (g_str_equal(pair[0], "offset")) {
        region->first_bit += 8 * number;
    } else if (g_str_equal(pair[0], "bit")) {
        region->first_bit += number;
    } else if (g_str_equal(pair[0], "bits")) {
        region->bits = number;
    } else if (g_str_equal(pair[0], "count")) {
        region->count = number;
    } else if (g_str_equal(pair[0], "stride")) {
        region->stride_bits = 8 * number;
    } else if (g_str_equal(pair[0], "spread")) {
        region->spread = number;
    } else if (g_str_equal(pair[0], "usual")) {
        region->usual = number;
    } else {
        return false;
    }
    return true;
}

static void read_region(Target *target, Region *region, char *const *features)
{
    g_autofree char *text =
        g_key_file_get_value(target->settings, "state", region->name, NULL);
    g_auto(GStrv) attributes = g_strsplit(text, " ", -1);

    region->bits = region->count = region->spread = 1;
    for (char **attribute = attributes; *attribute; attribute++) {
        target_check(target, read_attribute(target, region, *attribute),
                     "%s has a bad attribute, '%s'", region->name, *attribute);
    }
    uint64_t end = region->first_bit +
                   (uint64_t)(region->count - 1) * region->stride_bits +
                   (uint64_t)region->bits * region->spread;
    target_check(target,
                 region->count && region->bits &&
                     end <= 8ULL * target->state_bytes,
                 "%s is outside the state block", region->name);
    region->is_present =
        !region->is_hidden &&
        (!region->feature || matches_any(features, region->feature));
}

static void read_regions(Target *target, char *const *features)
{
    gsize count = 0;
    char **names =
        ARENA_OWN(target->arena,
                  g_key_file_get_keys(target->settings, "state", &count, NULL),
                  g_strfreev);

    target->regions = ARENA_NEW(target->arena, Region, count);
    target->region_count = count;
    /* The names come first, since `clears` may name a later region. */
    for (unsigned i = 0; i < count; i++) {
        target->regions[i].name = names[i];
    }
    for (unsigned i = 0; i < count; i++) {
        read_region(target, &target->regions[i], features);
    }
}

/* Finds the region for a mode or a file of the description, and checks it. */
static const Region *bind(Target *target, const char *name, const Type *type,
                          const RegisterFile *file, const Symbol *mode)
{
    Region *region = (Region *)target_find_region(target, name);

    if (target_check(target, region, "[state] does not place %s", name)) {
        target_check(target, region->is_hidden || region->bits == type->bits,
                     "%s has %u bits here and %u in the description", name,
                     region->bits, type->bits);
        region->file = file;
        region->mode = mode;
        region->is_lasting = region->is_hidden && file && mode;
    }
    return region;
}

static void bind_regions(Target *target)
{
    const Isa *isa = target->isa;

    target->file_regions =
        ARENA_NEW(target->arena, const Region *, isa->file_count);
    FOR_FILES (file, isa) {
        target->file_regions[file->index] =
            file->is_alias
                ? NULL
                : bind(target, file->name, file->type, file, file->mode);
    }
    target->mode_regions =
        ARENA_NEW(target->arena, const Region *, isa->modes.count);
    for (unsigned i = 0; i < isa->modes.count; i++) {
        const Symbol *mode = isa->modes.items[i];
        /* The CPU model fixes a parameter or a feature, so [state] may leave it
         * out. */
        if (mode->property && !target_find_region(target, mode->name)) {
            target->mode_regions[i] =
                ARENA_MAKE(target->arena, Region, mode->name, .is_hidden = true,
                           .mode = mode);
            continue;
        }
        target->mode_regions[i] =
            bind(target, mode->name, mode->type, mode->file, mode);
    }
}

static void note_mode(const Expr *expr, void *data)
{
    const Target *target = data;

    if (expr->kind == EXPR_MODE) {
        ((Region *)target->mode_regions[expr->mode->index])->steers_hooks =
            true;
    }
}

static void mark_regions_of_hook(Target *target, const Form *hook)
{
    visit_block(&(Visitor){ .expression = note_mode, .data = target },
                hook->body);
    FOR_OPERANDS (operand, hook) {
        const Register *reg = &operand->file->registers[operand->bias];

        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            Region *region = (Region *)target->file_regions[part->file->index];

            region->is_lasting = region->is_hidden;
        }
    }
}

static void note_restored(const Place *place, bool is_written, void *data)
{
    const Target *target = data;
    const RegisterFile *file = place->storage->file;
    Region *region = file ? (Region *)target->file_regions[file->index] : NULL;

    if (region) {
        region->is_restored |= !is_written;
        region->is_derived = !region->is_restored;
    }
}

/* A scalable file whose length the CPU model fixes has no gaps. */
static void pack_scalable_regions(Target *target)
{
    FOR_FILES (file, target->isa) {
        const Expr *length = file->type->length;
        Region *region = (Region *)target->file_regions[file->index];
        const int64_t *modes =
            target->cpu_modes ? target->cpu_modes
                              : ARENA_NEW(target->arena, int64_t, MAX_MODES);

        if (length && is_of_parameters(length)) {
            region->bits = region->stride_bits = (unsigned)instruction_evaluate(
                &(Instruction){ .modes = modes }, length);
        }
    }
}

static void read_variant(Target *target, const char *group, const char *name)
{
    GKeyFile *settings = target->settings;
    gsize count = 0;
    g_auto(GStrv) rules =
        g_key_file_get_string_list(settings, group, "recode", &count, NULL);
    Recoding *recodings = ARENA_NEW(target->arena, Recoding, count);

    for (unsigned i = 0; i < count; i++) {
        uint64_t numbers[3] = { 0 };
        target_check(target, parse_numbers(rules[i], numbers, 3),
                     "'%s' is not MASK:FROM:TO", rules[i]);
        recodings[i] = (Recoding){ numbers[0], numbers[1], numbers[2] };
    }
    target->variants[target->variant_count++] = (Variant){
        .name = name,
        .is_big_endian =
            g_key_file_get_boolean(settings, group, "big_endian", NULL),
        .unit_bytes =
            g_key_file_get_integer(settings, group, "unit_bytes", NULL),
        .recodings = recodings,
        .recoding_count = count,
    };
}

/* A CPU that is for some feature does not suit a description without that. */
static bool suits_description(const Target *target, const char *group)
{
    g_autofree char *needed =
        g_key_file_get_string(target->settings, group, "default_with", NULL);
    bool has_it = !needed;

    FOR_POINTERS (const Symbol, feature, target->isa->features.items,
                  target->isa->features.count) {
        has_it |= g_strcmp0(feature->name, needed) == 0;
    }
    return has_it && group_of_kind(group, "cpu");
}

static void read_groups(Target *target)
{
    gsize count = 0;
    char **groups =
        ARENA_OWN(target->arena,
                  g_key_file_get_groups(target->settings, &count), g_strfreev);

    target->variants = ARENA_NEW(target->arena, Variant, count);
    for (char **group = groups; *group; group++) {
        const char *variant = group_of_kind(*group, "variant");

        if (variant) {
            read_variant(target, *group, variant);
        } else if (group_of_kind(*group, "packet")) {
            packet_rule_read(target, *group);
        } else if (!target->cpu && suits_description(target, *group)) {
            target->cpu = group_of_kind(*group, "cpu");
        }
    }
    target_check(target, target->variant_count && target->cpu,
                 "needs a [variant] and a [cpu]");
}

static void read_guest(Target *target)
{
    GKeyFile *settings = target->settings;
    g_autofree char *join =
        g_key_file_get_string(settings, "guest", "join", NULL);
    uint64_t numbers[2] = { 0 };

    target_check(target, !join || parse_numbers(join, numbers, 2),
                 "join is not MASK:BITS");
    target->join_mask = numbers[0];
    target->join_bits = numbers[1];
    target->has_distinct_results =
        g_key_file_get_boolean(settings, "guest", "distinct_results", NULL);
    target->state_bytes =
        g_key_file_get_integer(settings, "guest", "state_bytes", NULL);
    target_check(target,
                 target->state_bytes % 64 == 0 &&
                     target->state_bytes <= GUEST_STATE_BYTES,
                 "state_bytes is not a multiple of 64 up to %d",
                 GUEST_STATE_BYTES);
}

/* A generated target has the description's own models. */
static void choose_model(Target *target, const char *text)
{
    Cpu cpu = { 0 };
    const char *error = cpu_choose(target->arena, target->isa, text, &cpu);

    target_check(target, !error, "%s", error);
    target->features = cpu.features;
    target->cpu_modes = cpu.modes;
    target->cpu = text ? text : target->isa->cpus.models->name;
    target->has_model = true;
}

static void read_fixed(Target *target, const char *group)
{
    g_auto(GStrv) items = g_key_file_get_string_list(target->settings, group,
                                                     "fixed", NULL, NULL);

    for (char **item = items; item && *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);
        Region *region = pair[0] && pair[1]
                             ? (Region *)target_find_region(target, pair[0])
                             : NULL;
        uint64_t value = 0;

        if (target_check(
                target,
                region && region_is_control(region) &&
                    parse_number(pair[1], &value) && value >> region->bits == 0,
                "[%s] fixed: '%s' is not CONTROL=VALUE", group, *item) &&
            region) {
            region->is_fixed = true;
            region->fixed = value;
        }
    }
}

static void read_cpu(Target *target)
{
    const int name_length = (int)strcspn(target->cpu, ",");
    g_autofree char *group =
        g_strdup_printf("cpu %.*s", name_length, target->cpu);
    g_autofree char *stock =
        g_key_file_get_string(target->settings, group, "stock", NULL);
    g_auto(GStrv) features = g_key_file_get_string_list(target->settings, group,
                                                        "features", NULL, NULL);
    target_check(target, features, "there is no [%s] with features", group);
    const Symbols *declared = &target->isa->features;
    for (unsigned i = 0; i < declared->count; i++) {
        if (matches_any(features, declared->items[i]->name)) {
            target->features |= UINT64_C(1) << i;
        }
    }
    if (stock) {
        target->stock_cpu = arena_printf(target->arena, "%s%s", stock,
                                         target->cpu + name_length);
    }
    if (declared->count &&
        g_key_file_get_boolean(target->settings, "guest", "has_models", NULL)) {
        choose_model(target, target->cpu);
    }
    read_regions(target, features);
    read_fixed(target, group);
}

bool has_assigned_modes(const Isa *isa)
{
    FOR_MODES (mode, isa) {
        if (mode->file) {
            return true;
        }
    }
    return false;
}

bool isa_serves_tests(const Isa *isa)
{
    return isa->abi && target_has_linux(isa->abi);
}

/* A guest program that has every file is best, as stock QEMU runs it too. */
static bool find_settings(Target *target, const char *library, GError **error)
{
    const Isa *isa = target->isa;
    const bool can_serve = isa_serves_tests(isa);

    if (isa->frontend && library) {
        target->path = arena_printf(target->arena, "%s/frontends/%s/guest.ini",
                                    library, isa->frontend);
        if (!g_key_file_load_from_file(target->settings, target->path, 0,
                                       error)) {
            g_prefix_error(error, "%s: ", target->path);
            return false;
        }
        bool has_every_file = true;

        FOR_FILES (file, isa) {
            has_every_file &=
                file->is_alias ||
                g_key_file_has_key(target->settings, "state", file->name, NULL);
        }
        if (has_every_file || !can_serve) {
            return true;
        }
    } else if (!can_serve) {
        return fail(error,
                    "%s has neither a frontend nor an abi section for Linux, "
                    "so no emulator can run it",
                    isa->name);
    }
    target->settings = ARENA_OWN(target->arena, generated_settings(isa, error),
                                 g_key_file_unref);
    target->path = isa->name;
    target->is_own_runner = true;
    target->map = generated_map(isa);
    return target->settings != NULL;
}

Target *target_load(const Isa *isa, const char *library, const char *cpu,
                    GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Target) target = ARENA_NEW(arena, Target, 1);

    *target = (Target){ arena,
                        isa,
                        .cpu = cpu,
                        .map = GUEST_USUAL_MAP,
                        .settings = ARENA_OWN(arena, g_key_file_new(),
                                              g_key_file_unref),
                        .packet_rules = arena_list(arena) };
    if (!find_settings(target, library, error)) {
        return NULL;
    }
    read_guest(target);
    read_groups(target);
    if (target->is_own_runner) {
        choose_model(target, cpu);
        read_regions(target, NULL);
    } else {
        read_cpu(target);
    }
    bind_regions(target);
    if (target->error) {
        g_propagate_error(error, target->error);
        return NULL;
    }

    pack_scalable_regions(target);
    if (isa->occasions[ON_RESTORE]) {
        visit_block(&(Visitor){ .place = note_restored, .data = target },
                    isa->occasions[ON_RESTORE]->body);
    }
    Usage *usages = ARENA_NEW(target->arena, Usage, isa->translated_count);
    FOR_POINTERS (const Form, form, isa->forms, isa->translated_count) {
        usages[form->index] = usage_of(isa, form);
        FOR_OPERANDS (operand, form) {
            target->has_moving_registers |=
                operand->number && operand->number->depends & DEPENDS_ON_MODE;
        }
        if (form->index >= isa->form_count) {
            mark_regions_of_hook(target, form);
        }
    }
    target->usages = usages;
    return g_steal_pointer(&target);
}

void target_free(Target *target)
{
    arena_free(target->arena);
}

bool target_has_form(const Target *target, const Form *form)
{
    return (form->features & ~target->features) == 0;
}

bool form_steers_hooks(const Target *target, const Form *form)
{
    FOR_OPERANDS (operand, form) {
        if (!operand->file || !(operand->direction & DIRECTION_OUT)) {
            continue;
        }
        const Register *reg = &operand->file->registers[operand->bias];

        FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
            if (target->file_regions[part->file->index]->steers_hooks) {
                return true;
            }
        }
    }
    return false;
}

/* The model as JSON. lib/doc/schema.json describes every member. */
#include "compiler/doc/notes.h"

#include <inttypes.h>
#include <jansson.h>

/* Rises when a member goes or changes its meaning, not when one is added. */
#define SCHEMA_VERSION 1

/* An array of `item` for each `i` below `count`, less those that are NULL. */
#define JSON_ARRAY(count, item)                                                \
    ({                                                                         \
        json_t *array = json_array();                                          \
        for (unsigned i = 0; i < (count); i++) {                               \
            json_array_append_new(array, item);                                \
        }                                                                      \
        array;                                                                 \
    })

static json_t *names_json(const GPtrArray *names)
{
    return JSON_ARRAY(names->len, json_string(names->pdata[i]));
}

/* As text, since many readers of JSON round numbers to 53 bits. */
static json_t *word_json(Word word)
{
    return json_sprintf("0x%s", word_text(word, 0).digits);
}

static json_t *type_json(const Type *type)
{
    static const char *const kinds[] = {
        [TYPE_INT] = "integer", [TYPE_BITS] = "bits", [TYPE_MASK] = "mask"
    };

    return json_pack("{ss ss si sb so*}", "name", type->name, "kind",
                     kinds[type->kind], "bits", type->bits, "signed",
                     type->is_signed, "scalable",
                     type->length ? json_true() : NULL);
}

static json_t *part_json(const RegisterPart *p)
{
    return json_pack("{ss si si si}", "file", p->file->name, "number",
                     p->number, "first_bit", p->first_bit, "bits", p->bits);
}

static json_t *register_json(const Register *reg)
{
    return json_pack(
        "{ss so so?}", "name", reg->name, "parts",
        JSON_ARRAY(reg->part_count, part_json(&reg->parts[i])), "constant",
        reg->constant ? word_json(int_bits(reg->constant, 0)) : NULL);
}

static json_t *bank_json(const RegisterFile *file, size_t bank)
{
    return JSON_ARRAY(file->count,
                      register_json(&file->registers[bank * file->count + i]));
}

static json_t *banks_json(const RegisterFile *file)
{
    return file->bank ? JSON_ARRAY(file->bank_count, bank_json(file, i)) : NULL;
}

static json_t *file_json(Arena *arena, const RegisterFile *file)
{
    const bool is_spaced = file->is_indexed && file->type->kind == TYPE_INT;

    return json_pack("{ss so sb sb so ss* so* ss* so*}", "name", file->name,
                     "type", type_json(file->type), "alias", file->is_alias,
                     "sticky", file->is_sticky, "registers", bank_json(file, 0),
                     "bank", expr_text(arena, file->bank), "banks",
                     banks_json(file), "mode",
                     file->mode ? file->mode->name : NULL, "stride_bits",
                     is_spaced ? json_integer(8L * file_stride(file)) : NULL);
}

/* What the mode of a parameter or a feature stands for. */
static json_t *property_json(const CpuProperty *property)
{
    json_t *list = property->list ? JSON_ARRAY(property->count,
                                               json_integer(property->list[i]))
                                  : NULL;

    return json_pack(
        "{sI sI sI so*}", "least", (json_int_t)cpu_value_at(property, 0),
        "count", (json_int_t)property->count, "default",
        (json_int_t)cpu_value_at(property, property->usual), "list", list);
}

static json_t *mode_json(const Symbol *mode)
{
    return json_pack("{ss so ss? so*}", "name", mode->name, "type",
                     type_json(mode->type), "file",
                     mode->file ? mode->file->name : NULL, "values",
                     mode->property ? property_json(mode->property) : NULL);
}

static json_t *cpu_json(const CpuCatalog *catalog, const CpuModel *model)
{
    json_t *values = json_object();

    for (unsigned i = 0; i < catalog->property_count; i++) {
        json_object_set_new(values, catalog->properties[i].name,
                            json_integer(model->values[i]));
    }
    return json_pack("{ss so}", "name", model->name, "values", values);
}

/* NULL unless the description declares a model. */
static json_t *cpus_json(const Isa *isa)
{
    const CpuCatalog *catalog = &isa->cpus;

    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        if (node->kind == AST_CPU) {
            return JSON_ARRAY(catalog->model_count,
                              cpu_json(catalog, &catalog->models[i]));
        }
    }
    return NULL;
}

/* NULL, which leaves its member out, in place of an empty array. */
static json_t *unless_empty(json_t *array)
{
    if (json_array_size(array) > 0) {
        return array;
    }
    json_decref(array);
    return NULL;
}

/* Adds what every declaration has. */
static json_t *with_source(Manual *manual, const Ast *node, json_t *object)
{
    const GPtrArray *mentions = find_mentions(manual, node);
    g_autofree char *file = g_filename_display_basename(node->at.source->path);
    GPtrArray *uses = arena_list(manual->arena);

    FOR_LIST (const Ast, mention, mentions) {
        g_ptr_array_add(uses, (void *)mention->name->text);
    }
    remove_repeated_names(uses);
    json_object_update_new(
        object,
        json_pack("{ss? ss si ss% so}", "prose", node->text, "file", file,
                  "line", node->at.line, "source", node->start,
                  (size_t)(node->end - node->start), "uses", names_json(uses)));
    return object;
}

/* An exception's. NULL if it has none. */
static json_t *parameters_json(const Isa *isa, const Ast *node)
{
    if (node->kind != AST_EXCEPTION || !node->a) {
        return NULL;
    }
    FOR_POINTERS (const Symbol, exception, isa->exceptions.items,
                  isa->exceptions.count) {
        if (same_location(exception->at, node->at)) {
            return JSON_ARRAY(
                exception->parameter_count,
                json_pack("{ss so}", "name", exception->parameters[i].name,
                          "type", type_json(exception->parameters[i].type)));
        }
    }
    return NULL;
}

static json_t *declaration_json(Manual *manual, const Ast *node)
{
    const Category *category = category_of(node);

    return category
               ? with_source(manual, node,
                             json_pack("{ss ss so*}", "name", node->name->text,
                                       "kind", category->keyword, "parameters",
                                       parameters_json(manual->isa, node)))
               : NULL;
}

static json_t *operand_json(Arena *arena, const Operand *o)
{
    static const char *const directions[] = { [DIRECTION_IN] = "in",
                                              [DIRECTION_OUT] = "out",
                                              [DIRECTION_INOUT] = "inout" };

    return json_pack("{ss ss ss? so sb sI ss*}", "name", o->name, "direction",
                     directions[o->direction], "file",
                     o->file ? o->file->name : NULL, "type", type_json(o->type),
                     "implicit", o->is_implicit, "bias", (json_int_t)o->bias,
                     "number", expr_text(arena, o->number));
}

static json_t *run_json(const BitRun *run)
{
    static const char *const kinds[] = {
        [BIT_FIXED] = "fixed",
        [BIT_IGNORED] = "ignored",
        [BIT_FRONTEND] = "frontend",
        [BIT_OPERAND] = "operand",
    };

    return json_pack(
        "{ss si si ss* so*}", "kind", kinds[run->kind], "word_bit",
        run->word_bit, "bits", run->bits, "name", run->name, "field_bit",
        run->kind == BIT_OPERAND ? json_integer(run->field_bit) : NULL);
}

static json_t *encoding_json(Arena *arena, const Form *form)
{
    const Encoding *e = &form->encoding;
    BitRun runs[MAX_WORD_BITS];
    unsigned count = find_bit_runs(arena, form, 0, e->bits, runs);

    return json_pack("{si so so so ss? so so*}", "bits", e->bits, "mask",
                     word_json(word_as_written(e, e->mask)), "match",
                     word_json(word_as_written(e, e->match)), "defaults",
                     word_json(word_as_written(e, e->defaults)), "when",
                     expr_text(arena, e->constraint), "fields",
                     JSON_ARRAY(count, run_json(&runs[i])), "unit_bytes",
                     e->unit_bits ? json_integer(e->unit_bits / 8) : NULL);
}

static json_t *flag_bits_json(const Notes *notes)
{
    const GPtrArray *flags = notes->names[NOTE_FLAG];
    json_t *object = json_object();

    for (unsigned i = 0; i < flags->len; i++) {
        if (notes->flag_bits[i]) {
            json_object_set_new(object, flags->pdata[i],
                                word_json(notes->flag_bits[i]));
        }
    }
    return object;
}

/* Adds what forms and hooks both have. */
static json_t *with_notes(Manual *manual, const Form *form, json_t *object)
{
    g_autoptr(Arena) arena = arena_new();
    const Notes notes = find_notes(arena, manual, &form, 1);

    json_object_update_new(
        object,
        json_pack("{sb sb sb sb so}", "loads", form->effects & EFFECT_LOAD,
                  "stores", form->effects & EFFECT_STORE, "jumps",
                  form->effects & EFFECT_JUMP, "needs_alignment",
                  notes.needs_alignment, "flag_bits", flag_bits_json(&notes)));
    for (const NoteStyle *style = note_styles; style->key; style++) {
        if (!style->is_optional || notes.names[style->kind]->len > 0) {
            json_object_set_new(object, style->key,
                                names_json(notes.names[style->kind]));
        }
    }
    return object;
}

static json_t *operands_json(Arena *arena, const Form *form)
{
    return JSON_ARRAY(form->operand_count,
                      operand_json(arena, form->operands[i]));
}

static json_t *case_json(const ChosenCase *chosen)
{
    return json_pack("{ss% ss ss}", "operand", chosen->prefix,
                     strlen(chosen->prefix) - 1, "decoder",
                     chosen->decoder->name->text, "case", chosen->name);
}

static json_t *member_json(Manual *manual, const Member *member)
{
    const Form *form = member->form;
    json_t *cases = JSON_ARRAY(form->case_count, case_json(&form->cases[i]));

    return with_notes(manual, form,
                      json_pack("{ss ss ss so so so*}", "name", form->name,
                                "mnemonic", member->mnemonic, "syntax",
                                member->syntax, "operands",
                                operands_json(manual->arena, form), "encoding",
                                encoding_json(manual->arena, form), "cases",
                                unless_empty(cases)));
}

static json_t *hook_json(Manual *manual, const Form *hook)
{
    return !hook
               ? NULL
               : with_notes(manual, hook,
                            json_pack("{ss so}", "name", hook->name, "operands",
                                      operands_json(manual->arena, hook)));
}

static json_t *hooks_json(Manual *manual, const Form *const *hooks,
                          unsigned count)
{
    return unless_empty(JSON_ARRAY(count, hook_json(manual, hooks[i])));
}

static json_t *rows_json(const LaneRow *rows, unsigned count)
{
    return JSON_ARRAY(count,
                      json_pack("{ss si si}", "name", rows[i].name, "lanes",
                                rows[i].lanes, "lane_bits", rows[i].lane_bits));
}

static json_t *map_json(const LaneMap *map)
{
    const LaneEdge *e = map->edges;
    json_t *edges = JSON_ARRAY(map->edge_count,
                               json_pack("[iiii]", e[i].input, e[i].input_lane,
                                         e[i].output, e[i].output_lane));

    return json_pack(
        "{so so so}", "inputs", rows_json(map->inputs, map->input_count),
        "outputs", rows_json(map->outputs, map->output_count), "edges", edges);
}

static json_t *example_json(const Example *example)
{
    json_t *arguments = JSON_ARRAY(g_strv_length(example->arguments),
                                   json_string(example->arguments[i]));

    return json_pack("{ss so ss so?}", "form", example->form->name, "arguments",
                     arguments, "output", example->output, "lanes",
                     example->map ? map_json(example->map) : NULL);
}

static json_t *family_json(Manual *manual, const InsnFamily *family)
{
    json_t *forms = JSON_ARRAY(family->member_count,
                               member_json(manual, &family->members[i]));
    json_t *examples =
        JSON_ARRAY(family->examples->len,
                   example_json(&g_array_index(family->examples, Example, i)));

    return with_source(manual, family->node,
                       json_pack("{ss so so}", "title", family->title, "forms",
                                 forms, "examples", examples));
}

static json_t *group_json(Manual *manual, const Group *group)
{
    return json_pack(
        "{ss ss ss? so}", "name", group->name, "title", group->title, "prose",
        group->prose, "families",
        JSON_ARRAY(group->families->len,
                   family_json(manual, group->families->pdata[i])));
}

static json_t *memory_json(const Memory *memory)
{
    return json_pack("{ss sI si si}", "name", memory->name, "start",
                     (json_int_t)memory->start, "address_bits",
                     memory->address_bits, "word_bytes", memory->word_bytes);
}

bool json_write(const Isa *isa, GHashTable *files)
{
    g_autoptr(Arena) arena = arena_new();
    Manual *manual = manual_new(arena, isa);
    json_t *root = json_pack(
        "{si ss ss? si sb so so* so* so* so* so* so so}", "schema_version",
        SCHEMA_VERSION, "name", isa->name, "prose", isa->prose, "address_bits",
        isa->address_bits, "whole_stores", isa->has_whole_stores,
        "register_files",
        JSON_ARRAY(isa->file_count, file_json(arena, isa->files[i])), "modes",
        unless_empty(
            JSON_ARRAY(isa->modes.count, mode_json(isa->modes.items[i]))),
        "hooks", hooks_json(manual, isa->hooks, HOOK_COUNT), "on",
        hooks_json(manual, isa->occasions, OCCASION_COUNT), "memories",
        unless_empty(
            JSON_ARRAY(isa->memory_count, memory_json(isa->memories[i]))),
        "cpus", cpus_json(isa), "declarations",
        JSON_ARRAY(isa->declaration_count,
                   declaration_json(manual, isa->declarations[i])),
        "groups",
        JSON_ARRAY(manual->groups->len,
                   group_json(manual, manual->groups->pdata[i])));
    g_autofree char *text = json_dumps(root, JSON_COMPACT);

    json_decref(root);
    g_hash_table_insert(files, g_strconcat(isa->name, ".json", NULL),
                        g_strconcat(text, "\n", NULL));
    g_hash_table_insert(files, g_strdup("semantics.jsonl"),
                        semantics_text(isa));
    g_hash_table_insert(files, g_strdup("isa.schema.json"),
                        read_asset("schema.json"));
    return true;
}

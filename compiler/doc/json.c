/* The model as JSON. lib/doc/schema.json describes every member. */
#include "compiler/doc/notes.h"

#include <inttypes.h>
#include <jansson.h>

/* Rises when a member goes or changes its meaning, not when one is added. */
#define SCHEMA_VERSION 1

static json_t *names_json(const GPtrArray *names)
{
    json_t *array = json_array();

    for (unsigned i = 0; i < names->len; i++) {
        json_array_append_new(array, json_string(names->pdata[i]));
    }
    return array;
}

/* As text, since many readers of JSON round numbers to 53 bits. */
static json_t *word_json(uint64_t word)
{
    return json_sprintf("0x%" PRIx64, word);
}

static json_t *type_json(const Type *type)
{
    static const char *const kinds[] = {
        [TYPE_INT] = "integer", [TYPE_BITS] = "bits", [TYPE_MASK] = "mask"
    };

    return json_pack("{ss ss si sb}", "name", type->name, "kind",
                     kinds[type->kind], "bits", type->bits, "signed",
                     type->is_signed);
}

static json_t *register_json(const Register *reg)
{
    json_t *parts = json_array();

    FOR_EACH (const RegisterPart, p, reg->parts, reg->part_count) {
        json_array_append_new(parts,
                              json_pack("{ss si si si}", "file", p->file->name,
                                        "number", p->number, "first_bit",
                                        p->first_bit, "bits", p->bits));
    }
    return json_pack(
        "{ss so so?}", "name", reg->name, "parts", parts, "constant",
        reg->constant ? word_json(int_bits(reg->constant, 0)) : NULL);
}

static json_t *files_json(const Isa *isa)
{
    json_t *files = json_array();

    FOR_FILES (file, isa) {
        json_t *registers = json_array();

        for (unsigned j = 0; j < file->count; j++) {
            json_array_append_new(registers,
                                  register_json(&file->registers[j]));
        }
        json_array_append_new(
            files,
            json_pack("{ss so sb sb so}", "name", file->name, "type",
                      type_json(file->type), "alias", file->is_alias, "sticky",
                      file->is_sticky, "registers", registers));
    }
    return files;
}

/* Adds what every declaration has. */
static json_t *with_source(Manual *manual, const Ast *node, json_t *object)
{
    const GPtrArray *mentions = find_mentions(manual, node);
    g_autofree char *file = g_filename_display_basename(node->at.source->path);
    GPtrArray *uses = heap_list(manual->heap);

    for (unsigned i = 0; i < mentions->len; i++) {
        g_ptr_array_add(uses,
                        (void *)((const Ast *)mentions->pdata[i])->name->text);
    }
    remove_repeated_names(uses);
    json_object_update_new(
        object,
        json_pack("{ss? ss si ss% so}", "prose", node->text, "file", file,
                  "line", node->at.line, "source", node->start,
                  (size_t)(node->end - node->start), "uses", names_json(uses)));
    return object;
}

static json_t *declarations_json(Manual *manual)
{
    static const struct {
        AstKind kind;
        const char *name;
    } kinds[] = {
        { AST_TYPE, "type" },
        { AST_CONST, "const" },
        { AST_FUNCTION, "fn" },
        { AST_REGISTER, "register" },
        { AST_MODE, "mode" },
        { AST_FEATURE, "feature" },
        { AST_EXCEPTION, "exception" },
        { AST_CHECK, "check" },
        { AST_ENVIRONMENT, "environment" },
        { AST_FIELD, "field" },
    };
    json_t *array = json_array();

    for (unsigned i = 0; i < manual->isa->declaration_count; i++) {
        const Ast *node = manual->isa->declarations[i];

        for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
            if (node->kind == kinds[k].kind) {
                json_t *object = json_pack("{ss ss}", "name", node->name->text,
                                           "kind", kinds[k].name);

                json_array_append_new(array, with_source(manual, node, object));
            }
        }
    }
    return array;
}

static json_t *operands_json(const Form *form)
{
    static const char *const directions[] = { [DIRECTION_IN] = "in",
                                              [DIRECTION_OUT] = "out",
                                              [DIRECTION_INOUT] = "inout" };
    json_t *array = json_array();

    FOR_OPERANDS (o, form) {
        json_array_append_new(
            array, json_pack("{ss ss ss? so sb sI}", "name", o->name,
                             "direction", directions[o->direction], "file",
                             o->file ? o->file->name : NULL, "type",
                             type_json(o->type), "implicit", o->is_implicit,
                             "bias", (json_int_t)o->bias));
    }
    return array;
}

static json_t *encoding_json(Arena *arena, const Form *form)
{
    static const char *const kinds[] = {
        [BIT_FIXED] = "fixed",
        [BIT_IGNORED] = "ignored",
        [BIT_FRONTEND] = "frontend",
        [BIT_OPERAND] = "operand",
    };
    const Encoding *e = &form->encoding;
    BitRun runs[64];
    unsigned count = find_bit_runs(arena, form, 0, e->bits, runs);
    json_t *fields = json_array();

    for (const BitRun *run = runs; run < runs + count; run++) {
        json_array_append_new(
            fields,
            json_pack("{ss si si ss* so*}", "kind", kinds[run->kind],
                      "word_bit", run->word_bit, "bits", run->bits, "name",
                      run->name, "field_bit",
                      run->kind == BIT_OPERAND ? json_integer(run->field_bit)
                                               : NULL));
    }
    return json_pack("{si so so so ss? so}", "bits", e->bits, "mask",
                     word_json(e->mask), "match", word_json(e->match),
                     "defaults", word_json(e->defaults), "when",
                     e->constraint ? expr_text(arena, e->constraint) : NULL,
                     "fields", fields);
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

static json_t *member_json(Manual *manual, const Member *member)
{
    const Form *form = member->form;
    g_autoptr(Heap) heap = heap_new();
    const Notes notes = find_notes(heap, manual, form);
    json_t *object = json_pack(
        "{ss ss ss so so sb sb sb sb so}", "name", form->name, "mnemonic",
        member->mnemonic, "syntax", member->syntax, "operands",
        operands_json(form), "encoding", encoding_json(manual->arena, form),
        "loads", form->effects & EFFECT_LOAD, "stores",
        form->effects & EFFECT_STORE, "jumps", form->effects & EFFECT_JUMP,
        "needs_alignment", notes.needs_alignment, "flag_bits",
        flag_bits_json(&notes));

    for (const NoteStyle *style = note_styles; style->key; style++) {
        json_object_set_new(object, style->key,
                            names_json(notes.names[style->kind]));
    }
    return object;
}

static json_t *rows_json(const LaneRow *rows, unsigned count)
{
    json_t *array = json_array();

    for (const LaneRow *row = rows; row < rows + count; row++) {
        json_array_append_new(array, json_pack("{ss si si}", "name", row->name,
                                               "lanes", row->lanes, "lane_bits",
                                               row->lane_bits));
    }
    return array;
}

static json_t *map_json(const LaneMap *map)
{
    json_t *edges = json_array();

    FOR_EACH (const LaneEdge, e, map->edges, map->edge_count) {
        json_array_append_new(edges,
                              json_pack("[iiii]", e->input, e->input_lane,
                                        e->output, e->output_lane));
    }
    return json_pack(
        "{so so so}", "inputs", rows_json(map->inputs, map->input_count),
        "outputs", rows_json(map->outputs, map->output_count), "edges", edges);
}

static json_t *example_json(const Example *example)
{
    json_t *arguments = json_array();

    for (char **argument = example->arguments; *argument; argument++) {
        json_array_append_new(arguments, json_string(*argument));
    }
    return json_pack("{ss so ss so?}", "form", example->form->name, "arguments",
                     arguments, "output", example->output, "lanes",
                     example->map ? map_json(example->map) : NULL);
}

static json_t *family_json(Manual *manual, const InsnFamily *family)
{
    json_t *forms = json_array();
    json_t *examples = json_array();

    for (unsigned i = 0; i < family->member_count; i++) {
        json_array_append_new(forms, member_json(manual, &family->members[i]));
    }
    for (unsigned i = 0; i < family->examples->len; i++) {
        json_array_append_new(examples,
                              example_json(family->examples->pdata[i]));
    }
    return with_source(manual, family->node,
                       json_pack("{ss so so}", "title", family->title, "forms",
                                 forms, "examples", examples));
}

static json_t *groups_json(Manual *manual)
{
    json_t *groups = json_array();

    FOR_LIST (const Group, group, manual->groups) {
        json_t *families = json_array();

        for (unsigned j = 0; j < group->families->len; j++) {
            json_array_append_new(
                families, family_json(manual, group->families->pdata[j]));
        }
        json_array_append_new(groups,
                              json_pack("{ss ss ss? so}", "name", group->name,
                                        "title", group->title, "prose",
                                        group->prose, "families", families));
    }
    return groups;
}

bool json_write(const Isa *isa, GHashTable *files)
{
    g_autoptr(Heap) heap = heap_new();
    Manual *manual = manual_new(heap, isa);
    json_t *root = json_pack(
        "{si ss ss? si sb so so so}", "schema_version", SCHEMA_VERSION, "name",
        isa->name, "prose", isa->prose, "address_bits", isa->address_bits,
        "whole_stores", isa->has_whole_stores, "register_files",
        files_json(isa), "declarations", declarations_json(manual), "groups",
        groups_json(manual));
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

/* Writes the section for one instruction, or one family of them. */
#include "compiler/doc/document.h"

#include "compiler/doc/notes.h"

#include <string.h>

/* A row of a printed table has to fit on one page. */
#define MOST_NAMES_IN_ROW 24

/* Bits that every member uses alike, or that tell the members apart. */
typedef struct Segment {
    unsigned first, end;
    const char *letter; /* if they differ */
} Segment;

static Word differing_bits(Arena *arena, const GPtrArray *members)
{
    const Form *model = ((const Member *)members->pdata[0])->form;
    Word differing = 0;

    for (unsigned bit = 0; bit < model->encoding.bits; bit++) {
        BitRun a[MAX_WORD_BITS];
        BitRun b[MAX_WORD_BITS];

        find_bit_runs(arena, model, bit, bit + 1, a);
        for (unsigned i = 1; i < members->len && !(differing >> bit & 1); i++) {
            find_bit_runs(arena, ((const Member *)members->pdata[i])->form, bit,
                          bit + 1, b);
            differing |= (Word)!g_str_equal(a->label, b->label) << bit;
        }
    }
    return differing;
}

/* A to z, and then A' and so on, which is enough for the longest word. */
static const char *letter_at(Arena *arena, unsigned position)
{
    static const char letters[] = G_CSET_A_2_Z G_CSET_a_2_z;
    const unsigned count = sizeof(letters) - 1;

    return arena_printf(arena, "%c%s", letters[position % count],
                        position < count ? "" : "'");
}

static unsigned find_segments(Arena *arena, const GPtrArray *members,
                              Segment segments[MAX_WORD_BITS])
{
    const Word differing = differing_bits(arena, members);
    unsigned end = ((const Member *)members->pdata[0])->form->encoding.bits;
    unsigned count = 0;
    unsigned letters = 0;

    while (end > 0) {
        bool differs = differing >> (end - 1) & 1;
        unsigned first = end - 1;

        while (first > 0 && (differing >> (first - 1) & 1) == differs) {
            first--;
        }
        segments[count++] =
            (Segment){ first, end,
                       differs ? letter_at(arena, letters++) : NULL };
        end = first;
    }
    return count;
}

/* What is all of `imm` in one member may be just `imm[2:0]` in another. */
static unsigned find_shared_runs(Arena *arena, const GPtrArray *members,
                                 const Segment *segment,
                                 BitRun shared[MAX_WORD_BITS])
{
    unsigned count = 0;

    FOR_LIST (const Member, member, members) {
        BitRun runs[MAX_WORD_BITS];

        count = find_bit_runs(arena, member->form, segment->first, segment->end,
                              runs);
        for (unsigned k = 0; k < count; k++) {
            if (!shared[k].label ||
                strlen(runs[k].label) > strlen(shared[k].label)) {
                shared[k] = runs[k];
            }
        }
    }
    return count;
}

static void add_diagram(Document *d, const GPtrArray *members,
                        const Segment *segments, unsigned count)
{
    const char *numbers[MAX_WORD_BITS + 1] = { NULL };
    Text labels[MAX_WORD_BITS];
    unsigned columns = 0;

    FOR_EACH (const Segment, segment, segments, count) {
        BitRun runs[MAX_WORD_BITS] = { { .word_bit = segment->first,
                                         .bits = segment->end - segment->first,
                                         .label = segment->letter } };
        unsigned run_count =
            segment->letter
                ? 1
                : find_shared_runs(d->arena, members, segment, runs);

        for (const BitRun *run = runs; run < runs + run_count; run++) {
            numbers[columns] = run->bits == 1
                                   ? arena_printf(d->arena, "%u", run->word_bit)
                                   : arena_printf(d->arena, "%u:%u",
                                                  run->word_bit + run->bits - 1,
                                                  run->word_bit);
            labels[columns++] = text_of(
                d, segment->letter ? SPAN_PLAIN : SPAN_CODE, run->label, NULL);
        }
    }
    Part *table = add_table(d, PART_BITS, numbers);
    for (unsigned i = 0; i < columns; i++) {
        add_cell(table, labels[i]);
    }
}

static void add_segment_cell(Document *d, Part *table, const Form *form,
                             const Segment *segment)
{
    BitRun runs[MAX_WORD_BITS];
    unsigned count =
        find_bit_runs(d->arena, form, segment->first, segment->end, runs);
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%s", i ? " " : "", runs[i].label);
    }
    add_text_cell(d, table, SPAN_CODE, text->str);
}

static Text features_text(Document *d, const Form *form)
{
    const Symbols *features = &d->manual->isa->features;
    Text text = { NULL, NULL };

    for (unsigned i = 0; i < features->count; i++) {
        if (form->features >> i & 1) {
            text_add(d, &text, SPAN_PLAIN, text.first ? " " : "", NULL);
            text_add_name(d, &text, features->items[i]->name);
        }
    }
    return text;
}

/* The diagram and the table for those members that have one length. */
static void add_encodings(Document *d, const InsnFamily *family,
                          const GPtrArray *members)
{
    const Form *model = ((const Member *)members->pdata[0])->form;
    Segment segments[MAX_WORD_BITS];
    unsigned count = find_segments(d->arena, members, segments);
    const char *headings[64 + 4] = { "Syntax" };
    unsigned columns = 1;
    bool features_differ = false;

    for (unsigned i = 0; i < count; i++) {
        if (segments[i].letter) {
            headings[columns++] = segments[i].letter;
        }
    }
    for (unsigned i = 0; i < family->member_count; i++) {
        features_differ |= family->members[i].form->features != model->features;
    }
    headings[columns++] = "Name";
    headings[columns] = features_differ ? "Requires" : NULL;
    add_diagram(d, members, segments, count);

    Part *table = add_table(d, PART_TABLE, headings);
    FOR_LIST (const Member, member, members) {
        add_text_cell(d, table, SPAN_CODE, member->syntax);
        for (unsigned j = 0; j < count; j++) {
            if (segments[j].letter) {
                add_segment_cell(d, table, member->form, &segments[j]);
            }
        }
        add_text_cell(d, table, SPAN_CODE, member->form->name);
        if (features_differ) {
            add_cell(table, features_text(d, member->form));
        }
    }
}

static void add_diagrams(Document *d, const InsnFamily *family)
{
    for (unsigned bits = 8; bits <= MAX_WORD_BITS; bits += 8) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();

        for (unsigned i = 0; i < family->member_count; i++) {
            if (family->members[i].form->encoding.bits == bits) {
                g_ptr_array_add(members, (void *)&family->members[i]);
            }
        }
        if (members->len > 0) {
            add_encodings(d, family, members);
        }
    }
}

static void add_bit_numbers(Document *d, Text *text, uint64_t bits)
{
    const char *before = bits & (bits - 1) ? " (bits " : " (bit ";

    for (unsigned bit = 64; bit-- > 0;) {
        if (bits >> bit & 1) {
            text_add(d, text, SPAN_PLAIN,
                     arena_printf(d->arena, "%s%u", before, bit), NULL);
            before = ", ";
        }
    }
    text_add(d, text, SPAN_PLAIN, bits ? ")" : "", NULL);
}

static Text notes_text(Document *d, const Outline *outline)
{
    g_autoptr(Arena) arena = arena_new();
    const Notes notes =
        find_notes(arena, d->manual, (const Form *const *)outline->forms->pdata,
                   outline->forms->len);
    const struct {
        bool applies;
        const char *sentence;
    } remarks[] = {
        /* Any register that it names may have flags among its bits. */
        { !notes.names[NOTE_FLAG]->len && !notes.names[NOTE_WRITE]->len &&
              !notes.names[NOTE_ASSIGNED_MODE]->len,
          "Sets no flags. " },
        { notes.effects & EFFECT_LOAD, "Reading memory may fault. " },
        { notes.effects & EFFECT_STORE, "Writing memory may fault. " },
        { notes.needs_alignment, "A misaligned address may fault. " },
        { notes.effects & EFFECT_JUMP, "May jump. " },
        { !(notes.effects & (EFFECT_LOAD | EFFECT_STORE | EFFECT_RAISE)),
          "Raises no exceptions. " },
    };
    Text text = { NULL, NULL };

    for (const NoteStyle *style = note_styles; style->key; style++) {
        const NoteKind kind = style->kind;
        const GPtrArray *names = notes.names[kind];

        for (unsigned i = 0; i < names->len; i++) {
            text_add(d, &text, SPAN_PLAIN, i ? ", " : style->opening, NULL);
            text_add_name(d, &text, names->pdata[i]);
            add_bit_numbers(d, &text,
                            kind == NOTE_FLAG ? notes.flag_bits[i] : 0);
        }
        text_add(d, &text, SPAN_PLAIN, names->len ? ". " : "", NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        text_add(d, &text, SPAN_PLAIN,
                 remarks[i].applies ? remarks[i].sentence : "", NULL);
    }
    return text;
}

static void add_rows(Document *d, Part *table, const GPtrArray *names,
                     Text notes)
{
    Text cell = { NULL, NULL };

    for (unsigned i = 1; i <= names->len; i++) {
        text_add(d, &cell, SPAN_PLAIN, cell.first ? ", " : "", NULL);
        text_add(d, &cell, SPAN_CODE, names->pdata[i - 1], NULL);
        if (i % MOST_NAMES_IN_ROW == 0 || i == names->len) {
            add_cell(table, cell);
            add_cell(table, notes);
            cell = (Text){ NULL, NULL };
        }
    }
}

/* A paragraph if all members have the same notes, and otherwise a table. */
static void add_notes(Document *d, const InsnFamily *family)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) alike = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *notes = ARENA_ARRAY(arena, Text); /* each that is different */
    GPtrArray *names = arena_list(arena);     /* the list of members for each */

    FOR_LIST (const Outline, outline, family->outlines) {
        const Text text = notes_text(d, outline);
        g_autoptr(GString) words = g_string_new(NULL);

        for (const Span *span = text.first; span; span = span->next) {
            g_string_append(words, span->text);
        }
        GPtrArray *list =
            list_at(arena, alike, arena_printf(arena, "%s", words->str));

        if (list->len == 0) {
            g_array_append_val(notes, text);
            g_ptr_array_add(names, list);
        }
        g_ptr_array_add(list, (void *)outline->name);
    }
    if (notes->len == 1) {
        add_part(d, PART_PARAGRAPH, g_array_index(notes, Text, 0));
        return;
    }
    Part *table = ADD_TABLE(d, "Names", "Each of them");

    for (unsigned i = 0; i < notes->len; i++) {
        add_rows(d, table, names->pdata[i], g_array_index(notes, Text, i));
    }
}

static void add_example(Document *d, const Example *example)
{
    const char *results = strchr(example->output, '\n') + 1;
    g_autoptr(GString) text =
        g_string_new_len(example->output, results - example->output);

    for (char **argument = example->arguments; *argument; argument++) {
        g_string_append_printf(
            text, "%s%s\n",
            argument == example->arguments ? "given  " : "       ", *argument);
    }
    for (const char *line = results; *line; line = strchr(line, '\n') + 1) {
        g_string_append_printf(text, "%s%.*s\n",
                               line == results ? "gives  " : "       ",
                               (int)strcspn(line, "\n"), line);
    }
    add_listing(d, text->str);
    if (example->map) {
        add_part(d, PART_PICTURE, (Text){ NULL, NULL })->map = example->map;
    }
}

static void add_label(Document *d, const char *label)
{
    add_part(d, PART_LABEL, text_of(d, SPAN_PLAIN, label, NULL));
}

void add_family(Document *d, const InsnFamily *family)
{
    add_heading(d, 1, family->title,
                g_hash_table_lookup(d->anchors, family->node));
    add_prose(d, family->node->text);
    add_label(d, "Syntax and encoding");
    if (((const Outline *)family->outlines->pdata[0])->encoding) {
        add_outlines(d, family);
    } else {
        add_diagrams(d, family);
    }
    add_label(d, "Operation");
    add_declaration(d, family->node);
    add_label(d, "Flags and exceptions");
    add_notes(d, family);
    if (family->examples->len > 0) {
        add_label(d, family->examples->len > 1 ? "Examples" : "Example");
    }
    FOR_ARRAY (const Example, example, family->examples) {
        add_example(d, example);
    }
}

/*
 * The assembler's passes. It splits the source into statements, and reads once
 * those that need no address. Then it lays them out until no symbol moves, lets
 * instructions grow until their operands fit, and repeats. Instructions start
 * short and only grow, so this ends. A last pass makes the bytes and reports
 * errors.
 */
#include "compiler/asm/assembler.h"

#include "compiler/asm/assembly.h"
#include "compiler/asm/modes.h"
#include "lang/syntax/source.h"

#include <string.h>

/*
 * A jump that grows can push another out of reach, so a hostile source needs a
 * pass for each jump. To keep the time linear, passes beyond LEAST_PASSES are
 * made only until MOST_EFFORT has been spent.
 */
enum {
    LEAST_PASSES = 64,
    MOST_PASSES = 1 << 13,
    MOST_EFFORT = 1 << 26,  /* in statements laid out */
    EFFORT_OF_READING = 24, /* parsing a line again costs so many of those */
    MOST_LATE_GROWTHS = 8, /* passes of RESIZE_FULLY once the effort is spent */
};

typedef enum StatementKind {
    STATEMENT_LABEL,
    STATEMENT_EQUATE, /* `.equ` */
    STATEMENT_DIRECTIVE,
    STATEMENT_DATA,      /* a directive whose size is known */
    STATEMENT_WORD,      /* an instruction whose word is known */
    STATEMENT_DEPENDENT, /* one that needs a symbol, or has an error */
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    unsigned size;
    unsigned most_bytes; /* that an instruction can grow to */
    const char *text;
    const int64_t *modes;
    uint64_t address; /* in the last layout */
    union {
        Definition *label;
        const Directive *directive;
        Word word;
        Reach reach;
    };
} Statement;

/* Which instructions are matched again, to see whether they must grow. */
typedef enum Resizing {
    RESIZE_STRETCHED, /* all but jumps whose targets are still in reach */
    RESIZE_ALL,
    RESIZE_FULLY, /* all, and each takes the longest form that fits */
} Resizing;

/* A colon inside a word, as in the register pair v1:0, makes no label. */
static bool is_label(const char *at)
{
    const char *end = read_name(at);

    return end && end[0] == ':' && (!end[1] || g_ascii_isspace(end[1]));
}

static Definition *declare(Assembly *a, const char *name)
{
    Definition *symbol = g_hash_table_lookup(a->scope.symbols, name);

    if (!symbol) {
        symbol = g_new0(Definition, 1);
        symbol->name = name;
        g_hash_table_insert(a->scope.symbols, (void *)name, symbol);
    }
    return symbol;
}

static void split_line(Assembly *a, char *line)
{
    cut_comment(line);

    const char *at = skip_spaces(line);

    for (; is_label(at); at = skip_spaces(read_name(at) + 1)) {
        const Statement label = { STATEMENT_LABEL, .text = at,
                                  .label = declare(a, at) };

        g_array_append_val(a->statements, label);
    }
    Statement s = { STATEMENT_DEPENDENT, .text = at,
                    .directive = directive_at(at) };

    if (s.directive) {
        const char *name = directive_defined_name(s.directive, at);

        s.kind = name ? STATEMENT_EQUATE : STATEMENT_DIRECTIVE;
        if (name) {
            declare(a, name);
        }
    }
    if (*at) {
        g_array_append_val(a->statements, s);
    }
}

/* Moves the modes past an instruction. Its fields may not be known yet. */
static void follow_modes(Assembly *a, const Match *match, bool is_known)
{
    int64_t modes[MAX_MODES];
    Instruction instruction = { .modes = a->modes };
    const size_t size = a->isa->modes.count * sizeof(*modes);

    if (is_known) {
        instruction_read_fields(&instruction, match->form, match->word);
    }
    modes_follow(a->isa, &instruction, modes);
    if (memcmp(modes, a->modes, size) != 0) {
        a->modes = modes_copy(a->arena, a->isa, modes);
    }
}

/* Learns what can be known while no symbol has a value. */
static void measure(Assembly *a, Statement *s, bool follows_modes)
{
    s->modes = a->modes;
    if (s->kind == STATEMENT_DIRECTIVE && s->directive->size) {
        a->section->size = 0;
        directive_run(a, s->directive, s->text);
        s->kind = STATEMENT_DATA;
        s->size = (unsigned)a->section->size;
    } else if (s->kind == STATEMENT_DEPENDENT) {
        const Match match = match_instruction(a->matcher, s->text, s->modes, 0);

        s->size = match.least_bytes;
        s->most_bytes = match.most_bytes;
        if (match.form && !match.most_bytes && !match.problem) {
            s->kind = STATEMENT_WORD;
            s->size = match.form->encoding.bits / 8;
            s->word = match.word;
        }
        if (follows_modes) {
            follow_modes(a, &match, s->kind == STATEMENT_WORD);
        }
    }
}

static void set_pc(Assembly *a, uint64_t address)
{
    a->scope.pc = (Quantity){ address, .is_known = true, .addresses = 1 };
    a->scope.undefined = NULL;
}

/* Encodes an instruction now that symbols are final, or says what is wrong. */
static Word final_word(Assembly *a, const Statement *s)
{
    const Match match =
        match_instruction(a->matcher, s->text, s->modes, s->size);
    const char *undefined = a->scope.undefined;

    if (match.problem) {
        assembly_complain(a, match.problem_at, "%s", match.problem);
    } else if (match.form) {
        if (match.form->encoding.bits / 8 != s->size) {
            assembly_complain(a, s->text, "the length of this does not settle");
        }
    } else if (match.misfit && !match.most_bytes) {
        assembly_complain(
            a, s->text, "these operands do not fit '%s'%s", match.misfit->name,
            modes_remark(a->arena, a->isa, match.misfit, s->modes));
    } else if (undefined && (match.most_bytes || undefined >= match.furthest)) {
        assembly_complain_of_symbol(a);
    } else {
        assembly_complain(a, match.furthest,
                          "no instruction of %s is written like this",
                          a->isa->name);
    }
    return match.word;
}

static void put_instruction(Assembly *a, const Statement *s)
{
    const WordPatterns padding = assembly_padding(a);
    const Word word = s->kind == STATEMENT_WORD ? s->word : final_word(a, s);

    /* GNU as moves such an instruction on some ISAs, and not on others. */
    if (padding.count && !a->errors && s->address % padding.items->bytes) {
        assembly_complain(a, s->text,
                          "this instruction is misaligned; put '.balign %u' "
                          "before it",
                          padding.items->bytes);
    }
    assembly_put(a, word, s->size, 1);
}

static void lay_out(Assembly *a)
{
    a->effort += a->statements->len;
    for (unsigned i = 0; i < MAX_MEMORIES; i++) {
        a->sections[i].size = 0;
    }
    a->section = a->sections;
    a->has_moved = false;
    FOR_ARRAY (Statement, s, a->statements) {
        const Memory *memory = a->section->memory;
        const unsigned word_bytes = memory ? memory->word_bytes : 1;

        s->address = a->section->address + a->section->size / word_bytes;
        a->modes = s->modes;
        set_pc(a, s->address);
        if (s->kind == STATEMENT_LABEL) {
            if (a->section->size % word_bytes) {
                assembly_complain(
                    a, s->text,
                    "this label is inside a word of %u bytes; pad with .space",
                    word_bytes);
            }
            assembly_define(a, s->label, s->text, a->scope.pc);
        } else if (s->kind == STATEMENT_EQUATE ||
                   s->kind == STATEMENT_DIRECTIVE) {
            directive_run(a, s->directive, s->text);
            a->effort += EFFORT_OF_READING;
        } else if (!a->is_last_pass) {
            a->section->size += s->size;
        } else if (s->kind == STATEMENT_DATA) {
            directive_run(a, s->directive, s->text);
        } else {
            put_instruction(a, s);
        }
    }
}

/* A chain of `.equ`, each of which needs a later one, then takes one pass. */
static void equate_backwards(Assembly *a)
{
    for (unsigned i = a->statements->len; i-- > 0;) {
        const Statement *s = &g_array_index(a->statements, Statement, i);

        if (s->kind == STATEMENT_EQUATE) {
            set_pc(a, s->address);
            directive_run(a, s->directive, s->text);
            a->effort += EFFORT_OF_READING;
        }
    }
}

static bool is_exhausted(const Assembly *a)
{
    return a->passes >= MOST_PASSES ||
           (a->passes >= LEAST_PASSES && a->effort >= MOST_EFFORT);
}

/* False if the symbols do not settle. */
static bool settle_symbols(Assembly *a)
{
    for (unsigned pass = 0; pass < LEAST_PASSES || !is_exhausted(a); pass++) {
        lay_out(a);
        a->passes++;
        if (!a->has_moved) {
            return true;
        }
        equate_backwards(a);
    }
    return false;
}

/* False if no instruction changed its length. */
static bool resize(Assembly *a, Resizing how)
{
    bool has_changed = false;

    FOR_ARRAY (Statement, s, a->statements) {
        if (s->kind != STATEMENT_DEPENDENT || s->size == s->most_bytes ||
            (how == RESIZE_STRETCHED &&
             is_within_reach(&s->reach, s->address))) {
            continue;
        }
        set_pc(a, s->address);

        const Match match =
            match_instruction(a->matcher, s->text, s->modes,
                              how == RESIZE_FULLY ? s->most_bytes : s->size);

        if (match.form && match.form->encoding.bits / 8 != s->size) {
            s->size = match.form->encoding.bits / 8;
            has_changed = true;
        }
        s->reach = match.reach;
        a->effort += EFFORT_OF_READING;
    }
    return has_changed;
}

static void settle(Assembly *a)
{
    unsigned late = 0;

    while (settle_symbols(a) &&
           (is_exhausted(a)
                ? late++ < MOST_LATE_GROWTHS && resize(a, RESIZE_FULLY)
                : resize(a, RESIZE_STRETCHED) || resize(a, RESIZE_ALL))) {
    }
}

static int compare_addresses(const void *a, const void *b)
{
    return ((const Extent *)a)->address < ((const Extent *)b)->address ? -1 : 1;
}

static const Assembled *gather(Arena *arena, const Assembly *a)
{
    const Definition *start = g_hash_table_lookup(a->scope.symbols, "_start");
    Assembled *result =
        ARENA_MAKE(arena, Assembled,
                   .entry = start ? start->value.number : a->sections->address);

    FOR_TABLE (section, a->sections) {
        if (section == a->sections || section->size) {
            result->segments[result->count++] =
                (Extent){ section->memory ? section->memory->start
                                          : section->address,
                          section->bytes->data, section->size };
        }
    }
    qsort(result->segments, result->count, sizeof(Extent), compare_addresses);
    return result;
}

const Assembled *assemble(Arena *owner, const Isa *isa, const Source *source,
                          const int64_t *modes, uint64_t address)
{
    g_autofree char *text = g_strdup(source->text);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) symbols = symbol_table_new();
    Assembly a = { .isa = isa,
                   .source = source,
                   .text = text,
                   .arena = arena,
                   .modes = modes_copy(arena, isa, modes),
                   .scope.symbols = symbols,
                   .statements = ARENA_ARRAY(arena, Statement),
                   .sections[0].address = address };

    const bool follows_modes = modes_matter(isa);

    for (unsigned i = 0; i < MAX_MEMORIES; i++) {
        a.sections[i].bytes =
            ARENA_OWN(owner, g_byte_array_new(), g_byte_array_unref);
    }
    a.section = a.sections;
    a.matcher = matcher_new(arena, isa, &a.scope);
    for (char *rest = text; rest;) {
        split_line(&a, strsep(&rest, "\n"));
    }
    FOR_ARRAY (Statement, s, a.statements) {
        measure(&a, s, follows_modes);
    }
    settle(&a);
    a.is_last_pass = true;
    lay_out(&a);
    return a.errors ? NULL : gather(owner, &a);
}

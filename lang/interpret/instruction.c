/* Instruction words: decoding, encoding and assembly syntax. */
#include "lang/model/decision.h"
#include "lang/interpret/interpret.h"
#include "lang/model/toolchain.h"

static uint64_t slice_mask(const FieldSlice *slice)
{
    return UINT64_MAX >> (64 - slice->bits);
}

int64_t operand_field(const Operand *operand, Word word)
{
    uint64_t field = 0;

    FOR_EACH (const FieldSlice, slice, operand->slices, operand->slice_count) {
        field |= ((uint64_t)(word >> slice->word_bit) & slice_mask(slice))
                 << slice->field_bit;
    }
    if (!operand->file && operand->type->is_signed) {
        return as_signed(field, operand->type->bits);
    }
    return (int64_t)field + operand->bias;
}

int64_t operand_reach(const Operand *operand)
{
    return operand_field(operand, ~(Word)0);
}

void instruction_read_fields(Instruction *instruction, const Form *form,
                             Word word)
{
    instruction->form = form;
    for (unsigned i = 0; i < form->operand_count; i++) {
        instruction->field[i] = operand_field(form->operands[i], word);
    }
}

unsigned instruction_number(const Instruction *instruction,
                            const Operand *operand)
{
    return (unsigned)(operand->number
                          ? instruction_evaluate(instruction, operand->number)
                          : instruction_field(instruction, operand));
}

bool instruction_meets_when(const Instruction *instruction)
{
    const Expr *constraint = instruction->form->encoding.constraint;

    return !constraint || instruction_evaluate(instruction, constraint) != 0;
}

Word encoding_fill(const Encoding *encoding, Word word)
{
    word =
        (word & word_ones(encoding->bits) & ~encoding->mask) | encoding->match;
    FOR_EACH (const WordCopy, copy, encoding->copies, encoding->copy_count) {
        const Word ones = word_ones(copy->bits);

        word = (word & ~(ones << copy->word_bit)) |
               (word >> copy->original_bit & ones) << copy->word_bit;
    }
    return word;
}

bool instruction_decode_as(Instruction *instruction, const Form *form,
                           Word word)
{
    const Encoding *encoding = &form->encoding;

    if ((word & encoding->mask) != encoding->match ||
        (encoding->copy_count &&
         encoding_fill(encoding, word) != (word & word_ones(encoding->bits)))) {
        return false;
    }
    instruction_read_fields(instruction, form, word);
    return instruction_meets_when(instruction);
}

bool instruction_decode(Instruction *instruction, const Isa *isa, Word word)
{
    const uint64_t key[KEY_LIMBS] = { (uint64_t)word, (uint64_t)(word >> 64),
                                      mode_key(isa, instruction->modes) };
    const Decision *node = isa->decoder;

    while (node && node->bits > 0) {
        node = node->children[key[node->limb] >> node->first_bit &
                              ((1U << node->bits) - 1)];
    }
    for (unsigned i = 0; node && i < node->form_count; i++) {
        if (instruction_decode_as(instruction, node->forms[i],
                                  word >>
                                      node->forms[i]->encoding.window_bit)) {
            return true;
        }
    }
    return false;
}

const Form *form_of_written(const Isa *isa, const int64_t *modes, Word written,
                            unsigned bits)
{
    Instruction instruction = { .modes = modes };
    const Form *shortest = NULL;

    FOR_FORMS (form, isa) {
        const Encoding *encoding = &form->encoding;

        if ((!bits || bits == encoding->bits) &&
            (!shortest || encoding->bits < shortest->encoding.bits) &&
            written <= word_ones(encoding->bits) &&
            instruction_decode_as(&instruction, form,
                                  word_as_written(encoding, written))) {
            shortest = form;
        }
    }
    return shortest;
}

unsigned stated_length(const Isa *isa, const int64_t *modes, Word window)
{
    const StatedLength *rule = isa->toolchain->length;
    Instruction start = { .modes = modes };

    if (!rule) {
        return 0;
    }
    instruction_read_fields(&start, &rule->start,
                            window >> rule->start.encoding.window_bit);
    return (unsigned)instruction_evaluate(&start, rule->bytes);
}

/* False if the encoding cannot hold the field. */
static bool put_field(const Operand *operand, int64_t field, Word *word)
{
    uint64_t bits = (uint64_t)field - (uint64_t)operand->bias;

    FOR_EACH (const FieldSlice, slice, operand->slices, operand->slice_count) {
        *word |= (Word)(bits >> slice->field_bit & slice_mask(slice))
                 << slice->word_bit;
    }
    return operand_field(operand, *word) == field;
}

bool operand_holds(const Operand *operand, int64_t field)
{
    return put_field(operand, field, &(Word){ 0 });
}

bool instruction_encode(const Instruction *instruction, Word *word)
{
    const Form *form = instruction->form;

    *word = form->encoding.defaults;
    for (unsigned i = 0; i < form->operand_count; i++) {
        if (!form->operands[i]->is_implicit &&
            !put_field(form->operands[i], instruction->field[i], word)) {
            return false;
        }
    }
    *word = encoding_fill(&form->encoding, *word);
    return instruction_meets_when(instruction);
}

void syntax_piece_print(const SyntaxPiece *piece, Int value, GString *text)
{
    if (piece->kind == SYNTAX_TEXT) {
        g_string_append(text, piece->text);
    } else if (piece->kind == SYNTAX_REGISTER) {
        g_string_append(
            text, piece->operand->file->registers[mpz_get_ui(value)].name);
    } else if (piece->kind == SYNTAX_CHOICE) {
        g_string_append(text, piece->choices[mpz_get_ui(value)]);
    } else {
        bool is_hex = piece->kind == SYNTAX_HEX;
        bool is_negative = mpz_sgn(value) < 0;
        g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);

        mpz_get_str(digits, is_hex ? 16 : 10, value);
        g_string_append_printf(text, "%s%s%s", is_negative ? "-" : "",
                               is_hex ? "0x" : "", digits + is_negative);
    }
}

void instruction_print(const Instruction *instruction, GString *text)
{
    instruction_print_at(instruction, 0, 0, text);
}

void instruction_print_at(const Instruction *instruction, uint64_t pc,
                          uint64_t address_mask, GString *text)
{
    const Wording *wording = instruction->form->syntax;
    mpz_t value;

    while (wording->next && !instruction_evaluate(instruction, wording->when)) {
        wording = wording->next;
    }
    mpz_init(value);
    for (const SyntaxPiece *piece = wording->pieces; piece;
         piece = piece->next) {
        if (piece->kind == SYNTAX_REGISTER) {
            mpz_set_si(value, instruction_field(instruction, piece->operand));
        } else if (piece->kind != SYNTAX_TEXT) {
            instruction_evaluate_exactly(instruction, piece->value, value);
        }
        if (piece->is_relative && address_mask) {
            g_string_append_printf(text, "0x%" G_GINT64_MODIFIER "x",
                                   (pc + int_bits(value, 0)) & address_mask);
        } else {
            syntax_piece_print(piece, value, text);
        }
    }
    mpz_clear(value);
}

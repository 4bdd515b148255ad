/* Instruction words: decoding, encoding and assembly syntax. */
#include "lang/model/decision.h"
#include "lang/interpret/interpret.h"

static uint64_t slice_mask(const FieldSlice *slice)
{
    return UINT64_MAX >> (64 - slice->bits);
}

int64_t operand_field(const Operand *operand, uint64_t word)
{
    uint64_t field = 0;

    FOR_EACH (const FieldSlice, slice, operand->slices, operand->slice_count) {
        field |= (word >> slice->word_bit & slice_mask(slice))
                 << slice->field_bit;
    }
    if (!operand->file && operand->type->is_signed) {
        return as_signed(field, operand->type->bits);
    }
    return (int64_t)field + operand->bias;
}

int64_t operand_reach(const Operand *operand)
{
    return operand_field(operand, UINT64_MAX);
}

void instruction_read_fields(Instruction *instruction, const Form *form,
                             uint64_t word)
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

static bool meets_constraint(const Instruction *instruction)
{
    const Expr *constraint = instruction->form->encoding.constraint;

    return !constraint || instruction_evaluate(instruction, constraint) != 0;
}

bool instruction_decode_as(Instruction *instruction, const Form *form,
                           uint64_t word)
{
    if ((word & form->encoding.mask) != form->encoding.match) {
        return false;
    }
    instruction_read_fields(instruction, form, word);
    return meets_constraint(instruction);
}

bool instruction_decode(Instruction *instruction, const Isa *isa, uint64_t word)
{
    const Decision *node = isa->decoder;

    while (node && node->bits > 0) {
        node =
            node->children[word >> node->first_bit & ((1U << node->bits) - 1)];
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

bool operand_encode(const Operand *operand, int64_t field, uint64_t *word)
{
    uint64_t bits = (uint64_t)field - (uint64_t)operand->bias;

    FOR_EACH (const FieldSlice, slice, operand->slices, operand->slice_count) {
        *word &= ~(slice_mask(slice) << slice->word_bit);
        *word |= (bits >> slice->field_bit & slice_mask(slice))
                 << slice->word_bit;
    }
    return operand_field(operand, *word) == field;
}

bool instruction_encode(const Instruction *instruction, uint64_t *word)
{
    const Form *form = instruction->form;

    *word = form->encoding.match | form->encoding.defaults;
    for (unsigned i = 0; i < form->operand_count; i++) {
        if (!form->operands[i]->is_implicit &&
            !operand_encode(form->operands[i], instruction->field[i], word)) {
            return false;
        }
    }
    return meets_constraint(instruction);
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

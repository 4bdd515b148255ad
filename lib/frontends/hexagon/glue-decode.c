/* Decodes a packet's vector instructions and links results to their readers. */
#include "qemu/osdep.h"

#include "target/hexagon/attribs.h"
#include "tinsel/hvx/hvx.h"
#include "target/hexagon/translate.h"

/* The first operands of a .new store. */
enum {
    NEW_BACK,
    NEW_SECOND
};

/* Forwarding goes from each of these to the later ones. */
typedef enum Rank {
    RANK_FORWARDING_LOAD,
    RANK_FORWARDING_MOVE,
    RANK_OTHER,
    RANK_COUNT,
} Rank;

/* What the steps linked so far have written. */
typedef struct Writes {
    HvxResult *latest[NUM_VREGS + NUM_QREGS];
    const HvxResult *forwarded[NUM_VREGS];
} Writes;

typedef struct Units {
    int permuters, shifters, multipliers;
    int any; /* falls below zero by the units that simple instructions borrow */
} Units;

static bool is_architectural(TinselRegister reg)
{
    return reg.file == HVX_FILE_V || reg.file == HVX_FILE_Q;
}

static const TinselRegisterParts *parts_of(const TinselInsn *insn, int operand)
{
    return &insn->form->operands[operand].file->registers[insn->field[operand]];
}

/* The register that a .cur or .tmp result stands for, or -1. */
static int forwarded_as(const HvxStep *step, TinselRegister reg, int opcode)
{
    if (reg.file == HVX_FILE_TMP) {
        return parts_of(&step->insn, 0)->part[reg.number].number;
    }
    return reg.file == HVX_FILE_V && GET_ATTRIB(opcode, A_CVI_NEW) ? reg.number
                                                                   : -1;
}

static void add_part(HvxPacket *packet, HvxPart part, int opcode)
{
    HvxStep *step = &packet->steps[packet->count];
    unsigned direction = step->insn.form->operands[part.operand].direction;

    step->is_predicated |= part.reg.file == HVX_FILE_P;
    if (hvx_isa.files[part.reg.file].kind == TINSEL_FILE_SCALAR) {
        return;
    }
    if (direction == TINSEL_IN ||
        ((direction & TINSEL_IN) && is_architectural(part.reg))) {
        g_assert(step->input_count < HVX_MAX_INPUTS);
        step->inputs[step->input_count++] = (HvxInput){ .part = part };
    }
    if (direction & TINSEL_OUT) {
        g_assert(step->result_count < HVX_MAX_RESULTS);
        step->results[step->result_count++] = (HvxResult){
            .part = part,
            .forwards = forwarded_as(step, part.reg, opcode),
            .step = packet->count,
        };
    }
}

static bool add_step(HvxPacket *packet, const Insn *insn)
{
    HvxStep *step = &packet->steps[packet->count];

    *step = (HvxStep){};
    if (insn->extension_valid || !hvx_isa.decode(&step->insn, insn->word)) {
        return false;
    }
    for (int i = 0; i < step->insn.form->operand_count; i++) {
        if (step->insn.form->operands[i].file) {
            const TinselRegisterParts *parts = parts_of(&step->insn, i);

            for (int k = 0; k < parts->count; k++) {
                add_part(packet, (HvxPart){ i, parts->part[k] }, insn->opcode);
            }
        }
    }
    packet->count++;
    return true;
}

static void link_input(HvxStep *step, HvxInput *input, const HvxResult *from)
{
    input->from = from;
    if (from) {
        step->needs |= 1U << from->step;
    }
}

static void link_file(HvxStep *step, int file, const HvxResult *from)
{
    for (unsigned i = 0; i < step->input_count; i++) {
        if (step->inputs[i].part.reg.file == file) {
            link_input(step, &step->inputs[i], from);
        }
    }
}

/* Links the last step, a .new store, and names its source for disassembly. */
static bool link_new_value(HvxPacket *packet, Insn *insn)
{
    HvxStep *store = &packet->steps[packet->count - 1];
    int64_t back = store->insn.field[NEW_BACK];
    int64_t second = store->insn.field[NEW_SECOND];

    if (back == 0 || back >= packet->count) {
        return false;
    }

    const HvxStep *producer = store - back;
    const HvxResult *value = &producer->results[second];
    TinselRegister reg = value->part.reg;

    if (second >= producer->result_count ||
        hvx_isa.files[reg.file].kind != TINSEL_FILE_VECTOR) {
        return false;
    }
    link_file(store, HVX_FILE_NEW, value);
    store->stores_gathered = reg.file == HVX_FILE_NEW;
    if (store->stores_gathered) {
        link_file(store, HVX_FILE_FETCHED, &producer->results[1]);
    }
    insn->regno[insn->new_read_idx] =
        value->forwards < 0 ? reg.number : value->forwards;
    return true;
}

static Rank rank_of(const HvxStep *step)
{
    if (step->result_count == 0 || step->results[0].forwards < 0) {
        return RANK_OTHER;
    }
    return step->insn.form->effects & TINSEL_LOADS ? RANK_FORWARDING_LOAD
                                                   : RANK_FORWARDING_MOVE;
}

static HvxResult **latest_write(Writes *writes, TinselRegister reg)
{
    return &writes->latest[reg.number + (reg.file == HVX_FILE_Q) * NUM_VREGS];
}

static void link_inputs(HvxStep *step, Writes *writes)
{
    for (unsigned i = 0; i < step->input_count; i++) {
        HvxInput *input = &step->inputs[i];
        TinselRegister reg = input->part.reg;
        unsigned direction =
            step->insn.form->operands[input->part.operand].direction;

        if (step->is_predicated && (direction & TINSEL_OUT)) {
            /* If it is skipped, it must pass on what another one wrote. */
            link_input(step, input, *latest_write(writes, reg));
        } else if (reg.file == HVX_FILE_V) {
            link_input(step, input, writes->forwarded[reg.number]);
        }
    }
}

/* False if two steps write one register, unless both may be skipped. */
static bool note_results(const HvxPacket *packet, HvxStep *step, Writes *writes)
{
    for (unsigned i = 0; i < step->result_count; i++) {
        HvxResult *result = &step->results[i];

        if (result->forwards >= 0) {
            writes->forwarded[result->forwards] = result;
        }
        if (!is_architectural(result->part.reg)) {
            continue;
        }

        HvxResult **latest = latest_write(writes, result->part.reg);

        if (*latest) {
            if (!step->is_predicated ||
                !packet->steps[(*latest)->step].is_predicated) {
                return false;
            }
            (*latest)->is_final = false;
        }
        result->is_final = true;
        *latest = result;
    }
    return true;
}

static bool link_registers(HvxPacket *packet)
{
    Writes writes = {};

    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        for (unsigned i = 0; i < packet->count; i++) {
            HvxStep *step = &packet->steps[i];

            if (rank_of(step) == rank) {
                link_inputs(step, &writes);
                if (!note_results(packet, step, &writes)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* A histogram takes every vector unit, so only its .tmp input can join it. */
static bool link_histogram(HvxPacket *packet)
{
    unsigned histograms = hvx_steps_with(packet, TINSEL_INDEXES_FILE);

    if (!histograms) {
        return true;
    }
    if (packet->count != 2) {
        return false;
    }

    unsigned index = ctz32(histograms);
    const HvxStep *source = &packet->steps[!index];

    link_file(&packet->steps[index], HVX_FILE_TMP, &source->results[0]);
    return source->result_count == 1 &&
           source->results[0].part.reg.file == HVX_FILE_TMP;
}

/* Whether scalar instruction `index` takes a .new value from a vector one. */
static bool reads_vector_step(const Packet *pkt, int index)
{
    const Insn *insn = &pkt->insn[index];
    int back = insn->regno[insn->new_read_idx] >> 1;

    while (back > 0 && index > 0) {
        index--;
        back -= !GET_ATTRIB(pkt->insn[index].opcode, A_IT_EXTENDER);
    }
    return GET_ATTRIB(pkt->insn[index].opcode, A_CVI);
}

/*
 * Takes an instruction's units from those that are free. That also keeps a
 * packet within TCG's limits. Newer cores make a single vector with one
 * multiplier where older ones take both.
 */
static bool take_units(Units *free, const HvxStep *step, int opcode)
{
    if (GET_ATTRIB(opcode, A_CVI_VP_VS)) {
        free->permuters--;
        free->shifters--;
    } else if (GET_ATTRIB(opcode, A_CVI_VX_DV)) {
        free->multipliers -=
            (int)step->result_count + GET_ATTRIB(opcode, A_RESTRICT_SLOT2ONLY);
    } else if (!GET_ATTRIB(opcode, A_CVI_VM)) {
        free->permuters -= GET_ATTRIB(opcode, A_CVI_VP);
        free->shifters -= GET_ATTRIB(opcode, A_CVI_VS);
        free->multipliers -= GET_ATTRIB(opcode, A_CVI_VX);
        free->any -=
            GET_ATTRIB(opcode, A_CVI_VA) || GET_ATTRIB(opcode, A_CVI_VA_DV);
    }
    return free->permuters >= 0 && free->shifters >= 0 &&
           free->multipliers >= 0 &&
           free->permuters + free->shifters + free->multipliers + free->any >=
               0;
}

bool hvx_decode_packet(DisasContext *ctx)
{
    HvxPacket *packet = &ctx->hvx;
    Units units = { .permuters = 1, .shifters = 1, .multipliers = 2 };
    bool clears_line = false;

    packet->count = 0;
    for (int i = 0; ctx->pkt.pkt_has_hvx && i < ctx->pkt.num_insns; i++) {
        Insn *insn = &ctx->pkt.insn[i];
        bool reads_new = GET_ATTRIB(insn->opcode, A_DOTNEWVALUE);

        if (!GET_ATTRIB(insn->opcode, A_CVI)) {
            clears_line |= GET_ATTRIB(insn->opcode, A_DCZEROA);
            if (reads_new && reads_vector_step(&ctx->pkt, i)) {
                return false;
            }
        } else if (!add_step(packet, insn) ||
                   !take_units(&units, &packet->steps[packet->count - 1],
                               insn->opcode) ||
                   (reads_new && !link_new_value(packet, insn))) {
            return false;
        }
    }
    return ctpop32(hvx_steps_with(packet, TINSEL_STORES)) + clears_line <= 1 &&
           link_registers(packet) && link_histogram(packet);
}

void hvx_analyze_packet(DisasContext *ctx)
{
    for (unsigned i = 0; i < ctx->hvx.count; i++) {
        const HvxStep *step = &ctx->hvx.steps[i];

        for (int k = 0; k < step->insn.form->operand_count; k++) {
            const TinselOperand *operand = &step->insn.form->operands[k];

            if (operand->file == &hvx_isa.files[HVX_FILE_R] &&
                (operand->direction & TINSEL_OUT)) {
                ctx_log_reg_write(ctx, step->insn.field[k],
                                  step->is_predicated);
            }
        }
    }
}

/* Running fragments: copied into the block, or called. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "exec/helper-head.h.inc"
#include "tcg/helper-info.h"

static void add_port(Port port)
{
    Emitter *e = tinsel_emitter;

    e->ports[e->port_count++] = port;
}

void tv_port_in(TinselPlace place, unsigned bytes)
{
    add_port((Port){ .place = place, .bytes = bytes });
}

void tv_port_out(TinselPlace place, unsigned bytes)
{
    add_port((Port){ .place = place, .bytes = bytes, .is_output = true });
}

void tv_port_flag(unsigned operand)
{
    add_port((Port){ NULL, operand, 16, .is_output = true, .is_flag = true });
}

void tv_port_scalar(unsigned bits, TV scalar)
{
    add_port((Port){ scalar, bits, .bytes = 16 });
}

static void close_ports(unsigned scope)
{
    Emitter *e = tinsel_emitter;

    tinsel_close_scope(scope, NULL);
    for (unsigned i = 0; i < e->port_count; i++) {
        tinsel_use(e->ports[i].scalar);
    }
    e->port_count = 0;
}

void tv_inline(uintptr_t fragment G_GNUC_UNUSED)
{
    const Emitter *e = tinsel_emitter;
    const unsigned scope = tinsel_open_scope();
    TCGTemp *temps[ARRAY_SIZE(e->ports)] G_GNUC_UNUSED;
    TV values[ARRAY_SIZE(e->ports)];
    unsigned inputs = 0;

    /* Inputs come first. */
    for (unsigned i = 0; i < e->port_count; i++) {
        const Port *port = &e->ports[i];

        for (tv_begin(port->bytes); tv_next();) {
            values[i] = port->is_output ? tinsel_new_value()
                        : port->scalar  ? tv_dup(port->place, port->scalar)
                                        : tv_load(port->place);
            temps[i] = tcgv_vec_temp(tinsel_vec(values[i]));
        }
        inputs += !port->is_output;
    }
#ifdef CONFIG_TINSEL_TCG
    tcg_gen_tinsel_inline((const TinselInline *)fragment, temps + inputs,
                          temps);
#endif
    for (unsigned i = inputs; i < e->port_count; i++) {
        for (tv_begin(e->ports[i].bytes); tv_next();) {
            (e->ports[i].is_flag ? tv_set_flag : tv_store)(e->ports[i].place,
                                                           values[i]);
        }
    }
    close_ports(scope);
}

static void call(void *code, TCGTemp **words, unsigned count)
{
#define WORD(n) dh_typemask(i64, ((n) + 2))
#define INFO(words)                                                            \
    { .name = "tinsel_fragment",                                               \
      .flags = TCG_CALL_NO_RWG | TINSEL_CALL_IS_AVX,                           \
      .typemask = dh_typemask(env, 1) | (words) }
    static TCGHelperInfo infos[TINSEL_CALLED_WORDS] = {
        INFO(WORD(0)),
        INFO(WORD(0) | WORD(1)),
        INFO(WORD(0) | WORD(1) | WORD(2)),
        INFO(WORD(0) | WORD(1) | WORD(2) | WORD(3)),
        INFO(WORD(0) | WORD(1) | WORD(2) | WORD(3) | WORD(4)),
        INFO(WORD(0) | WORD(1) | WORD(2) | WORD(3) | WORD(4) | WORD(5)),
    };

    /* TCG reads only as many arguments as the info declares. */
    tcg_gen_call7(code, &infos[count - 1], NULL, tcgv_ptr_temp(tcg_env),
                  words[0], words[1], words[2], words[3], words[4], words[5]);
}

void tv_call(uintptr_t code)
{
    const Emitter *e = tinsel_emitter;
    const unsigned scope = tinsel_open_scope();
    TCGTemp *words[TINSEL_CALLED_WORDS] = { NULL };
    uint64_t offsets[TINSEL_CALLED_WORDS] = { 0 };
    bool has_result = false;
    unsigned halves = 0;

    for (const Port *port = e->ports; port < e->ports + e->port_count; port++) {
        if (port->scalar) {
            halves = ROUND_UP(halves, 2) + 2;
            words[halves / 2 - 1] = tcgv_i64_temp(tinsel_i64(port->scalar));
        } else {
            offsets[halves / 2] |=
                (uint64_t)tinsel_locate(port->place, port->is_output)
                << halves % 2 * 32;
            halves++;
        }
        has_result |= port->is_output;
    }
    for (unsigned i = 0; i < DIV_ROUND_UP(halves, 2); i++) {
        words[i] = words[i]
                       ? words[i]
                       : tcgv_i64_temp(tcg_constant_i64((int64_t)offsets[i]));
    }
    if (!(has_result && e->is_probing)) {
        call((void *)code, words, DIV_ROUND_UP(halves, 2));
    }
    /* It may have read what a waiting store will change. */
    tinsel_note_fault();
    close_ports(scope);
}

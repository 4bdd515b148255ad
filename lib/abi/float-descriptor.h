/*
 * What a floating-point built-in does, packed into 32 bits. The checker writes
 * it; the interpreter and the runtime read it.
 */
#ifndef TINSEL_FLOAT_DESCRIPTOR_H
#define TINSEL_FLOAT_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum FloatOp {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_DIVIDE,
    FLOAT_FMA, /* a, b, addend, scale */
    FLOAT_SQRT,
    FLOAT_MIN,
    FLOAT_MAX,
    FLOAT_MIN_NUMBER,
    FLOAT_MAX_NUMBER,
    FLOAT_EQUAL,
    FLOAT_LESS,
    FLOAT_LESS_EQUAL,
    FLOAT_CONVERT, /* value, scale */
    FLOAT_ROUND,
    FLOAT_INPUT,
    FLOAT_DOT2,  /* a, b, c, d: a * b + c * d */
    FLOAT_DOT,   /* packed factors, packed factors, addend, scale */
    FLOAT_RAISE, /* a byte of FloatEvent */
} FloatOp;

typedef enum FloatFormat {
    FORMAT_U8,
    FORMAT_U16,
    FORMAT_U32,
    FORMAT_U64,
    FORMAT_S8,
    FORMAT_S16,
    FORMAT_S32,
    FORMAT_S64,
    FORMAT_E5M2,
    FORMAT_HALF,
    FORMAT_SINGLE,
    FORMAT_DOUBLE,
    FORMAT_E4M3, /* has one NaN and no infinity */
    FORMAT_BFLOAT,
    FORMAT_FINITE_HALF, /* has neither */
    FORMAT_COUNT,
} FloatFormat;

typedef enum FloatRounding {
    ROUND_NEAREST,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_ZERO,
    ROUND_AWAY,
    ROUND_ODD,
    ROUND_ODD_TO_INFINITY,
    ROUND_NEAREST_SATURATING,
    ROUND_AS_ENVIRONMENT,
} FloatRounding;

typedef enum FloatOption {
    OPTION_KEEP_INPUTS = 1,
    OPTION_FLUSH_INPUTS = 2,
    OPTION_KEEP_OUTPUTS = 4,
    OPTION_FLUSH_OUTPUTS = 8,
    OPTION_DEFAULT_NAN = 16,
    OPTION_NO_EVENTS = 32,
    OPTION_NO_INEXACT = 64,
    OPTION_ZERO_WINS = 128, /* zero times infinity is zero */
    OPTION_SCALED = 256,    /* has a scale, signed and as wide as the result */
} FloatOption;

typedef enum FloatEvent {
    EVENT_INVALID = 1,
    EVENT_DIVIDE_BY_ZERO = 2,
    EVENT_OVERFLOW = 4,
    EVENT_UNDERFLOW = 8,
    EVENT_INEXACT = 16,
    EVENT_INPUT_FLUSHED = 32,
    EVENT_OUTPUT_FLUSHED = 64,
    EVENT_SUBNORMAL_USED = 128,
} FloatEvent;

/* The first values of an environment. Its registers and variables follow. */
typedef enum FloatSetting {
    SETTING_ROUNDING,
    SETTING_FLUSH_INPUTS,
    SETTING_FLUSH_OUTPUTS,
    SETTING_TINY_BEFORE_ROUNDING,
    SETTING_DEFAULT_NAN,
    SETTING_NEGATIVE_NAN,
    SETTING_SIGNALLING_FIRST,
    SETTING_ADDEND_FIRST,
    SETTING_INVALID_HIDES_NAN,
    SETTING_LONE_NAN_SIGNALS,
    SETTING_COUNT,
} FloatSetting;

typedef struct FloatDescriptor {
    FloatOp op;
    FloatFormat result, source;
    FloatFormat second_source; /* of FLOAT_DOT */
    unsigned log2_terms;       /* likewise */
    FloatRounding rounding;
    unsigned options; /* of FloatOption */
} FloatDescriptor;

static inline uint32_t descriptor_pack(FloatDescriptor d)
{
    return d.op | d.result << 5 | d.source << 9 | d.second_source << 13 |
           d.log2_terms << 17 | d.rounding << 19 | d.options << 23;
}

static inline FloatDescriptor descriptor_unpack(uint32_t word)
{
    return (FloatDescriptor){
        .op = (FloatOp)(word & 31),
        .result = (FloatFormat)(word >> 5 & 15),
        .source = (FloatFormat)(word >> 9 & 15),
        .second_source = (FloatFormat)(word >> 13 & 15),
        .log2_terms = word >> 17 & 3,
        .rounding = (FloatRounding)(word >> 19 & 15),
        .options = word >> 23,
    };
}

static inline unsigned format_bits(FloatFormat format)
{
    return format == FORMAT_FINITE_HALF ? 16 : 8U << (format & 3);
}

static inline bool format_is_integer(FloatFormat format)
{
    return format <= FORMAT_S64;
}

static inline bool format_is_signed_integer(FloatFormat format)
{
    return format >= FORMAT_S8 && format <= FORMAT_S64;
}

/* Of a format that is not an integer. */
static inline unsigned format_fraction_bits(FloatFormat format)
{
    static const uint8_t bits[FORMAT_COUNT] = {
        [FORMAT_E5M2] = 2,         [FORMAT_HALF] = 10, [FORMAT_SINGLE] = 23,
        [FORMAT_DOUBLE] = 52,      [FORMAT_E4M3] = 3,  [FORMAT_BFLOAT] = 7,
        [FORMAT_FINITE_HALF] = 10,
    };

    return bits[format];
}

static inline uint64_t format_sign(FloatFormat format)
{
    return UINT64_C(1) << (format_bits(format) - 1);
}

/* The bits of the exponent field, which alone are an IEEE infinity. */
static inline uint64_t format_exponent_mask(FloatFormat format)
{
    return format_sign(format) - (UINT64_C(1) << format_fraction_bits(format));
}

#endif

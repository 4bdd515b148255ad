/*
 * What a floating-point built-in does, packed into 32 bits. The checker writes
 * it; the interpreter, the compiler and the runtime read it. The JSON export
 * holds descriptors, so no number here may change.
 */
#ifndef TINSEL_FLOAT_DESCRIPTOR_H
#define TINSEL_FLOAT_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

/* Each kind of operation takes its formats and arguments in its own way. */
typedef enum FloatKind {
    FLOAT_KIND_NUMBER,  /* one format; numbers in, a number out */
    FLOAT_KIND_TEST,    /* one format; numbers in, all ones or zero out */
    FLOAT_KIND_CONVERT, /* from one format to another */
    FLOAT_KIND_DOT,     /* packed factors, packed factors, an addend */
    FLOAT_KIND_RAISE,   /* a byte of FloatEvent */
} FloatKind;

/*
 * X(NAME, number, built-in, kind, inputs, can be scaled). The inputs are the
 * first arguments, and are numbers of the source format. A scale comes last.
 */
#define FLOAT_OPS(X)                                                           \
    X(ADD, 0, "float_add", NUMBER, 2, false)                                   \
    X(SUBTRACT, 1, "float_subtract", NUMBER, 2, false)                         \
    X(MULTIPLY, 2, "float_multiply", NUMBER, 2, false)                         \
    X(DIVIDE, 3, "float_divide", NUMBER, 2, false)                             \
    X(FMA, 4, "float_fma", NUMBER, 3, true)                                    \
    X(SQRT, 5, "float_sqrt", NUMBER, 1, false)                                 \
    X(MIN, 6, "float_min", NUMBER, 2, false)                                   \
    X(MAX, 7, "float_max", NUMBER, 2, false)                                   \
    X(MIN_NUMBER, 8, "float_min_number", NUMBER, 2, false)                     \
    X(MAX_NUMBER, 9, "float_max_number", NUMBER, 2, false)                     \
    X(EQUAL, 10, "float_equal", TEST, 2, false)                                \
    X(LESS, 11, "float_less", TEST, 2, false)                                  \
    X(LESS_EQUAL, 12, "float_less_equal", TEST, 2, false)                      \
    X(CONVERT, 13, "float_convert", CONVERT, 1, true)                          \
    X(ROUND, 14, "float_round", NUMBER, 1, false)                              \
    X(INPUT, 15, "float_input", NUMBER, 1, false)                              \
    X(DOT2, 16, "float_dot2", NUMBER, 4, false)                                \
    X(DOT, 17, "float_dot", DOT, 0, true)                                      \
    X(RAISE, 18, "float_raise", RAISE, 0, false)

typedef enum FloatOp {
#define FLOAT_ENUMERATE(NAME, number, ...) FLOAT_##NAME = (number),
    FLOAT_OPS(FLOAT_ENUMERATE)
} FloatOp;

typedef struct FloatOpInfo {
    FloatKind kind;
    unsigned inputs;
    bool can_be_scaled;
} FloatOpInfo;

static inline FloatOpInfo float_op_info(FloatOp op)
{
#define FLOAT_DESCRIBE(NAME, number, name, kind, inputs, can_be_scaled)        \
    [number] = { FLOAT_KIND_##kind, inputs, can_be_scaled },
    static const FloatOpInfo infos[] = { FLOAT_OPS(FLOAT_DESCRIBE) };

    return infos[op];
}

typedef enum FloatFormat {
    FORMAT_U8 = 0,
    FORMAT_U16 = 1,
    FORMAT_U32 = 2,
    FORMAT_U64 = 3,
    FORMAT_S8 = 4,
    FORMAT_S16 = 5,
    FORMAT_S32 = 6,
    FORMAT_S64 = 7,
    FORMAT_E5M2 = 8,
    FORMAT_HALF = 9,
    FORMAT_SINGLE = 10,
    FORMAT_DOUBLE = 11,
    FORMAT_E4M3 = 12, /* has one NaN and no infinity */
    FORMAT_BFLOAT = 13,
    FORMAT_FINITE_HALF = 14, /* has neither */
    FORMAT_QUAD = 15,
    FORMAT_EXTENDED = 16, /* 80-bit precision, less its leading bit */
} FloatFormat;

#define FORMAT_COUNT 17

/* A pattern of any format. */
typedef unsigned __int128 FloatBits;

/* The first eight are also the values of an environment's `rounding`. */
typedef enum FloatRounding {
    ROUND_NEAREST = 0,
    ROUND_UP = 1,
    ROUND_DOWN = 2,
    ROUND_ZERO = 3,
    ROUND_AWAY = 4,
    ROUND_ODD = 5,
    ROUND_ODD_TO_INFINITY = 6,
    ROUND_NEAREST_SATURATING = 7,
    ROUND_AS_ENVIRONMENT = 8,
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
    OPTION_SCALED = 256,    /* has a signed scale, of float_scale_bits() */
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
    SETTING_LEGACY_NANS,
    SETTING_EXACT_UNDERFLOW,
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

/* Only FLOAT_DOT has a second source. Others keep their formats' top bits
 * there. */
static inline uint32_t descriptor_pack(FloatDescriptor d)
{
    const unsigned second =
        d.second_source | d.result >> 4 | d.source >> 4 << 1;

    return d.op | (d.result & 15) << 5 | (d.source & 15) << 9 | second << 13 |
           d.log2_terms << 17 | d.rounding << 19 | d.options << 23;
}

static inline FloatDescriptor descriptor_unpack(uint32_t word)
{
    const bool is_dot = (word & 31) == FLOAT_DOT;
    const unsigned second = word >> 13 & 15;
    const unsigned tops = is_dot ? 0 : second;

    return (FloatDescriptor){
        .op = (FloatOp)(word & 31),
        .result = (FloatFormat)((word >> 5 & 15) | (tops & 1) << 4),
        .source = (FloatFormat)((word >> 9 & 15) | (tops & 2) << 3),
        .second_source = (FloatFormat)(is_dot ? second : 0),
        .log2_terms = word >> 17 & 3,
        .rounding = (FloatRounding)(word >> 19 & 15),
        .options = word >> 23,
    };
}

typedef struct FormatInfo {
    uint8_t bits;
    uint8_t fraction_bits; /* 0 for an integer */
    bool is_signed_integer;
} FormatInfo;

static inline FormatInfo format_info(FloatFormat format)
{
    static const FormatInfo infos[FORMAT_COUNT] = {
        [FORMAT_U8] = { 8, 0, false },
        [FORMAT_S8] = { 8, 0, true },
        [FORMAT_U16] = { 16, 0, false },
        [FORMAT_S16] = { 16, 0, true },
        [FORMAT_U32] = { 32, 0, false },
        [FORMAT_S32] = { 32, 0, true },
        [FORMAT_U64] = { 64, 0, false },
        [FORMAT_S64] = { 64, 0, true },
        [FORMAT_E5M2] = { 8, 2, false },
        [FORMAT_E4M3] = { 8, 3, false },
        [FORMAT_HALF] = { 16, 10, false },
        [FORMAT_BFLOAT] = { 16, 7, false },
        [FORMAT_SINGLE] = { 32, 23, false },
        [FORMAT_DOUBLE] = { 64, 52, false },
        [FORMAT_FINITE_HALF] = { 16, 10, false },
        [FORMAT_QUAD] = { 128, 112, false },
        [FORMAT_EXTENDED] = { 79, 63, false },
    };

    return infos[format];
}

static inline unsigned format_bits(FloatFormat format)
{
    return format_info(format).bits;
}

static inline unsigned format_fraction_bits(FloatFormat format)
{
    return format_info(format).fraction_bits;
}

static inline bool format_is_integer(FloatFormat format)
{
    return format_fraction_bits(format) == 0;
}

static inline bool format_is_signed_integer(FloatFormat format)
{
    return format_info(format).is_signed_integer;
}

/* A wide format has softfloat alone, and travels in lanes of 128 bits. */
static inline bool format_is_wide(FloatFormat format)
{
    return format >= FORMAT_QUAD;
}

static inline unsigned format_lane_bits(FloatFormat format)
{
    return format_is_wide(format) ? 128 : format_bits(format);
}

static inline FloatBits wide_sign(FloatFormat format)
{
    return (FloatBits)1 << (format_bits(format) - 1);
}

/* The bits of the exponent field, which alone are an IEEE infinity. */
static inline FloatBits wide_exponent_mask(FloatFormat format)
{
    return wide_sign(format) - ((FloatBits)1 << format_fraction_bits(format));
}

/* The same two, for a format that is not wide. */
static inline uint64_t format_sign(FloatFormat format)
{
    return UINT64_C(1) << (format_bits(format) - 1);
}

static inline uint64_t format_exponent_mask(FloatFormat format)
{
    return format_sign(format) - (UINT64_C(1) << format_fraction_bits(format));
}

/* Also the greatest exponent of an IEEE format, which it must be. */
static inline int format_bias(FloatFormat format)
{
    return (1 << (format_bits(format) - format_fraction_bits(format) - 2)) - 1;
}

static inline bool float_is_wide(FloatDescriptor d)
{
    return format_is_wide(d.result) || format_is_wide(d.source);
}

static inline unsigned float_scale_bits(FloatDescriptor d)
{
    return format_is_wide(d.result) ? 64 : format_bits(d.result);
}

/* How wide one lane of an argument is, or 0 if there is no such argument. */
static inline unsigned float_argument_width(FloatDescriptor d, unsigned index)
{
    const FloatOpInfo info = float_op_info(d.op);
    const unsigned count = info.kind == FLOAT_KIND_DOT     ? 3
                           : info.kind == FLOAT_KIND_RAISE ? 1
                                                           : info.inputs;

    return index < info.inputs ? format_lane_bits(d.source)
           : info.kind == FLOAT_KIND_DOT && index < 2    ? 8U << d.log2_terms
           : index < count                               ? format_bits(d.result)
           : index == count && d.options & OPTION_SCALED ? float_scale_bits(d)
                                                         : 0;
}

/* Whether SETTING_EXACT_UNDERFLOW applies: only a rounding can underflow. */
static inline bool float_may_underflow_exactly(FloatDescriptor d)
{
    const bool rounds = d.op == FLOAT_ADD || d.op == FLOAT_SUBTRACT ||
                        d.op == FLOAT_MULTIPLY || d.op == FLOAT_DIVIDE ||
                        d.op == FLOAT_FMA || d.op == FLOAT_CONVERT;

    return rounds && !format_is_integer(d.result) &&
           !(d.options & OPTION_KEEP_OUTPUTS);
}

/* Those of FloatEvent that its options let through. */
static inline unsigned float_shown_events(FloatDescriptor d)
{
    const unsigned hidden =
        (d.options & OPTION_NO_INEXACT ? EVENT_INEXACT : 0) |
        (d.options & OPTION_KEEP_INPUTS ? EVENT_SUBNORMAL_USED : 0);

    return d.options & OPTION_NO_EVENTS ? 0 : UINT8_MAX & ~hidden;
}

#endif

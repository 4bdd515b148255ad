/* The samples as TCG helpers. riscv.test makes samples.list from their source.
 */
#define PURE(name) DEF_HELPER_2(sample_##name, i64, i64, i64)
#define WORD(name) DEF_HELPER_2(sample_##name, i32, i32, i32)
#define STATE(name) DEF_HELPER_3(sample_##name, i64, env, i64, i64)
#define VECTOR(name) DEF_HELPER_5(sample_##name, void, ptr, ptr, ptr, env, i64)
#include "target/riscv/tcg/samples.list"
#undef PURE
#undef WORD
#undef STATE
#undef VECTOR

DEF_HELPER_3(samples_fill, void, env, i64, i64)
DEF_HELPER_1(samples_digest, i64, env)
DEF_HELPER_2(untranslated_float, i64, env, i64)

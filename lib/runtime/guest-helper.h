/* env, address, then sizes and MMU index. */
DEF_HELPER_FLAGS_4(tinsel_probe_store, TCG_CALL_NO_WG, void, env, i64, i32, i32)
DEF_HELPER_FLAGS_4(tinsel_probe_split_store, TCG_CALL_NO_WG, void, env, i64,
                   i32, i32)
/* env, address, data (NULL only probes), mask, size, MMU index. */
DEF_HELPER_FLAGS_6(tinsel_store_masked, TCG_CALL_NO_WG, void, env, i64, ptr,
                   ptr, i32, i32)

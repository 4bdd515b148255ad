/* env, address, then sizes and MMU index. */
DEF_HELPER_FLAGS_4(tinsel_probe_store, TCG_CALL_NO_WG, void, env, i64, i32, i32)
DEF_HELPER_FLAGS_5(tinsel_probe_split_store, TCG_CALL_NO_WG, void, env, i64,
                   i32, i32, i32)
/* env, address, alignment, whether it stores, MMU index. */
DEF_HELPER_FLAGS_5(tinsel_check_alignment, TCG_CALL_NO_WG, void, env, i64, i32,
                   i32, i32)
/* env, address, data (NULL only probes), mask, size, bytes to reverse, MMU
 * index. */
DEF_HELPER_FLAGS_7(tinsel_store_masked, TCG_CALL_NO_WG, void, env, i64, ptr,
                   ptr, i32, i32, i32)
/* env, address, size, whether it stores, MMU index, the TinselFault to fill in.
 */
DEF_HELPER_FLAGS_6(tinsel_would_fault, TCG_CALL_NO_WG, i64, env, i64, i32, i32,
                   i32, ptr)
/* env, that TinselFault, whether the CPU's state is whole already. */
DEF_HELPER_FLAGS_3(tinsel_fault_again, TCG_CALL_NO_WG, noreturn, env, ptr, i32)

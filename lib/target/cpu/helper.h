/* QEMU includes this several times, to declare and define the helpers. */
DEF_HELPER_3(tinsel_raise, noreturn, env, i32, i32)
DEF_HELPER_1(tinsel_release_floats, void, env)
DEF_HELPER_1(tinsel_synchronize_floats, void, env)
DEF_HELPER_1(tinsel_collect_floats, void, env)
DEF_HELPER_2(tinsel_change_flags, void, env, i64)
DEF_HELPER_3(tinsel_check_code, void, env, i32, i32)
DEF_HELPER_1(tinsel_update_counters, void, env)
DEF_HELPER_FLAGS_0(tinsel_discard_changed_code, TCG_CALL_NO_RWG, void)

DEF_HELPER_3(tinsel_raise, noreturn, env, i32, i32)
DEF_HELPER_1(tinsel_release_floats, void, env)
DEF_HELPER_1(tinsel_synchronize_floats, void, env)

/* What uname() says, and the constants of system calls that vary by target. */
#include "cpu-names.h"
#include_next "target_syscall.h"
#include "cpu-code.h"

#ifdef TINSEL_HAS_MACHINE_NAME
#undef UNAME_MACHINE
#define UNAME_MACHINE TINSEL_MACHINE_NAME
#endif

#ifndef TINSEL_LINUX_ABI
#undef UNAME_MINIMUM_RELEASE
#define UNAME_MINIMUM_RELEASE "5.4.0"
#endif

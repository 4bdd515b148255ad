/* Signals are numbered as in the ABI, but the description has the frames. */
#ifndef TINSEL_TARGET_SIGNAL_H
#define TINSEL_TARGET_SIGNAL_H

#include_next "target_signal.h"

#undef TARGET_ARCH_HAS_SIGTRAMP_PAGE
#define TARGET_ARCH_HAS_SIGTRAMP_PAGE 1

#undef TARGET_ARCH_HAS_SETUP_FRAME
#ifdef TINSEL_HAS_OLD_FRAME
#define TARGET_ARCH_HAS_SETUP_FRAME
#endif

#endif

/* Signals are numbered as on Linux's generic architectures. */
#include "../generic/signal.h"

#define TARGET_ARCH_HAS_SIGTRAMP_PAGE 1

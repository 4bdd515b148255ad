#include "../generic/signal.h"

#define TARGET_ARCH_HAS_SIGTRAMP_PAGE 1

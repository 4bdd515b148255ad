/*
 * What protection.patch calls. Debian's AArch64 programs sign each return
 * address and check each indirect branch; in user mode the answers are kept.
 */
#ifndef TINSEL_TCG_PROTECTION_H
#define TINSEL_TCG_PROTECTION_H

#include "exec/vaddr.h"

bool tinsel_keeps_answers(void);

/* page_get_flags(), for the flags that only page_set_flags() changes. */
int tinsel_page_flags(vaddr address);

#endif

/* Each thread's copy of recent pages' flags. Included by user-exec.c. */
#include "tinsel/aarch64/protection.h"

#define KNOWN_PAGES 64

typedef struct KnownPage {
    uint64_t generation, number;
    int flags;
} KnownPage;

static uint64_t page_generation = 1;

static void tinsel_forget_page_flags(void)
{
    qatomic_inc(&page_generation);
}

bool tinsel_keeps_answers(void)
{
    enum {
        NO = 1,
        YES
    };
    static gsize answer;

    if (g_once_init_enter(&answer)) {
        g_once_init_leave(&answer,
                          g_strcmp0(g_getenv("TINSEL_MEMO"), "0") ? YES : NO);
    }
    return answer == YES;
}

int tinsel_page_flags(vaddr address)
{
    static __thread KnownPage known[KNOWN_PAGES];
    const uint64_t generation = qatomic_load_acquire(&page_generation);
    const uint64_t number = address >> TARGET_PAGE_BITS;
    KnownPage *page = &known[number % KNOWN_PAGES];

    if (page->generation != generation || page->number != number) {
        *page = (KnownPage){ tinsel_keeps_answers() ? generation : 0, number,
                             page_get_flags(address) };
    }
    return page->flags;
}

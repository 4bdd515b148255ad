/* Keeps copies of shared pages that hold code, to see when they change. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/mmap-lock.h"
#include "exec/page-protection.h"
#include "exec/target_page.h"
#include "exec/translation-block.h"
#include "user/guest-host.h"
#include "user/page-protection.h"
#include "shared-code.h"

#include <sys/uio.h>

#define PAGE_IS_SHARED PAGE_TARGET_1
#define PAGE_BYTES (1 << TINSEL_PAGE_BITS)

/*
 * Translating a block costs about as much as comparing so many pages. Each
 * block earns its page that many comparisons. When they are used up the page is
 * discarded, changed or not, so that old code does not slow every later flush.
 */
#define CHECKS_PER_BLOCK 16

typedef struct PageCopy {
    uint64_t checks_left;
    bool is_outdated; /* some blocks were translated from other bytes */
    uint8_t bytes[PAGE_BYTES];
} PageCopy;

/* Of PageCopy, by address. The mmap lock guards it. */
static GHashTable *copies;

void note_shared_memory(vaddr start, vaddr bytes)
{
    mmap_lock();
    page_set_flags(start, start + bytes - 1, PAGE_IS_SHARED, 0);
    mmap_unlock();
}

void note_code(vaddr address)
{
    const vaddr page = address & TARGET_PAGE_MASK;
    PageCopy *copy;

    if (!(page_get_flags(page) & PAGE_IS_SHARED)) {
        return;
    }
    if (!copies) {
        qatomic_set(&copies, g_hash_table_new_full(NULL, NULL, NULL, g_free));
    }
    copy = g_hash_table_lookup(copies, GSIZE_TO_POINTER(page));
    if (copy) {
        copy->is_outdated |=
            memcmp(copy->bytes, g2h_untagged_vaddr(page), PAGE_BYTES) != 0;
    } else {
        copy = g_new0(PageCopy, 1);
        memcpy(copy->bytes, g2h_untagged_vaddr(page), PAGE_BYTES);
        g_hash_table_insert(copies, GSIZE_TO_POINTER(page), copy);
    }
    copy->checks_left += CHECKS_PER_BLOCK;
}

/* The kernel reads it, since the page may be gone, or its file cut short. */
static bool is_unchanged(vaddr page, const PageCopy *copy, pid_t self)
{
    uint8_t bytes[PAGE_BYTES];
    const struct iovec to = { bytes, PAGE_BYTES };
    const struct iovec from = { g2h_untagged_vaddr(page), PAGE_BYTES };

    return !copy->is_outdated && page_get_flags(page) & PAGE_IS_SHARED &&
           process_vm_readv(self, &to, 1, &from, 1, 0) == PAGE_BYTES &&
           memcmp(bytes, copy->bytes, PAGE_BYTES) == 0;
}

static gboolean discard_if_changed(void *key, void *value, void *self)
{
    const vaddr page = GPOINTER_TO_SIZE(key);
    PageCopy *copy = value;

    if (copy->checks_left && is_unchanged(page, copy, *(const pid_t *)self)) {
        copy->checks_left--;
        return false;
    }
    tb_invalidate_phys_range(NULL, page, page + PAGE_BYTES - 1);
    return true;
}

void discard_changed_code(void)
{
    if (qatomic_read(&copies)) {
        pid_t self = getpid();

        mmap_lock();
        g_hash_table_foreach_remove(copies, discard_if_changed, &self);
        mmap_unlock();
    }
}

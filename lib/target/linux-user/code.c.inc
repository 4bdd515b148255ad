/* The system calls that matter to a program that writes code. */
#include "target/tinsel/shared-code.h"

#include <sys/shm.h>

#ifdef TARGET_NR_mmap2
#define MAP_CALL TARGET_NR_mmap2
#else
#define MAP_CALL TARGET_NR_mmap
#endif

/*
 * A private mapping of a file also shows what is later written to the file.
 * Programs and libraries, which are opened only to be read, are left out.
 */
static bool is_shared(abi_ulong flags, int file)
{
    return (flags & TARGET_MAP_TYPE) != TARGET_MAP_PRIVATE ||
           (!(flags & TARGET_MAP_ANONYMOUS) &&
            (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY);
}

/* Follows every system call that has succeeded. */
static void note_mapping(int number, const abi_long *arguments,
                         abi_ulong result)
{
    struct shmid_ds segment;

    if (number == MAP_CALL && is_shared(arguments[3], arguments[4])) {
        note_shared_memory(result, (abi_ulong)arguments[1]);
    } else if (number == TARGET_NR_shmat &&
               shmctl(arguments[0], IPC_STAT, &segment) == 0) {
        note_shared_memory(result, segment.shm_segsz);
    }
}

/* The `flush_call`. It always flushes every address, for every thread. */
static abi_long flush_code(abi_ulong flags)
{
    if (flags & ~description.flush_flags) {
        return -TARGET_EINVAL;
    }
    discard_changed_code();
    /* Other threads may be in a block that is no longer valid. */
    start_exclusive();
    end_exclusive();
    return 0;
}

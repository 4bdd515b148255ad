/*
 * The emulator as the runner of `tinsel test`. The state block is the CPU's
 * `state`, and a program ends at a word that is no instruction.
 */
#include "user-mmap.h"
#include "fetch.h"
#include "guest-serve.h"

#define MAX_TRIES 1000000
#define MODE_SAMPLES 4096

static uint8_t exit_code[GUEST_EXIT_BYTES];
static GHashTable *program_ends;

static G_NORETURN void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

static size_t read_input(void *to, size_t bytes)
{
    ssize_t count = read(STDIN_FILENO, to, bytes);

    if (count <= 0) {
        exit(count ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    return count;
}

static void write_output(const void *from, size_t bytes)
{
    if (qemu_write_full(STDOUT_FILENO, from, bytes) != (ssize_t)bytes) {
        give_up("cannot write a result");
    }
}

static void map_pages(uint32_t address, uint32_t bytes)
{
    if (target_mmap(address, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                    0) == -1) {
        give_up("cannot map the test memory");
    }
}

static void mirror_test_memory(const NamedMemory *memory)
{
    const uint32_t bytes =
        MIN(TARGET_PAGE_ALIGN(memory->bytes), GUEST_MEMORY_BYTES);

    map_pages(memory->start, bytes);
    if (mremap(memory_at(guest_map.memory), 0, bytes,
               MREMAP_MAYMOVE | MREMAP_FIXED,
               memory_at(memory->start)) == MAP_FAILED) {
        give_up("cannot map the test memory again");
    }
    if (bytes > GUEST_WRITABLE_BYTES) {
        protect(memory->start + GUEST_WRITABLE_BYTES,
                bytes - GUEST_WRITABLE_BYTES, PROT_READ);
    }
}

static void map(uint32_t address, uint32_t bytes)
{
    const unsigned count =
        address == guest_map.memory ? description.memories_count : 0;

    map_pages(address, bytes);
    /* If QEMU knew of the sharing, it would translate as for threads. */
    if (count &&
        mmap(memory_at(address), bytes, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
        give_up("cannot share the test memory");
    }
    for (unsigned i = 0; i < count; i++) {
        if (description.memories[i].start) {
            mirror_test_memory(&description.memories[i]);
        }
    }
}

static void read_map(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    uint32_t numbers[sizeof(GuestMap) / sizeof(uint32_t)];

    if (g_strv_length(words) == G_N_ELEMENTS(numbers)) {
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
            numbers[i] = g_ascii_strtoull(words[i], NULL, 10);
        }
        memcpy(&guest_map, numbers, sizeof(guest_map));
    }
    /* A test reaches all of a small machine. Page 0 may be the host's. */
    if (TARGET_TINSEL_PC_BITS < 32) {
        target_munmap(TARGET_PAGE_SIZE,
                      MIN(guest_addr_max, INT32_MAX) + 1 - TARGET_PAGE_SIZE);
    }
}

static void protect(uint32_t address, uint32_t bytes, int protection)
{
    target_mprotect(address, bytes, protection);
}

static void *memory_at(uint32_t address)
{
    return g2h_untagged(address);
}

static void surround(const GuestProgram *program, uint8_t *code)
{
    memcpy(code + program->bytes, exit_code, sizeof(exit_code));
    g_hash_table_add(program_ends,
                     GSIZE_TO_POINTER(program->address + program->bytes));
}

/*
 * A bit of a mask is a byte of 1 in the state block, and of -1 in the CPU, so
 * it is negated either way. A sticky flag's two words are folded into the
 * first.
 */
static void copy_registers(uint64_t *to, const uint64_t *from)
{
    for (unsigned i = 0; i < description.file_count; i++) {
        const FileLayout *layout = &description.files[i];
        const TinselFile *file = &description.isa->files[i];
        uint64_t *words = &to[layout->word];
        size_t count = layout->name ? file->count * layout->words_each : 0;

        memcpy(words, &from[layout->word], count * sizeof(*words));
        if (file->kind == TINSEL_FILE_MASK) {
            for (size_t k = 0; k < count * sizeof(*words); k++) {
                ((uint8_t *)words)[k] *= -1;
            }
        } else if (file->kind == TINSEL_FILE_STICKY) {
            for (size_t k = 0; k < count; k += layout->words_each) {
                words[k] = words[k] || words[k + 1];
                words[k + 1] = 0;
            }
        }
    }
}

static void run_program(const GuestCase *test)
{
    CPUArchState *env = cpu_env(thread_cpu);
    struct emulated_sigtable *signal = &get_task_state(thread_cpu)->sync_signal;
    int exception = EXCP_INTERRUPT;

    collect_floats(env);
    copy_registers(env->state, guest_state);
    note_changed_state(env);
    env->state[PC_WORD] = test->address;
    signal->pending = 0;
    memset(env->raised_with, 0, sizeof(env->raised_with));
    while (exception == EXCP_INTERRUPT && !signal->pending) {
        exception = run_cpu(thread_cpu);
    }
    synchronize_floats(env);
    copy_registers(guest_state, env->state);

    uint64_t pc = env->state[PC_WORD];
    if (signal->pending) {
        reply.result = (GuestResult){
            pc, signal->info._sifields._sigfault._addr,
            signal->pending == TARGET_SIGBUS ? GUEST_SIGBUS : signal->pending, 0
        };
    } else if (exception != EXCP_NO_INSTRUCTION) {
        reply.result =
            (GuestResult){ pc,
                           guest_raise_digest(exception, env->raised_with,
                                              TINSEL_EXCEPTION_ARGUMENTS),
                           GUEST_EXCEPTION, 0 };
    } else if (!g_hash_table_contains(program_ends, GSIZE_TO_POINTER(pc))) {
        reply.result = (GuestResult){ pc, pc, GUEST_SIGILL, 0 };
    }
}

/* In the first modes, or in any of many random ones. */
static bool is_instruction(const uint8_t code[GUEST_EXIT_BYTES])
{
    const unsigned samples = description.isa->mode_count ? MODE_SAMPLES : 1;
    TinselInsn insn;
    Fetch fetch;

    for (uint64_t i = 0, flags = 0; i < samples; i++) {
        fetch_begin(&fetch, flags);
        memcpy(fetch.bytes, code, MIN(GUEST_EXIT_BYTES, sizeof(fetch.bytes)));
        if (fetch_decode(&fetch, sizeof(fetch.bytes), &insn)) {
            return true;
        }
        flags = (flags + i + 1) * UINT64_C(0x9e3779b97f4a7c15);
        flags ^= flags >> 32;
    }
    return false;
}

static void choose_exit_code(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    for (int i = 0; is_instruction(exit_code); i++) {
        if (i == MAX_TRIES) {
            give_up("tests need some word that is no instruction");
        }
        for (size_t k = 0; k < sizeof(exit_code); k++) {
            exit_code[k] = g_rand_int(rand);
        }
    }
}

static G_NORETURN void serve_tests(void)
{
    GuestHeader header;

    receive(&header, sizeof(header));
    if (header.state_bytes != ROUND_UP(TINSEL_STATE_WORDS * 8, 64)) {
        give_up("it was built from a description with other registers");
    }
    read_map(getenv(GUEST_SERVES_TESTS));
    program_ends = g_hash_table_new(NULL, NULL);
    cpu_env(thread_cpu)->has_still_counters = true;
    choose_exit_code();
    serve(&header);
}

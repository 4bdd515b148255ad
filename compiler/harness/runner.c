/* The host's side of guest-protocol.h. */
#include "compiler/harness/runner.h"

#include "compiler/support/interrupt.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>

/* For one batch, which takes a few seconds at most. */
#define CPU_SECONDS 120

struct Runner {
    const Target *target;
    const char *folder, *guest;
};

/* The files of one run of an emulator. */
typedef struct Exchange {
    const char *input, *output, *log;
} Exchange;

unsigned slot_count(const Target *target)
{
    return 2 * target->map.code_bytes / SLOT_BYTES;
}

uint32_t slot_address(const Target *target, unsigned slot)
{
    return (slot % 2 ? target->map.low_code : target->map.high_code) +
           slot / 2 * SLOT_BYTES + GUEST_ENTRY_BYTES;
}

Batch batch_new(Arena *arena, const Image *baseline)
{
    static const Image zero;

    return (Batch){ baseline ? baseline : &zero, ARENA_ARRAY(arena, Slot),
                    ARENA_ARRAY(arena, Run) };
}

void batch_add_slot_and_run(Batch *batch, const Slot *slot)
{
    g_array_append_vals(batch->runs, &(Run){ batch->slots->len, NULL }, 1);
    g_array_append_vals(batch->slots, slot, 1);
}

static bool add_words(GStrvBuilder *builder, const char *command,
                      GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error)) {
        return false;
    }
    g_strv_builder_addv(builder, (const char **)words);
    return true;
}

static void limit_child(void *cpu_seconds)
{
    const rlim_t seconds = GPOINTER_TO_UINT(cpu_seconds);

    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    setrlimit(RLIMIT_CPU, &(struct rlimit){ seconds, seconds });
}

GSubprocessLauncher *limited_launcher_new(GSubprocessFlags flags,
                                          unsigned cpu_seconds)
{
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags);

    g_subprocess_launcher_set_child_setup(launcher, limit_child,
                                          GUINT_TO_POINTER(cpu_seconds), NULL);
    return launcher;
}

/* On failure the error holds what the command printed on standard error. */
static bool run_command(const Runner *runner, GStrvBuilder *builder,
                        const Exchange *exchange, GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GSubprocessLauncher) launcher =
        limited_launcher_new(G_SUBPROCESS_FLAGS_STDERR_PIPE, CPU_SECONDS);
    g_autoptr(GBytes) printed = NULL;

    /* If clang is interrupted, its temporary files then go with ours. */
    g_subprocess_launcher_setenv(launcher, "TMPDIR", runner->folder, true);
    if (exchange) {
        if (runner->target->is_own_runner) {
            const GuestMap *map = &runner->target->map;
            g_autofree char *text =
                g_strdup_printf("%u %u %u %u", map->memory, map->low_code,
                                map->high_code, map->code_bytes);

            g_subprocess_launcher_setenv(launcher, GUEST_SERVES_TESTS, text,
                                         true);
        }
        g_subprocess_launcher_set_stdin_file_path(launcher, exchange->input);
        g_subprocess_launcher_set_stdout_file_path(launcher, exchange->output);
    }
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawnv(launcher, (const char **)argv, error);
    if (!child ||
        !g_subprocess_communicate(child, NULL, NULL, NULL, &printed, error)) {
        return false;
    }
    if (g_spawn_check_wait_status(g_subprocess_get_status(child), error)) {
        return true;
    }
    gsize bytes = 0;
    const char *text = g_bytes_get_data(printed, &bytes);
    if (bytes) {
        g_prefix_error(error, "%.*s", (int)MIN(bytes, 2000), text);
    }
    return false;
}

static bool build_guest(const Runner *runner, GError **error)
{
    const Target *target = runner->target;
    const char *clang = g_getenv("CLANG");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *common = g_build_filename(folder, "..", "guest.c", NULL);
    g_autofree char *own = g_build_filename(folder, "guest.S", NULL);
    g_autofree char *flags =
        g_key_file_get_string(target->settings, "guest", "cflags", error);
    g_autofree char *cpu = g_strconcat("cpu ", target->cpu, NULL);
    g_autofree char *cpu_flags =
        g_key_file_get_string(target->settings, cpu, "cflags", NULL);

    if (!flags || !add_words(builder, clang ? clang : TINSEL_CLANG, error) ||
        !add_words(builder, flags, error) ||
        (cpu_flags && !add_words(builder, cpu_flags, error))) {
        return false;
    }
    FOR_REGIONS (region, target) {
        if (region->feature && region->is_present) {
            g_strv_builder_add(builder, arena_printf(target->arena, "-DHAS_%s",
                                                     region->feature));
        }
    }
    g_strv_builder_add_many(builder, "-O2", "-ffreestanding", "-fno-pic",
                            "-fno-strict-aliasing", "-nostdlib", "-static",
                            "-fuse-ld=lld", "-I", folder, common, own, "-o",
                            runner->guest, NULL);
    return run_command(runner, builder, NULL, error);
}

static bool write_request(const Runner *runner, const Batch *batch,
                          unsigned first_run, const char *path, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const Slot *slots = (const Slot *)batch->slots->data;
    GuestHeader header = { runner->target->state_bytes, batch->slots->len };

    g_byte_array_append(bytes, (const void *)&header, sizeof(header));
    g_byte_array_append(bytes, (const void *)batch->baseline, sizeof(Image));
    for (unsigned i = 0; i < batch->slots->len; i++) {
        GuestProgram program = { slot_address(runner->target, i),
                                 slots[i].bytes, slots[i].variant };
        g_byte_array_append(bytes, (const void *)&program, sizeof(program));
        g_byte_array_append(bytes, slots[i].code, (slots[i].bytes + 3) & ~3U);
    }
    for (unsigned i = first_run; i < batch->runs->len; i++) {
        const Run *run = &g_array_index(batch->runs, Run, i);
        gsize size = 0;
        const void *changes =
            run->input ? g_bytes_get_data(run->input, &size) : NULL;
        GuestCase test = { slot_address(runner->target, run->slot),
                           slots[run->slot].variant,
                           size / sizeof(GuestChange) };
        g_byte_array_append(bytes, (const void *)&test, sizeof(test));
        g_byte_array_append(bytes, changes, size);
    }
    return g_file_set_contents_full(path, (const char *)bytes->data, bytes->len,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static void read_replies(Arena *arena, const char *path, const Batch *batch,
                         Replies *replies)
{
    g_autofree char *data = NULL;
    gsize size = 0, at = 0;

    g_file_get_contents(path, &data, &size, NULL);
    while (replies->items->len < batch->runs->len &&
           size - at >= sizeof(GuestResult)) {
        Reply reply = { 0 };
        memcpy(&reply.result, data + at, sizeof(GuestResult));
        at += sizeof(GuestResult);

        gsize bytes = reply.result.change_count * sizeof(GuestChange);
        if (bytes > size - at) {
            break;
        }
        reply.changes =
            ARENA_OWN(arena, g_bytes_new(data + at, bytes), g_bytes_unref);
        at += bytes;
        g_array_append_val(replies->items, reply);
    }
}

/* The slot whose own words hold `address`, or -1. */
static int slot_at(const Target *target, const Batch *batch, uint64_t address)
{
    bool is_low = address < target->map.high_code;
    uint64_t slot =
        (address - slot_address(target, is_low)) / SLOT_BYTES * 2 + is_low;

    return slot < batch->slots->len &&
                   address - slot_address(target, slot) <
                       g_array_index(batch->slots, Slot, slot).bytes
               ? (int)slot
               : -1;
}

/* In QEMU's `-d op` log, an instruction's ops follow a line with its pc. */
static void read_ops(Arena *arena, const Target *target,
                     const Emulator *emulator, const char *path,
                     const Batch *batch, Replies *replies)
{
    char *log = NULL;
    if (!g_file_get_contents(path, &log, NULL, NULL)) {
        return;
    }
    int slot = -1;
    char *rest = NULL;

    arena_own(arena, log, g_free);
    for (char *line = strtok_r(log, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (g_str_has_prefix(line, "tinsel ")) {
            g_ptr_array_add(replies->notes, line + strlen("tinsel "));
        } else if (g_str_has_prefix(line, "OP")) {
            slot = -1;
        } else if (g_str_has_prefix(line, " ---- ")) {
            const uint64_t pc = g_ascii_strtoull(line + 6, NULL, 16);

            slot =
                slot_at(target, batch, pc - (emulator->logs_exit && slot >= 0));
            if (slot >= 0 && !replies->ops[slot]) {
                replies->ops[slot] = arena_list(arena);
            }
        } else if (slot >= 0) {
            g_ptr_array_add(replies->ops[slot], g_strchug(line));
        }
    }
}

static bool start_emulator(const Runner *runner, const Emulator *emulator,
                           const Exchange *exchange, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const GuestMap *map = &runner->target->map;
    g_autofree char *filter = g_strdup_printf("%#x..%#x", map->low_code,
                                              map->high_code + map->code_bytes);

    if (!add_words(builder, emulator->command, error)) {
        return false;
    }
    if (emulator->logs_ops) {
        g_strv_builder_add_many(builder, "-d", "op", "-dfilter", filter, "-D",
                                exchange->log, NULL);
    }
    const Target *target = runner->target;

    if (target->stock_cpu && emulator->is_reference) {
        g_strv_builder_add_many(builder, "-cpu", target->stock_cpu, NULL);
    } else if (!target->stock_cpu || target->has_model) {
        g_strv_builder_add_many(builder, "-cpu", target->cpu, NULL);
    }
    g_strv_builder_add(builder, runner->guest);
    return run_command(runner, builder, exchange, error);
}

/* Takes the first unanswered run to have killed QEMU, and fails its slot. */
static void blame_slot(const Batch *batch, Replies *replies, const char *words)
{
    const Run *runs = (const Run *)batch->runs->data;
    unsigned first = replies->items->len;

    for (unsigned i = first;
         i < batch->runs->len && runs[i].slot == runs[first].slot; i++) {
        g_array_append_vals(replies->items, &(Reply){ .last_words = words }, 1);
    }
}

static const char *new_path(Arena *arena, const Runner *runner)
{
    static int count;
    return arena_printf(arena, "%s/%d", runner->folder,
                        g_atomic_int_add(&count, 1));
}

Replies *runner_run(Arena *arena, const Runner *runner,
                    const Emulator *emulator, const Batch *batch)
{
    Replies *replies = ARENA_NEW(arena, Replies, 1);

    replies->items = ARENA_ARRAY(arena, Reply);
    replies->notes = arena_list(arena);
    while (replies->items->len < batch->runs->len) {
        const Exchange files = { new_path(arena, runner),
                                 new_path(arena, runner),
                                 new_path(arena, runner) };
        g_autoptr(GError) error = NULL;

        if (write_request(runner, batch, replies->items->len, files.input,
                          &error)) {
            start_emulator(runner, emulator, &files, &error);
        }
        /* An emulator that Ctrl-C has ended is not to blame. */
        interrupt_check();
        read_replies(arena, files.output, batch, replies);
        read_ops(arena, runner->target, emulator, files.log, batch, replies);
        blame_slot(batch, replies,
                   error ? arena_printf(arena, "%s", error->message)
                         : "It gave no result");
        g_unlink(files.input);
        g_unlink(files.output);
        g_unlink(files.log);
    }
    return replies;
}

static bool try_emulator(const Runner *runner, const Emulator *emulator,
                         GError **error)
{
    const char *name = runner->target->isa->name;
    g_autoptr(Arena) arena = arena_new();
    Batch batch = batch_new(arena, NULL);

    if (runner->target->is_own_runner && emulator->is_reference) {
        return fail(error,
                    "stock QEMU does not have the registers of %s: "
                    "leave out --against",
                    name);
    }
    batch_add_slot_and_run(&batch, &(Slot){ 0 });
    const Replies *replies = runner_run(arena, runner, emulator, &batch);
    const Reply *reply = &g_array_index(replies->items, Reply, 0);
    return reply->changes || fail(error, "%s cannot run tests of %s: %s",
                                  emulator->command, name, reply->last_words);
}

Runner *runner_new(const Target *target, const Emulator *emulators,
                   unsigned emulator_count)
{
    GError *error = NULL;
    TemporaryFolder *folder = temporary_folder_new(&error);
    Runner *runner = ARENA_NEW(target->arena, Runner, 1);

    NEED(folder, "%s", error->message);
    *runner = (Runner){ target, folder,
                        arena_printf(target->arena, "%s/guest", folder) };
    if (target->is_own_runner) {
        generated_write_program(target->isa, runner->guest, &error);
    } else if (!build_guest(runner, &error)) {
        g_prefix_error(&error, "cannot build the guest with clang and lld: ");
    }
    for (unsigned i = 0; !error && i < emulator_count; i++) {
        try_emulator(runner, &emulators[i], &error);
    }
    if (error) {
        temporary_folder_free(folder);
        command_exit(command_bad_input("%s", error->message));
    }
    ARENA_OWN(target->arena, folder, temporary_folder_free);
    return runner;
}

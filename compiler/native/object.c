/* From a fragment's IR to an array of bytes: its code, then its constants. */
#include "compiler/native/builder.h"

#include <elf.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#define VPBROADCASTB 0x78 /* the opcode; vpbroadcastw is the next */
/* Longer code is called, so that blocks stay small. */
#define INLINE_BYTES 400

struct Native {
    LLVMContextRef context;
    const Host *host;
    LLVMTargetMachineRef machine;
    LLVMDisasmContextRef disassembler;
    Arena *arena;
    GHashTable *compiled; /* by a hash of the IR */
    GString *watched;
};

typedef struct Image {
    const Host *host;
    const uint8_t *file;
    const Elf64_Shdr *sections;
    unsigned *placed; /* where each section starts, plus one */
    GByteArray *bytes;
    unsigned code_bytes;
    GString *relocations;
    unsigned relocation_count;
    bool can_inline, is_closed;
} Image;

LLVMDisasmContextRef new_disassembler(const Host *host)
{
    LLVMDisasmContextRef disassembler =
        LLVMCreateDisasmCPU(host->triple, host->cpu, NULL, 0, NULL, NULL);

    /* Intel's syntax, which has the destination first. */
    LLVMSetDisasmOptions(disassembler,
                         LLVMDisassembler_Option_AsmPrinterVariant);
    return disassembler;
}

Native *native_new(LLVMContextRef context, const Host *host)
{
    Native *native = g_new0(Native, 1);
    LLVMTargetRef target;
    char *message;

    host->start_back_end();
    if (LLVMGetTargetFromTriple(host->triple, &target, &message)) {
        g_error("%s", message);
    }
    native->context = context;
    native->host = host;
    native->machine = LLVMCreateTargetMachine(
        target, host->triple, host->cpu, host->features,
        LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
    native->disassembler = new_disassembler(host);
    native->arena = arena_new();
    native->compiled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return native;
}

void native_free(Native *native)
{
    g_hash_table_unref(native->compiled);
    arena_free(native->arena);
    LLVMDisasmDispose(native->disassembler);
    LLVMDisposeTargetMachine(native->machine);
    g_free(native);
}

void native_watch(Native *native, GString *text)
{
    native->watched = text;
}

Builder new_builder(const Native *native, Graph *graph)
{
    return (Builder){ graph, native->context, .host = native->host };
}

static void append_zeros(GByteArray *bytes, unsigned count)
{
    for (; count; count--) {
        g_byte_array_append(bytes, &(uint8_t){ 0 }, 1);
    }
}

static unsigned place_section(Image *image, unsigned index)
{
    const Elf64_Shdr *section = &image->sections[index];

    if (!image->placed[index]) {
        append_zeros(image->bytes,
                     -image->bytes->len % CLAMP(section->sh_addralign, 8,
                                                image->host->vector_bytes));
        image->placed[index] = image->bytes->len + 1;
        g_byte_array_append(image->bytes, image->file + section->sh_offset,
                            (guint)section->sh_size);
        /* The smallest constant that TCG pools is 8 bytes. */
        append_zeros(image->bytes, section->sh_entsize < 8 &&
                                           !(section->sh_flags & SHF_EXECINSTR)
                                       ? 8
                                       : 0);
    }
    return image->placed[index] - 1;
}

static void relocate(Image *image, const Elf64_Rela *relocation,
                     const Elf64_Sym *symbol)
{
    image->is_closed &=
        ELF64_R_TYPE(relocation->r_info) == image->host->relocation_type &&
        symbol->st_shndx != SHN_UNDEF;
    if (!image->is_closed) {
        return;
    }
    const unsigned field = (unsigned)relocation->r_offset;
    const unsigned size =
        (unsigned)image->sections[symbol->st_shndx].sh_entsize;
    const int64_t target = place_section(image, symbol->st_shndx) +
                           (int64_t)symbol->st_value + relocation->r_addend;
    const int32_t distance = (int32_t)(target - field);
    /* Bytes and halfwords to broadcast have no section of their own. */
    const bool is_tiny = (image->bytes->data[field - 2] & ~1) == VPBROADCASTB;
    const int addend =
        is_tiny ? -(int)sizeof(distance) : (int)relocation->r_addend;

    memcpy(&image->bytes->data[field], &distance, sizeof(distance));
    image->can_inline &=
        is_tiny || (size && ELF64_ST_TYPE(symbol->st_info) != STT_SECTION);
    g_string_append_printf(image->relocations, "{ %u, %d, %u, %d }, ", field,
                           (int)target - addend, MAX(size, 8), addend);
    image->relocation_count++;
}

static void link_image(Image *image)
{
    const Elf64_Ehdr *header = (const void *)image->file;
    g_autofree unsigned *placed = g_new0(unsigned, header->e_shnum);

    image->sections = (const void *)(image->file + header->e_shoff);
    image->placed = placed;
    for (unsigned i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr *section = &image->sections[i];

        if (section->sh_flags & SHF_EXECINSTR && section->sh_size) {
            place_section(image, i);
            image->code_bytes = image->bytes->len;
        }
    }
    for (unsigned i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr *section = &image->sections[i];
        const Elf64_Rela *relocations =
            (const void *)(image->file + section->sh_offset);

        if (section->sh_type != SHT_RELA) {
            continue;
        }
        const Elf64_Sym *symbols =
            (const void *)(image->file +
                           image->sections[section->sh_link].sh_offset);

        image->is_closed &=
            (image->sections[section->sh_info].sh_flags & SHF_EXECINSTR) != 0;
        for (size_t k = 0; k < section->sh_size / sizeof(Elf64_Rela); k++) {
            relocate(image, &relocations[k],
                     &symbols[ELF64_R_SYM(relocations[k].r_info)]);
        }
    }
    image->placed = NULL;
}

static void describe_inline(GString *text, const Builder *b, const Image *image,
                            Listing listing)
{
    RegisterSet clobbers = listing.clobbers;
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_autoptr(GString) outputs = g_string_new(NULL);
    unsigned counts[2] = { 0, 0 };

    for (unsigned i = 0; i < b->ports->len; i++) {
        const bool is_output =
            g_array_index(b->ports, Port, i).kind >= PORT_WRITE;
        const unsigned number = register_at(
            is_output ? b->host->outputs : b->host->inputs & ~b->host->reserved,
            counts[is_output]);

        g_string_append_printf(is_output ? outputs : inputs, "%u, ", number);
        clobbers |= (RegisterSet)is_output << number;
        counts[is_output]++;
    }
    g_string_append_printf(
        text,
        "\", (const TinselRelocation[]){ %s}, 0x%x, %u, %u, %u, %u, { %s}, { "
        "%s}, %d",
        image->relocation_count ? image->relocations->str : "{ 0 } ", clobbers,
        image->code_bytes - 1, image->relocation_count, counts[0], counts[1],
        counts[0] ? inputs->str : "0 ", outputs->str, listing.is_256);
}

static const Machine *describe(const Native *native, const Builder *b,
                               const Image *image, Listing listing)
{
    g_autoptr(GString) text = g_string_new("\"");
    g_autofree char *hash = NULL;
    Machine machine = { .instructions = listing.instructions };

    for (unsigned i = 0; i < image->bytes->len; i++) {
        g_string_append_printf(text,
                               b->is_inline ? "\\x%02x"
                               : i          ? ",%u"
                                            : "%u",
                               image->bytes->data[i]);
    }
    if (b->is_inline) {
        describe_inline(text, b, image, listing);
    } else {
        g_string_append_c(text, '"');
    }
    hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    machine.name =
        arena_printf(native->arena, "%s_%.10s", b->host->prefix, hash);
    machine.definition = arena_printf(native->arena, "TINSEL_%s(%s, %s);",
                                      b->is_inline ? "INLINE" : "CALLED",
                                      machine.name, text->str);
    return arena_copy(native->arena, &machine, sizeof(machine));
}

static LLVMMemoryBufferRef generate_code(const Native *native, const Builder *b)
{
    LLVMMemoryBufferRef object;
    char *message;

    LLVMSetTarget(b->module, b->host->triple);
    LLVMVerifyModule(b->module, LLVMAbortProcessAction, NULL);
    if (b->is_whole) {
        LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();

        LLVMConsumeError(
            LLVMRunPasses(b->module,
                          "function(mem2reg,simplifycfg,early-cse,instcombine<"
                          "no-verify-fixpoint>,loop(indvars))",
                          native->machine, options));
        LLVMDisposePassBuilderOptions(options);
    }
    if (LLVMTargetMachineEmitToMemoryBuffer(
            native->machine, b->module, LLVMObjectFile, &message, &object)) {
        g_error("%s", message);
    }
    return object;
}

static const Machine *compile_anew(const Native *native, const Builder *b)
{
    LLVMMemoryBufferRef object = generate_code(native, b);
    g_autofree uint8_t *file =
        g_memdup2(LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GString) relocations = g_string_new(NULL);
    Image image = { native->host,       file,
                    .bytes = bytes,     .relocations = relocations,
                    .can_inline = true, .is_closed = true };
    Listing listing;

    LLVMDisposeMemoryBuffer(object);
    link_image(&image);
    listing = verify_code(native->host, native->disassembler, bytes->data,
                          image.code_bytes, native->watched);
    if (!image.is_closed ||
        (b->is_inline && !(listing.can_inline && image.can_inline &&
                           image.code_bytes <= INLINE_BYTES))) {
        return NULL;
    }
    return describe(native, b, &image, listing);
}

const Machine *compile_fragment(Native *native, const Builder *b)
{
    char *text = LLVMPrintModuleToString(b->module);
    char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    gpointer machine;

    if (native->watched) {
        g_string_append_printf(native->watched, "%s\n", strstr(text, "define"));
    }
    LLVMDisposeMessage(text);
    if (native->watched ||
        !g_hash_table_lookup_extended(native->compiled, key, NULL, &machine)) {
        machine = (gpointer)compile_anew(native, b);
    }
    g_hash_table_insert(native->compiled, key, machine);
    return machine;
}

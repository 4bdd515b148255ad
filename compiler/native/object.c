/* From a fragment's IR to an array of bytes: its code, then its constants. */
#include "compiler/native/builder.h"

#include <elf.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

struct Native {
    LLVMContextRef context;
    const Host *host;
    LLVMTargetMachineRef machine;
    LLVMDisasmContextRef disassembler;
    Arena *arena;
    GHashTable *compiled; /* see remembered() */
    GString *watched;
};

typedef struct Image {
    const Host *host;
    const uint8_t *file;
    const Elf64_Shdr *sections;
    unsigned *placed; /* where each section starts, plus one */
    GByteArray *bytes;
    unsigned code_bytes;
    bool is_closed; /* it refers to nothing outside itself */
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
    const int32_t distance =
        (int32_t)(place_section(image, symbol->st_shndx) +
                  (int64_t)symbol->st_value + relocation->r_addend - field);

    memcpy(&image->bytes->data[field], &distance, sizeof(distance));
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
    FOR_EACH (const Elf64_Shdr, section, image->sections, header->e_shnum) {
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

static void append_list(GString *text, const char *format, const uint8_t *bytes,
                        unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(text, format, bytes[i]);
    }
}

/* The members of a TinselInline. */
static void describe_inline(GString *text, GByteArray *bytes,
                            const Listing *listing, const Registers *registers)
{
    RegisterSet clobbers = listing->clobbers;

    for (unsigned i = 0; i < registers->output_count; i++) {
        clobbers |= 1U << registers->outputs[i];
    }
    g_string_append_printf(text, "0x%x, %u, %u, %u, { ", clobbers, bytes->len,
                           registers->input_count, registers->output_count);
    append_list(text, "%u, ", registers->inputs,
                MAX(registers->input_count, 1));
    g_string_append(text, "}, { ");
    append_list(text, "%u, ", registers->outputs, registers->output_count);
    g_string_append_printf(text, "}, %d, \"", listing->is_256);
    g_byte_array_append(bytes, (const uint8_t *)listing->shapes,
                        listing->shape_count * sizeof(TinselShape));
    append_zeros(bytes, sizeof(TinselShape));
    append_list(text, "\\x%02x", bytes->data, bytes->len);
}

static const Machine *describe(const Native *native, const Builder *b,
                               GByteArray *bytes, const Listing *listing,
                               const Registers *registers)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *hash = NULL;
    Machine machine = { .instructions = listing->instructions };

    if (b->is_inline) {
        describe_inline(text, bytes, listing, registers);
    } else {
        append_list(text, "\"%u", bytes->data, 1);
        append_list(text, ",%u", bytes->data + 1, bytes->len - 1);
    }
    hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    machine.name =
        arena_printf(native->arena, "%s_%.10s", b->host->prefix, hash);
    machine.definition = arena_printf(native->arena, "TINSEL_%s(%s, %s\");",
                                      b->is_inline ? "INLINE" : "CALLED",
                                      machine.name, text->str);
    return arena_copy(native->arena, &machine, sizeof(machine));
}

static LLVMMemoryBufferRef
generate_code(const Native *native, LLVMModuleRef module, const char *passes)
{
    LLVMMemoryBufferRef object;
    char *message;

    LLVMSetTarget(module, native->host->triple);
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    if (passes) {
        run_passes_for(native->machine, module, passes);
    }
    if (LLVMTargetMachineEmitToMemoryBuffer(
            native->machine, module, LLVMObjectFile, &message, &object)) {
        g_error("%s", message);
    }
    return object;
}

static const Machine *compile(const Native *native, const Builder *b,
                              const char *passes, const Registers *registers)
{
    LLVMMemoryBufferRef object = generate_code(native, b->module, passes);
    g_autofree uint8_t *file =
        g_memdup2(LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Image image = { native->host, file, .bytes = bytes, .is_closed = true };

    LLVMDisposeMemoryBuffer(object);
    link_image(&image);

    const Listing listing =
        verify_code(native->host, native->disassembler, bytes->data,
                    image.code_bytes, native->watched);

    return image.is_closed && (listing.can_inline || !b->is_inline)
               ? describe(native, b, bytes, &listing, registers)
               : NULL;
}

const Machine **remembered(Native *native, char *key, bool *is_new)
{
    const Machine **slot = g_hash_table_lookup(native->compiled, key);

    *is_new = !slot;
    slot = slot ? slot : ARENA_NEW(native->arena, const Machine *, 1);
    g_hash_table_insert(native->compiled, key, (void *)slot);
    return slot;
}

Arena *native_arena(const Native *native)
{
    return native->arena;
}

void open_function(Builder *b, LLVMTypeRef type)
{
    b->module = LLVMModuleCreateWithNameInContext("fragment", b->context);
    b->function = LLVMAddFunction(b->module, "fragment", type);
    set_attribute(b->function, LLVMAttributeFunctionIndex, "nounwind", 0);
    b->entry = LLVMCreateBuilderInContext(b->context);
    b->at = LLVMCreateBuilderInContext(b->context);
    LLVMPositionBuilderAtEnd(b->entry, LLVMAppendBasicBlockInContext(
                                           b->context, b->function, "entry"));
    LLVMPositionBuilderAtEnd(
        b->at, LLVMAppendBasicBlockInContext(b->context, b->function, "start"));
}

static const Machine *compile_once(Native *native, const Builder *b,
                                   const char *passes,
                                   const Registers *registers)
{
    char *text = LLVMPrintModuleToString(b->module);
    bool is_new;
    const Machine **machine = remembered(
        native, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1),
        &is_new);

    if (native->watched) {
        g_string_append_printf(native->watched, "%s\n", strstr(text, "define"));
    }
    LLVMDisposeMessage(text);
    if (is_new || native->watched) {
        *machine = compile(native, b, passes, registers);
    }
    return *machine;
}

const Machine *close_function(Native *native, Builder *b, const char *passes,
                              const Registers *registers)
{
    LLVMBuildBr(b->entry,
                LLVMGetNextBasicBlock(LLVMGetEntryBasicBlock(b->function)));

    const Machine *machine =
        b->has_failed ? NULL : compile_once(native, b, passes, registers);

    LLVMDisposeBuilder(b->entry);
    LLVMDisposeBuilder(b->at);
    LLVMDisposeModule(b->module);
    return machine;
}

/* Reading LLVM IR from files, and looking at it. */
#include "compiler/helpers/helpers.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define DAMAGED "it is damaged, or from an LLVM newer than " LLVM_VERSION_STRING

bool is_known_table(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) &&
           !LLVMIsDeclaration(value) &&
           LLVMGetLinkage(value) != LLVMWeakAnyLinkage;
}

static LLVMMetadataRef file_of(LLVMMetadataRef location)
{
    return LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
}

/* The innermost place in the helper's own file, rather than in a header. */
static LLVMMetadataRef own_location(LLVMMetadataRef location)
{
    LLVMMetadataRef outermost = location;

    while (LLVMDILocationGetInlinedAt(outermost)) {
        outermost = LLVMDILocationGetInlinedAt(outermost);
    }
    while (location != outermost && (file_of(location) != file_of(outermost) ||
                                     !LLVMDILocationGetLine(location))) {
        location = LLVMDILocationGetInlinedAt(location);
    }
    return location;
}

static char *file_text(const char *(*get)(LLVMMetadataRef, unsigned *),
                       LLVMMetadataRef file)
{
    unsigned length = 0;
    const char *text = get(file, &length);

    return g_strndup(length ? text : "", length);
}

static const char *place_in(Arena *arena, LLVMMetadataRef file, unsigned line)
{
    if (!file || !line) {
        return NULL;
    }
    g_autofree char *name = file_text(LLVMDIFileGetFilename, file);
    g_autofree char *folder = file_text(LLVMDIFileGetDirectory, file);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_canonicalize_filename(
        name, g_path_is_absolute(folder) ? folder : here);
    const bool is_below =
        g_str_has_prefix(path, here) && path[strlen(here)] == G_DIR_SEPARATOR;

    return arena_printf(arena, "%s:%u",
                        is_below ? path + strlen(here) + 1 : path, line);
}

const char *place_of(Arena *arena, LLVMValueRef value)
{
    if (LLVMIsAFunction(value)) {
        LLVMMetadataRef function = LLVMGetSubprogram(value);

        return function ? place_in(arena, LLVMDIScopeGetFile(function),
                                   LLVMDISubprogramGetLine(function))
                        : NULL;
    }
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(value);

    location = location ? own_location(location) : NULL;
    return location ? place_in(arena, file_of(location),
                               LLVMDILocationGetLine(location))
                    : NULL;
}

/* Without a handler, LLVM prints warnings and exits on errors. */
static void keep_error(LLVMDiagnosticInfoRef diagnostic, void *message)
{
    if (message && !*(char **)message &&
        LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError) {
        *(char **)message = LLVMGetDiagInfoDescription(diagnostic);
    }
}

static const char *parse(LLVMContextRef context, const char *path,
                         LLVMModuleRef *module, char **message)
{
    LLVMMemoryBufferRef buffer;

    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, message)) {
        return "cannot read it";
    }
#if LLVM_VERSION_MAJOR >= 22
    const bool is_bad = LLVMParseIRInContext2(context, buffer, module, message);

    LLVMDisposeMemoryBuffer(buffer);
#else
    const bool is_bad = LLVMParseIRInContext(context, buffer, module, message);
#endif
    if (is_bad) {
        return DAMAGED;
    }
    if (LLVMVerifyModule(*module, LLVMReturnStatusAction, message)) {
        return "it is not valid IR";
    }
    LLVMDisposeMessage(g_steal_pointer(message));
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(*module);

    return LLVMByteOrder(layout) == LLVMLittleEndian &&
                   LLVMPointerSize(layout) == 8
               ? NULL
               : "it is not for a 64-bit little-endian host";
}

/* LLVM's readers crash on some damaged files, so a child tries each first. */
static bool crashes_reader(LLVMContextRef context, const char *path)
{
    int status = 0;

    fflush(NULL);
    const pid_t child = fork();

    if (child == 0) {
        LLVMModuleRef module;
        char *message = NULL;

        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
        close(STDERR_FILENO);
        parse(context, path, &module, &message);
        _exit(EXIT_SUCCESS);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status != 0;
}

LLVMModuleRef load_modules(LLVMContextRef context, char *const *paths)
{
    LLVMModuleRef whole = NULL;
    char *message = NULL;

    for (; *paths; paths++) {
        LLVMModuleRef module = NULL;

        LLVMContextSetDiagnosticHandler(context, keep_error, (void *)&message);

        const char *problem = g_file_test(*paths, G_FILE_TEST_IS_REGULAR) &&
                                      crashes_reader(context, *paths)
                                  ? DAMAGED
                                  : parse(context, *paths, &module, &message);
        if (!problem && !whole) {
            whole = module;
        } else if (!problem && LLVMLinkModules2(whole, module)) {
            problem = "it does not link with the files before it";
        }
        NEED(!problem, "%s: %s%s%.500s", *paths, problem, message ? ": " : "",
             message ? g_strchomp(message) : "");
    }
    LLVMContextSetDiagnosticHandler(context, keep_error, NULL);
    LLVMDisposeMessage(message);
    return whole;
}

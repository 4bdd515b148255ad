/* Prints what the clobber check makes of the machine code in a file. */
#include "compiler/native/builder.h"

#include <llvm-c/Disassembler.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const Host *host = &hosts[HOST_X86_64_V3];
    g_autofree char *code = NULL;
    gsize bytes;

    if (argc != 2 || !g_file_get_contents(argv[1], &code, &bytes, NULL)) {
        return 2;
    }
    host->start_back_end();

    LLVMDisasmContextRef disassembler = new_disassembler(host);
    const Listing listing =
        verify_code(host, disassembler, (uint8_t *)code, (unsigned)bytes, NULL);

    LLVMDisasmDispose(disassembler);
    printf(listing.can_inline ? "%#x\n" : "refused\n", listing.clobbers);
    return 0;
}

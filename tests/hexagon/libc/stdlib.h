#ifndef TINSEL_LIBC_STDLIB_H
#define TINSEL_LIBC_STDLIB_H

_Noreturn void exit(int status);

#endif

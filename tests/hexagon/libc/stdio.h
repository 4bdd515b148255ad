#ifndef TINSEL_LIBC_STDIO_H
#define TINSEL_LIBC_STDIO_H

/* Knows %s, %c, %d and %x, and prints no padding. */
int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
int puts(const char *line);

#endif

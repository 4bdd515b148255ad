/* As much of a C library as the test guests need. Debian has none. */
#include <stdarg.h>
#include <stdint.h>
#include "tests/hexagon/libc/stdio.h"
#include "tests/hexagon/libc/stdlib.h"
#include "tests/hexagon/libc/string.h"
#include "tests/hexagon/libc/syscall.h"

void exit(int status)
{
    for (;;) {
        linux_call(status, 0, 0, 0, SYS_EXIT_GROUP);
    }
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)to)[i] = byte;
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    int difference = 0;

    for (size_t i = 0; i < size && !difference; i++) {
        difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
    }
    return difference;
}

static int put_char(char c)
{
    return linux_call(1, (long)&c, 1, 0, SYS_WRITE);
}

static int put_string(const char *text)
{
    int count = 0;

    while (*text) {
        count += put_char(*text++);
    }
    return count;
}

static int put_decimal(uint32_t n)
{
    int count = n >= 10 ? put_decimal(n / 10) : 0;

    return count + put_char((char)('0' + n % 10));
}

static int put_hexadecimal(uint64_t n)
{
    int count = n >= 16 ? put_hexadecimal(n / 16) : 0;

    return count + put_char("0123456789abcdef"[n % 16]);
}

int puts(const char *line)
{
    return printf("%s\n", line);
}

int printf(const char *format, ...)
{
    va_list arguments;
    int count = 0;

    va_start(arguments, format);
    for (; *format; format++) {
        int longs = 0;

        if (*format != '%') {
            count += put_char(*format);
            continue;
        }
        for (format++; *format == 'l' || *format <= '9'; format++) {
            longs += *format == 'l';
        }
        if (*format == 's') {
            count += put_string(va_arg(arguments, const char *));
        } else if (*format == 'c') {
            count += put_char((char)va_arg(arguments, int));
        } else if (*format == 'd') {
            int n = va_arg(arguments, int);

            count += n < 0 ? put_char('-') : 0;
            count += put_decimal(n < 0 ? -(uint32_t)n : (uint32_t)n);
        } else {
            count += put_hexadecimal(longs == 2 ? va_arg(arguments, uint64_t)
                                                : va_arg(arguments, uint32_t));
        }
    }
    va_end(arguments);
    return count;
}

/* Guesses whether a file is the output of an earlier `tinsel asm --raw`. */
#include "compiler/asm/listing.h"

#include <string.h>

#define LEAST_EVIDENCE 4 /* in bytes */

static bool starts_with(Extent file, const void *bytes, size_t size)
{
    return file.size >= size && memcmp(file.bytes, bytes, size) == 0;
}

static bool has_known_format(Extent file)
{
    static const char *const signatures[] = {
        "\177ELF",      "!<arch>\n",     "BC\xc0\xde", "\x89PNG",
        "\xff\xd8\xff", "GIF8",          "%PDF",       "PK\3\4",
        "\x1f\x8b\x08", "\3757zXZ",      "BZh9",       "\x28\xb5\x2f\xfd",
        "RIFF",         "SQLite format",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (starts_with(file, signatures[i], strlen(signatures[i]))) {
            return true;
        }
    }
    return false;
}

/* In UTF-8, or as whole lines in some other encoding. */
static bool is_text(Extent file)
{
    FOR_EACH (const uint8_t, c, file.bytes, file.size) {
        if (g_ascii_iscntrl(*c) && !g_ascii_isspace(*c) && *c != '\033') {
            return false;
        }
    }
    return file.size > 0 &&
           (file.bytes[file.size - 1] == '\n' ||
            g_utf8_validate_len((const char *)file.bytes, file.size, NULL));
}

/* Zeros are left out, since all kinds of file have them in common. */
static bool is_mostly_alike(Extent a, Extent b)
{
    size_t alike = 0;
    size_t unlike = 0;

    for (size_t i = 0; i < MIN(a.size, b.size); i++) {
        alike += a.bytes[i] && a.bytes[i] == b.bytes[i];
        unlike += a.bytes[i] != b.bytes[i];
    }
    return alike >= LEAST_EVIDENCE && alike >= unlike;
}

bool is_earlier_version(const Isa *isa, Extent old, Extent program)
{
    return old.size >= LEAST_EVIDENCE && !has_known_format(old) &&
           !is_text(old) &&
           (listing_is_all_code(isa, old) || is_mostly_alike(old, program) ||
            (program.size >= LEAST_EVIDENCE &&
             starts_with(old, program.bytes, LEAST_EVIDENCE) &&
             (program.bytes[0] || program.bytes[1])));
}

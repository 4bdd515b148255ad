/* Names, numbers, characters and strings in assembly. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t') {
        at++;
    }
    return at;
}

/*
 * Each gives the end of what it read, or NULL if that is not there. What is
 * there but must be refused sets `problem`.
 */
const char *read_name(const char *at);
const char *read_number(const char *at, uint64_t *value, const char **problem);
/* A character in single quotes. */
const char *read_character(const char *at, uint64_t *value,
                           const char **problem);
/* One byte inside a string, perhaps an escape. */
const char *read_string_byte(const char *at, uint8_t *value,
                             const char **problem);

/* Ends the line where its comment starts. */
void cut_comment(char *line);

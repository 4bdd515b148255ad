/* Advice for a line that is written in the style of another language. */
#include "lang/syntax/source.h"

#include <string.h>

enum {
    LONGEST_LINE = 400
};

static const struct {
    const char *pattern, *advice;
} habits[] = {
    { "^\\s*#", "a comment starts with '//'" },
    { "^\\s*(syntax|encoding|requires|when|where)\\b[^{]*;|^\\s*syntax .*\";",
      "a clause has no ';' at its end" },
    { "\\bencoding\\b[^([{]*\\b(0x|0b|[01]+_)[0-9a-fA-F]",
      "fixed bits are bare, as in 0110; a number takes a width, as in "
      "(0x6):4" },
    { "^\\s*insn\\s+\\w+[.-]",
      "an instruction's name has only letters, digits and '_'; its assembly "
      "goes in 'syntax'" },
    { "^\\s*mode\\s+\\w+\\s*:[^;]*=",
      "a mode has no initial value; it starts as zero" },
    { "\\bcase\\s*\\(|\\bcase\\s+\\w+\\s+(syntax|encoding)\\b",
      "a case has a name and operands, as in 'case NAME(a: A)' or 'case "
      "NAME()'" },
    { "^\\s*register\\s+\\w+\\[\\d",
      "a file names its index, as in 'register R[n in 0..32] : u64;'" },
    { "\\b(let|const)\\s+\\w+\\s*:",
      "a named value has no type; cast it, as in u8(x), or use 'var'" },
    { "^\\s*(int|[su]\\d+)\\s+\\w+\\s*[=;]",
      "a variable is declared as in 'var x: u32 = 0;'" },
    { "\\)\\s*->", "a function does not declare the type of its result" },
    { "\\bfor\\s*\\([^)]*;|\\bwhile\\b.*\\{|\\b(break|continue);",
      "a loop is 'for i in a..b { }', with fixed bounds and no early exit" },
    { "\\.\\.=", "a range leaves out its end: write a..b + 1" },
    { "\\belif\\b", "write 'else if'" },
    { "\\b(match|switch)\\b[^=;]*\\{",
      "choose with 'if', or index a list, as in [a, b, c][x]" },
    { "=\\s*if\\b", "a value is chosen with 'c ? a : b'" },
    { "\\([su]\\d+\\)\\s*\\w|\\bas\\s+[sui]\\d", "a cast is written u8(x)" },
    { "\\bi(8|16|32|64)\\(", "signed types are s8, s16 and so on" },
    { "\\+\\+|--;", "write 'x += 1' or 'x -= 1'" },
    { "[/%]=", "write 'x = x / y' or 'x = x % y'" },
    { ">>>", "'>>' keeps a value's sign; cast it first, as in u32(x) >> n" },
    { "\\b(sext|zext|sign_extend|zero_extend)\\(",
      "a cast extends: s8(x) by the sign, u8(x) by zeros" },
    { "=.*[^\\w.]\\d+\\.\\d+\\s*[;,)]",
      "numbers are integers; give a floating-point constant as its bits" },
};

void report_hint(Location at)
{
    const char *start = source_line(at);
    const size_t length = strcspn(start, "\n");
    g_autofree char *line = g_strndup(start, MIN(length, LONGEST_LINE));
    char *comment = strstr(line, "//");

    if (comment) {
        *comment = '\0';
    }
    FOR_TABLE (habit, habits) {
        if (g_regex_match_simple(habit->pattern, line, G_REGEX_RAW, 0)) {
            report_note(at, "%s", habit->advice);
            return;
        }
    }
}

/* Advice for a line that is written as another language would have it. */
#ifndef TINSEL_LANG_HINT_H
#define TINSEL_LANG_HINT_H

#include "lang/syntax/source.h"

/* Follows an error with a note, if its line shows a known habit. */
void report_hint(Location at);

#endif

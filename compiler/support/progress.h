/* A line on standard error that counts long work, if that is a terminal. */
#pragma once

void progress_begin(const char *activity, unsigned total);
/* Any thread may call this. */
void progress_advance(void);
/* Erases the line. */
void progress_end(void);

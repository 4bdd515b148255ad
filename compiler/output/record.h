/*
 * The list, in each folder of output, of the files that tinsel wrote there.
 * Each has its owner (see output.h) and a checksum, which shows a later edit.
 */
#pragma once

#include "compiler/output/changes.h"

#define RECORD_NAME ".tinsel-files"

typedef struct Record Record;

Record *record_new(Arena *arena, const char *folder);
/* Waits for other runs, and keeps the folder locked until the arena is freed.
 */
bool record_open(Record *record, GError **error);

/* These answer from the list as it was opened. Unlisted files have no owner. */
const char *record_owner(const Record *record, const char *name);
bool record_matches(const Record *record, const char *name, GBytes *bytes);
bool record_knows(const Record *record, const char *owner);

/* These change the list that is saved. NULL `bytes` take the file off it. */
void record_forget_owner(Record *record, const char *owner);
void record_set(Record *record, const char *name, const char *owner,
                GBytes *bytes);
/* An empty list is removed. */
bool record_save(const Record *record, Changes *changes);

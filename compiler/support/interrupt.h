/* Lets a signal end the program, but with no work half done or left behind. */
#pragma once

#include <glib.h>

/* An interrupt that comes between these waits until the release. They nest. */
void interrupt_hold(void);
void interrupt_release(void);
/* Ends the program if an interrupt has come and nothing holds it back. */
void interrupt_check(void);

/* The path of a folder that is removed when it is freed, or on an interrupt. */
typedef char TemporaryFolder;

TemporaryFolder *temporary_folder_new(GError **error);
void temporary_folder_free(TemporaryFolder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)

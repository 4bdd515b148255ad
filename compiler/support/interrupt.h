/* Lets a signal end the program, but with no work half done or left behind. */
#ifndef TINSEL_COMPILER_INTERRUPT_H
#define TINSEL_COMPILER_INTERRUPT_H

#include <glib.h>

/* Between these, which may nest, an interrupt waits. */
void interrupt_hold(void);
void interrupt_release(void);
/* Does not return if an interrupt is under way and is not held. */
void interrupt_check(void);

/* The path of a folder that goes, with all in it, if the program is ended. */
typedef char TemporaryFolder;

TemporaryFolder *temporary_folder_new(GError **error);
void temporary_folder_free(TemporaryFolder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)

#endif

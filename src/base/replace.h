/* The one way in which a user's file is written: whole or not at all, and with the mode, owner and access list that it
 * had. A symbolic link is followed, and stays. */
#pragma once

#include "base/base.h"

/* Says why not, if the file is read-only, has other hard links, or lies in no folder that can be written. */
bool file_can_be_replaced(const char *path, GError **error);
/* Whether it is a device, a pipe or an open descriptor such as /dev/stdout, which can only be added to. */
bool file_is_stream(const char *path);
/* Makes the file if it does not exist. */
bool file_replace(const char *path, const char *text, size_t length, GError **error);

typedef struct {
    const char *path;
    const char *text;
    size_t length;
} Replacement;

/* No file is replaced before the new text of each is on the disk. */
bool files_replace(const Replacement *replacements, size_t count, GError **error);

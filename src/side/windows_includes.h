/* Code that is written on Windows may spell an included path with backslashes, and in any case. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *files;   /* the file, then the project's that it includes in any branch */
    GPtrArray *missing; /* the names of the includes that no folder holds */
    GString *respelt;   /* entries of an overlay for clang: the paths that exist only in another case */
    bool has_backslash; /* one that was found */
} WindowsIncludes;

/* In small letters and with slashes, so that it is equal for all spellings of one path. */
const char *windows_path_key(const char *path);
/* `folders` are searched in their order. Those of the files that lie in `system` are not read. */
WindowsIncludes windows_includes(const char *file, const GPtrArray *folders, const GPtrArray *system);
/* Lets clang find `file` by this name in the folder. */
void windows_includes_respell(WindowsIncludes *includes, const char *folder, const char *name, const char *file);
/* Adds the arguments with which clang finds the same files. */
void windows_includes_add_arguments(const WindowsIncludes *includes, GPtrArray *arguments);
void windows_includes_clear(WindowsIncludes *includes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WindowsIncludes, windows_includes_clear)

/* A view is one side reading one text. It is plain data, and never changes once it is planned. */
#pragma once

#include "side/side.h"

typedef struct {
    Side *side;       /* not located; owned */
    const char *file; /* absolute: the source or header that it stands for */
    const char *text; /* what is compiled in the file's place, such as the file up to a header; NULL for all of it */
    /* The project's files whose types are of interest; NULL for all that it reads. A type of another file counts only
     * where one of these holds it. */
    GHashTable *files;
} View;

/* Takes the side. */
View *view_new(Side *side, const char *file, const char *text);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

static inline bool view_covers(const View *view, const char *file)
{
    return !view->files || g_hash_table_contains(view->files, file);
}

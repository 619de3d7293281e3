#include "side/view.h"

View *view_new(Side *side, const char *file, const char *text)
{
    View *view = g_new(View, 1);
    *view = (View){side, file, text, NULL};
    return view;
}

void view_free(View *view)
{
    side_free(view->side);
    if (view->files)
        g_hash_table_unref(view->files);
    g_free(view);
}

#include "model/selection.h"

Selection selection_new(void)
{
    return (Selection){g_ptr_array_new(), g_ptr_array_new(), g_array_new(false, false, sizeof(LaunchPair)),
                       g_array_new(false, false, sizeof(TypePair))};
}

void selection_extend(Selection *selection, const Selection *more)
{
    strings_extend(selection->types, more->types);
    strings_extend(selection->ignored_types, more->ignored_types);
    g_array_append_vals(selection->launches, more->launches->data, more->launches->len);
    g_array_append_vals(selection->pairs, more->pairs->data, more->pairs->len);
}

void selection_clear(Selection *selection)
{
    g_ptr_array_unref(selection->types);
    g_ptr_array_unref(selection->ignored_types);
    g_array_unref(selection->launches);
    g_array_unref(selection->pairs);
}

static bool matches_any(const GPtrArray *globs, const char *name, const Type *type)
{
    FOR_EACH (const char, glob, globs) {
        if (name && name_matches(name, glob))
            return true;
        for (const Type *named = type; named; named = named->target)
            if (named->name && name_matches(named->name, glob))
                return true;
    }
    return false;
}

bool selection_takes(const Selection *selection, const char *name, const Type *type)
{
    bool narrowed = selection->types && selection->types->len;
    return !matches_any(selection->ignored_types, name, type) &&
           (!narrowed || matches_any(selection->types, name, type));
}

#include "link/census/parts.h"

enum { LONGEST_NAME = 256 };

struct HostNames {
    GHashTable *places; /* a name -> GArray of Location */
};

HostNames *host_names_new(void)
{
    HostNames *names = g_new(HostNames, 1);
    names->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return names;
}

void host_names_free(HostNames *names)
{
    g_hash_table_unref(names->places);
    g_free(names);
}

static bool is_part_of_name(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '-' || character == '.' ||
           (unsigned char)character >= 0x80;
}

static void add(HostNames *names, const Source *source, const char *start, const char *end)
{
    g_autofree char *name = g_strndup(start, (size_t)(end - start));
    GArray *places = g_hash_table_lookup(names->places, name);
    if (!places) {
        places = g_array_new(false, false, sizeof(Location));
        g_hash_table_insert(names->places, g_steal_pointer(&name), places);
    }
    if (places->len && g_array_index(places, Location, places->len - 1).file == source->path)
        return;
    Location location = census_location(source, start);
    g_array_append_val(places, location);
}

/* Other languages have strings in single quotes too, so this goes by the quotes and not by C's tokens. */
void host_names_read(HostNames *names, const Source *source)
{
    const char *text = tree_is_code(source->path) ? source->code : source->text;
    for (const char *end = text; (end = strpbrk(end, "\"'")); end++) {
        const char *start = end;
        while (start > text && end - start < LONGEST_NAME && is_part_of_name(start[-1]))
            start--;
        bool is_file =
            start > text && (start[-1] == '/' || start[-1] == '\\') && memchr(start, '.', (size_t)(end - start));
        if (start < end && start > text && (start[-1] == *end || is_file))
            add(names, source, source->text + (start - text), source->text + (end - text));
    }
}

const GArray *host_names_find(const HostNames *names, const char *name)
{
    return g_hash_table_lookup(names->places, name);
}

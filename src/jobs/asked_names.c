#include "jobs/asked_names.h"

#include "text/source.h"

#define QUOTED_NAME "[<\"]([^<>\"]+)[>\"]"
/* Libraries wrap the test in macros such as FMT_HAS_INCLUDE. */
#define HAS_INCLUDE "(?i:has_include\\w*)\\s*\\(\\s*"

void names_add_path(GHashTable *names, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if (**part && !g_hash_table_contains(names, *part))
            g_hash_table_add(names, (void *)intern(*part));
}

static void add_tested(GPtrArray *asked, const char *text)
{
    if (!strstr(text, "has_include") && !strstr(text, "HAS_INCLUDE"))
        return;
    text_capture_all(text, HAS_INCLUDE QUOTED_NAME, asked);
    /* The definition of a wrapper asks for nothing. */
    if (text_matches(text, "^(?![ \\t]*#\\s*define\\s+\\w*" HAS_INCLUDE ").*" HAS_INCLUDE "\\w"))
        strings_add(asked, ANY_NAME, NULL);
}

static GPtrArray *read_asked(const char *path, bool own)
{
    GPtrArray *asked = g_ptr_array_new();
    const Source *source = own ? source_get(path) : NULL;
    g_autofree char *text = NULL;
    if (source) {
        add_tested(asked, source->code);
        FOR_EACH_VALUE (const Directive, directive, source->directives)
            if (strpbrk(directive->rest, "<\""))
                text_capture_all(directive->rest, QUOTED_NAME, asked);
    } else if (g_file_get_contents(path, &text, NULL, NULL)) {
        add_tested(asked, text);
    }
    return asked;
}

static const GPtrArray *asked_by(const char *path, bool own)
{
    static GMutex lock;
    static GHashTable *known[2]; /* for system files and the project's: path -> names */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!known[own])
        known[own] = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known[own], path))
        g_hash_table_insert(known[own], (void *)path, read_asked(path, own));
    return g_hash_table_lookup(known[own], path);
}

void names_add_file(GHashTable *names, const char *path, bool own)
{
    FOR_EACH (const char, name, asked_by(intern(path), own))
        names_add_path(names, name);
}

void names_add_flags(GHashTable *names, const GPtrArray *flags)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    FOR_EACH (const char, flag, flags) {
        add_tested(asked, flag);
        text_capture_all(flag, QUOTED_NAME, asked);
    }
    FOR_EACH (const char, name, asked)
        names_add_path(names, name);
}

void names_add_words(GHashTable *names, const GPtrArray *own, const GPtrArray *flags)
{
    const char *word = "([-+.\\w]+)";
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    FOR_EACH (const char, flag, flags)
        text_capture_all(flag, word, words);
    FOR_EACH (const char, path, own) {
        const Source *source = source_get(path);
        if (!source)
            continue;
        FOR_EACH_VALUE (const Directive, directive, source->directives)
            text_capture_all(directive->rest, word, words);
    }
    FOR_EACH (char, each, words)
        g_hash_table_add(names, each);
}

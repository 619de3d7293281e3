#include "link/whole_program.h"

#include "model/runtime.h"
#include "text/outline.h"

/* The names that the source defines for the linker; NULL if no file that it includes has one. */
static GHashTable *definitions_of(const Compilation *source)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    bool includes_one = false;
    FOR_EACH (const char, file, compilation_reach(source)->files) {
        FOR_EACH_VALUE (const Mention, mention, outline_mentions(file)) {
            if (mention->kind != MENTION_DEFINES)
                continue;
            g_hash_table_add(defined, (void *)mention->name);
            includes_one |= file != source->file;
        }
    }
    return includes_one ? g_steal_pointer(&defined) : NULL;
}

static bool has_function(const char *file)
{
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
        if (declaration->is_function)
            return true;
    return false;
}

static bool may_be_used(const Compilation *source, const Mention *declaration)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (file == declaration->file ? has_function(file)
                                      : g_hash_table_contains(outline_get(file)->words, declaration->name))
            return true;
    return false;
}

/* A class's methods and a template's instances may be another source's, too. */
static bool takes_from_others(const Compilation *source, const char *file, GHashTable *defined)
{
    if (runtime_is_called_in(file, API_KERNELS) || runtime_is_called_in(file, API_COPIES) ||
        g_hash_table_contains(outline_get(file)->words, intern("template")))
        return true;
    FOR_EACH_VALUE (const Mention, mention, outline_mentions(file)) {
        if (mention->kind == MENTION_RECORD && memchr(mention->start, '(', (size_t)(mention->end - mention->start)))
            return true;
        if (mention->kind == MENTION_DECLARES && !g_hash_table_contains(defined, mention->name) &&
            may_be_used(source, mention))
            return true;
    }
    return false;
}

bool source_is_whole_program(const Compilation *source)
{
    if (!source->has_main || compilation_reach(source)->computed)
        return false;
    g_autoptr(GHashTable) defined = definitions_of(source);
    if (!defined)
        return false;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (takes_from_others(source, file, defined))
            return false;
    return true;
}

#include "plan/named_edits.h"

#include "project/staged.h"
#include "text/edited_names.h"
#include "text/outline.h"

static GHashTable *macros_of(const Project *project)
{
    GHashTable *macros = table_of_lists();
    g_autoptr(GPtrArray) definitions = tree_definitions(project->tree);
    FOR_EACH (const Directive, definition, definitions)
        table_add_under(macros, directive_macro(definition), definition->rest);
    return macros;
}

/* A flag may have a name, and the words of an outline are ASCII. */
static bool any_may_be_unseen(const Project *project, const GPtrArray *names)
{
    FOR_EACH (const char, name, names)
        if (text_matches(name, "[^A-Za-z0-9_]") || strstr(project->graph->macro_flags->str, name))
            return true;
    return false;
}

NamedEdits named_edits_find(const Planner *planner)
{
    NamedEdits edits = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    if (!planner->settings->staged)
        return edits;
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    FOR_EACH (const char, file, planner->settings->files) {
        const GPtrArray *readers = g_hash_table_lookup(planner->programs->devices, file);
        if (readers && readers->len > 1 && !g_hash_table_contains(planner->project->by_file, file) && source_get(file))
            strings_add(shared, file, NULL);
    }
    if (!shared->len)
        return edits;
    g_autoptr(GHashTable) texts = staged_texts_before(planner->plan->root, shared);
    g_autoptr(GHashTable) macros = macros_of(planner->project);
    FOR_EACH (const char, header, shared) {
        const char *before = g_hash_table_lookup(texts, header);
        g_autoptr(GPtrArray) names = before ? edited_names(before, source_get(header)->text, macros) : NULL;
        if (!names || any_may_be_unseen(planner->project, names))
            continue;
        strings_add(edits.headers, header, NULL);
        FOR_EACH (const char, name, names) {
            strings_add(edits.names, name, NULL);
            strings_add(edits.owners, header, NULL);
        }
    }
    return edits;
}

void named_edits_clear(NamedEdits *edits)
{
    g_ptr_array_unref(edits->headers);
    g_ptr_array_unref(edits->names);
    g_ptr_array_unref(edits->owners);
}

static bool any_has_word(const GPtrArray *files, const char *word)
{
    FOR_EACH (const char, file, files)
        if (g_hash_table_contains(outline_get(file)->words, word))
            return true;
    return false;
}

/* A piece that begins with a digit is no word, and is taken to be there. */
static bool may_be_pasted(const GPtrArray *files, const char *name, unsigned joints)
{
    for (size_t length = 1; joints && name[length]; length++) {
        const char *rest = name + length;
        if ((g_ascii_isdigit(*name) || any_has_word(files, intern_span(name, length))) &&
            (g_ascii_isdigit(*rest) || any_has_word(files, intern(rest)) || may_be_pasted(files, rest, joints - 1)))
            return true;
    }
    return false;
}

/* A library's macro is taken to join two pieces. */
static unsigned most_joints(const GPtrArray *files)
{
    unsigned most = 1;
    FOR_EACH (const char, file, files) {
        FOR_EACH_VALUE (const Directive, directive, source_directives(file)) {
            if (!strstr(directive->rest, "##"))
                continue;
            most = MAX(most, 2);
            while (text_matches(directive->rest, intern_format("(##\\s*\\w+\\s*){%u}", most + 1)))
                most++;
        }
    }
    return most;
}

bool named_edits_reach(const NamedEdits *edits, const GPtrArray *files)
{
    unsigned joints = edits->names->len ? most_joints(files) : 0;
    for (unsigned i = 0; i < edits->names->len; i++) {
        const char *name = edits->names->pdata[i];
        FOR_EACH (const char, file, files)
            if (g_hash_table_contains(outline_get(file)->words, name) && file != edits->owners->pdata[i])
                return true;
        if (may_be_pasted(files, name, joints))
            return true;
    }
    return false;
}

bool named_edits_reach_headers(const NamedEdits *edits, const GPtrArray *files, GHashTable *headers)
{
    g_autoptr(GPtrArray) shared = strings_of_set(headers);
    FOR_EACH (const char, file, files) {
        if (g_hash_table_contains(headers, file))
            continue;
        FOR_EACH_VALUE (const Mention, mention, outline_mentions(file))
            if (mention->kind != MENTION_DEFINES && mention->kind != MENTION_DECLARES &&
                any_has_word(shared, mention->name))
                return named_edits_reach(edits, files);
    }
    return false;
}

static bool any_declares_struct(const GPtrArray *files, const char *name)
{
    FOR_EACH (const char, file, files)
        if (g_hash_table_contains(outline_get(file)->words, name) &&
            text_matches(source_get(file)->code, intern_format("\\b(struct|class|union)\\s+\\Q%s\\E\\b", name)))
            return true;
    return false;
}

static bool completes_struct(const Compilation *device, const char *header)
{
    const Reach *reach = search_reach(device->search, header);
    FOR_EACH (const char, file, compilation_reach(device)->files)
        FOR_EACH_VALUE (const Mention, mention, reach_has(reach, file) ? NULL : outline_mentions(file))
            if (mention->kind == MENTION_RECORD && any_declares_struct(reach->files, mention->name))
                return true;
    return false;
}

bool named_edits_reach_structs(const NamedEdits *edits, const Compilation *device)
{
    FOR_EACH (const char, header, edits->headers)
        if (edits->names->len && reach_has(compilation_reach(device), header) && completes_struct(device, header))
            return true;
    return false;
}

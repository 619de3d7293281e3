#include "link/programs.h"

#include "base/path.h"
#include "link/whole_program.h"
#include "text/outline.h"

enum { SAME_TARGET = 1000 };

/* A program's kernels are often a target of their own, beside it. */
unsigned sources_nearness(const Compilation *a, const Compilation *b)
{
    if (!compilations_can_link(a, b))
        return 0;
    return a->target && a->target == b->target ? SAME_TARGET : files_nearness(a->file, b->file);
}

bool sources_both_have_main(const Compilation *a, const Compilation *b)
{
    return a->file != b->file && a->has_main && b->has_main;
}

bool programs_has_nearer_main(const Programs *programs, const Compilation *source, const Compilation *other)
{
    FOR_EACH (const Compilation, start, programs->mains)
        if (start == source || sources_nearness(source, start) > sources_nearness(source, other))
            return true;
    return false;
}

bool programs_are_two(const Programs *programs, const Compilation *a, const Compilation *b)
{
    return !compilations_can_link(a, b) ||
           (programs_has_nearer_main(programs, a, b) && programs_has_nearer_main(programs, b, a));
}

bool sources_are_related(const Compilation *a, const Compilation *b)
{
    if (!compilations_can_link(a, b) || sources_both_have_main(a, b))
        return false;
    bool shares = path_folder(a->file) == path_folder(b->file) || (a->target && a->target == b->target);
    FOR_EACH (const char, file, compilation_reach(a)->files)
        shares = shares || reach_has(compilation_reach(b), file);
    return shares;
}

bool program_has_main(const Project *project, const GPtrArray *sources)
{
    FOR_EACH (const Compilation, host, project->hosts)
        FOR_EACH (const Compilation, source, host->has_main ? sources : NULL)
            if (sources_are_related(host, source))
                return true;
    return false;
}

GPtrArray *programs_divide(const GPtrArray *sources)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)sources, NULL, NULL);
    while (left->len) {
        GPtrArray *program = g_ptr_array_new();
        g_ptr_array_add(program, g_ptr_array_steal_index(left, 0));
        FOR_EACH (const Compilation, member, program)
            for (unsigned i = 0; i < left->len; i++)
                if (sources_are_related(member, left->pdata[i]))
                    g_ptr_array_add(program, g_ptr_array_steal_index(left, i--));
        g_ptr_array_add(programs, program);
    }
    return programs;
}

/* A source's entries are made one after another, so it stands in a list once. */
static void list_source(GHashTable *lists, const void *key, const Compilation *source)
{
    GPtrArray *list = table_list(lists, key);
    if (!list->len || list->pdata[list->len - 1] != source)
        g_ptr_array_add(list, (void *)source);
}

/* What stands between a quote or a slash and the next quote. */
static void add_strings(Programs *programs, const Compilation *host)
{
    const Source *source = source_get(host->file);
    if (!source)
        return;
    for (const char *end = source->code; (end = strchr(end, '"')); end++) {
        const char *start = end;
        while (start > source->code && !strchr("\"/\n", start[-1]))
            start--;
        if (start < end && start > source->code && start[-1] != '\n')
            list_source(programs->strings, intern_span(start, (size_t)(end - start)), host);
    }
}

Programs *programs_new(const Project *project)
{
    Programs *programs = g_new(Programs, 1);
    *programs = (Programs){.hosts = g_hash_table_new(NULL, NULL),
                           .devices = g_hash_table_new(NULL, NULL),
                           .mains = g_ptr_array_new(),
                           .computing = g_ptr_array_new(),
                           .vague = g_hash_table_new(NULL, NULL),
                           .strings = g_hash_table_new(NULL, NULL),
                           .types = g_hash_table_new(NULL, NULL),
                           .nearest = g_hash_table_new(NULL, NULL)};
    FOR_EACH (Compilation, device, project->devices) {
        FOR_EACH (const char, file, compilation_reach(device)->files)
            list_source(programs->devices, file, device);
        if (device->has_main)
            g_ptr_array_add(programs->mains, device);
    }
    FOR_EACH (Compilation, host, project->hosts) {
        const Reach *reach = compilation_reach(host);
        FOR_EACH (const char, file, reach->files)
            list_source(programs->hosts, file, host);
        FOR_EACH (const Include, include, reach->includes)
            if (include->candidates)
                list_source(programs->vague, include->candidates, host);
        add_strings(programs, host);
        if (host->has_main)
            g_ptr_array_add(programs->mains, host);
        if (reach->computed)
            g_ptr_array_add(programs->computing, host);
    }
    return programs;
}

/* How near the source is to the nearest of these. */
static unsigned nearest_of(const Programs *programs, const Compilation *source, const GPtrArray *partners)
{
    if (!g_hash_table_contains(programs->nearest, source))
        g_hash_table_insert(programs->nearest, (void *)source, g_hash_table_new(NULL, NULL));
    GHashTable *known = g_hash_table_lookup(programs->nearest, source);
    void *found = NULL;
    if (g_hash_table_lookup_extended(known, partners, NULL, &found))
        return GPOINTER_TO_UINT(found);
    unsigned nearest = 0;
    FOR_EACH (const Compilation, partner, partners)
        nearest = MAX(nearest, sources_nearness(source, partner));
    g_hash_table_insert(known, (void *)partners, GUINT_TO_POINTER(nearest));
    return nearest;
}

static bool are_apart(const Programs *programs, const Compilation *host, const Compilation *device, const char *header)
{
    if (!compilations_can_link(host, device))
        return true;
    unsigned nearness = sources_nearness(host, device);
    return nearest_of(programs, device, g_hash_table_lookup(programs->hosts, header)) > nearness &&
           (nearest_of(programs, host, g_hash_table_lookup(programs->devices, header)) > nearness ||
            source_is_whole_program(host));
}

static void sharer_clear(void *data)
{
    g_hash_table_unref(((Sharer *)data)->headers);
}

static int order_sharers(const void *a, const void *b)
{
    const Compilation *first = ((const Sharer *)a)->source, *second = ((const Sharer *)b)->source;
    int order = strcmp(first->file, second->file);
    return order ? order : strcmp(strings_join(first->flags, " "), strings_join(second->flags, " "));
}

GArray *programs_sharers(const Programs *programs, const Compilation *device, GHashTable *headers)
{
    GArray *sharers = g_array_new(false, false, sizeof(Sharer));
    g_array_set_clear_func(sharers, sharer_clear);
    g_autoptr(GHashTable) shared_by = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);) {
        g_autoptr(GPtrArray) hosts = g_ptr_array_copy(programs->computing, NULL, NULL);
        FOR_EACH (Compilation, host, g_hash_table_lookup(programs->hosts, header))
            g_ptr_array_add(hosts, host);
        FOR_EACH (Compilation, host, hosts) {
            if (are_apart(programs, host, device, header))
                continue;
            if (!g_hash_table_contains(shared_by, host)) {
                Sharer sharer = {host, g_hash_table_new(NULL, NULL)};
                g_array_append_val(sharers, sharer);
                g_hash_table_insert(shared_by, host, sharer.headers);
            }
            g_hash_table_add(g_hash_table_lookup(shared_by, host), header);
        }
    }
    g_array_sort(sharers, order_sharers);
    return sharers;
}

GPtrArray *kernel_struct_names(const Compilation *device)
{
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, file, compilation_reach(device)->files) {
        g_autoptr(GPtrArray) lists = g_ptr_array_new();
        text_capture_all(source_get(file) ? source_get(file)->code : "", "kernel\\b[^;{}]*?\\bvoid\\b([^;{}]*)", lists);
        FOR_EACH (const char, list, lists)
            words_add(words, list);
    }
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH (const char, file, compilation_reach(device)->files)
        FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
            if (declaration->is_type && g_hash_table_contains(words, declaration->name))
                strings_add_once(names, declaration->name);
    return names;
}

/* A host that picks a kernel by a number still has the struct that it takes, and perhaps nobody else has. */
static void add_only_declarers(const Programs *programs, const Compilation *device, GPtrArray *hosts)
{
    g_autoptr(GPtrArray) names = kernel_struct_names(device);
    if (names->len && !g_hash_table_size(programs->types)) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, programs->hosts);
        for (void *file, *includers; g_hash_table_iter_next(&each, &file, &includers);)
            FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
                if (declaration->is_type && !g_hash_table_contains(programs->devices, file))
                    list_source(programs->types, declaration->name, ((GPtrArray *)includers)->pdata[0]);
    }
    FOR_EACH (const char, name, names) {
        const GPtrArray *declarers = g_hash_table_lookup(programs->types, name);
        if (declarers && declarers->len == 1 && !g_ptr_array_find(hosts, declarers->pdata[0], NULL))
            g_ptr_array_add(hosts, declarers->pdata[0]);
    }
}

GPtrArray *programs_naming(const Programs *programs, const Compilation *device)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    strings_add(names, path_name(device->file), NULL);
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(device->file)->declarations)
        if (declaration->is_function)
            strings_add(names, declaration->name, NULL);
    GPtrArray *hosts = g_ptr_array_new();
    FOR_EACH (const char, name, names)
        FOR_EACH (Compilation, host, g_hash_table_lookup(programs->strings, name))
            if (compilations_can_link(host, device) && !g_ptr_array_find(hosts, host, NULL))
                g_ptr_array_add(hosts, host);
    if (!hosts->len && device->languages == LANGUAGE_BIT(LANGUAGE_OPENCL))
        add_only_declarers(programs, device, hosts);
    return hosts;
}

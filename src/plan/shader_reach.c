#include "plan/shader_reach.h"

#include "base/path.h"
#include "project/visual_studio.h"
#include "side/windows_includes.h"

struct HostReaches {
    GHashTable *by_name; /* in small letters -> the project's files */
    GHashTable *known;   /* a source's file -> HostReach */
    GPtrArray *projects; /* Visual Studio's */
};

static void reach_free(void *data)
{
    HostReach *reach = data;
    g_hash_table_unref(reach->files);
    g_ptr_array_unref(reach->namesakes);
    g_ptr_array_unref(reach->folders);
    g_ptr_array_unref(reach->definitions);
    g_free(reach);
}

HostReaches *host_reaches_new(const Tree *tree)
{
    HostReaches *reaches = g_new(HostReaches, 1);
    *reaches = (HostReaches){.by_name = table_of_lists(),
                             .known = g_hash_table_new_full(NULL, NULL, NULL, reach_free),
                             .projects = g_ptr_array_new()};
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->by_name);
    for (void *name, *files; g_hash_table_iter_next(&each, &name, &files);)
        g_ptr_array_extend(table_list(reaches->by_name, windows_path_key(name)), files, NULL, NULL);
    /* A header that a shader shares may have the shader's extension. */
    FOR_EACH (const char, file, tree->others) {
        table_add_under(reaches->by_name, windows_path_key(path_name(file)), file);
        if (path_has_extension(file, "vcxproj"))
            strings_add(reaches->projects, file, NULL);
    }
    return reaches;
}

void host_reaches_free(HostReaches *reaches)
{
    g_hash_table_unref(reaches->by_name);
    g_hash_table_unref(reaches->known);
    g_ptr_array_unref(reaches->projects);
    g_free(reaches);
}

/* A sample means its own header, and a project its own before that of a library which it keeps further down. */
static int likelihood_order(const char *source, const char *a, const char *b)
{
    if (files_nearness(source, a) != files_nearness(source, b))
        return (int)files_nearness(source, a) - (int)files_nearness(source, b);
    return (int)files_nearness(b, b) - (int)files_nearness(a, a);
}

/* `ending` starts with a slash. NULL if no file has it, or if two are equally likely. */
static const char *likeliest_file(const HostReaches *reaches, const char *source, const char *ending)
{
    const char *best = NULL;
    bool has_equal = false;
    FOR_EACH (const char, file, (const GPtrArray *)g_hash_table_lookup(reaches->by_name, path_name(ending))) {
        if (file == best || !g_str_has_suffix(windows_path_key(file), ending))
            continue;
        int order = best ? likelihood_order(source, file, best) : 1;
        has_equal = order == 0 || (has_equal && order < 0);
        best = order > 0 ? file : best;
    }
    return has_equal ? NULL : best;
}

/* Adds the folder of what it finds. */
static const char *guess_file(const HostReaches *reaches, const char *source, const Include *include, HostReach *reach)
{
    /* <Windows.h> is no windows.h of the project's. */
    bool may_be_own = include->candidates || *include->directive->rest == '"' || strpbrk(include->name, "/\\");
    const char *name = text_capture(windows_path_key(include->name), "\\A(?:\\.\\.?/+)*(.+)");
    const char *file = may_be_own && name ? likeliest_file(reaches, source, intern_format("/%s", name)) : NULL;
    if (file && *include->name != '.')
        strings_add_once(reach->folders, intern_span(file, strlen(file) - strlen(name) - 1));
    return file ? path_real(file) : NULL;
}

const HostReach *host_reach(HostReaches *reaches, const Compilation *source)
{
    HostReach *reach = g_hash_table_lookup(reaches->known, source->file);
    if (reach)
        return reach;
    reach = g_new(HostReach, 1);
    *reach =
        (HostReach){.files = g_hash_table_new(NULL, NULL),
                    .namesakes = g_ptr_array_new(),
                    .folders = g_ptr_array_new(),
                    .definitions = visual_studio_definitions(source->listed ? NULL : reaches->projects, source->file)};
    g_hash_table_insert(reaches->known, (void *)source->file, reach);
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(compilation_reach(source)->files, NULL, NULL);
    FOR_EACH (const char, file, pending) {
        if (!g_hash_table_add(reach->files, (void *)file))
            continue;
        if (path_stem(file) == path_stem(source->file))
            strings_add(reach->namesakes, file, NULL);
        FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
            if (include->folder)
                strings_add_once(reach->folders, include->folder);
            strings_add(pending, include->missing ? guess_file(reaches, source->file, include, reach) : include->path,
                        NULL);
        }
    }
    return reach;
}

#include "project/includes.h"

#include "base/path.h"
#include "project/outline.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"
#include "side/side.h"

#define STANDARD_HEADER                                                                                           \
    "\\A((assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|memory|signal|std\\w+|strings?|time|" \
    "unistd|"                                                                                                     \
    "wchar)\\.h|(sys|linux|bits|asm|CL|GL)/.*)\\z"

struct Search {
    Graph *graph;
    bool infers;
    GPtrArray *quoted, *angled; /* folders */
    GPtrArray *system;          /* those of them that hold nothing of the project */
    GPtrArray *forced;          /* the files of -include */
    GHashTable *includes, *reaches, *answers;
};

const char *include_ambiguity(const Include *include, const char *root)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (const char, candidate, include->candidates)
        strings_add(paths, path_relative(candidate), NULL);
    const char *first = include->candidates->pdata[0];
    const char *folder = tree_relative(root, intern_span(first, strlen(first) - strlen(include->name) - 1));
    return intern_format("'%s' may be '%s'; choose in .kabicheck.yaml, as with 'flags: [-I%s]'", include->name,
                         strings_join(paths, "' or '"), *folder ? folder : ".");
}

Graph *graph_new(const Tree *tree)
{
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){tree, NULL, g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    return graph;
}

static void take_flag(Search *search, const char *flag)
{
    const char *folder = flag_folder(flag), *forced = text_capture(flag, "\\A-i(?:nclude|macros)(/.+)");
    strings_add(search->forced, forced, NULL);
    strings_add(search->quoted, folder, NULL);
    if (folder && !flag_value(flag, "-iquote"))
        strings_add(search->angled, folder, NULL);
    if (folder && text_matches(flag, "\\A-i(system|dirafter)") && !path_is_within(folder, search->graph->tree->root))
        strings_add(search->system, folder, NULL);
}

Search *graph_search(Graph *graph, const GPtrArray *flags, bool infers)
{
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    g_auto(GStrv) from_environment = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    FOR_EACH (const char, flag, flags)
        if (flag_value(flag, "-I") || flag_value(flag, "-i"))
            strings_add(relevant, flag, NULL);
    for (char **folder = from_environment; *folder; folder++)
        strings_add(relevant, intern_format("-I%s", path_real(**folder ? *folder : ".")), NULL);
    const char *key = intern_format("%d%s", infers, strings_join(relevant, "\n"));
    Search *search = g_hash_table_lookup(graph->searches, key);
    if (search)
        return search;
    search = g_new(Search, 1);
    *search = (Search){.graph = graph,
                       .infers = infers,
                       .quoted = g_ptr_array_new(),
                       .angled = g_ptr_array_new(),
                       .system = g_ptr_array_new(),
                       .forced = g_ptr_array_new(),
                       .includes = g_hash_table_new(NULL, NULL),
                       .reaches = g_hash_table_new(NULL, NULL),
                       .answers = g_hash_table_new(NULL, NULL)};
    FOR_EACH (const char, flag, relevant)
        take_flag(search, flag);
    g_hash_table_insert(graph->searches, (void *)key, search);
    return search;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* Many files include the same name, so each list of folders is searched once for it. */
static const char *folder_with(Search *search, const GPtrArray *folders, const char *name)
{
    const char *key = intern_format("%p%s", (const void *)folders, name), *found = NULL;
    if (g_hash_table_contains(search->answers, key))
        return g_hash_table_lookup(search->answers, key);
    FOR_EACH (const char, folder, folders)
        if (!found && holds(folder, name))
            found = folder;
    g_hash_table_insert(search->answers, (void *)key, (void *)found);
    return found;
}

static const GPtrArray *system_folders(Graph *graph)
{
    if (graph->system)
        return graph->system;
    graph->system = g_ptr_array_new();
    g_autoptr(Side) host = side_new(side_kinds[0].name, NULL);
    if (side_locate(host, NULL))
        strings_extend(graph->system, host->system_folders);
    return graph->system;
}

/* A project's "error.h" or its copy of <glm/glm.hpp> is meant, even where the system has one too. */
static bool prefers_own(const Include *include, bool quoted)
{
    return (quoted || strchr(include->name, '/')) && !include->directive->branch &&
           !text_matches(include->name, STANDARD_HEADER) && !header_vendor(include->name);
}

static const char *folder_above_with(const Tree *tree, const Include *include)
{
    for (const char *folder = path_folder(include->includer); path_is_within(folder, tree->root) && strlen(folder) > 1;
         folder = path_folder(folder))
        if (holds(folder, include->name))
            return folder;
    return NULL;
}

static void infer(Search *search, Include *include, bool quoted, bool in_system)
{
    const Graph *graph = search->graph;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    FOR_EACH (const char, folder, in_system ? NULL : graph->build)
        if (holds(folder, include->name))
            strings_add(candidates, path_join(folder, include->name), NULL);
    if (!candidates->len)
        tree_files_ending_in(graph->tree, include->name, candidates);
    g_ptr_array_remove(candidates, (void *)include->includer);
    const char *only = candidates->len == 1 ? candidates->pdata[0] : NULL;
    if (only)
        include->folder = intern_span(only, strlen(only) - strlen(include->name) - 1);
    else if (!in_system) /* Every side searches the folders above its file. */
        include->folder = folder_above_with(graph->tree, include);
    if (!include->folder && candidates->len && !in_system)
        include->candidates = g_steal_pointer(&candidates);
    if (include->folder && in_system)
        include->option = quoted ? "-iquote" : "-I";
}

static void resolve(Search *search, Include *include)
{
    bool quoted = *include->directive->rest == '"';
    const char *name = include->name, *beside = path_folder(include->includer);
    const char *folder = g_path_is_absolute(name) ? "/"
                         : quoted && holds(beside, name)
                             ? beside
                             : folder_with(search, quoted ? search->quoted : search->angled, name);
    if (folder && strings_contain(search->system, folder))
        return;
    if (!folder) {
        bool in_system = folder_with(search, system_folders(search->graph), name) != NULL;
        if (!in_system || (search->infers && prefers_own(include, quoted))) {
            if (search->infers)
                infer(search, include, quoted, in_system);
            folder = include->folder;
        }
        include->missing = !folder && !in_system;
    }
    include->path = folder ? path_real(path_join(folder, name)) : NULL;
}

const GArray *search_includes(Search *search, const char *path)
{
    GArray *includes = g_hash_table_lookup(search->includes, path);
    if (includes)
        return includes;
    includes = g_array_new(false, false, sizeof(Include));
    g_hash_table_insert(search->includes, (void *)path, includes);
    const Source *source = source_get(path);
    FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL) {
        if (!directive_includes(directive))
            continue;
        Include include = {path, directive, .name = text_capture(directive->rest, "\\A(?|\"([^\"]+)\"|<([^>]+)>)")};
        if (include.name)
            resolve(search, &include);
        g_array_append_val(includes, include);
    }
    return includes;
}

const GPtrArray *search_forced(const Search *search)
{
    return search->forced;
}

static void add_certain(Search *search, const char *path, GPtrArray *certain)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    strings_add(files, path, NULL);
    FOR_EACH (const char, file, files) {
        FOR_EACH_VALUE (Include, include, g_hash_table_add(seen, (void *)file) ? search_includes(search, file) : NULL) {
            if (!include->directive->branch) {
                g_ptr_array_add(certain, include);
                strings_add(files, include->path, NULL);
            }
        }
    }
}

bool reach_is_complete(const Reach *reach)
{
    FOR_EACH (const Include, include, reach->certain)
        if (include->missing)
            return false;
    return true;
}

const Reach *search_reach(Search *search, const char *path)
{
    Reach *reach = g_hash_table_lookup(search->reaches, path);
    if (reach)
        return reach;
    reach = g_new(Reach, 1);
    *reach = (Reach){g_ptr_array_new(), g_hash_table_new(NULL, NULL), g_ptr_array_new(), g_ptr_array_new()};
    add_certain(search, path, reach->certain);
    g_hash_table_insert(search->reaches, (void *)path, reach);
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(search->forced, NULL, NULL);
    strings_add(pending, path, NULL);
    while (pending->len) {
        void *file = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(reach->set, file))
            continue;
        g_ptr_array_add(reach->files, file);
        unsigned end = pending->len;
        FOR_EACH_VALUE (Include, include, search_includes(search, file)) {
            g_ptr_array_add(reach->includes, include);
            if (include->path)
                g_ptr_array_insert(pending, (int)end, (void *)include->path);
        }
    }
    return reach;
}

#include "project/includes.h"

#include "base/path.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"
#include "side/side.h"
#include "text/include_path.h"
#include "text/outline.h"

#define STANDARD_HEADER                                                                                           \
    "\\A((assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|memory|signal|std\\w+|strings?|time|" \
    "unistd|"                                                                                                     \
    "wchar)\\.h|(sys|linux|bits|asm|CL|GL)/.*)\\z"

enum { MOST_LISTED = 4 };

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
    for (unsigned i = 0; i < MIN(include->candidates->len, MOST_LISTED); i++)
        strings_add(paths, path_relative(include->candidates->pdata[i]), NULL);
    const char *others = include->candidates->len > MOST_LISTED ? " or another" : "";
    const char *first = include->candidates->pdata[0];
    const char *folder = tree_relative(root, intern_span(first, strlen(first) - strlen(include->name) - 1));
    return intern_format("'%s' may be '%s'%s; choose in .kabicheck.yaml, as with 'flags: [-I%s]'", include->name,
                         strings_join(paths, "' or '"), others, *folder ? folder : ".");
}

Graph *graph_new(const Tree *tree)
{
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){tree,
                     .build = g_ptr_array_new(),
                     .searches = g_hash_table_new(NULL, NULL),
                     .candidates = g_hash_table_new(NULL, NULL),
                     .macros = g_hash_table_new(NULL, NULL),
                     .macro_flags = g_string_new("")};
    return graph;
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

static void take_flag(Search *search, const char *flag)
{
    const char *folder = flag_folder(flag), *forced = text_capture(flag, "\\A-i(?:nclude|macros)(/.+)");
    strings_add(search->forced, forced, NULL);
    strings_add(search->quoted, folder, NULL);
    if (folder && !flag_value(flag, "-iquote"))
        strings_add(search->angled, folder, NULL);
    if (!folder || path_is_within(folder, search->graph->tree->root))
        return;
    /* Many a build names the SDK's folder with -I. */
    if (flag_is(flag, FLAG_SYSTEM_FOLDER) || path_is_within_any(folder, system_folders(search->graph)))
        strings_add(search->system, folder, NULL);
}

Search *graph_search(Graph *graph, const GPtrArray *flags, bool infers)
{
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    g_auto(GStrv) from_environment = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    FOR_EACH (const char, flag, flags)
        if (flag_value(flag, "-I") || flag_value(flag, "-i"))
            strings_add(relevant, flag, NULL);
    FOR_EACH (const char, flag, flags)
        if (flag_value(flag, "-D") && g_hash_table_add(graph->macros, (void *)flag)) {
            g_hash_table_add(graph->macros, (void *)intern_span(flag + 2, strcspn(flag + 2, "=(")));
            g_string_append(graph->macro_flags, flag);
        }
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

/* Many files include the same name, so each list of folders is searched once for it. */
static const char *folder_with(Search *search, const GPtrArray *folders, const char *name)
{
    const char *key = intern_format("%p%s", (const void *)folders, name);
    if (!g_hash_table_contains(search->answers, key))
        g_hash_table_insert(search->answers, (void *)key,
                            (void *)include_folder((IncludeName){name, false}, NULL, folders));
    return g_hash_table_lookup(search->answers, key);
}

const char *search_folder_with(Search *search, const char *name)
{
    return folder_with(search, search->angled, name);
}

static bool holds(const char *folder, const char *name)
{
    return include_folder((IncludeName){name, true}, folder, NULL) != NULL;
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

/* The files that a name may mean: those in the build's folders, or else any of the project. */
static const GPtrArray *candidates_for(Graph *graph, const char *name, bool in_system)
{
    GPtrArray *candidates = g_hash_table_lookup(graph->candidates, name);
    if (candidates)
        return candidates;
    candidates = g_ptr_array_new();
    FOR_EACH (const char, folder, graph->build)
        if (!in_system && holds(folder, name))
            strings_add(candidates, path_join(folder, name), NULL);
    if (!candidates->len)
        tree_files_ending_in(graph->tree, name, candidates);
    g_hash_table_insert(graph->candidates, (void *)name, candidates);
    return candidates;
}

/* Each part of a repository may have its own copy of one header. NULL if they differ, or if none is the nearest. */
static const char *nearest_copy(const GPtrArray *candidates, const char *includer)
{
    const char *nearest = NULL;
    unsigned most_shared = 0;
    FOR_EACH (const char, candidate, candidates) {
        const Source *first = source_get(candidates->pdata[0]), *text = source_get(candidate);
        if (!first || !text || !g_str_equal(first->text, text->text))
            return NULL;
        unsigned shared = files_nearness(candidate, includer);
        if (shared >= most_shared)
            nearest = shared > most_shared ? candidate : NULL;
        most_shared = MAX(most_shared, shared);
    }
    return nearest;
}

static void infer(Search *search, Include *include, bool quoted, bool in_system)
{
    Graph *graph = search->graph;
    const GPtrArray *candidates = candidates_for(graph, include->name, in_system);
    /* No file means itself. */
    if (candidates->len <= 2 && strings_contain(candidates, include->includer)) {
        GPtrArray *others = g_ptr_array_copy((GPtrArray *)candidates, NULL, NULL);
        g_ptr_array_remove(others, (void *)include->includer);
        g_hash_table_insert(graph->candidates, others, others);
        candidates = others;
    }
    const char *only = candidates->len == 1 ? candidates->pdata[0] : NULL;
    if (only)
        include->folder = intern_span(only, strlen(only) - strlen(include->name) - 1);
    else if (!in_system) /* Every side searches the folders above its file. */
        include->folder = folder_above_with(graph->tree, include);
    const char *copy = include->folder || in_system ? NULL : nearest_copy(candidates, include->includer);
    if (copy)
        include->folder = intern_span(copy, strlen(copy) - strlen(include->name) - 1);
    if (!include->folder && candidates->len && !in_system)
        include->candidates = candidates;
    if (include->folder && in_system)
        include->option = quoted ? "-iquote" : "-I";
}

/* A distribution gives some libraries a folder of their own, which a build learns from pkg-config or a wrapper. */
static const char *installed_folder_with(Graph *graph, const char *name)
{
    static const struct {
        const char *headers, *folder;
    } libraries[] = {
        {"\\Ampi\\.h\\z", "mpi"},          {"\\A(unsupported/)?Eigen/", "eigen3"},
        {"\\Aopencv2/", "opencv4"},        {"\\A(hdf5(_hl)?|H5Cpp)\\.h\\z", "hdf5/serial"},
        {"\\ASDL(_\\w+)?\\.h\\z", "SDL2"}, {"\\Aft2build\\.h\\z", "freetype2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (!text_matches(name, libraries[i].headers))
            continue;
        FOR_EACH (const char, system, system_folders(graph))
            if (holds(path_join(system, libraries[i].folder), name))
                return path_real(path_join(system, libraries[i].folder));
    }
    return NULL;
}

static void resolve(Search *search, Include *include)
{
    bool quoted = *include->directive->rest == '"';
    const char *name = include->name;
    const char *folder = include_folder((IncludeName){name, quoted}, path_folder(include->includer), NULL);
    if (!folder)
        folder = folder_with(search, quoted ? search->quoted : search->angled, name);
    if (folder && strings_contain(search->system, folder))
        return;
    if (!folder) {
        bool in_system = folder_with(search, system_folders(search->graph), name) != NULL;
        if (!in_system || (search->infers && prefers_own(include, quoted))) {
            if (search->infers)
                infer(search, include, quoted, in_system);
            folder = include->folder;
        }
        if (search->infers && !folder && !in_system && !include->candidates) {
            include->folder = installed_folder_with(search->graph, name);
            include->option = include->folder ? "-isystem" : NULL;
        }
        include->missing = !include->folder && !in_system;
    }
    include->path = folder ? path_real(path_join(folder, name)) : NULL;
}

/* A macro of the system's, as in "#include FT_FREETYPE_H", leads to a header of the system's. */
static bool names_own_macro(Graph *graph, const char *operand)
{
    if (!graph->has_all_macros) {
        g_autoptr(GPtrArray) definitions = tree_definitions(graph->tree);
        FOR_EACH (const Directive, definition, definitions)
            g_hash_table_add(graph->macros, (void *)directive_macro(definition));
        graph->has_all_macros = true;
    }
    Tokenizer tokenizer = tokenizer_new(operand, strlen(operand));
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.kind == TOKEN_LITERAL || g_hash_table_contains(graph->macros, token_text(token)))
            return true;
    return false;
}

const GArray *search_includes(Search *search, const char *path)
{
    GArray *includes = g_hash_table_lookup(search->includes, path);
    if (includes)
        return includes;
    includes = g_array_new(false, false, sizeof(Include));
    g_hash_table_insert(search->includes, (void *)path, includes);
    FOR_EACH_VALUE (const Directive, directive, source_directives(path)) {
        if (!directive_includes(directive))
            continue;
        Include include = {path, directive, .name = include_name(directive->rest).name};
        if (include.name)
            resolve(search, &include);
        else
            include.computed = names_own_macro(search->graph, directive->rest);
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
        if (!g_hash_table_add(seen, (void *)file))
            continue;
        FOR_EACH_VALUE (Include, include, search_includes(search, file)) {
            if (!include->directive->branch) {
                g_ptr_array_add(certain, include);
                strings_add(files, include->path, NULL);
            }
        }
    }
}

bool reach_is_certain(const Reach *reach, const char *path)
{
    FOR_EACH (const Include, include, reach->certain)
        if (include->path == path)
            return true;
    return false;
}

const Reach *search_reach(Search *search, const char *path)
{
    Reach *reach = g_hash_table_lookup(search->reaches, path);
    if (reach)
        return reach;
    reach = g_new(Reach, 1);
    *reach = (Reach){g_ptr_array_new(), g_hash_table_new(NULL, NULL), g_ptr_array_new(), g_ptr_array_new(), false};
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
            reach->computed |= include->computed;
            if (include->path)
                g_ptr_array_insert(pending, (int)end, (void *)include->path);
        }
    }
    return reach;
}

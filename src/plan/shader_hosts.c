#include "plan/shader_hosts.h"

#include "base/path.h"
#include "compare/pair_comments.h"
#include "plan/shader_records.h"
#include "text/outline.h"

/* Beyond these, a block's struct is not found, which is then reported. */
enum { MOST_CALLERS = 32, MOST_BETWEEN = 12, MOST_USERS = 3 };

struct ShaderHosts {
    const Project *project;
    const Programs *programs;
    const GPtrArray *naming;
    HostReaches *reaches;
    GPtrArray *callers;  /* Compilation: those that have a word of a graphics API */
    GHashTable *nearest; /* a source -> how near the nearest source is that names shaders, plus 1 */
    ProjectRecords records;
    GPtrArray *marked; /* the files that have a `kabicheck: pair` comment */
};

static bool calls_graphics(const char *file)
{
    const Source *source = source_get(file);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(source ? source->code : "", "\\b((?:gl|[vV]k|vma|I?D3D)\\w+|(?<=vk::)\\w+|\\w+(?=\\s*\\())",
                     words);
    FOR_EACH (const char, word, words)
        if (runtime_has_word(API_GRAPHICS, word) || runtime_has_word(API_DIRECT3D, word))
            return true;
    return false;
}

ShaderHosts *shader_hosts_new(const Project *project, const Programs *programs, const GPtrArray *naming)
{
    ShaderHosts *hosts = g_new(ShaderHosts, 1);
    *hosts = (ShaderHosts){.project = project,
                           .programs = programs,
                           .naming = naming,
                           .reaches = host_reaches_new(project->tree),
                           .callers = g_ptr_array_new(),
                           .nearest = g_hash_table_new(NULL, NULL),
                           .records = project_records_new(project->tree),
                           .marked = g_ptr_array_new()};
    FOR_EACH (Compilation, source, project->hosts)
        if (calls_graphics(source->file))
            g_ptr_array_add(hosts->callers, source);
    FOR_EACH (const char, file, project->tree->files)
        if (source_get(file) && strstr(source_get(file)->text, "kabicheck:"))
            strings_add(hosts->marked, file, NULL);
    return hosts;
}

void shader_hosts_free(ShaderHosts *hosts)
{
    host_reaches_free(hosts->reaches);
    g_ptr_array_unref(hosts->callers);
    g_hash_table_unref(hosts->nearest);
    project_records_clear(&hosts->records);
    g_ptr_array_unref(hosts->marked);
    g_free(hosts);
}

const HostReach *shader_hosts_reach(const ShaderHosts *hosts, const Compilation *source)
{
    return host_reach(hosts->reaches, source);
}

static bool reaches(const ShaderHosts *hosts, const Compilation *source, const char *file)
{
    return g_hash_table_contains(shader_hosts_reach(hosts, source)->files, file);
}

bool shader_hosts_names_shaders(const ShaderHosts *hosts, const Compilation *source)
{
    return g_ptr_array_find((GPtrArray *)hosts->naming, source, NULL);
}

/* Whether no source that names shaders is nearer to `other` than `source` is. */
static bool is_nearest(ShaderHosts *hosts, const Compilation *source, const Compilation *other)
{
    unsigned best = GPOINTER_TO_UINT(g_hash_table_lookup(hosts->nearest, other));
    FOR_EACH (const Compilation, rival, best ? NULL : hosts->naming)
        if (!sources_both_have_main(rival, other))
            best = MAX(best, sources_nearness(rival, other) + 1);
    g_hash_table_insert(hosts->nearest, (void *)other, GUINT_TO_POINTER(best));
    return !shader_hosts_names_shaders(hosts, other) && sources_nearness(source, other) + 1 >= best &&
           !programs_are_two(hosts->programs, source, other);
}

/* Whether `user` includes the header of the library's name, and has the name of one of its functions. */
static bool uses(const ShaderHosts *hosts, const Compilation *user, const Compilation *library)
{
    bool includes = false;
    FOR_EACH (const char, file, shader_hosts_reach(hosts, library)->namesakes)
        includes |= reaches(hosts, user, file);
    FOR_EACH_VALUE (const Declaration, declaration, includes ? outline_get(library->file)->declarations : NULL)
        if (declaration->is_function && g_hash_table_contains(outline_get(user->file)->words, declaration->name))
            return true;
    return false;
}

static bool add_once(GPtrArray *sources, const Compilation *source)
{
    FOR_EACH (const Compilation, known, sources)
        if (known->file == source->file)
            return false;
    g_ptr_array_add(sources, (void *)source);
    return true;
}

static int order_by_nearness(const void *a, const void *b, void *source)
{
    return (int)sources_nearness(source, *(Compilation *const *)b) -
           (int)sources_nearness(source, *(Compilation *const *)a);
}

/* The one that it calls. SDL_GPU and WebGPU take Vulkan's shaders. */
static GraphicsApi api_of(const Compilation *source)
{
    static const char *const signs[] = {[GRAPHICS_VULKAN] = "\\b([vV]k(::|[A-Z])|SDL_GPU|WGPU)\\w",
                                        [GRAPHICS_OPENGL] = "\\bgl[A-Z]\\w+\\s*\\(",
                                        [GRAPHICS_DIRECT3D] = "\\bI?D3D(1[012]|Compile)"};
    GraphicsApi found = GRAPHICS_UNKNOWN;
    for (GraphicsApi api = GRAPHICS_VULKAN; api <= GRAPHICS_DIRECT3D && source_get(source->file); api++) {
        if (!text_matches(source_get(source->file)->code, signs[api]))
            continue;
        if (found)
            return GRAPHICS_UNKNOWN;
        found = api;
    }
    return found;
}

/* A source that calls no API itself may come to a caller through another, such as a factory or a class of meshes. */
static void add_go_betweens(const ShaderHosts *hosts, const GPtrArray *callers, GPtrArray *sources)
{
    const Compilation *source = sources->pdata[0];
    unsigned most = MIN(sources->len + MOST_BETWEEN, MOST_CALLERS);
    FOR_EACH (const Compilation, other, hosts->project->hosts) {
        if (sources->len >= most || !uses(hosts, source, other) || shader_hosts_names_shaders(hosts, other) ||
            sources_both_have_main(source, other) || g_ptr_array_find((GPtrArray *)callers, other, NULL))
            continue;
        FOR_EACH (const Compilation, caller, callers) {
            if (uses(hosts, other, caller) && !shader_hosts_names_shaders(hosts, caller)) {
                add_once(sources, other);
                add_once(sources, caller);
            }
        }
    }
}

GPtrArray *shader_hosts_callers(ShaderHosts *hosts, const Compilation *source)
{
    GPtrArray *sources = g_ptr_array_new();
    g_autoptr(GPtrArray) callers = g_ptr_array_copy(hosts->callers, NULL, NULL);
    g_ptr_array_sort_with_data(callers, order_by_nearness, (void *)source);
    add_once(sources, source);
    GraphicsApi api = api_of(source);
    FOR_EACH (const Compilation, other, callers)
        if (sources->len < MOST_CALLERS && !sources_both_have_main(source, other) && uses(hosts, source, other))
            add_once(sources, other);
    FOR_EACH (const Compilation, other, callers)
        if (sources->len < MOST_CALLERS && is_nearest(hosts, source, other) &&
            (!api || !api_of(other) || api_of(other) == api))
            add_once(sources, other);
    if (!api)
        add_go_betweens(hosts, callers, sources);
    return sources;
}

bool shader_hosts_is_own(ShaderHosts *hosts, const Compilation *source, const Compilation *other)
{
    if (source->file == other->file)
        return true;
    FOR_EACH (const Compilation, rival, hosts->naming)
        if (rival != source && (is_nearest(hosts, rival, other) || uses(hosts, rival, other)))
            return false;
    return is_nearest(hosts, source, other);
}

static bool any_reaches(const ShaderHosts *hosts, const GPtrArray *sources, const char *file)
{
    FOR_EACH (const Compilation, source, sources)
        if (reaches(hosts, source, file))
            return true;
    return false;
}

static bool may_upload(const char *source, const char *header, const char *name)
{
    GHashTable *words = outline_get(source)->words;
    if (path_stem(source) == path_stem(header))
        return true;
    return g_hash_table_contains(words, intern("sizeof")) && g_hash_table_contains(words, name);
}

/* The sources that reach the file and may upload its struct, the nearest first; or else the nearest that reaches it. */
static GPtrArray *users_of(const ShaderHosts *hosts, const Compilation *near, const char *file, const char *name)
{
    GPtrArray *users = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (Compilation, source, hosts->project->hosts)
        if (!sources_both_have_main(near, source) && reaches(hosts, source, file))
            g_ptr_array_add(may_upload(source->file, file, name) ? users : others, source);
    g_ptr_array_sort_with_data(users, order_by_nearness, (void *)near);
    g_ptr_array_sort_with_data(others, order_by_nearness, (void *)near);
    if (!users->len && others->len)
        g_ptr_array_add(users, others->pdata[0]);
    return users;
}

/* A project of samples has many structs of one look, each for the shaders of its own sample. So a source that names
 * shaders itself, or that is nearer to another that does, is taken only if one uses the other, or if it lies beside
 * the source and its struct `is_better` than all that the sources have. */
static void add_users(ShaderHosts *hosts, const TextRecord *record, bool is_better, GPtrArray *sources)
{
    const Compilation *source = sources->pdata[0];
    g_autoptr(GPtrArray) users = users_of(hosts, source, record->file, record->name);
    unsigned added = 0;
    FOR_EACH (const Compilation, user, users)
        if (added < MOST_USERS &&
            (may_upload(user->file, record->file, record->name) || !any_reaches(hosts, sources, record->file)) &&
            (is_nearest(hosts, source, user) || uses(hosts, user, source) || uses(hosts, source, user) ||
             (is_better && path_folder(user->file) == path_folder(source->file)) ||
             (source->target && source->target == user->target)))
            added += add_once(sources, user);
}

static int order_records(const void *a, const void *b)
{
    const TextRecord *first = *(TextRecord *const *)a, *second = *(TextRecord *const *)b;
    return first->file != second->file ? strcmp(first->file, second->file) : g_strcmp0(first->name, second->name);
}

static void add_holders_of(ShaderHosts *hosts, const TextRecord *wanted, const GPtrArray *files, GPtrArray *sources)
{
    g_autoptr(GHashTable) likely = project_records_like(&hosts->records, wanted);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    unsigned known = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, likely);
    for (void *record, *count; g_hash_table_iter_next(&each, &record, &count);) {
        const char *file = ((const TextRecord *)record)->file;
        /* A header that the shader includes too may not have what the host uploads. */
        bool is_shared = file != files->pdata[0] && strings_contain(files, file);
        if (!is_shared && any_reaches(hosts, sources, file))
            known = MAX(known, GPOINTER_TO_UINT(count));
        g_ptr_array_add(found, record);
    }
    g_ptr_array_sort(found, order_records);
    FOR_EACH (const TextRecord, record, found) {
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(likely, record));
        if (count > known ||
            (count == known && !path_is_source(record->file) && any_reaches(hosts, sources, record->file)))
            add_users(hosts, record, count > known, sources);
    }
}

static void add_reacher(const ShaderHosts *hosts, const char *file, const char *name, GPtrArray *sources)
{
    g_autoptr(GPtrArray) users =
        any_reaches(hosts, sources, file) ? NULL : users_of(hosts, sources->pdata[0], file, name);
    if (users && users->len)
        add_once(sources, users->pdata[0]);
}

/* A pair that the user wrote works from any source. */
static void add_paired(const ShaderHosts *hosts, const char *text, const Selection *selection, GPtrArray *sources)
{
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    words_add(words, text);
    FOR_EACH (const char, file, hosts->marked) {
        g_autoptr(GArray) comments = pair_comments_in(file);
        FOR_EACH_VALUE (const PairComment, comment, comments)
            if (g_hash_table_contains(words, comment->name))
                add_reacher(hosts, file, NULL, sources);
    }
    FOR_EACH_VALUE (const TypePair, pair, selection->pairs)
        FOR_EACH (const TextRecord, record,
                  g_hash_table_contains(words, intern(pair->device)) ? hosts->records.all : NULL)
            if (record->name == name_last_word(pair->host))
                add_reacher(hosts, record->file, record->name, sources);
}

void shader_hosts_add_holders(ShaderHosts *hosts, const ShaderFiles *shader, const Selection *selection,
                              GPtrArray *sources)
{
    g_autoptr(GPtrArray) records = shader_records(shader);
    FOR_EACH (const TextRecord, wanted, records)
        add_holders_of(hosts, wanted, shader->files, sources);
    for (unsigned i = 0; i < shader->files->len; i++)
        add_paired(hosts, shader_file_text(shader, i), selection, sources);
}

const Compilation *shader_hosts_likeliest(ShaderHosts *hosts, const ShaderFiles *shader)
{
    g_autoptr(GPtrArray) records = shader_records(shader);
    const TextRecord *best = NULL;
    unsigned most = 0;
    FOR_EACH (const TextRecord, wanted, records) {
        g_autoptr(GHashTable) likely = project_records_like(&hosts->records, wanted);
        FOR_EACH (const TextRecord, record, g_hash_table_size(likely) ? hosts->records.all : NULL) {
            if (GPOINTER_TO_UINT(g_hash_table_lookup(likely, record)) > most) {
                most = GPOINTER_TO_UINT(g_hash_table_lookup(likely, record));
                best = record;
            }
        }
    }
    g_autoptr(GPtrArray) users =
        best ? users_of(hosts, &(Compilation){.file = shader->view->file}, best->file, best->name) : NULL;
    return users && users->len ? users->pdata[0] : NULL;
}

GraphicsApi shader_hosts_api(const GPtrArray *sources)
{
    FOR_EACH (const Compilation, source, sources)
        if (api_of(source))
            return api_of(source);
    return GRAPHICS_UNKNOWN;
}

#include "plan/shader_users.h"

#include "base/path.h"

/* A header that names a shader is read through at most so many of its includers. */
enum { MOST_INCLUDERS = 4 };

static void user_free(void *data)
{
    ShaderUser *user = data;
    g_array_unref(user->shaders);
    g_array_unref(user->missing);
    g_free(user);
}

GPtrArray *sources_reading(Project *project, const char *file)
{
    GPtrArray *sources = g_ptr_array_new();
    FOR_EACH (Compilation, own, (const GPtrArray *)g_hash_table_lookup(project->by_file, file))
        if (!sources->len)
            g_ptr_array_add(sources, compilation_is_for_device(own) ? project_as_host(project, file) : own);
    FOR_EACH (Compilation, source, sources->len ? NULL : project->hosts)
        if (reach_has(compilation_reach(source), file))
            g_ptr_array_insert(sources, path_stem(source->file) == path_stem(file) ? 0 : -1, source);
    g_ptr_array_set_size(sources, (int)MIN(sources->len, MOST_INCLUDERS));
    /* A source that the compile database leaves out is not built. */
    if (!sources->len && !path_is_source(file))
        g_ptr_array_add(sources, project_as_host(project, file));
    return sources;
}

typedef struct {
    Project *project;
    GPtrArray *users;
    GHashTable *by_file;
} Users;

static bool names_one_of(const ShaderUser *user, const GArray *shaders)
{
    FOR_EACH_VALUE (const NamedShader, own, user->shaders)
        FOR_EACH_VALUE (const NamedShader, other, shaders)
            if (own->path == other->path)
                return true;
    return false;
}

/* A header that lists shaders is there for the sources that load them, where those name them too. */
static GPtrArray *sources_loading(const Users *all, const char *file, const GArray *shaders)
{
    g_autoptr(GPtrArray) loading = g_ptr_array_new();
    FOR_EACH (const ShaderUser, user, path_is_source(file) ? NULL : all->users)
        if (reach_has(compilation_reach(user->source), file) && names_one_of(user, shaders))
            g_ptr_array_add(loading, (void *)user->source);
    return loading->len ? g_steal_pointer(&loading) : sources_reading(all->project, file);
}

static void add_naming_file(Users *all, const char *file, const GArray *shaders, const GArray *missing)
{
    g_autoptr(GPtrArray) sources = sources_loading(all, file, shaders);
    FOR_EACH (const Compilation, source, sources) {
        ShaderUser *user = g_hash_table_lookup(all->by_file, source->file);
        if (!user) {
            user = g_new(ShaderUser, 1);
            *user = (ShaderUser){.source = source,
                                 .shaders = g_array_new(false, false, sizeof(NamedShader)),
                                 .missing = g_array_new(false, false, sizeof(MissingShader))};
            g_ptr_array_add(all->users, user);
            g_hash_table_insert(all->by_file, (void *)source->file, user);
        }
        g_array_append_vals(user->shaders, shaders->data, shaders->len);
        g_array_append_vals(user->missing, missing->data, missing->len);
    }
}

/* The user's word replaces our guesses, and stands for the names that led nowhere. */
static void add_configured(Users *all, const GArray *pairs)
{
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(MissingShader));
    FOR_EACH_VALUE (const FilePair, pair, pairs) {
        ShaderUser *user = g_hash_table_lookup(all->by_file, pair->host);
        for (unsigned i = user ? user->shaders->len : 0; i-- > 0;) {
            NamedShader *named = &g_array_index(user->shaders, NamedShader, i);
            bool is_given = false;
            FOR_EACH_VALUE (const FilePair, other, named->is_guess ? pairs : NULL)
                is_given |= other->host == pair->host && other->device == named->path;
            named->is_guess &= !is_given;
            if (named->is_guess)
                g_array_remove_index(user->shaders, i);
        }
        if (user)
            g_array_set_size(user->missing, 0);
        const ShaderLanguage *language = shader_language_of_file(pair->device);
        NamedShader shader = {.path = pair->device, .language = language ? language : glsl_language};
        g_autoptr(GArray) shaders = g_array_new(false, false, sizeof(NamedShader));
        g_array_append_val(shaders, shader);
        add_naming_file(all, pair->host, shaders, none);
    }
}

static bool is_bare_word(const NamedShader *shader)
{
    return !shader->span && shader->mention && !strpbrk(shader->mention, "._/");
}

/* "Render" may be any label, and is no name for the Render.hlsl that a source nearer to it names in full. */
static void drop_labels(const GPtrArray *users)
{
    g_autoptr(GHashTable) in_full = table_of_lists();
    FOR_EACH (const ShaderUser, user, users)
        FOR_EACH_VALUE (const NamedShader, shader, user->shaders)
            if (!is_bare_word(shader))
                table_add_under(in_full, shader->path, user->source->file);
    FOR_EACH (const ShaderUser, user, users) {
        for (unsigned i = user->shaders->len; i-- > 0;) {
            const NamedShader *shader = &g_array_index(user->shaders, NamedShader, i);
            bool is_label = false;
            FOR_EACH (const char, other,
                      is_bare_word(shader) ? (const GPtrArray *)g_hash_table_lookup(in_full, shader->path) : NULL)
                is_label |= files_nearness(other, shader->path) > files_nearness(user->source->file, shader->path);
            if (is_label)
                g_array_remove_index(user->shaders, i);
        }
    }
}

static int sources_first(const void *a, const void *b)
{
    return path_is_source(*(const char *const *)b) - path_is_source(*(const char *const *)a);
}

GPtrArray *shader_users_find(Project *project)
{
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    g_autoptr(ShaderIndex) index = shader_index_new(project->tree);
    Users all = {.project = project, .users = g_ptr_array_new_with_free_func(user_free), .by_file = by_file};
    g_autoptr(GPtrArray) files = g_ptr_array_copy(project->tree->files, NULL, NULL);
    g_ptr_array_sort(files, sources_first);
    FOR_EACH (const char, file, files) {
        g_autoptr(GArray) shaders = g_array_new(false, false, sizeof(NamedShader));
        g_autoptr(GArray) missing = g_array_new(false, false, sizeof(MissingShader));
        if (!project_excludes(project, file))
            shaders_named_in(index, file, shaders, missing);
        if (shaders->len || missing->len)
            add_naming_file(&all, file, shaders, missing);
    }
    drop_labels(all.users);
    add_configured(&all, project->settings->config->shaders);
    return all.users;
}

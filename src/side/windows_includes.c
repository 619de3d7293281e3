#include "side/windows_includes.h"

#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "jobs/store.h"
#include "text/include_path.h"

const char *windows_path_key(const char *path)
{
    g_autofree char *small = g_strdelimit(g_ascii_strdown(path, -1), "\\", '/');
    return intern(small);
}

static const char *entry_in_any_case(const char *folder, const char *name)
{
    if (path_exists(path_join(folder, name)))
        return path_join(folder, name);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));)
        if (g_ascii_strcasecmp(entry, name) == 0)
            return path_join(folder, entry);
    return NULL;
}

static const char *file_in_any_case(const char *folder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    const char *path = folder;
    for (char **part = parts; path && *part; part++)
        path = entry_in_any_case(path, *part);
    return path && path_is_file(path) ? path_real(path) : NULL;
}

void windows_includes_respell(WindowsIncludes *includes, const char *folder, const char *name, const char *file)
{
    g_autofree char *written = g_canonicalize_filename(name, folder);
    g_autoptr(json_t) entry = json_pack("{ssssss}", "type", "file", "name", written, "external-contents", file);
    g_autofree char *text = entry ? json_dumps(entry, JSON_COMPACT) : NULL;
    if (text && !strstr(includes->respelt->str, text))
        g_string_append_printf(includes->respelt, "%s,\n", text);
}

static const char *find(WindowsIncludes *includes, IncludeName include, const char *beside, const GPtrArray *folders)
{
    const char *file = include_file(include, beside, folders);
    g_autoptr(GPtrArray) searched = g_ptr_array_new();
    if (include.quoted)
        strings_add(searched, beside, NULL);
    strings_extend(searched, folders);
    for (unsigned i = 0; !file && i < searched->len; i++) {
        file = file_in_any_case(searched->pdata[i], include.name);
        if (file)
            windows_includes_respell(includes, searched->pdata[i], include.name, file);
    }
    return file;
}

WindowsIncludes windows_includes(const char *file, const GPtrArray *folders, const GPtrArray *system)
{
    WindowsIncludes includes = {.files = g_ptr_array_new(), .missing = g_ptr_array_new(), .respelt = g_string_new("")};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    strings_add(includes.files, file, NULL);
    g_hash_table_add(seen, (void *)file);
    FOR_EACH (const char, includer, includes.files) {
        FOR_EACH_VALUE (const Directive, directive, source_directives(includer)) {
            IncludeName include = directive_includes(directive) ? include_name(directive->rest) : (IncludeName){0};
            if (!include.name)
                continue;
            g_autofree char *name = g_strdelimit(g_strdup(include.name), "\\", '/');
            include.name = intern(name);
            if (!include.quoted && !g_hash_table_add(seen, (void *)include.name))
                continue;
            const char *found = find(&includes, include, path_folder(includer), folders);
            includes.has_backslash |= found && strchr(include_name(directive->rest).name, '\\');
            if (!found)
                strings_add_once(includes.missing, include.name);
            else if (!path_is_within_any(found, system) && g_hash_table_add(seen, (void *)found))
                strings_add(includes.files, found, NULL);
        }
    }
    return includes;
}

/* Its path is a part of a job's key, so the same overlay has the same path in every run. */
static const char *write_overlay(const char *text)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, text, NULL);
    const char *path = store_path(store_key(parts), "yaml");
    if (path && (path_exists(path) || g_file_set_contents(path, text, -1, NULL)))
        return path;
    const char *folder = scratch_folder(NULL);
    return folder ? scratch_write(folder, "overlay.yaml", text, NULL) : NULL;
}

void windows_includes_add_arguments(const WindowsIncludes *includes, GPtrArray *arguments)
{
    /* With this, clang takes a backslash for a slash. */
    strings_add(arguments, "-fms-extensions", NULL);
    const char *overlay =
        includes->respelt->len
            ? write_overlay(intern_format("{\"version\": 0, \"roots\": [\n%s]}\n", includes->respelt->str))
            : NULL;
    if (overlay)
        strings_add(arguments, "-ivfsoverlay", overlay, NULL);
}

void windows_includes_clear(WindowsIncludes *includes)
{
    g_ptr_array_unref(includes->files);
    g_ptr_array_unref(includes->missing);
    g_string_free(includes->respelt, true);
}

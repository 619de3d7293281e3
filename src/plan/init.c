#include "plan/init.h"

#include "base/path.h"
#include "base/replace.h"
#include "plan/shaders.h"
#include "plan/sides.h"
#include "text/outline.h"

enum { MOST_LISTED = 20 };

static const char template[] =
    "# Settings for kabicheck; see kabicheck.yaml(5). Paths are from this folder. What is commented out is optional.\n"
    "version: %d\n"
    "\n"
    "# What to check. By default: every device source, with the headers that it reaches. %s\n"
    "# files:\n%s"
    "# exclude: [third_party]\n"
    "#\n"
    "# %s\n"
    "%s"
    "\n"
    "# Each source's compiler, flags and architectures. %s\n"
    "# database: %s\n"
    "\n"
    "# By default, each source has the sides of its language.\n"
    "# sides: [%s]\n"
    "\n"
    "# Flags for every side. %s\n"
    "# flags:\n%s%s"
    "\n"
    "# Flags for one side, or for the groups cpu, gpu, cuda and hip.\n"
    "# side-flags:\n"
    "#   gpu: [-DON_DEVICE]\n"
    "\n"
    "# Host files whose device half is another file, and structs that are a kernel's argument buffer.\n"
    "# device-files: {src/params.h: src/kernels.cl}\n"
    "# launches: {render: RenderArguments}\n"
    "\n"
    "# Shaders that no string of a host's names.%s\n"
    "\n"
    "# What cannot be checked fails the run. To accept today's gaps, so that only a new one fails, run\n"
    "# 'kabicheck --write-baseline .kabicheck-baseline' and take the '#' off the next line.\n"
    "# baseline: .kabicheck-baseline\n"
    "\n"
    "# Differences that are known.\n"
    "# ignore-types: ['detail::*']\n"
    "# severity: {not-copyable: error}\n"
    "\n"
    "# Settings for some paths.\n"
    "# overrides:\n"
    "#   - paths: [examples]\n"
    "#     flags: [-DEXAMPLE]\n";

/* A JSON string is one in YAML too, and keeps a file's name from ending the comment. */
static const char *quoted(const char *text)
{
    g_autoptr(json_t) json = json_text(text);
    g_autofree char *dumped = json_dumps(json, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    return text_matches(text, "\\A[-\\w][-\\w./+]*\\z") ? text : intern(dumped);
}

static const char *listed(const GPtrArray *items, const char *lead)
{
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 0; i < MIN(items->len, MOST_LISTED); i++)
        g_string_append_printf(text, "%s%s\n", lead, quoted(items->pdata[i]));
    if (items->len > MOST_LISTED)
        g_string_append_printf(text, "#   # and %u more\n", items->len - MOST_LISTED);
    return intern(text->str);
}

typedef struct {
    GPtrArray *files, *sides, *flags, *missing;
} Found;

static void add_folders(const Project *project, const Compilation *source, GPtrArray *flags)
{
    const char *root = project->tree->root;
    FOR_EACH (const Include, include, compilation_reach(source)->includes)
        if (include->folder)
            strings_add_once(
                flags, intern_format("-I%s", include->folder == root ? "." : tree_relative(root, include->folder)));
}

static void look_at(const Planner *planner, const Compilation *source, const Found *found)
{
    const char *root = planner->project->tree->root;
    g_autoptr(GPtrArray) names = sides_for_source(planner, source, source->file);
    strings_add_once(found->files, tree_relative(root, source->file));
    FOR_EACH (const char, name, names)
        strings_add_once(found->sides, name);
    add_folders(planner->project, source, found->flags);
    FOR_EACH (const Include, include, compilation_reach(source)->certain)
        if (include->missing)
            strings_add_once(found->missing, include->name);
}

static bool declares_type(const char *file)
{
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
        if (declaration->is_type)
            return true;
    return false;
}

/* Gives their paths from the root, and adds the folders in which their host sources find them. */
static GPtrArray *shared_headers(const Project *project, GPtrArray *flags)
{
    static const Programs *programs;
    programs = programs_new(project);
    GPtrArray *headers = g_ptr_array_new();
    FOR_EACH (const char, file, project->tree->files) {
        const GPtrArray *hosts = g_hash_table_lookup(programs->hosts, file);
        if (!hosts || !g_hash_table_contains(programs->devices, file) || !declares_type(file))
            continue;
        strings_add(headers, tree_relative(project->tree->root, file), NULL);
        add_folders(project, hosts->pdata[0], flags);
    }
    return headers;
}

static const char *unnamed_shaders(const Planner *planner)
{
    g_autoptr(GArray) pairs = shaders_suggest(planner);
    const char *root = planner->project->tree->root, *host = NULL;
    g_autoptr(GString) text = g_string_new(" These hosts have structs like their blocks.\nshaders:");
    FOR_EACH_VALUE (const FilePair, pair, pairs) {
        if (pair->host != host)
            g_string_append_printf(text, "\n  %s:", quoted(tree_relative(root, pair->host)));
        g_string_append_printf(text, "\n    - %s", quoted(tree_relative(root, pair->device)));
        host = pair->host;
    }
    return host ? intern(text->str) : "\n# shaders: {src/renderer.cpp: ['shaders/*.comp']}";
}

bool init_write(GString *out, const Settings *settings, Project *project, GError **error)
{
    const Planner *planner = &(Planner){.settings = settings, .project = project};
    const char *path = settings->config_file ? settings->config_file : path_join(project->tree->root, CONFIG_NAME);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    strings_add(sides, side_kinds[0].name, NULL);
    FOR_EACH (const Compilation, source, project->devices)
        look_at(planner, source, &(Found){files, sides, flags, missing});
    g_autoptr(GPtrArray) headers = shared_headers(project, flags);
    const char *database =
        project->database ? tree_relative(planner->project->tree->root, path_folder(project->database)) : "build";
    g_autofree char *text = g_strdup_printf(
        template, CONFIG_VERSION, files->len ? "These were found." : "None was found.", listed(files, "#   - "),
        headers->len ? "Hosts and devices share these headers. Listing them under 'files' instead is quicker, and "
                       "checks no kernel."
                     : "No header with a struct was found that both a host source and a device source include.",
        listed(headers, "#   - "), project->database ? "This one was found." : "None was found.",
        quoted(*database ? database : "."), strings_join(sides, ", "),
        flags->len ? "These folders are found without them." : "No folder had to be found.", listed(flags, "#   - "),
        listed(missing, "#   # Add -I with the folder of "), unnamed_shaders(planner));
    if (!file_replace(path, text, strlen(text), error))
        return false;
    g_string_append(out, intern_format("wrote %s: %u device source%s, %u shared header%s%s\n", path_relative(path),
                                       files->len, plural(files->len), headers->len, plural(headers->len),
                                       missing->len ? intern_format("; it still needs the folder of '%s'",
                                                                    (const char *)missing->pdata[0])
                                                    : ""));
    g_string_append(out,
                    "if a run leaves crossings unchecked, 'kabicheck --write-baseline .kabicheck-baseline' and the "
                    "file's 'baseline' line accept them\n");
    return true;
}

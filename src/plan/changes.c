#include "plan/changes.h"

#include "base/path.h"
#include "plan/bystanders.h"
#include "plan/edited_files.h"
#include "plan/lone_host.h"
#include "plan/named_edits.h"
#include "plan/offers.h"
#include "plan/peers.h"
#include "plan/prefix.h"
#include "project/git.h"
#include "project/glob.h"
#include "text/outline.h"

struct Changes {
    const Planner *planner;
    GPtrArray *edited;
    GHashTable *names;      /* of the edited files, without their folders */
    GHashTable *includable; /* those that a macro may name */
    GHashTable *touched;    /* a file or a Compilation -> the edited file that bears on it, or NULL */
    GHashTable *starts;     /* the folders in or below which a source defines main() */
    GPtrArray *reached_hosts, *reached_devices; /* Compilation: those that read an edited file */
    GPtrArray *deleted;                         /* the edited sources that are gone */
    GPtrArray *folders;                         /* those of the programs that the edit reaches */
    GPtrArray *programs;                        /* as changes_programs() gives them */
    const NamedEdits *named; /* edits that are not in `edited`, and count only where their names stand; or NULL */
};

/* An edited file may be new or gone, so a name is enough: in an #include, in __has_include, or in a macro for either.
 */
static const char *named_in(const Changes *changes, const Compilation *source, const char *file)
{
    FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
        FOR_EACH (const char, edited, changes->edited) {
            if (include->computed && g_hash_table_contains(changes->includable, edited))
                return edited;
            if (include->name && g_hash_table_contains(changes->names, path_name(include->name)) &&
                path_name(include->name) == path_name(edited) && (!include->path || !path_exists(edited)))
                return edited;
        }
    }
    FOR_EACH_VALUE (const Directive, directive, source_directives(file)) {
        if (directive_includes(directive) || !strpbrk(directive->rest, "\"<"))
            continue;
        FOR_EACH (const char, edited, changes->edited)
            if (strstr(directive->rest, path_name(edited)))
                return edited;
    }
    return NULL;
}

static const char *edit_of_file(const Changes *changes, const Compilation *source, const char *file)
{
    const char *key = intern_format("%p %p", (void *)source->search, (const void *)file);
    void *found = NULL;
    if (g_hash_table_lookup_extended(changes->touched, key, NULL, &found))
        return found;
    FOR_EACH (char, edited, changes->edited)
        if (path_is_within(file, edited)) /* a submodule is named by its folder */
            found = edited;
    if (!found)
        found = (void *)named_in(changes, source, file);
    g_hash_table_insert(changes->touched, (void *)key, found);
    return found;
}

static const char *edit_of_files(const Changes *changes, const Compilation *source, const GPtrArray *files)
{
    const char *edit = NULL;
    for (unsigned i = 0; i < files->len && !edit; i++)
        edit = edit_of_file(changes, source, files->pdata[i]);
    return edit;
}

static const char *edit_of_source(const Changes *changes, const Compilation *source)
{
    void *edit = NULL;
    if (g_hash_table_lookup_extended(changes->touched, source, NULL, &edit))
        return edit;
    edit = (void *)edit_of_files(changes, source, compilation_reach(source)->files);
    if (!edit && changes->named && named_edits_reach(changes->named, compilation_reach(source)->files))
        edit = changes->named->headers->pdata[0];
    g_hash_table_insert(changes->touched, (void *)source, edit);
    return edit;
}

static void add_reach(const Compilation *source, const char *file, GHashTable *files)
{
    FOR_EACH (char, reached, search_reach(source->search, file)->files)
        g_hash_table_add(files, reached);
}

static void add_prefix_files(const Compilation *source, GHashTable *headers, GHashTable *files)
{
    FOR_EACH (const char, forced, search_forced(source->search))
        add_reach(source, forced, files);
    const GArray *includes = search_includes(source->search, source->file);
    for (unsigned i = 0, length = prefix_length(source, headers); i < length; i++)
        if (g_array_index(includes, Include, i).path)
            add_reach(source, g_array_index(includes, Include, i).path, files);
}

/* What a source includes after the last of the headers has no bearing on them. */
static const char *edit_of_prefix(const Changes *changes, const Compilation *source, GHashTable *headers)
{
    if (!edit_of_source(changes, source))
        return NULL;
    g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
    g_hash_table_add(set, (void *)source->file);
    add_prefix_files(source, headers, set);
    g_autoptr(GPtrArray) files = strings_of_set(set);
    if (changes->named && named_edits_reach_headers(changes->named, files, headers))
        return changes->named->headers->pdata[0];
    return edit_of_files(changes, source, files);
}

/* The sources (Compilation) besides its own of which all counts for a device source. */
static GPtrArray *whole_sources(const Planner *planner, const Compilation *device)
{
    GPtrArray *sources = hosts_tied_to(planner, device);
    g_ptr_array_extend_and_steal(sources, peers_of(planner, device));
    return sources;
}

/* Sources are paired with the nearest that includes a header or defines a name, and no text says what an edited one had
 * before. Gives the edit of a source that is nearer to `end` than `other` is, and so may have stood in its place. */
static const char *edit_of_nearer(const Changes *changes, const Compilation *end, const Compilation *other,
                                  const GPtrArray *reached)
{
    unsigned nearness = sources_nearness(end, other);
    FOR_EACH (const Compilation, source, reached)
        if (source->file != end->file && sources_nearness(source, end) > nearness)
            return edit_of_source(changes, source);
    FOR_EACH (const char, file, changes->deleted) {
        Compilation deleted = *end;
        deleted.file = file;
        if (sources_nearness(&deleted, end) > nearness)
            return file;
    }
    return NULL;
}

static const char *edit_of_pairing(const Changes *changes, const Compilation *host, const Compilation *device)
{
    const char *edit = edit_of_nearer(changes, device, host, changes->reached_hosts);
    return edit ? edit : edit_of_nearer(changes, host, device, changes->reached_devices);
}

/* An edit that is committed already may be any of the file's past ones. Its history may be cut short, so a likely
 * host is then taken to have lost one. */
static bool may_have_lost_include(const Changes *changes, const char *file, const Compilation *device)
{
    enum { STAGED, UNSTAGED, COMMITTED };
    const char *const ways[][9] = {[STAGED] = {"diff-index", "-pU0", "--cached", "HEAD", "--", file, NULL},
                                   [UNSTAGED] = {"diff-index", "-pU0", "HEAD", "--", file, NULL},
                                   [COMMITTED] = {"log", "-pU0", "--format=", "--no-ext-diff", "--no-textconv",
                                                  "--no-show-signature", "--", file, NULL}};
    bool is_known = false;
    for (size_t i = STAGED; i <= (is_known ? UNSTAGED : COMMITTED); i++) {
        g_autoptr(GString) difference = git_output(changes->planner->plan->root, NULL, ways[i], NULL);
        if (difference && text_matches(difference->str, "^-\\s*#|^[-+].*(/\\*|\\*/)"))
            return true;
        is_known |= i != COMMITTED && difference && difference->len;
    }
    return !is_known && (path_has_extension(device->file, "cl") || path_folder(file) == path_folder(device->file));
}

/* Once no host includes a device's headers, a plain host may read them as the device does. */
static const char *edit_of_last_host(const Changes *changes, const Compilation *device)
{
    if (compilation_reach(device)->files->len < 2 || !changes_reach_program(changes, device->file) ||
        !lone_host_may_serve(changes->planner, device))
        return NULL;
    g_autoptr(GPtrArray) edits = g_ptr_array_copy(changes->deleted, NULL, NULL);
    FOR_EACH (const Compilation, host, changes->reached_hosts)
        strings_add_once(edits, edit_of_source(changes, host));
    FOR_EACH (const char, edit, edits)
        if (may_have_lost_include(changes, edit, device))
            return edit;
    return NULL;
}

static const char *edit_of_device(const Changes *changes, const Compilation *device)
{
    const char *edit = edit_of_source(changes, device);
    if (edit)
        return edit;
    /* Where a macro names an include, any of the project's headers may be shared. */
    const Programs *programs = changes->planner->programs;
    GHashTable *headers = compilation_reach(device)->computed ? programs->hosts : compilation_reach(device)->set;
    g_autoptr(GArray) sharers = programs_sharers(programs, device, headers);
    FOR_EACH_VALUE (const Sharer, sharer, sharers) {
        if (!edit)
            edit = edit_of_prefix(changes, sharer->source, sharer->headers);
        if (!edit)
            edit = edit_of_pairing(changes, sharer->source, device);
    }
    if (!sharers->len)
        edit = edit_of_last_host(changes, device);
    g_autoptr(GPtrArray) others = whole_sources(changes->planner, device);
    FOR_EACH (const Compilation, other, others) {
        if (!edit)
            edit = edit_of_source(changes, other);
        if (!edit)
            edit = edit_of_nearer(changes, other, device, changes->reached_hosts);
        if (!edit)
            edit = edit_of_nearer(changes, other, device, changes->reached_devices);
    }
    return edit;
}

/* The calls of a source that the configuration does not list count only as those of a kernel that is checked. */
static const char *edit_of_unlisted_caller(const Changes *changes, const Compilation *device)
{
    const Planner *planner = changes->planner;
    const GPtrArray *globs = planner->settings->config->files;
    if (!globs->len)
        return NULL;
    g_autoptr(GPtrArray) naming = programs_naming(planner->programs, device);
    const GPtrArray *const lists[] = {changes->reached_hosts, changes->reached_devices};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const Compilation, source, lists[i])
            if (!globs_cover(globs, tree_relative(planner->plan->root, source->file)) &&
                (g_ptr_array_find(naming, source, NULL) || changes_reach_program(changes, device->file)))
                return edit_of_source(changes, source);
    return NULL;
}

static const char *edit_of_target(const Changes *changes, const Target *target)
{
    const char *edit = target->device ? edit_of_device(changes, target->device) : NULL;
    if (!edit && target->device)
        edit = edit_of_unlisted_caller(changes, target->device);
    if (edit || target_is_source(target))
        return edit;
    g_autoptr(GHashTable) header = g_hash_table_new(NULL, NULL);
    g_hash_table_add(header, (void *)target->file);
    FOR_EACH (const Compilation, source, g_hash_table_lookup(changes->planner->programs->devices, target->file))
        if (!edit && !target->device)
            edit = edit_of_prefix(changes, source, header);
    return edit ? edit : edit_of_device(changes, project_as_device(changes->planner->project, target->file));
}

/* A macro may put any header's name together. The name of another file, such as a README, would have to stand in one.
 */
static bool may_be_computed(const Project *project, const char *file)
{
    if (tree_is_code(file))
        return !path_is_source(file);
    g_autoptr(GPtrArray) definitions = tree_definitions(project->tree);
    FOR_EACH (const Directive, definition, definitions)
        if (strstr(definition->rest, path_name(file)))
            return true;
    return strstr(project->graph->macro_flags->str, path_name(file)) != NULL;
}

static void find_starts(Changes *changes)
{
    FOR_EACH (const Compilation, source, changes->planner->programs->mains) {
        const char *folder = path_folder(source->file);
        while (g_hash_table_add(changes->starts, (void *)folder))
            folder = path_folder(folder);
    }
}

/* The nearest folder around the file that holds the start of a program. A library's is that of all its users. */
static const char *program_folder(const Changes *changes, const char *file)
{
    const char *folder = path_folder(file);
    while (strlen(folder) > 1 && !g_hash_table_contains(changes->starts, folder))
        folder = path_folder(folder);
    return folder;
}

bool changes_reach_program(const Changes *changes, const char *file)
{
    if (!changes)
        return true;
    const char *own = program_folder(changes, file);
    FOR_EACH (const char, folder, changes->folders)
        if (path_is_within(own, folder) || path_is_within(folder, own))
            return true;
    return false;
}

static void find_programs(Changes *changes)
{
    const Project *project = changes->planner->project;
    g_autoptr(GPtrArray) sources = g_ptr_array_copy(project->devices, NULL, NULL);
    g_ptr_array_extend(sources, project->hosts, NULL, NULL);
    find_starts(changes);
    FOR_EACH (Compilation, source, sources) {
        if (!edit_of_source(changes, source))
            continue;
        g_ptr_array_add(compilation_is_for_device(source) ? changes->reached_devices : changes->reached_hosts, source);
        strings_add_once(changes->folders, program_folder(changes, source->file));
    }
    FOR_EACH (const char, file, changes->edited)
        if (tree_is_code(file) && !g_hash_table_contains(changes->planner->programs->hosts, file) &&
            !g_hash_table_contains(changes->planner->programs->devices, file))
            strings_add_once(changes->folders, program_folder(changes, file));
    strings_extend(changes->programs, changes->edited);
    FOR_EACH (const Compilation, source, sources)
        if (changes_reach_program(changes, source->file))
            strings_add(changes->programs, source->file, NULL);
}

/* Takes `edited`. */
static Changes *changes_of_files(const Planner *planner, GPtrArray *edited)
{
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){.planner = planner,
                         .edited = edited,
                         .names = g_hash_table_new(NULL, NULL),
                         .includable = g_hash_table_new(NULL, NULL),
                         .touched = g_hash_table_new(NULL, NULL),
                         .starts = g_hash_table_new(NULL, NULL),
                         .reached_hosts = g_ptr_array_new(),
                         .reached_devices = g_ptr_array_new(),
                         .deleted = g_ptr_array_new(),
                         .folders = g_ptr_array_new(),
                         .programs = g_ptr_array_new()};
    FOR_EACH (char, file, changes->edited) {
        g_hash_table_add(changes->names, (void *)path_name(file));
        if (path_is_source(file) && !path_exists(file))
            strings_add(changes->deleted, file, NULL);
        if (planner->project->graph->has_all_macros && may_be_computed(planner->project, file))
            g_hash_table_add(changes->includable, file);
    }
    find_programs(changes);
    return changes;
}

static void changes_free(Changes *changes)
{
    GHashTable *const tables[] = {changes->names, changes->includable, changes->touched, changes->starts};
    GPtrArray *const lists[] = {changes->edited,  changes->reached_hosts, changes->reached_devices,
                                changes->deleted, changes->folders,       changes->programs};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(changes);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

Changes *changes_new(const Planner *planner)
{
    GPtrArray *edited = edited_files(planner);
    return edited ? changes_of_files(planner, edited) : NULL;
}

const GPtrArray *changes_files(const Changes *changes)
{
    return changes ? changes->edited : NULL;
}

const GPtrArray *changes_programs(const Changes *changes)
{
    return changes ? changes->programs : NULL;
}

static void spare_bystanders(const Changes *changes, GArray *targets)
{
    g_auto(NamedEdits) named = named_edits_find(changes->planner);
    if (!named.headers->len)
        return;
    GPtrArray *edited = g_ptr_array_new();
    FOR_EACH (const char, file, changes->edited)
        if (!strings_contain(named.headers, file))
            strings_add(edited, file, NULL);
    g_autoptr(Changes) others = changes_of_files(changes->planner, edited);
    /* The names count only from here on, since they change no source's partners. */
    others->named = &named;
    g_hash_table_remove_all(others->touched);
    g_autoptr(GHashTable) bystanders = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Target, target, targets) {
        FOR_EACH (const char, name, named.names)
            target->has_edited_name |= g_hash_table_contains(outline_get(target->file)->words, name);
        if (target_is_source(target) && !edit_of_target(others, target) &&
            !named_edits_reach_structs(&named, target->device))
            g_hash_table_add(bystanders, (void *)target->device);
    }
    if (g_hash_table_size(bystanders))
        bystanders_leave_out(changes->planner, &named, bystanders, targets);
}

void changes_keep_affected(Changes *changes, GArray *targets)
{
    if (!changes)
        return;
    unsigned kept = 0;
    FOR_EACH_VALUE (Target, target, targets) {
        const char *edit = edit_of_target(changes, target);
        if (!edit)
            continue;
        target->reason = edit == target->file ? "it was edited" : intern_format("'%s' was edited", path_relative(edit));
        g_array_index(targets, Target, kept++) = *target;
    }
    g_array_set_size(targets, kept);
    spare_bystanders(changes, targets);
}

#include "link/callees.h"

#include "base/path.h"
#include "link/embedded.h"
#include "plan/callers.h"
#include "plan/sides.h"
#include "settings/sides.h"
#include "side/c/flow.h"
#include "text/source.h"

/* A program may be built in many ways, and each costs a scan. */
enum { MOST_BUILDS = 8, BY_FILE_NAME = 1 << 20, BY_PATH = 1 << 21, BY_STEM = 1 << 19 };

struct Callees {
    Planner *planner;
    const GPtrArray *hosts, *devices, *programs;
    GHashTable *builds;     /* identity -> Build */
    GHashTable *candidates; /* Handle -> GArray of Candidate, the likeliest first */
};

/* A device source or a string that may have a kernel. */
typedef struct {
    const Readable *readable; /* for a string, the host source */
    const Program *embedded;  /* NULL for a device source */
    unsigned rank;
} Candidate;

/* One text with one set of definitions. */
typedef struct {
    GPtrArray *views; /* View: the first that can be scanned serves */
    const Program *embedded;
    bool is_scanned;
    FlowScan scan;
    const char *side;
} Build;

Readable *readable_of_source(const Planner *planner, const Compilation *source)
{
    return g_memdup2(&(Readable){source->file, source, source->file, sides_for_source(planner, source, source->file)},
                     sizeof(Readable));
}

Readable *readable_of_file(const Planner *planner, const char *file, const char *checked_file, const char *device_file)
{
    return g_memdup2(&(Readable){file, NULL, checked_file, sides_for_file(planner, checked_file, device_file)},
                     sizeof(Readable));
}

Side *readable_side(const Planner *planner, const Readable *readable, const char *name)
{
    if (readable->compilation)
        return side_for_source(planner, name, readable->compilation, readable->checked_file);
    Side *side = settings_side(planner->settings, name, readable->checked_file, readable->file);
    if (planner->project)
        side_add_found_folders(side, project_as_device(planner->project, readable->file));
    return side;
}

static void build_free(void *data)
{
    /* The definitions of kernels point into the flows, so those stay for the run. */
    static GSList *flows;
    Build *build = data;
    flows = g_slist_prepend(flows, (void *)build->scan.flow);
    g_ptr_array_unref(build->views);
    g_free(build);
}

Callees *callees_new(Planner *planner, const GPtrArray *hosts, const GPtrArray *devices, const GPtrArray *programs)
{
    Callees callees = {planner,
                       hosts,
                       devices,
                       programs,
                       g_hash_table_new_full(NULL, NULL, NULL, build_free),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return g_memdup2(&callees, sizeof callees);
}

void callees_free(Callees *callees)
{
    g_hash_table_unref(callees->builds);
    g_hash_table_unref(callees->candidates);
    g_free(callees);
}

GPtrArray *options_definitions(const char *options)
{
    GPtrArray *flags = g_ptr_array_new();
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(options, NULL, &words, NULL))
        return flags;
    for (char **word = words; *word; word++) {
        const char *flag = *word;
        if ((g_str_equal(flag, "-D") || g_str_equal(flag, "-U")) && word[1])
            flag = intern_format("%s%s", flag, *++word);
        if (g_str_has_prefix(flag, "--define-macro="))
            flag = intern_format("-D%s", strchr(flag, '=') + 1);
        if (text_matches(flag, "\\A(-[DU]\\w+(=[^\\x00-\\x1f]*)?|-cl-std=CL(1\\.[012]|2\\.0|3\\.0))\\z"))
            strings_add(flags, flag, NULL);
    }
    return flags;
}

static const Readable *host_of(const Callees *callees, const Handle *handle)
{
    FOR_EACH (const Readable, host, callees->hosts)
        if (host->file == handle->source)
            return host;
    return NULL;
}

/* "fill" for "fill<int>", "ns::fill" and "_ZN2ns4fillEPf". */
static const char *word_of(const char *name)
{
    if (!g_str_has_prefix(name, "_Z"))
        return name_last_word(name);
    const char *at = name + strcspn(name, "0123456789"), *word = name;
    for (bool more = true; more && g_ascii_isdigit(*at); more = name[2] == 'N') {
        char *start = NULL;
        size_t length = strtoul(at, &start, 10);
        word = intern_span(start, MIN(length, strlen(start)));
        at = start + strlen(word);
    }
    return word;
}

static bool has_word(const Readable *device, const char *word)
{
    if (!device->compilation)
        return true;
    FOR_EACH (const char, file, compilation_reach(device->compilation)->files)
        if (file_has_word(file, word))
            return true;
    return false;
}

static bool pastes_names(const Readable *device)
{
    const Source *source = source_get(device->file);
    return source && strstr(source->code, "##");
}

static bool speaks_to(const Readable *device, Runtime runtime)
{
    bool is_opencl = path_has_extension(device->file, "cl") ||
                     (device->compilation && device->compilation->languages == LANGUAGE_BIT(LANGUAGE_OPENCL));
    return !device->compilation || runtime == RUNTIME_UNKNOWN || is_opencl == (runtime == RUNTIME_OPENCL);
}

static const char *stem_of(const char *path)
{
    const char *name = path_name(path);
    return intern_span(name, strcspn(name, "."));
}

/* A module such as "scale64.fatbin" is likely built from "scale.cu". */
static unsigned rank_by_file(const Program *program, const char *file)
{
    if (!program || !program->file)
        return 0;
    const char *named = text_capture(program->file, "\\A[./]*(.*)");
    if (g_str_has_suffix(file, intern_format("/%s", named)))
        return BY_PATH;
    if (path_name(file) == path_name(named))
        return BY_FILE_NAME;
    return g_str_has_prefix(stem_of(named), stem_of(file)) ? BY_STEM : 0;
}

static unsigned nearness(const Readable *a, const Readable *b)
{
    return a->compilation && b->compilation ? sources_nearness(a->compilation, b->compilation) : 0;
}

/* Samples often give their kernels one name. The two are of different programs if each has a nearer partner. */
static bool is_of_another_program(const Callees *callees, const Readable *host, const Readable *device,
                                  const char *name)
{
    bool host_has_nearer = false, device_has_nearer = false;
    FOR_EACH (const Readable, other, callees->devices)
        host_has_nearer |= other != host && nearness(host, other) > nearness(host, device);
    FOR_EACH (const Readable, other, callees->hosts)
        device_has_nearer |=
            host_has_nearer && nearness(other, device) > nearness(host, device) && file_has_word(other->file, name);
    return device_has_nearer;
}

static int by_rank(const void *a, const void *b)
{
    unsigned first = ((const Candidate *)a)->rank, second = ((const Candidate *)b)->rank;
    return (first < second) - (first > second);
}

static void add_device_sources(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const Readable *host = host_of(callees, handle);
    const char *word = word_of(handle->name);
    /* A macro may put the kernel's name together, so the file that the host names need not have the word. */
    FOR_EACH (const Readable, device, callees->devices) {
        Candidate candidate = {device, .rank = rank_by_file(handle->program, device->file)};
        if (!speaks_to(device, handle->runtime) || (candidate.rank < BY_FILE_NAME && !has_word(device, word)))
            continue;
        if (candidate.rank < BY_FILE_NAME && is_of_another_program(callees, host, device, word))
            continue;
        candidate.rank += nearness(host, device);
        g_array_append_val(candidates, candidate);
    }
    if (candidates->len || handle->is_guess)
        return;
    FOR_EACH (const Readable, device, callees->devices)
        if (speaks_to(device, handle->runtime) && pastes_names(device))
            g_array_append_vals(candidates, &(Candidate){device, .rank = nearness(host, device)}, 1);
}

/* A module is often loaded from a compiler's output in ways that cannot be followed. */
static void add_strings(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const Readable *host = host_of(callees, handle);
    FOR_EACH (const Program, program, callees->programs) {
        if (!program->text || !strstr(program->text, word_of(handle->name)) ||
            (handle->runtime && (program->runtime == RUNTIME_OPENCL) != (handle->runtime == RUNTIME_OPENCL)))
            continue;
        FOR_EACH (const Readable, holder, callees->hosts) {
            bool is_near = holder == host || (host->compilation && holder->compilation &&
                                              sources_are_related(host->compilation, holder->compilation));
            if (holder->file == program->source && is_near)
                g_array_append_vals(candidates,
                                    &(Candidate){holder, program, nearness(host, holder) + (holder == host)}, 1);
        }
    }
}

static const GArray *candidates_for(Callees *callees, const Handle *handle)
{
    GArray *candidates = g_hash_table_lookup(callees->candidates, handle);
    if (candidates)
        return candidates;
    candidates = g_array_new(false, false, sizeof(Candidate));
    g_hash_table_insert(callees->candidates, (void *)handle, candidates);
    if (!handle->name || handle->declaration)
        return candidates;
    if (handle->program && handle->program->text) {
        g_array_append_vals(candidates, &(Candidate){host_of(callees, handle), .embedded = handle->program}, 1);
        return candidates;
    }
    add_device_sources(callees, handle, candidates);
    if (!handle->program || !handle->program->file)
        add_strings(callees, handle, candidates);
    g_array_sort(candidates, by_rank);
    return candidates;
}

GPtrArray *callees_files(Callees *callees, const Handle *handle)
{
    GPtrArray *files = g_ptr_array_new();
    const GArray *candidates = candidates_for(callees, handle);
    if (handle->declaration)
        strings_add(files, handle->source, NULL);
    FOR_EACH_VALUE (const Candidate, candidate, candidates)
        if (!candidate->embedded && candidate->rank == g_array_index(candidates, Candidate, 0).rank)
            strings_add(files, candidate->readable->file, NULL);
    return files;
}

/* Those of the runtime's own vendor come first. */
static GPtrArray *device_sides(const Candidate *candidate, Runtime runtime)
{
    GPtrArray *names = g_ptr_array_new();
    if (candidate->embedded) {
        runtime = candidate->embedded->runtime;
        if (runtime == RUNTIME_OPENCL)
            strings_add(names, "opencl", NULL);
        else if (runtime == RUNTIME_HIP)
            strings_add(names, "hiprtc", "amdgcn", NULL);
        else
            strings_add(names, "nvrtc", "nvptx", NULL);
        return names;
    }
    Vendor vendor = runtime == RUNTIME_CUDA ? VENDOR_NVIDIA : VENDOR_AMD;
    for (int own = 1; own >= 0; own--)
        FOR_EACH (const char, name, candidate->readable->names)
            if (side_kind_named(name)->role == ROLE_DEVICE && (side_kind_named(name)->vendor == vendor) == own)
                strings_add(names, name, NULL);
    return names;
}

static Build *build_of(Callees *callees, const Candidate *candidate, const Handle *handle, const char *options)
{
    g_autoptr(GPtrArray) flags = options_definitions(options);
    const char *file = candidate->readable->file,
               *text = candidate->embedded ? embedded_text(candidate->embedded) : NULL;
    /* NVRTC and hipRTC take an expression such as "fill<int>" for a kernel's name. */
    if (text_matches(handle->name, "\\A&?[\\w:]+<[\\w:<>, *-]*>\\z")) {
        const char *own = text ? text : intern_format("#include \"%s\"", file);
        text = intern_format("%s\nauto " INSTANCE_PREFIX " = &%s;\n", own, handle->name + (*handle->name == '&'));
    }
    const char *identity =
        intern_format("%s %p %d %s", file, (const void *)text, handle->runtime, strings_join(flags, "\n"));
    Build *build = g_hash_table_lookup(callees->builds, identity);
    if (build)
        return build;
    build = g_new(Build, 1);
    *build = (Build){g_ptr_array_new_with_free_func((GDestroyNotify)view_free), .embedded = candidate->embedded};
    g_autoptr(GPtrArray) names = device_sides(candidate, handle->runtime);
    FOR_EACH (const char, name, names) {
        Side *side = candidate->embedded ? embedded_side(callees->planner, candidate->readable->compilation, file, name)
                                         : readable_side(callees->planner, candidate->readable, name);
        for (unsigned i = 0; i < flags->len; i++)
            g_ptr_array_insert(side->flags, (int)i, flags->pdata[i]);
        g_ptr_array_add(build->views, view_new(side, file, text));
    }
    g_hash_table_insert(callees->builds, (void *)identity, build);
    return build;
}

static void scan_build(void *data, G_GNUC_UNUSED void *context)
{
    Build *build = data;
    if (build->is_scanned)
        return;
    build->is_scanned = true;
    FOR_EACH (const View, view, build->views) {
        build->scan = view_scan_flow(view, false);
        build->side = view->side->name;
        if (build->scan.flow)
            break;
    }
    if (build->scan.flow && build->embedded)
        embedded_relocate(build->embedded, &build->scan);
}

/* At least one string. */
static GPtrArray *options_for(const Candidate *candidate, const Handle *handle)
{
    const Program *program = candidate->embedded ? candidate->embedded : handle->program;
    GPtrArray *options = g_ptr_array_new();
    if (program)
        strings_extend(options, program->options);
    if (!options->len)
        strings_add(options, "", NULL);
    if (options->len > MOST_BUILDS) {
        g_ptr_array_set_size(options, MOST_BUILDS - 1);
        strings_add(options, HOLE, NULL);
    }
    return options;
}

static bool is_named(const Node *node, const Handle *handle)
{
    if (node->kind != (handle->is_pipeline ? NODE_VARIABLE : NODE_KERNEL))
        return false;
    if (strchr(handle->name, '<'))
        return node->key == intern(INSTANCE_PREFIX);
    const char *name = intern(handle->name + (*handle->name == '&'));
    return node->key == name || node->text == name || name_last_word(node->text) == name;
}

static const char *first_error(const Build *build)
{
    const char *error = text_capture(build->scan.errors, "\\A(?:.*?error: )?(.*)");
    return error ? error : "no side reads it";
}

/* Adds the names of its other kernels to `others`. */
static void define_from(Callees *callees, Handle *handle, const Candidate *candidate, const char *options,
                        GPtrArray *others)
{
    Build *build = build_of(callees, candidate, handle, options);
    scan_build(build, NULL);
    bool found = false;
    const GPtrArray *declared = build->scan.flow ? build->scan.flow->top->children : NULL;
    FOR_EACH (const Node, node, declared) {
        if (node->kind == NODE_KERNEL)
            strings_add(others, node->text, NULL);
        if (!is_named(node, handle) || (node->traits & TRAIT_BROKEN))
            continue;
        Definition definition = {node, candidate->readable->file, build->side, candidate->embedded != NULL,
                                 strstr(options, HOLE) != NULL};
        g_array_append_val(handle->definitions, definition);
        found = true;
    }
    if (!found && !handle->problem && (!build->scan.flow || build->scan.errors))
        handle->problem = intern_format("'%s' does not compile in %s'%s': %s", handle->name,
                                        candidate->embedded ? "a string of " : "",
                                        path_relative(candidate->readable->file), first_error(build));
}

static const char *own_device_side(const Callees *callees, const Handle *handle)
{
    FOR_EACH (const char, name, host_of(callees, handle)->names)
        if (side_kind_named(name)->role == ROLE_DEVICE &&
            side_kind_named(name)->language == side_kind_named(handle->side)->language)
            return name;
    return intern("device");
}

static void define(Callees *callees, Handle *handle)
{
    if (handle->declaration && (handle->declaration->traits & TRAIT_BROKEN)) {
        handle->problem = intern_format("the declaration of '%s' does not compile", handle->name);
        return;
    }
    if (handle->declaration) {
        Definition definition = {handle->declaration, handle->source, .side = own_device_side(callees, handle)};
        g_array_append_val(handle->definitions, definition);
        return;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    unsigned rank = 0;
    FOR_EACH_VALUE (const Candidate, candidate, candidates_for(callees, handle)) {
        if ((handle->definitions->len || handle->problem) && candidate->rank < rank)
            break;
        rank = candidate->rank;
        g_autoptr(GPtrArray) options = options_for(candidate, handle);
        FOR_EACH (const char, each, options)
            define_from(callees, handle, candidate, each, others);
    }
    if (handle->definitions->len || handle->problem)
        return;
    const char *advice = text_suggestion(handle->name, others);
    if (!others->len && !callees->planner->project)
        advice = "; give its source with --device-file";
    handle->problem = intern_format("no %s is named '%s'%s", handle->is_pipeline ? "device variable" : "kernel",
                                    handle->name, advice);
}

void callees_define(Callees *callees, const GPtrArray *handles)
{
    g_autoptr(GPtrArray) likeliest = g_ptr_array_new();
    FOR_EACH (const Handle, handle, handles) {
        const GArray *candidates = candidates_for(callees, handle);
        FOR_EACH_VALUE (const Candidate, candidate, candidates) {
            if (candidate->rank < g_array_index(candidates, Candidate, 0).rank)
                break;
            g_autoptr(GPtrArray) options = options_for(candidate, handle);
            FOR_EACH (const char, each, options) {
                Build *build = build_of(callees, candidate, handle, each);
                if (!g_ptr_array_find(likeliest, build, NULL))
                    g_ptr_array_add(likeliest, build);
            }
        }
    }
    parallel_each(likeliest, process_jobs(), scan_build, NULL);
    FOR_EACH (Handle, handle, handles)
        define(callees, handle);
}

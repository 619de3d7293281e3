#include "plan/definitions.h"

#include "base/path.h"
#include "plan/embedded.h"
#include "plan/sides.h"
#include "side/c/flow.h"
#include "text/source.h"

#define LANGUAGES_WORD                                                                                        \
    "\\A(_*(global|constant|local|restrict|read_only|write_only)_*|const|volatile|struct|union|enum|typedef|" \
    "(un)?signed|void|bool|size_t|(u?(char|short|int|long)|half|float|double)\\d*|defined?|if|ifdef|else|endif)\\z"

/* One text with one set of flags. */
typedef struct {
    GPtrArray *views; /* View: the first that can be scanned serves */
    Location string;  /* where the text stands in a host source; with no file if it is a device source's */
    bool is_scanned;
    FlowScan scan;
    const Side *side;    /* that served */
    GHashTable *by_word; /* once it is needed: a word -> the scan's nodes that it may name */
} Build;

/* One handle's search. */
typedef struct {
    Builds *builds;
    Callees *callees;
    const GPtrArray *files; /* that have text of kernels in literals */
    Handle *handle;
    GPtrArray *others; /* the names of the kernels that are not the handle's */
    bool reveals;      /* it also looks under conditionals that nothing is seen to make true */
} KernelSearch;

Builds *builds_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

/* Those of the runtime's own vendor come first. */
static GPtrArray *device_sides(const Callee *callee, Runtime runtime)
{
    GPtrArray *names = g_ptr_array_new();
    if (!callee->device) {
        if (callee->program.runtime == RUNTIME_OPENCL)
            strings_add(names, "opencl", NULL);
        else if (callee->program.runtime == RUNTIME_HIP)
            strings_add(names, "hiprtc", "amdgcn", NULL);
        else
            strings_add(names, "nvrtc", "nvptx", NULL);
        return names;
    }
    Vendor vendor = runtime == RUNTIME_CUDA ? VENDOR_NVIDIA : VENDOR_AMD;
    for (int own = 1; own >= 0; own--)
        FOR_EACH (const char, name, callee->device->names)
            if (side_kind_named(name)->role == ROLE_DEVICE && (side_kind_named(name)->vendor == vendor) == own)
                strings_add(names, name, NULL);
    return names;
}

static Side *side_for(const KernelSearch *search, const Callee *callee, const Version *version, const char *name)
{
    const Planner *planner = search->callees->planner;
    Side *side = callee->device ? readable_side(planner, callee->device, name)
                                : embedded_side(planner, callee->host->compilation, callee->host->file, name);
    const Source *source = callee->device ? source_get(callee->device->file) : NULL;
    side_add_program_flags(side, version->flags, source ? source->code : version->text);
    if (version->architecture && side->kind->architecture && side->kind->language != LANGUAGE_OPENCL)
        side->architecture = version->architecture;
    return side;
}

static Build *build_of(const KernelSearch *search, const Callee *callee, const Version *version)
{
    const Handle *handle = search->handle;
    const char *file = callee->device ? callee->device->file : callee->host->file, *text = version->text;
    /* NVRTC and hipRTC take an expression such as "fill<int>" for a kernel's name. */
    if (text_matches(handle->name, "\\A[\\w:]+<[\\w:<>, *-]*>\\z")) {
        const char *own = text ? text : intern_format("#include \"%s\"", file);
        text = intern_format("%s\nauto " INSTANCE_PREFIX " = &%s;\n", own, handle->name);
    }
    const char *identity =
        intern_format("%s %p %p %d %p %s", callee->device ? file : path_folder(file),
                      callee->device ? (const void *)callee->device->compilation : NULL, (const void *)text,
                      handle->runtime, (const void *)version->architecture, strings_join(version->flags, "\n"));
    Build *build = g_hash_table_lookup(search->builds, identity);
    if (build)
        return build;
    build = g_new(Build, 1);
    *build = (Build){.views = g_ptr_array_new()};
    if (version->text)
        build->string = callee->program.location.file ? callee->program.location : (Location){.file = file, .line = 1};
    g_autoptr(GPtrArray) names = device_sides(callee, handle->runtime);
    FOR_EACH (const char, name, names)
        g_ptr_array_add(build->views, view_new(side_for(search, callee, version, name), file, text));
    g_hash_table_insert(search->builds, (void *)identity, build);
    return build;
}

static void scan_build(void *data, void *files)
{
    Build *build = data;
    if (build->is_scanned)
        return;
    build->is_scanned = true;
    FOR_EACH (const View, view, build->views) {
        build->scan = view_scan_flow(view, false);
        build->side = view->side;
        if (build->scan.flow)
            break;
    }
    if (build->scan.flow && build->string.file)
        embedded_relocate(build->string, files, &build->scan);
}

static bool fits_pattern(const char *name, const Handle *handle)
{
    if (!handle->name || !strstr(handle->name, PART_OF_NAME))
        return false;
    g_autoptr(GString) glob = g_string_new(handle->name);
    g_string_replace(glob, PART_OF_NAME, "*", 0);
    return g_pattern_match_simple(glob->str, name);
}

static bool is_named(const Node *node, const Handle *handle)
{
    if (node->kind != (handle->is_variable ? NODE_VARIABLE : NODE_KERNEL))
        return false;
    if (!handle->name || fits_pattern(node->text, handle))
        return true;
    if (strchr(handle->name, '<'))
        return node->key == intern(INSTANCE_PREFIX);
    return node->key == handle->name || node->text == handle->name || name_last_word(node->text) == handle->name;
}

static bool is_hidden(const Node *node, const Handle *handle)
{
    return node->kind == NODE_HIDDEN && node->text &&
           (node->text == kernel_word(handle->name) || fits_pattern(node->text, handle));
}

static const GPtrArray *declared_in(const KernelSearch *search, Build *build)
{
    scan_build(build, (void *)search->files);
    return build->scan.flow ? build->scan.flow->top->children : NULL;
}

/* Those that may be the handle's. */
static const GPtrArray *candidates_in(const KernelSearch *search, Build *build)
{
    const GPtrArray *all = declared_in(search, build);
    if (!text_matches(search->handle->name, "\\A[A-Za-z]\\w*\\z"))
        return all;
    if (!build->by_word) {
        build->by_word = table_of_lists();
        FOR_EACH (const Node, node, all) {
            const char *word = node->text ? name_last_word(node->text) : NULL;
            table_add_under(build->by_word, word, node);
            if (node->key != word)
                table_add_under(build->by_word, node->key, node);
        }
    }
    return g_hash_table_lookup(build->by_word, search->handle->name);
}

static void note_errors(Handle *handle, const Build *build)
{
    const char *error = text_capture(build->scan.errors, "\\A(?:.*?error: )?(.*)");
    if (!handle->problem.reason)
        handle->problem = (Problem){"its kernel's source does not compile", error ? error : "no side reads it",
                                    "give the flags with which it is built, under 'side-flags' in " CONFIG_NAME};
}

/* The flags of the side, and those with which the host is seen to build this program in any way. Where it decides on a
 * macro in the open, that is not looked for in what is unknown. */
static GPtrArray *settling_flags(const KernelSearch *search, const Callee *callee, const Build *build)
{
    GPtrArray *flags = g_ptr_array_copy(build->side->flags, NULL, NULL);
    const Program *own = &callee->program;
    FOR_EACH (const Program, other, own->text || own->file ? search->callees->followed->programs : NULL)
        if (other->options && other->text == own->text && other->file == own->file)
            text_capture_all(other->options, "(-D\\w++)(?!=\\w*" HOLE ")", flags);
    return flags;
}

static void add_definition(const KernelSearch *search, const Callee *callee, const Version *version, const Build *build,
                           const Node *kernel)
{
    Definition definition = {.kernel = kernel,
                             .source = callee->device ? callee->device->file : callee->host->file,
                             .side = build->side->name,
                             .in_string = !callee->device,
                             .errors = build->scan.errors,
                             .open_types = g_ptr_array_new(),
                             .open_elements = g_ptr_array_new()};
    if (strings_contain(version->files, kernel->location.file))
        definition.source = kernel->location.file;
    g_autoptr(GPtrArray) flags = settling_flags(search, callee, build);
    FOR_EACH (const Node, parameter, kernel->children) {
        g_ptr_array_add(definition.open_types, (void *)version_open_macro(version, flags, node_child(parameter, 0)));
        g_ptr_array_add(definition.open_elements, (void *)version_open_macro(version, flags, node_child(parameter, 1)));
    }
    g_array_append_val(search->handle->definitions, definition);
}

/* False if it has no such kernel. */
static bool define_from_build(const KernelSearch *search, const Callee *callee, const Version *version, Build *build)
{
    bool found = false;
    FOR_EACH (const Node, node, candidates_in(search, build)) {
        /* A text may hold a file, and then the string that stands in for it. */
        if (!is_named(node, search->handle) || (found && (node->traits & TRAIT_BROKEN)))
            continue;
        add_definition(search, callee, version, build, node);
        found = true;
    }
    FOR_EACH (const Node, node, found ? NULL : declared_in(search, build))
        if (node->kind == NODE_KERNEL)
            strings_add(search->others, node->text, NULL);
    return found;
}

/* The host gets the kernel, so something defines what its conditionals ask for. If it is there without that, the one
 * that was left out is another version only where the host may define those macros. */
static bool define_hidden(const KernelSearch *search, const Callee *callee, Version *version, const Build *build,
                          const Node *hidden, bool found)
{
    GArray *known = search->handle->definitions;
    unsigned count = version->flags->len, first = known->len;
    bool may_be_defined = true;
    g_auto(GStrv) definitions = g_strsplit(hidden->key, " ", -1);
    for (char **definition = definitions; *definition; definition++) {
        may_be_defined &= version_may_define(version, build->side->flags, text_capture(*definition, "(\\w*)"));
        strings_add(version->flags, intern_format("-D%s", *definition), NULL);
    }
    bool is_defined = (may_be_defined || (!found && search->reveals)) &&
                      define_from_build(search, callee, version, build_of(search, callee, version));
    g_ptr_array_set_size(version->flags, (int)count);
    for (unsigned i = first; i < known->len; i++)
        for (char **definition = definitions; *definition; definition++)
            g_array_index(known, Definition, i).is_unasked |=
                !callees_name_macro(search->callees, text_capture(*definition, "(\\w*)"));
    return is_defined;
}

/* Takes one branch after another that may hide the kernel, until it is there. */
static bool define_unnamed(const KernelSearch *search, const Callee *callee, Version *version, Build *build)
{
    enum { MOST_BRANCHES = 8 };
    unsigned count = version->flags->len;
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    bool found = false;
    while (!found && tried->len < MOST_BRANCHES) {
        const Node *next = NULL;
        FOR_EACH (const Node, node, declared_in(search, build))
            if (!next && node->kind == NODE_HIDDEN && !node->text && *node->key && !strings_contain(tried, node->key))
                next = node;
        if (!next)
            break;
        strings_add(tried, next->key, NULL);
        found = define_hidden(search, callee, version, build, next, false);
        g_auto(GStrv) definitions = g_strsplit(next->key, " ", -1);
        for (char **definition = definitions; *definition; definition++)
            strings_add(version->flags, intern_format("-D%s", *definition), NULL);
        build = build_of(search, callee, version);
    }
    g_ptr_array_set_size(version->flags, (int)count);
    return found;
}

static void define_from_version(const KernelSearch *search, const Callee *callee, Version *version)
{
    Build *build = build_of(search, callee, version);
    bool is_plain = define_from_build(search, callee, version, build), found = is_plain;
    bool is_left_out = false;
    FOR_EACH (const Node, node, candidates_in(search, build)) {
        is_left_out |= is_hidden(node, search->handle);
        if (is_hidden(node, search->handle) && *node->key)
            found |= define_hidden(search, callee, version, build, node, is_plain);
    }
    if (!found && search->reveals)
        found = define_unnamed(search, callee, version, build);
    if (!found && !is_left_out && (!build->scan.flow || build->scan.errors))
        note_errors(search->handle, build);
}

static GPtrArray *versions_of(const KernelSearch *search, const Callee *callee, const GPtrArray *words)
{
    return program_versions(callee_surroundings(search->callees, callee), &callee->program,
                            kernel_word(search->handle->name), words);
}

static void add_words(GPtrArray *words, const Node *node)
{
    g_auto(GStrv) used = g_strsplit(node->kind == NODE_MACROS ? node->text : "", " ", -1);
    for (char **word = used; *word; word++)
        if (!text_matches(*word, LANGUAGES_WORD))
            strings_add_once(words, *word);
    FOR_EACH (const Node, child, node->children)
        add_words(words, child);
}

/* One version shows what the kernel's parameters depend on, and only choices about that make more. */
static void define_from(const KernelSearch *search, const Callee *callee)
{
    g_autoptr(GPtrArray) first = versions_of(search, callee, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    FOR_EACH (const Node, node, candidates_in(search, build_of(search, callee, first->pdata[0])))
        if (is_named(node, search->handle) || is_hidden(node, search->handle))
            add_words(words, node);
    g_autoptr(GPtrArray) versions = words->len ? versions_of(search, callee, words) : g_ptr_array_ref(first);
    FOR_EACH (Version, version, versions)
        define_from_version(search, callee, version);
}

static const char *own_device_side(const Callees *callees, const Handle *handle)
{
    FOR_EACH (const char, name, callees_host(callees, handle)->names)
        if (side_kind_named(name)->role == ROLE_DEVICE &&
            side_kind_named(name)->language == side_kind_named(handle->side)->language)
            return name;
    return intern("device");
}

/* The order of a program's kernels is not specified, so only a program of one says which a handle holds. */
static void name_only_kernel(Handle *handle)
{
    FOR_EACH_VALUE (const Definition, definition, handle->definitions) {
        if (handle->name && handle->name != definition->kernel->text) {
            handle->name = NULL;
            break;
        }
        handle->name = definition->kernel->text;
    }
    if (handle->name)
        return;
    g_array_set_size(handle->definitions, 0);
    handle->problem = (Problem){"its kernel is one of all that a program has, in an order that is not specified",
                                .help = "write '// kabicheck: launch KERNEL' above the call"};
}

static Problem why_not_found(const KernelSearch *search)
{
    const Handle *handle = search->handle;
    if (handle->program && handle->program->is_binary)
        return (Problem){.reason = "its program is made from a binary",
                         .help = "name its source's kernel with '// kabicheck: launch KERNEL'"};
    const char *detail = intern_format("no %s is named '%s'%s", handle->is_variable ? "device variable" : "kernel",
                                       handle->name, text_suggestion(handle->name, search->others));
    bool is_alone = !search->others->len && !search->callees->planner->project;
    return (Problem){"its kernel was not found", detail, is_alone ? "give its source with --device-file" : NULL};
}

static void define(const KernelSearch *search)
{
    Handle *handle = search->handle;
    if (handle->declaration) {
        Definition definition = {handle->declaration, handle->source, .side = own_device_side(search->callees, handle)};
        g_array_append_val(handle->definitions, definition);
        return;
    }
    unsigned rank = 0;
    FOR_EACH_VALUE (const Callee, callee, callees_find(search->callees, handle)) {
        if ((handle->definitions->len || handle->problem.reason) && callee->rank < rank)
            break;
        rank = callee->rank;
        define_from(search, callee);
    }
    if (handle->is_only_one)
        name_only_kernel(handle);
    if (!handle->definitions->len && !handle->problem.reason)
        handle->problem = why_not_found(search);
}

void handles_define(Builds *builds, Callees *callees, const GPtrArray *handles)
{
    g_autoptr(GPtrArray) files = embedded_files(callees->followed->flows);
    g_autoptr(GPtrArray) likeliest = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH (Handle, handle, handles) {
        KernelSearch search = {builds, callees, files, .handle = handle};
        const GArray *candidates = callees_find(callees, handle);
        FOR_EACH_VALUE (const Callee, callee, candidates) {
            if (callee->rank < g_array_index(candidates, Callee, 0).rank)
                break;
            g_autoptr(GPtrArray) versions = versions_of(&search, callee, NULL);
            Build *build = build_of(&search, callee, versions->pdata[0]);
            if (g_hash_table_add(taken, build))
                g_ptr_array_add(likeliest, build);
        }
    }
    parallel_each(likeliest, process_jobs(), scan_build, files);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    FOR_EACH (Handle, handle, handles) {
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        define(&(KernelSearch){builds, callees, files, handle, others, .reveals = false});
        if (handle->definitions->len && handle->program && handle->program->text)
            g_hash_table_add(found, (void *)handle->name);
    }
    /* One text often serves many programs, each of which turns on the kernels that it needs. */
    FOR_EACH (Handle, handle, handles) {
        if (handle->definitions->len || g_hash_table_contains(found, handle->name))
            continue;
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        handle->problem = (Problem){0};
        define(&(KernelSearch){builds, callees, files, handle, others, .reveals = true});
    }
}

#include "plan/callees.h"

#include "base/path.h"
#include "plan/callers.h"
#include "plan/sides.h"
#include "project/kernels.h"
#include "settings/sides.h"
#include "text/source.h"

/* What shows that a device source has a kernel, from the weakest. Nearness decides among equals. */
enum { BY_STEM = 1 << 19, BY_FILE_NAME = 1 << 20, BY_PATH = 1 << 21 };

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

void readable_free(Readable *readable)
{
    g_ptr_array_unref(readable->names);
    g_free(readable);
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

Callees *callees_new(const Planner *planner, const GPtrArray *hosts, const GPtrArray *devices, const Followed *followed)
{
    Callees callees = {.planner = planner,
                       .hosts = hosts,
                       .devices = devices,
                       .followed = followed,
                       .versions = versions_new(),
                       .macros = g_hash_table_new(NULL, NULL),
                       .candidates = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return g_memdup2(&callees, sizeof callees);
}

void callees_free(Callees *callees)
{
    g_hash_table_unref(callees->candidates);
    g_hash_table_unref(callees->versions);
    g_hash_table_unref(callees->macros);
    g_free(callees);
}

static bool strings_name_macro(const GPtrArray *flows, const char *macro)
{
    const char *option = intern_format("\\A%1$s\\z|-D\\s*%1$s\\b", macro);
    FOR_EACH (const Flow, flow, flows)
        FOR_EACH (const Node, node, flow->nodes)
            if (node->kind == NODE_TEXT && strstr(node->text, macro) && text_matches(node->text, option))
                return true;
    return false;
}

bool callees_name_macro(Callees *callees, const char *macro)
{
    if (!g_hash_table_contains(callees->macros, macro))
        g_hash_table_insert(callees->macros, (void *)macro,
                            GINT_TO_POINTER(strings_name_macro(callees->followed->flows, macro)));
    return g_hash_table_lookup(callees->macros, macro) != NULL;
}

const Readable *callees_host(const Callees *callees, const Handle *handle)
{
    FOR_EACH (const Readable, host, callees->hosts)
        if (host->file == handle->source)
            return host;
    return NULL;
}

const char *kernel_word(const char *name)
{
    if (!name)
        return NULL;
    if (strstr(name, PART_OF_NAME))
        return text_capture(name, "(\\w{3,})");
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

static bool file_has_name(const char *file, const char *name)
{
    if (!strstr(name, PART_OF_NAME))
        return file_has_word(file, kernel_word(name));
    return source_get(file) && strstr(source_get(file)->code, kernel_word(name));
}

static bool has_name(const Readable *device, const char *name)
{
    if (!device->compilation)
        return true;
    FOR_EACH (const char, file, compilation_reach(device->compilation)->files)
        if (file_has_name(file, name))
            return true;
    return false;
}

static bool pastes_names(const char *file)
{
    const Source *source = source_get(file);
    return source && strstr(source->code, "##");
}

static bool speaks_to(const Readable *device, Runtime runtime)
{
    bool is_opencl = path_has_extension(device->file, "cl") ||
                     (device->compilation && device->compilation->languages == LANGUAGE_BIT(LANGUAGE_OPENCL));
    return !device->compilation || runtime == RUNTIME_UNKNOWN || is_opencl == (runtime == RUNTIME_OPENCL);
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
    return g_str_has_prefix(path_stem(named), path_stem(file)) ? BY_STEM : 0;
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
    unsigned first = ((const Callee *)a)->rank, second = ((const Callee *)b)->rank;
    return (first < second) - (first > second);
}

static bool is_opencl_device(const Readable *device)
{
    return device->compilation ? speaks_to(device, RUNTIME_OPENCL) : path_has_extension(device->file, "cl");
}

/* Where a handle's own program was not seen being built, any build that may be of this source may be its. */
static void add_with_options(const Callees *callees, Callee callee, GArray *candidates)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    bool is_opencl = callee.device ? is_opencl_device(callee.device) : callee.program.runtime == RUNTIME_OPENCL;
    bool is_run_time = callee.device && callee.device->compilation && callee.device->compilation->is_built_at_run_time;
    bool any_is_built = false;
    FOR_EACH (const Program, other, callee.program.options ? NULL : callees->followed->programs) {
        bool is_unknown = !other->file && !other->text && (is_opencl || is_run_time);
        bool is_same = callee.device ? rank_by_file(other, callee.device->file) >= BY_FILE_NAME
                                     : other->text == callee.program.text;
        any_is_built |= other->options && (is_opencl || !callee.device);
        if (other->options && (is_same || is_unknown))
            strings_add_once(options, other->options);
    }
    if (!options->len)
        strings_add(options, callee.program.options ? callee.program.options : any_is_built ? HOLE : "", NULL);
    FOR_EACH (const char, each, options) {
        callee.program.options = each;
        g_array_append_val(candidates, callee);
    }
}

/* The last hole of a text that lacks the kernel is taken for the file that has it. Failing one that all the text's
 * versions have, the file comes at the end. */
static Program program_around(const Program *program, const char *file)
{
    Program around = program ? *program : (Program){0};
    if (!around.text)
        return around;
    const char *hole = strrchr(around.text, *HOLE);
    if (hole && strstr(hole, CHOICE_END))
        hole = NULL;
    size_t length = hole ? (size_t)(hole - around.text) : strlen(around.text);
    around.text =
        intern_format("%.*s" FILE_START "%s" FILE_END "%s", (int)length, around.text, file, hole ? hole + 1 : "");
    return around;
}

static void add_device_source(const Callees *callees, const Handle *handle, const Readable *device, unsigned rank,
                              GArray *candidates)
{
    const Readable *host = callees_host(callees, handle);
    Callee callee = {host, device, program_around(handle->program, device->file), rank + nearness(host, device)};
    /* A source that the build generates includes it. */
    const char *text = file_raw_string(device->file);
    if (text) {
        callee.device = NULL;
        callee.program.text = text;
        callee.program.location = (Location){.file = device->file, .line = 1, .column = 1};
        callee.program.runtime = is_opencl_device(device) ? RUNTIME_OPENCL : handle->runtime;
    }
    add_with_options(callees, callee, candidates);
}

static void add_device_sources(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const Readable *host = callees_host(callees, handle);
    const char *word = kernel_word(handle->name);
    /* A macro may put the kernel's name together, so the file that the host names need not have the word. */
    FOR_EACH (const Readable, device, callees->devices) {
        unsigned rank = rank_by_file(handle->program, device->file);
        if (!speaks_to(device, handle->runtime))
            continue;
        if (rank >= BY_FILE_NAME ||
            (word && has_name(device, handle->name) && !is_of_another_program(callees, host, device, word)))
            add_device_source(callees, handle, device, rank, candidates);
    }
    if (candidates->len || handle->is_guess || !word)
        return;
    FOR_EACH (const Readable, device, callees->devices)
        if (speaks_to(device, handle->runtime) && pastes_names(device->file))
            add_device_source(callees, handle, device, 0, candidates);
}

/* `xxd -i` and its like make the array `blur_cl` of "blur.cl". */
static bool is_embedded(const Callees *callees, const Readable *device)
{
    g_autofree char *array =
        g_strcanon(g_strdup(path_name(device->file)), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    FOR_EACH (const Compilation, host, device->compilation ? callees->planner->project->hosts : NULL)
        if (file_has_word(host->file, intern(array)))
            return true;
    return false;
}

/* Of several sources that are as likely to have the kernel, the host builds the one that it holds. */
static void sort_candidates(const Callees *callees, GArray *candidates)
{
    g_array_sort(candidates, by_rank);
    unsigned likeliest = candidates->len > 1 ? g_array_index(candidates, Callee, 0).rank : BY_STEM;
    if (likeliest >= BY_STEM || g_array_index(candidates, Callee, 1).rank < likeliest)
        return;
    FOR_EACH_VALUE (Callee, callee, candidates)
        if (callee->rank == likeliest && callee->device && is_embedded(callees, callee->device))
            callee->rank++;
    g_array_sort(candidates, by_rank);
}

static bool text_may_have(Surroundings around, const char *text, const char *name)
{
    g_autoptr(GPtrArray) files = program_files(around, text);
    FOR_EACH (const char, file, files)
        if (!name || file_has_name(file, name) || file_has_word(file, "include") || pastes_names(file))
            return true;
    return !name || strstr(text, kernel_word(name)) || strstr(text, "include") || strstr(text, "##");
}

static Surroundings surroundings(const Callees *callees, const char *host)
{
    return (Surroundings){callees->planner->project, host, callees->versions};
}

/* A module is often loaded from a compiler's output in ways that cannot be followed. */
static void add_strings(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const Readable *host = callees_host(callees, handle);
    const char *word = kernel_word(handle->name);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Program, program, callees->followed->programs) {
        if (!program->text || !program->runtime || !word ||
            (handle->runtime && (program->runtime == RUNTIME_OPENCL) != (handle->runtime == RUNTIME_OPENCL)) ||
            !g_hash_table_add(taken, (void *)program->text) || !strstr(program->text, word))
            continue;
        FOR_EACH (const Readable, holder, callees->hosts) {
            if (holder->file != program->source)
                continue;
            Callee callee = {holder, .program = *program, .rank = nearness(host, holder) + (holder == host)};
            callee.program.options = NULL;
            add_with_options(callees, callee, candidates);
        }
    }
}

/* A string may get to its compiler in a way that is not followed. What is put before it is then not known. */
static void add_literals(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const char *word = kernel_word(handle->name);
    if (!text_matches(word, "\\A\\w+\\z") || handle->is_guess || handle->is_variable)
        return;
    const char *declaration = intern_format("(kernel|__global__)\\b[^;{}]*\\bvoid\\b[^;{}]*\\b%s\\s*\\(", word);
    FOR_EACH (const Flow, flow, callees->followed->flows) {
        FOR_EACH (const Node, node, flow->nodes) {
            if (node->kind != NODE_TEXT || !strstr(node->text, word) || !text_matches(node->text, declaration))
                continue;
            Program program = {
                .text = node->text, .location = node->location, .options = HOLE, .runtime = handle->runtime};
            if (!program.runtime)
                program.runtime = strstr(node->text, "__global__") ? RUNTIME_CUDA : RUNTIME_OPENCL;
            add_with_options(callees, (Callee){callees_host(callees, handle), .program = program}, candidates);
        }
    }
}

/* A file that a host compiles may have any name, and so need not be among the device sources. */
static bool add_own_text(const Callees *callees, const Handle *handle, GArray *candidates)
{
    const Readable *host = callees_host(callees, handle);
    Program program = *handle->program;
    Surroundings around = surroundings(callees, program.source ? program.source : host->file);
    if (program.file && program.runtime) {
        const char *file = program_find_file(around, program.file);
        FOR_EACH (const Readable, device, callees->devices)
            if (!file || !device->compilation || device->file == file)
                return false;
        program.text = file ? intern_format(FILE_START "%s" FILE_END, file) : NULL;
    }
    if (!program.text || !program.runtime || !text_may_have(around, program.text, handle->name))
        return false;
    add_with_options(callees, (Callee){host, .program = program}, candidates);
    return true;
}

const GArray *callees_find(Callees *callees, const Handle *handle)
{
    GArray *candidates = g_hash_table_lookup(callees->candidates, handle);
    if (candidates)
        return candidates;
    candidates = g_array_new(false, false, sizeof(Callee));
    g_hash_table_insert(callees->candidates, (void *)handle, candidates);
    const Program *program = handle->program;
    if ((!handle->name && !handle->is_only_one) || handle->declaration || (program && program->is_binary) ||
        (program && add_own_text(callees, handle, candidates)))
        return candidates;
    add_device_sources(callees, handle, candidates);
    if (!program || !program->file)
        add_strings(callees, handle, candidates);
    if (!candidates->len)
        add_literals(callees, handle, candidates);
    sort_candidates(callees, candidates);
    return candidates;
}

Surroundings callee_surroundings(const Callees *callees, const Callee *callee)
{
    return surroundings(callees, callee->program.source ? callee->program.source : callee->host->file);
}

GPtrArray *callees_files(Callees *callees, const Handle *handle)
{
    GPtrArray *files = g_ptr_array_new();
    const GArray *candidates = callees_find(callees, handle);
    if (handle->declaration)
        strings_add(files, handle->source, NULL);
    FOR_EACH_VALUE (const Callee, callee, candidates) {
        if (callee->rank < g_array_index(candidates, Callee, 0).rank)
            break;
        g_autoptr(GPtrArray) parts = program_files(callee_surroundings(callees, callee), callee->program.text);
        strings_extend(files, parts);
        if (callee->device)
            strings_add_once(files, callee->device->file);
    }
    return files;
}

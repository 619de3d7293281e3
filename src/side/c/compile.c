/* The job that runs a side's compiler. */
#include "side/c/job.h"

#include "base/path.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "model/harness_names.h"
#include "side/c/slice_lines.h"
#include "side/c/sliced.h"

/* The first byte of a cached compile. */
enum { ACCEPTED = '+', REFUSED = '-' };

void built_clear(Built *built)
{
    g_clear_pointer(&built->product, g_bytes_unref);
    g_clear_pointer(&built->device_product, g_bytes_unref);
    built->errors = NULL;
}

/* nvcc works in the job's folder, and reaches others through links there. */
static const char *absolute_path(const Job *job, const char *path)
{
    if (g_path_is_absolute(path))
        return intern(path);
    size_t first = strcspn(path, "/");
    const char *beside = path_join(job->folder, intern_span(path, first));
    return path_exists(beside) ? path_join(path_real(beside), path + first) : path_join(path_real("."), path);
}

/* A compiler's list of the files that it read is a rule for make: `product: a.h my\ folder/b$$.h \`. */
static void add_dependencies(const Job *job, const char *rule_file, GPtrArray *files)
{
    g_autofree char *rule = NULL;
    if (!rule_file || !g_file_get_contents(rule_file, &rule, NULL, NULL) || !strchr(rule, ':'))
        return;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(strchr(rule, ':') + 1, "((?:\\\\[ #]|[^\\s\\\\]++|\\\\(?!\\n))++)", words);
    FOR_EACH (const char, word, words) {
        g_autofree char *unescaped = NULL;
        if (strpbrk(word, "\\$"))
            unescaped = g_regex_replace(pattern("\\\\([ #])|\\$(\\$)"), word, -1, 0, "\\1\\2", 0, NULL);
        strings_add(files, absolute_path(job, unescaped ? unescaped : word), NULL);
    }
}

static GBytes *read_layouts(const Job *job, const Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) command = reader_command(job->side, "read");
    if (job->side->can.lists_types)
        strings_add(command, "--discover", NULL);
    if (job->side->can.functors)
        strings_add(command, "--functors", NULL);
    if (job->side->can.lists_variables)
        strings_add(command, "--variables", NULL);
    if (call->stubs)
        strings_add(command, "--stubs", call->stubs, NULL);
    strings_add(command, call->product, NULL);
    g_autoptr(GBytes) model = job_run_reader(command, job->folder, error);
    if (!model || !call->device_product)
        return g_steal_pointer(&model);

    /* The device pass's model follows on a line of its own. */
    g_autoptr(GPtrArray) second = reader_command(job->side, "read");
    strings_add(second, call->device_product, NULL);
    g_autoptr(GBytes) device_model = job_run_reader(second, job->folder, error);
    if (!device_model)
        return NULL;
    char *both = g_strconcat(g_bytes_get_data(model, NULL), "\n", g_bytes_get_data(device_model, NULL), NULL);
    return g_bytes_new_take(both, strlen(both));
}

static GBytes *read_product(const Job *job, const Invocation *call, GError **error)
{
    if (call->goal == GOAL_LAYOUTS)
        return read_layouts(job, call, error);
    if (call->goal == GOAL_PRECOMPILE)
        return g_bytes_new_static(job->saves, strlen(job->saves));
    g_autofree char *data = NULL;
    size_t size = 0;
    if (!g_file_get_contents(call->product, &data, &size, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

/* nvcc reaches folders through links in the scratch folder, which will be gone. */
static void resolve_links(const Job *job, GString *text)
{
    g_autoptr(GDir) listing = g_dir_open(job->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *target = g_file_read_link(path_join(job->folder, name), NULL);
        if (target)
            g_string_replace(text, intern_format("%s/", name), intern_format("%s/", target), 0);
    }
}

static bool is_sources_fault(const Job *job, const char *errors)
{
    /* The scan has missed that header too, so its name is watched. */
    const char *missing = text_capture(errors, "fatal error: (?|'(.+)' file not found|(.+): No such file)");
    if (missing)
        return strings_contain(job->inventory->missing, missing);
    return text_matches(errors, "(:\\d+|\\(\\d+\\)): error") &&
           !text_matches(errors, "(?i)fatal|catastrophic|internal compiler|no space|out of memory|killed");
}

static Outlasting outlasting_of(const Invocation *call, bool may_be_sliced, const char *result)
{
    if (call->goal != GOAL_LAYOUTS && call->goal != GOAL_CODE)
        return (Outlasting){.edits = HARMLESS_NONE};
    /* The places in the user's own errors are shown. Where an entry is to blame, only its number counts. */
    if (*result == REFUSED)
        return (Outlasting){.edits = call->goal == GOAL_LAYOUTS && strstr(result, HARNESS_FILE) ? HARMLESS_COMMENTS
                                                                                                : HARMLESS_NONE};
    /* Where a slice would not do, device code may be what decides. */
    bool needs_bodies = may_be_sliced && call->slice_step == SLICE_NONE;
    return (Outlasting){needs_bodies ? HARMLESS_COMMENTS : HARMLESS_DEVICE_BODIES,
                        .names_places = call->goal == GOAL_LAYOUTS};
}

/* `read` holds the files that are known to be read, besides those that the compiler lists. */
static GBytes *run_compiler(const Job *job, const Side *side, Invocation call, GPtrArray *read, GBytes **dependencies,
                            GError **error)
{
    bool ready = side_invoke(side, &call, error);
    g_auto(Command) command = call.command;
    g_auto(Output) output = {0};
    if (!ready || !process_run(&command, &output, error))
        return NULL;
    g_autoptr(GString) result = g_string_append_c(g_string_new(""), output.status ? REFUSED : ACCEPTED);
    if (output.status) {
        g_string_append_printf(result, "%s%s", output.err->str, output.out->str);
        if (result->len == 1)
            g_string_append_printf(result, "%s ended with status %d", path_name(side->tool), output.status);
    } else {
        g_autoptr(GBytes) product = read_product(job, &call, error);
        if (!product)
            return NULL;
        g_string_append_len(result, g_bytes_get_data(product, NULL), (gssize)g_bytes_get_size(product));
    }
    if (output.status || call.goal == GOAL_PREPROCESS)
        resolve_links(job, result);
    /* A failure is kept only if it is the source's fault, and all that the compiler read is known. */
    bool files_known = (call.dependencies && path_exists(call.dependencies)) || side->can.exact_scan ||
                       !job->inventory->compiler_tests;
    if (dependencies && files_known && (!output.status || is_sources_fault(job, result->str))) {
        add_dependencies(job, call.dependencies, read);
        bool may_be_sliced = slice_may_serve(side, job->inventory, call.goal);
        *dependencies = job_dependencies(job, job->inventory, read, outlasting_of(&call, may_be_sliced, result->str));
    }
    return g_string_free_to_bytes(g_steal_pointer(&result));
}

/* Whether the compiler has refused the user's text, and no entry of the harness. */
static bool has_own_error(GBytes *result)
{
    const char *text = result ? g_bytes_get_data(result, NULL) : "";
    return *text == REFUSED && !strstr(text, HARNESS_FILE);
}

static bool slice_will_do(const Job *job, const char *result)
{
    if (*result == REFUSED) {
        process_remark("the slice does not compile, so the whole text is tried: %s",
                       text_capture(result + 1, "(.*error.*|\\z)"));
        return false;
    }
    g_autoptr(Model) host_pass = job->side->kind == side_kind_named("nvcc-host") ? model_from_line(result + 1) : NULL;
    return !host_pass || !slice_leaves_doubt(host_pass);
}

/* All that describes a compile, but for its text. */
static GPtrArray *compile_parts(const Job *job)
{
    const Invocation *request = &job->request;
    GPtrArray *parts = reader_command(job->side, "compile");
    strings_add(parts, side_fingerprint(job->side),
                intern_format("%d %d %d", request->goal, request->skip_bodies,
                              slice_may_serve(job->side, job->inventory, request->goal)),
                NULL);
    strings_extend(parts, request->extra);
    /* PATH is no part of a key, but it chooses the compiler that nvcc calls. */
    if (job->side->kind->vendors_own && path_find_program("gcc"))
        strings_add(parts, file_first_stamp(path_find_program("gcc")), NULL);
    return parts;
}

static bool is_accepted(GBytes *result)
{
    return result && *(const char *)g_bytes_get_data(result, NULL) == ACCEPTED;
}

typedef struct {
    const Job *job;
    const Sliced *sliced;
    const SliceLines *lines; /* NULL if the result names no place */
    bool has_run;
} SliceJob;

/* The slice is the key, so the result rests on no file. */
static GBytes *run_slice(void *context, GBytes **dependencies, GError **error)
{
    SliceJob *work = context;
    work->has_run = true;
    g_autoptr(GBytes) result = run_compiler(work->job, &work->sliced->side, work->sliced->call, NULL, NULL, error);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (is_accepted(result))
        *dependencies = dependencies_collect(&(Inputs){.own = none, .system = none, .folders = none});
    return result && work->lines ? slice_lines_attach(work->lines, result) : g_steal_pointer(&result);
}

/* Code names no place, so the sources that share a header share the compile of its slice. */
static GBytes *compile_code_slice(const Job *job, const Sliced *sliced)
{
    g_autofree char *code = sliced_without_places(sliced);
    g_autoptr(GPtrArray) parts = compile_parts(job);
    g_ptr_array_add(parts, code);
    return cache_get(parts, run_slice, &(SliceJob){.job = job, .sliced = sliced}, NULL);
}

static GBytes *compile_layout_slice(const Job *job, const Sliced *sliced)
{
    g_auto(SliceLines) lines = slice_lines_read(sliced->text, job->folder);
    g_autoptr(GPtrArray) parts = compile_parts(job);
    strings_add(parts, job->request.both_passes ? "both passes" : "one pass", NULL);
    g_ptr_array_add(parts, lines.code->str);
    SliceJob work = {.job = job, .sliced = sliced, .lines = &lines};
    g_autoptr(GBytes) kept = cache_get(parts, run_slice, &work, NULL);
    g_autoptr(GBytes) moved = kept ? slice_lines_move(&lines, kept) : NULL;
    /* The places in a compiler's errors cannot be moved. */
    if (work.has_run || is_accepted(moved))
        return g_steal_pointer(&moved);
    return run_compiler(job, &sliced->side, sliced->call, NULL, NULL, NULL);
}

static GBytes *compile_slice(const Job *job, const Sliced *sliced, GBytes **dependencies)
{
    GBytes *result =
        job->request.goal == GOAL_CODE ? compile_code_slice(job, sliced) : compile_layout_slice(job, sliced);
    const char *text = result ? g_bytes_get_data(result, NULL) : NULL;
    if (text && (*text == ACCEPTED || is_sources_fault(job, text)))
        *dependencies = job_dependencies(job, job->inventory, sliced->read, outlasting_of(&sliced->call, true, text));
    return result;
}

static GBytes *compile_with_slices(const Job *job, Invocation call, GBytes **dependencies, GError **error)
{
    g_auto(Sliced) sliced = {0};
    SlicePurpose for_code = call.skip_bodies ? SLICE_FOR_BARE_CODE : SLICE_FOR_CODE;
    bool is_sliced = sliced_prepare(&sliced, job->side, &call, call.goal == GOAL_CODE ? for_code : SLICE_FOR_LAYOUTS);
    if (is_sliced) {
        g_autoptr(GBytes) result = compile_slice(job, &sliced, dependencies);
        const char *certain = result && !is_accepted(result)
                                  ? sliced_certain_errors(&sliced, (const char *)g_bytes_get_data(result, NULL) + 1)
                                  : NULL;
        if (certain)
            return g_bytes_new_take(g_strdup_printf("%c%s", REFUSED, certain), 1 + strlen(certain));
        if (result && slice_will_do(job, g_bytes_get_data(result, NULL)))
            return g_steal_pointer(&result);
        g_clear_pointer(dependencies, g_bytes_unref);
    }
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autoptr(GBytes) whole = run_compiler(job, job->side, call, read, dependencies, error);
    if (!is_sliced || !job->side->kind->family || call.goal != GOAL_LAYOUTS || !has_own_error(whole))
        return g_steal_pointer(&whole);
    /* Host code may need another release of CUDA, or a flag for its intrinsics. */
    g_auto(Sliced) leaner = {0};
    g_autoptr(GBytes) others = NULL;
    if (!sliced_prepare(&leaner, job->side, &call, SLICE_PAST_ERRORS) || g_string_equal(leaner.text, sliced.text))
        return g_steal_pointer(&whole);
    g_autoptr(GBytes) result = compile_slice(job, &leaner, &others);
    if (!result || has_own_error(result))
        return g_steal_pointer(&whole);
    g_clear_pointer(dependencies, g_bytes_unref);
    *dependencies = g_steal_pointer(&others);
    return g_steal_pointer(&result);
}

static GBytes *compile(Job *job, GBytes **dependencies, GError **error)
{
    Invocation call = job->request;
    call.folder = job->folder;
    if (job->saves)
        call.precompiled = job->saves;
    if (slice_may_serve(job->side, job->inventory, call.goal))
        return compile_with_slices(job, call, dependencies, error);
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    Invocation quicker = call;
    quicker.precompiled =
        call.goal == GOAL_LAYOUTS ? precompile_for_compiler(job->side, job->inventory, call.text) : NULL;
    g_autoptr(GBytes) result =
        quicker.precompiled ? run_compiler(job, job->side, quicker, read, dependencies, NULL) : NULL;
    /* A precompiled header is given up at an error that is no entry's. */
    if (result && !has_own_error(result))
        return g_steal_pointer(&result);
    g_clear_pointer(dependencies, g_bytes_unref);
    return run_compiler(job, job->side, call, read, dependencies, error);
}

static bool run_compile(Job *job, Built *built, GError **error)
{
    const Invocation *request = &job->request;
    g_autoptr(GPtrArray) parts = compile_parts(job);
    g_ptr_array_add(parts, (void *)request->text);
    job->run = compile;
    g_autoptr(GBytes) result = cache_get(parts, job_work, job, error);
    built_clear(built);
    if (!result)
        return false;
    const char *data = g_bytes_get_data(result, NULL);
    size_t size = g_bytes_get_size(result);
    if (*data == REFUSED) {
        built->errors = intern(data + 1);
        return true;
    }
    size_t end = request->both_passes ? strcspn(data, "\n") : size;
    built->product = g_bytes_new_from_bytes(result, 1, end - 1);
    if (request->both_passes)
        built->device_product = g_bytes_new_from_bytes(result, end + 1, size - end - 1);
    return true;
}

bool job_compile(const Side *side, const Inventory *inventory, Invocation request, Built *built, GError **error)
{
    return run_compile(&(Job){.side = side, .inventory = inventory, .request = request}, built, error);
}

const char *job_precompile(const Side *side, const Inventory *inventory, const char *text)
{
    g_auto(Built) built = {0};
    Job job = {.side = side,
               .inventory = inventory,
               .request = {GOAL_PRECOMPILE, text},
               .saves = job_precompiled_path("h.gch")};
    return run_compile(&job, &built, NULL) && built.product ? intern(g_bytes_get_data(built.product, NULL)) : NULL;
}

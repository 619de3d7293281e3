#include "side/c/jobs.h"

#include "base/path.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "jobs/store.h"
#include "model/harness_names.h"
#include "side/c/sliced.h"

#include <unistd.h>

/* The first byte of a cached compile. */
enum { ACCEPTED = '+', REFUSED = '-' };

typedef struct {
    const Side *side;
    const ScanJob *scan;
    const Inventory *inventory;
    Invocation request;
    const char *saves; /* where a precompiled header is to be written, or NULL */
    const char *folder;
    int64_t started;
} Job;

void built_clear(Built *built)
{
    g_clear_pointer(&built->product, g_bytes_unref);
    g_clear_pointer(&built->device_product, g_bytes_unref);
    built->errors = NULL;
}

GPtrArray *reader_command(const Side *side, const char *verb)
{
    GPtrArray *command = g_ptr_array_new();
    strings_add(command, path_installed("libexec/kabicheck/kabicheck-reader"), verb, "--system=" HARNESS_FILE, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_copy(side->system_folders, NULL, NULL);
    g_autoptr(GPtrArray) outermost = g_ptr_array_new();
    strings_sort(folders);
    FOR_EACH (const char, folder, folders) {
        if (!path_is_within_any(folder, outermost)) {
            strings_add(outermost, folder, NULL);
            strings_add(command, intern_format("--system=%s", folder), NULL);
        }
    }
    if (side->installed)
        strings_add(command, intern_format("--own=%s", side->installed), NULL);
    return command;
}

static GBytes *take_text(GString **text)
{
    return g_string_free_to_bytes(g_steal_pointer(text));
}

static GBytes *run_reader(GPtrArray *arguments, const char *folder, GError **error)
{
    g_ptr_array_insert(arguments, 2, (void *)intern_format("--system=%s", folder));
    g_auto(Output) output = {0};
    g_autoptr(GError) failure = NULL;
    /* Its code is dropped, since ERROR_CRASHED tells the caller that the compiler broke down. */
    if (!process_run(&(Command){.arguments = arguments, .temporary = folder}, &output, &failure)) {
        (void)FAIL(error, "%s", failure->message);
        return NULL;
    }
    if (output.status == 0)
        return take_text(&output.out);
    (void)FAIL(error, "%s", g_strstrip(output.err->str));
    return NULL;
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

static Outlasting outlasting_of(const Job *job, bool accepted)
{
    /* The name of an OpenMP region holds its line. */
    if (!accepted || job->saves || job->side->kind->language == LANGUAGE_OPENMP)
        return OUTLASTS_NO_EDIT;
    if (job->scan || job->request.goal == GOAL_LAYOUTS)
        return OUTLASTS_MOVED;
    return job->request.goal == GOAL_CODE ? OUTLASTS_AS_IT_IS : OUTLASTS_NO_EDIT;
}

static GBytes *collect_dependencies(const Job *job, const Inventory *inventory, const GPtrArray *more, bool accepted)
{
    if (!store_folder())
        return NULL;
    g_autoptr(GPtrArray) read = g_ptr_array_copy(inventory->system, NULL, NULL);
    strings_extend(read, inventory->linked);
    strings_extend(read, more);
    g_autoptr(GPtrArray) own = g_ptr_array_copy(inventory->own, NULL, NULL);
    g_autoptr(GPtrArray) system = g_ptr_array_new();
    const char *scratch = path_folder(job->folder);
    FOR_EACH (const char, path, read) {
        /* nvcc also lists the names that #line gives to generated code, such as HARNESS_FILE. */
        if (path_is_within(path, scratch) || path_is_within(path, store_folder()) ||
            g_str_has_prefix(path, "/kabicheck-"))
            continue;
        bool is_own = g_ptr_array_find(inventory->own, path_real(path), NULL);
        g_ptr_array_add(is_own ? own : system, (void *)path);
    }
    if (job->saves)
        strings_add(system, job->saves, NULL);
    g_autoptr(GPtrArray) folders = side_search_folders(job->side);
    /* A header that was not found is watched for as one that a flag names. */
    g_autoptr(GPtrArray) flags = g_ptr_array_copy(job->side->flags, NULL, NULL);
    FOR_EACH (const char, name, inventory->missing)
        strings_add(flags, intern_format("<%s>", name), NULL);
    return dependencies_collect(&(Inputs){.own = own,
                                          .system = system,
                                          .folders = folders,
                                          .started = job->started,
                                          .flags = flags,
                                          .outlasts = outlasting_of(job, accepted)});
}

static Inventory *parse_inventory(GBytes *reply, GError **error)
{
    Inventory *inventory = inventory_from_line(g_bytes_get_data(reply, NULL));
    if (!inventory)
        (void)FAIL(error, "kabicheck-reader gave no answer");
    return inventory;
}

static GPtrArray *scan_command(const Job *job, const char *source)
{
    GPtrArray *command = reader_command(job->side, "scan");
    FOR_EACH (const char, glob, job->scan->wanted)
        strings_add(command, intern_format("--type=%s", glob), NULL);
    if (job->scan->bodies)
        strings_add(command, "--bodies", NULL);
    if (job->scan->flow)
        strings_add(command, "--flow", NULL);
    if (job->scan->structs)
        strings_add(command, "--structs", NULL);
    if (job->saves)
        strings_add(command, "--save", job->saves, NULL);
    strings_add(command, source, "--", NULL);
    g_autoptr(GPtrArray) compiler = side_scan_command(job->side);
    strings_extend(command, compiler);
    if (job->scan->precompiled)
        strings_add(command, "-include-pch", job->scan->precompiled, NULL);
    return command;
}

/* Another run may be writing the same header, so each takes a name of its own. */
static const char *precompiled_path(const char *extension)
{
    g_autofree char *unique = g_uuid_string_random();
    return store_path(unique, extension);
}

static GBytes *scan(Job *job, GBytes **dependencies, GError **error)
{
    /* A precompiled header needs its source for as long as it is used. */
    const char *source = job->saves
                             ? scratch_write(path_folder(job->saves), intern_format("%s.h", path_name(job->saves)),
                                             job->scan->text, error)
                             : scratch_write(job->folder, side_source_name(job->side), job->scan->text, error);
    g_autoptr(GPtrArray) command = source ? scan_command(job, source) : NULL;
    if (command && job->saves)
        g_ptr_array_insert(command, 2, (void *)intern_format("--system=%s", source));
    g_autoptr(GBytes) reply = command ? run_reader(command, job->folder, error) : NULL;
    g_autoptr(Inventory) inventory = reply ? parse_inventory(reply, error) : NULL;
    if (!inventory)
        return NULL;
    *dependencies = collect_dependencies(job, inventory, NULL, true);
    if (!job->saves)
        return g_steal_pointer(&reply);
    char *both = g_strconcat(g_bytes_get_data(reply, NULL), "\n", job->saves, NULL);
    return g_bytes_new_take(both, strlen(both));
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
    g_autoptr(GBytes) model = run_reader(command, job->folder, error);
    if (!model || !call->device_product)
        return g_steal_pointer(&model);

    /* The device pass's model follows on a line of its own. */
    g_autoptr(GPtrArray) second = reader_command(job->side, "read");
    strings_add(second, call->device_product, NULL);
    g_autoptr(GBytes) device_model = run_reader(second, job->folder, error);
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
    add_dependencies(job, call.dependencies, read);
    if (files_known && (!output.status || is_sources_fault(job, result->str)))
        *dependencies = collect_dependencies(job, job->inventory, read, !output.status);
    return take_text(&result);
}

static bool slice_will_do(const Job *job, const char *result)
{
    /* Bodies are skipped only once the whole text has been refused. */
    if (job->request.skip_bodies)
        return true;
    if (*result == REFUSED) {
        process_remark("the slice does not compile, so the whole text is tried: %s",
                       text_capture(result + 1, "(.*error.*|\\z)"));
        return false;
    }
    g_autoptr(Model) host_pass = job->side->kind->role == ROLE_HOST ? model_from_line(result + 1) : NULL;
    return !host_pass || !slice_leaves_doubt(host_pass);
}

static GBytes *compile(Job *job, GBytes **dependencies, GError **error)
{
    Invocation call = job->request;
    call.folder = job->folder;
    if (job->saves)
        call.precompiled = job->saves;
    g_auto(Sliced) sliced = {0};
    if (slice_may_serve(job->side, call.goal) && sliced_prepare(&sliced, job->side, &call)) {
        g_autoptr(GBytes) result = run_compiler(job, &sliced.side, sliced.call, sliced.read, dependencies, NULL);
        if (result && slice_will_do(job, g_bytes_get_data(result, NULL)))
            return g_steal_pointer(&result);
        g_clear_pointer(dependencies, g_bytes_unref);
    }
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    return run_compiler(job, job->side, call, read, dependencies, error);
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    Job *job = context;
    job->started = g_get_real_time();
    job->folder = scratch_folder(error);
    if (!job->folder)
        return NULL;
    GBytes *result = job->scan ? scan(job, dependencies, error) : compile(job, dependencies, error);
    scratch_release(job->folder);
    return result;
}

static GBytes *run_scan(Job *job, GError **error)
{
    const char *saves = g_steal_pointer(&job->saves);
    g_autoptr(GPtrArray) parts = scan_command(job, saves ? "precompile" : "scan");
    strings_add(parts, job->scan->text, compiler_environment(), NULL);
    job->saves = saves;
    return cache_get(parts, work, job, error);
}

Inventory *job_scan(const Side *side, const ScanJob *request, GError **error)
{
    g_autoptr(GBytes) reply = run_scan(&(Job){.side = side, .scan = request}, error);
    return reply ? parse_inventory(reply, error) : NULL;
}

Inventory *job_precompile_scan(const Side *side, const char *text, const char **path)
{
    ScanJob request = {.text = text, .bodies = true};
    g_autoptr(GBytes) reply = run_scan(&(Job){.side = side, .scan = &request, .saves = precompiled_path("pch")}, NULL);
    if (!reply)
        return NULL;
    *path = intern(strchr(g_bytes_get_data(reply, NULL), '\n') + 1);
    return parse_inventory(reply, NULL);
}

static bool run_compile(Job *job, Built *built, GError **error)
{
    const Invocation *request = &job->request;
    g_autoptr(GPtrArray) parts = reader_command(job->side, "compile");
    strings_add(
        parts, side_fingerprint(job->side),
        intern_format("%d %d %d", request->goal, request->skip_bodies, slice_may_serve(job->side, request->goal)),
        NULL);
    strings_extend(parts, request->extra);
    /* PATH is no part of a key, but it chooses the compiler that nvcc calls. */
    if (job->side->kind->vendors_own && path_find_program("gcc"))
        strings_add(parts, file_first_stamp(path_find_program("gcc")), NULL);
    g_ptr_array_add(parts, (void *)request->text);
    /* A precompiled header changes no result, but it may be what a compiler refuses. */
    if (request->precompiled)
        strings_add(parts, request->precompiled, NULL);
    g_autoptr(GBytes) result = cache_get(parts, work, job, error);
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
    Job job = {
        .side = side, .inventory = inventory, .request = {GOAL_PRECOMPILE, text}, .saves = precompiled_path("h.gch")};
    return run_compile(&job, &built, NULL) && built.product ? intern(g_bytes_get_data(built.product, NULL)) : NULL;
}

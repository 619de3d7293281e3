#include "side/c/job.h"

#include "base/path.h"
#include "base/redirect.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "jobs/store.h"
#include "model/harness_names.h"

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

GBytes *job_run_reader(GPtrArray *arguments, const char *folder, GError **error)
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
        return g_string_free_to_bytes(g_steal_pointer(&output.out));
    (void)FAIL(error, "%s", g_strstrip(output.err->str));
    return NULL;
}

GBytes *job_dependencies(const Job *job, const Inventory *inventory, const GPtrArray *more, Outlasting outlasts)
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
    /* The name of an OpenMP region holds its line. */
    if (job->saves || job->side->kind->language == LANGUAGE_OPENMP)
        outlasts.edits = HARMLESS_NONE;
    return dependencies_collect(&(Inputs){.own = own,
                                          .system = system,
                                          .folders = folders,
                                          .started = job->started,
                                          .flags = flags,
                                          .outlasts = outlasts});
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
    if (job->start)
        strings_add(command, "-include-pch", job->start->path, NULL);
    return command;
}

/* Another run may be writing the same header, so each takes a name of its own. */
const char *job_precompiled_path(const char *extension)
{
    g_autofree char *unique = g_uuid_string_random();
    return store_path(unique, extension);
}

/* A header outside the work tree may lead out of the commit's copy, to a file with an edit that is not staged. */
static bool stayed_in_commit(const Inventory *inventory, GError **error)
{
    FOR_EACH (const char, path, inventory->own) {
        if (redirect_path(path) == path)
            continue;
        g_autofree char *read = NULL, *staged = NULL;
        g_file_get_contents(path, &read, NULL, NULL);
        g_file_get_contents(redirect_path(path), &staged, NULL, NULL);
        if (g_strcmp0(read, staged) != 0)
            return FAIL(error,
                        "'%s' is included by a path that leads to the work tree, where it is not as staged; stage or "
                        "stash that edit",
                        path_relative(redirect_path(path)));
    }
    return true;
}

/* `*reply` gets the reader's line. */
static Inventory *run_reader(const Job *job, const char *source, GBytes **reply, GError **error)
{
    g_autoptr(GPtrArray) command = scan_command(job, source);
    if (job->saves)
        g_ptr_array_insert(command, 2, (void *)intern_format("--system=%s", source));
    if (job->start) {
        const char *earlier = scratch_write(job->folder, path_name(job->start->path),
                                            g_bytes_get_data(job->start->inventory, NULL), error);
        if (!earlier)
            return NULL;
        g_ptr_array_insert(command, 2, (void *)intern_format("--after=%s", earlier));
    }
    g_clear_pointer(reply, g_bytes_unref);
    *reply = job_run_reader(command, job->folder, error);
    return *reply ? parse_inventory(*reply, error) : NULL;
}

static GBytes *with_second_line(GBytes *reply, const char *line)
{
    char *both = g_strconcat(g_bytes_get_data(reply, NULL), "\n", line, NULL);
    return g_bytes_new_take(both, strlen(both));
}

static const char *second_line(GBytes *result)
{
    return strchr(g_bytes_get_data(result, NULL), '\n') + 1;
}

/* A header that comes too early may clash with the code before it, and one with no guard with itself. Neither makes a
 * file or a name go missing. */
static bool may_blame_preamble(const Precompiled *start, const char *errors)
{
    const char *clash =
        "^.*error: (?!.*(file not found|undeclared|unknown type|no \\w+ named|incomplete|inline assembly))";
    return text_matches(errors, start->passes_code ? clash : "fatal error: (?!'.*' file not found)|redefin");
}

/* The second line of the result is the number of preambles that served. */
static GBytes *scan(Job *job, GBytes **dependencies, GError **error)
{
    const char *source = scratch_write(job->folder, side_source_name(job->side), job->scan->text, error);
    if (!source)
        return NULL;
    g_autoptr(GArray) chain = precompile_for_scan(job->side, job->scan);
    g_autoptr(GBytes) reply = NULL;
    g_autoptr(Inventory) inventory = NULL;
    unsigned count = chain ? chain->len : 0;
    while (!inventory) {
        job->start = count ? &g_array_index(chain, Precompiled, count - 1) : NULL;
        inventory = run_reader(job, source, &reply, count ? NULL : error);
        if (!count || (inventory && !may_blame_preamble(job->start, inventory->errors)))
            break;
        process_remark("the scan is tried with less precompiled: %s",
                       inventory ? text_capture(inventory->errors, "\\A(.*)") : "it failed");
        g_clear_pointer(&inventory, inventory_free);
        count = job->start->passes_code ? count - 1 : 0;
        while (count && g_array_index(chain, Precompiled, count - 1).passes_code)
            count--;
    }
    if (!inventory || !stayed_in_commit(inventory, error))
        return NULL;
    *dependencies = job_dependencies(job, inventory, NULL, (Outlasting){HARMLESS_DEVICE_BODIES, .names_places = true});
    return with_second_line(reply, intern_format("%u", count));
}

/* The second line of the result is the header's path. */
static GBytes *precompile(Job *job, GBytes **dependencies, GError **error)
{
    job->saves = job_precompiled_path("pch");
    /* A precompiled header needs its source for as long as it is used. */
    const char *source =
        scratch_write(path_folder(job->saves), intern_format("%s.h", path_name(job->saves)), job->scan->text, error);
    g_autoptr(GBytes) reply = NULL;
    g_autoptr(Inventory) inventory = source ? run_reader(job, source, &reply, error) : NULL;
    if (!inventory)
        return NULL;
    *dependencies = job_dependencies(job, inventory, NULL, (Outlasting){HARMLESS_DEVICE_BODIES, .names_places = true});
    return with_second_line(reply, job->saves);
}

GBytes *job_work(void *context, GBytes **dependencies, GError **error)
{
    Job *job = context;
    job->started = g_get_real_time();
    job->folder = scratch_folder(error);
    if (!job->folder)
        return NULL;
    GBytes *result = job->run(job, dependencies, error);
    scratch_release(job->folder);
    return result;
}

static GBytes *run_scan(Job *job, GError **error)
{
    g_autoptr(GPtrArray) parts = scan_command(job, job->run == scan ? "scan" : "precompile");
    strings_add(parts, job->scan->text, compiler_environment(), NULL);
    return cache_get(parts, job_work, job, error);
}

Inventory *job_scan(const Side *side, const ScanJob *request, GError **error)
{
    g_autoptr(GBytes) result = run_scan(&(Job){.side = side, .scan = request, .run = scan}, error);
    Inventory *inventory = result ? parse_inventory(result, error) : NULL;
    if (inventory)
        inventory->preambles = (unsigned)g_ascii_strtoull(second_line(result), NULL, 10);
    return inventory;
}

bool job_precompile_scan(const Side *side, const char *text, const Precompiled *before, Precompiled *made)
{
    ScanJob request = {.text = text, .bodies = true};
    g_autoptr(GBytes) result =
        run_scan(&(Job){.side = side, .scan = &request, .start = before, .run = precompile}, NULL);
    g_autoptr(Inventory) inventory = result ? parse_inventory(result, NULL) : NULL;
    if (!inventory || inventory->errors || inventory->own->len) {
        process_remark("some system headers are not precompiled: %s", inventory && inventory->errors
                                                                          ? text_capture(inventory->errors, "\\A(.*)")
                                                                          : "they cannot be read by themselves");
        return false;
    }
    made->path = intern(second_line(result));
    made->words = inventory->words;
    made->headers = inventory->system->len;
    made->inventory = g_steal_pointer(&result);
    return true;
}

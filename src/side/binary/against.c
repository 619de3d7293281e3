#include "side/binary/against.h"

#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "side/saved/saved_report.h"

#include <errno.h>
#include <sys/stat.h>

/* One file's part, which a thread fills in. */
typedef struct {
    const char *path;
    GPtrArray *snapshots;
    GError *error;
} BinaryReading;

static void reading_free(void *data)
{
    BinaryReading *reading = data;
    g_ptr_array_unref(reading->snapshots);
    g_clear_error(&reading->error);
    g_free(reading);
}

static void add_snapshot(BinaryReading *reading, const json_t *image)
{
    const char *file = path_relative(reading->path), *member = json_get_text(image, "member");
    const char *architecture = json_get_text(image, "architecture");
    const char *label = member ? intern_format("%s(%s)", file, member) : file;
    snapshots_add(reading->snapshots,
                  (Snapshot){.file = file,
                             .label = architecture ? intern_format("%s (%s)", label, architecture) : label,
                             .role = ROLE_DEVICE,
                             .vendor = (Vendor)json_get_number(image, "vendor"),
                             .architecture = architecture,
                             .form = json_get_text(image, "form"),
                             .model = model_from_line(json_string_value(json_object_get(image, "model")))});
}

static bool read_binary(BinaryReading *reading, const char *names, GError **error)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new()};
    g_auto(Output) output = {0};
    strings_add(command.arguments, path_installed("libexec/kabicheck/kabicheck-reader"), "binary", "--names", names,
                path_real(reading->path), NULL);
    if (!process_run(&command, &output, error))
        return false;
    g_autoptr(json_t) images = output.status ? NULL : json_loadb(output.out->str, output.out->len, 0, NULL);
    if (!images)
        return FAIL(error, "it is damaged or cut short: %s", g_strstrip(output.err->str));
    for (size_t i = 0; i < json_array_size(images); i++)
        add_snapshot(reading, json_array_get(images, i));
    return true;
}

static void read_file(void *data, void *names)
{
    BinaryReading *reading = data;
    g_autoptr(GMappedFile) file = g_mapped_file_new(reading->path, false, &reading->error);
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    if (!length)
        return;
    const char *text = g_mapped_file_get_contents(file);
    g_autofree char *start = g_strndup(text, MIN(length, 64));
    size_t mark = g_str_has_prefix(start, "\xEF\xBB\xBF") ? 3 : 0;
    if (text_matches(start + mark, "\\A\\s*\\{"))
        saved_report_parse(text + mark, length - mark, path_relative(reading->path), reading->snapshots,
                           &reading->error);
    else
        read_binary(reading, names, &reading->error);
}

/* `seen` ends a cycle of links, and reads a library once under all its names. */
static bool list_files(const char *path, GHashTable *seen, GPtrArray *readings, GError **error)
{
    if (!g_hash_table_add(seen, (void *)path_real(path)))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(readings, g_memdup2(&(BinaryReading){path, snapshots_new(), NULL}, sizeof(BinaryReading)));
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        strings_add(entries, path_join(path, name), NULL);
    strings_sort(entries);
    FOR_EACH (const char, entry, entries)
        if (!list_files(entry, seen, readings, error))
            return false;
    return folder != NULL;
}

static bool check_one(Run *run, const char *path, const char *names, bool partial, GError **error)
{
    const char *name = path_relative(path);
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "cannot read '%s': %s", name, g_strerror(errno));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(reading_free);
    if (!list_files(path, seen, readings, error))
        return false;
    parallel_each(readings, process_jobs(), read_file, (void *)names);
    g_autoptr(GPtrArray) snapshots = g_ptr_array_new();
    unsigned damaged = 0, foreign = 0;
    FOR_EACH (const BinaryReading, reading, readings) {
        if (reading->error)
            strings_add(run->errors,
                        intern_format("cannot read '%s': %s", path_relative(reading->path), reading->error->message),
                        NULL);
        else
            g_ptr_array_extend(snapshots, reading->snapshots, NULL, NULL);
        damaged += reading->error != NULL;
        foreign += !reading->error && !reading->snapshots->len;
    }
    if (!snapshots->len)
        return damaged || FAIL(error, "'%s' holds no GPU code and no JSON report of kabicheck", name);
    compare_snapshots(run, name, snapshots, partial);
    if (foreign)
        strings_add(run->notes, intern_format("%u file%s in '%s' had no GPU code", foreign, plural(foreign), name),
                    NULL);
    return true;
}

void check_against(Run *run, const GPtrArray *paths, bool partial)
{
    /* With --changed, an edit may leave nothing to check. */
    if (!run->files->len)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) words = stale_type_words(run);
    const char *folder = scratch_folder(&error);
    const char *names = folder ? scratch_write(folder, "names", strings_join(words, "\n"), &error) : NULL;
    if (!names) {
        strings_add(run->errors, error->message, NULL);
        return;
    }
    FOR_EACH (const char, path, paths) {
        g_autoptr(GError) failure = NULL;
        if (!check_one(run, path, names, partial, &failure))
            strings_add(run->errors, failure->message, NULL);
    }
    /* Only now, because a comparison asks whether the source's own sides agreed. */
    FOR_EACH (const Finding, finding, run->findings)
        if (finding->rule == RULE_STALE_BINARY)
            ((Subject *)finding->subject)->status = STATUS_MISMATCH;
}

/* Why something could not be checked. Sides and files that fail alike are named together. */
#include "report/writer.h"

#include "base/path.h"

typedef struct {
    const SideResult *side; /* the first that failed this way */
    const FileResult *file;
    GPtrArray *sides, *files;
} Failure;

static void failure_clear(void *data)
{
    Failure *failure = data;
    g_ptr_array_unref(failure->sides);
    g_ptr_array_unref(failure->files);
}

/* Compilers word one fault differently, but agree on its line. */
static const char *cause_of(const SideResult *side)
{
    if (side->missing_header)
        return path_name(side->missing_header);
    const char *place = text_capture(side->diagnostics, "\\A(.*?[:(]\\d+)");
    g_autofree char *plain = place ? g_strdelimit(g_strdup(place), "(", ':') : NULL;
    return plain ? intern(plain) : side->reason;
}

static void add_failure(GArray *failures, const FileResult *file, const SideResult *side)
{
    Failure *same = NULL;
    FOR_EACH_VALUE (Failure, failure, failures)
        if (cause_of(failure->side) == cause_of(side))
            same = failure;
    if (!same) {
        Failure failure = {side, file, g_ptr_array_new(), g_ptr_array_new()};
        same = &g_array_index(g_array_append_val(failures, failure), Failure, failures->len - 1);
    }
    strings_add_once(same->sides, side->name);
    strings_add_once(same->files, file->path);
}

static void write_failure(Writer *writer, const Failure *failure)
{
    const char *sides = strings_join(failure->sides, ", ");
    unsigned more = failure->files->len - 1;
    const char *files = more ? intern_format("'%s' and %u other file%s", failure->file->path, more, plural(more))
                             : intern_format("'%s'", failure->file->path);
    if (!failure->side->diagnostics) {
        write_headline(writer, (Location){0}, "error",
                       intern_format("cannot check %s on %s: %s", files, sides, failure->side->reason), NULL);
    } else {
        write_headline(writer, (Location){0}, "error",
                       intern_format("%s %s not compile on %s", files, more ? "do" : "does", sides), NULL);
        g_auto(GStrv) lines = g_strsplit(failure->side->diagnostics, "\n", -1);
        for (char **line = lines; *line; line++)
            write_text(writer, PAINT_NONE, "%s\n", *line);
    }
    if (failure->side->advice)
        write_headline(writer, (Location){0}, "help", failure->side->advice, NULL);
}

static GArray *failures_new(void)
{
    GArray *failures = g_array_new(false, false, sizeof(Failure));
    g_array_set_clear_func(failures, failure_clear);
    return failures;
}

static void add_failures(GArray *failures, const FileResult *file)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->status == SIDE_FAILED)
            add_failure(failures, file, side);
}

void report_early_failures(GString *out, const FileResult *file, ReportStyle style, GHashTable *told)
{
    g_autoptr(GArray) failures = failures_new();
    add_failures(failures, file);
    FOR_EACH_VALUE (const Failure, failure, failures)
        if (g_hash_table_add(told, (void *)cause_of(failure->side)))
            write_failure(&(Writer){.out = out, .color = style.color}, failure);
}

void report_remaining_failures(GString *out, const Run *run, ReportStyle style, GHashTable *told)
{
    Writer writer = {.out = out, .color = style.color};
    g_autoptr(GArray) failures = failures_new();
    FOR_EACH (const char, message, run->errors)
        write_headline(&writer, (Location){0}, "error", message, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        if (file->error)
            write_headline(&writer, (Location){0}, "error",
                           file->sides->len ? intern_format("'%s': %s", file->path, file->error) : file->error, NULL);
        add_failures(failures, file);
    }
    FOR_EACH_VALUE (const Failure, failure, failures) {
        if (!told || !g_hash_table_contains(told, cause_of(failure->side)))
            write_failure(&writer, failure);
        else if (failure->files->len > 1)
            write_headline(&writer, (Location){0}, "note",
                           intern_format("%u files cannot be checked for the error above about %s", failure->files->len,
                                         cause_of(failure->side)),
                           NULL);
    }
}

void report_failures(GString *out, const Run *run, ReportStyle style)
{
    report_remaining_failures(out, run, style, NULL);
}

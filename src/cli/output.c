#include "cli/output.h"

#include "base/path.h"
#include "report/report.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    const char *format, *file, *color;
    bool json, show, strict;
} given;

static const Format *format;

static const Option options[] = {
    {"--format", OPTION_TEXT, &given.format, "FORMAT", "text, json, sarif, github or gitlab"},
    {"--json", OPTION_FLAG, &given.json, NULL, "the same as --format json"},
    {"-o", OPTION_TEXT, &given.file, "FILE", "write the report there; the text still goes to the terminal"},
    {"--show", OPTION_FLAG, &given.show, NULL, "print matching layouts too"},
    {"--strict", OPTION_FLAG, &given.strict, NULL, "warnings fail too"},
    {"--color", OPTION_TEXT, &given.color, "WHEN", "auto, always or never"},
    {0},
};

static bool prepare(Plan *plan, GError **error)
{
    const char *name = given.format ? given.format : given.json ? "json" : "text";
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < format_count; i++) {
        strings_add(names, formats[i].name, NULL);
        format = g_str_equal(name, formats[i].name) ? &formats[i] : format;
    }
    if (!format)
        return FAIL(error, "unknown format '%s'%s; the formats are %s", name, text_suggestion(name, names),
                    strings_join(names, ", "));
    if (given.json && format->write != report_json)
        return FAIL(error, "--json and --format %s ask for different reports", name);
    if (given.color && !text_matches(given.color, "\\A(auto|always|never)\\z"))
        return FAIL(error, "--color needs auto, always or never, not '%s'", given.color);
    FOR_EACH (const char, file, given.file ? plan->files : NULL)
        if (path_real(file) == path_real(given.file))
            return FAIL(error, "-o would overwrite '%s', which is a file to check", file);
    plan->run->strict |= given.strict;
    return true;
}

const Feature output_feature = {"The report", options, prepare, NULL};

bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static ReportStyle style_for(int descriptor)
{
    const char *refused = g_getenv("NO_COLOR");
    bool automatic = !given.color || g_str_equal(given.color, "auto");
    return (ReportStyle){
        automatic ? is_terminal(descriptor) && !(refused && *refused) : g_str_equal(given.color, "always"), given.show};
}

static bool write_stream(FILE *stream, const char *name, const GString *text, GError **error)
{
    return (fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0) ||
           FAIL(error, "cannot write to %s: %s", name, g_strerror(errno));
}

bool output_print(const GString *text, GError **error)
{
    return write_stream(stdout, "standard output", text, error);
}

static bool write_file(const Run *run, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    ReportStyle style = {.show = given.show};
    if (format->write == report_text)
        report_failures(text, run, style);
    format->write(text, run, style);
    /* A report is replaced whole or not at all, but a device or a pipe can only be written to. */
    if (!path_exists(given.file) || g_file_test(given.file, G_FILE_TEST_IS_REGULAR))
        return g_file_set_contents(path_real(given.file), text->str, (gssize)text->len, error);
    FILE *stream = fopen(given.file, "we");
    if (!stream)
        return FAIL(error, "cannot write to %s: %s", given.file, g_strerror(errno));
    bool written = write_stream(stream, given.file, text, error);
    (void)fclose(stream);
    return written;
}

bool output_write(const Plan *plan, GError **error)
{
    g_autoptr(GString) errors = g_string_new("");
    g_autoptr(GString) report = g_string_new("");
    report_failures(errors, plan->run, style_for(STDERR_FILENO));
    if (plan->product)
        report_text(errors, plan->run, style_for(STDERR_FILENO));
    else
        (given.file ? report_text : format->write)(report, plan->run, style_for(STDOUT_FILENO));
    write_stream(stderr, "standard error", errors, NULL);
    bool saved = !given.file || write_file(plan->run, error);
    return output_print(plan->product ? plan->product : report, saved ? error : NULL) && saved;
}

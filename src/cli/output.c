#include "cli/output.h"

#include "base/path.h"
#include "report/report.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* One that takes colours and cursor movements. */
static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void show_on_terminal(const char *line)
{
    (void)fprintf(stderr, "\r\033[K%s", line);
}

ProgressDisplay output_progress(void)
{
    return is_terminal(STDERR_FILENO) ? show_on_terminal : NULL;
}

static ReportStyle style_for(const Settings *settings, int descriptor)
{
    const char *refused = g_getenv("NO_COLOR");
    bool color = settings->color == WHEN_ALWAYS;
    if (settings->color == WHEN_AUTO)
        color = is_terminal(descriptor) && !(refused && *refused);
    return (ReportStyle){color, settings->show};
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

static bool write_file(const Settings *settings, const Run *run, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    ReportStyle style = {.show = settings->show};
    if (settings->format == FORMAT_TEXT)
        report_failures(text, run, style);
    report_writers[settings->format](text, run, style);
    /* A report is replaced whole or not at all, but a device or a pipe can only be written to. */
    if (!path_exists(settings->output) || g_file_test(settings->output, G_FILE_TEST_IS_REGULAR))
        return g_file_set_contents(path_real(settings->output), text->str, (gssize)text->len, error);
    FILE *stream = fopen(settings->output, "we");
    if (!stream)
        return FAIL(error, "cannot write to %s: %s", settings->output, g_strerror(errno));
    bool written = write_stream(stream, settings->output, text, error);
    (void)fclose(stream);
    return written;
}

bool output_write(const Settings *settings, const Run *run, const GString *product, GError **error)
{
    g_autoptr(GString) errors = g_string_new("");
    g_autoptr(GString) report = g_string_new("");
    report_failures(errors, run, style_for(settings, STDERR_FILENO));
    if (product)
        report_text(errors, run, style_for(settings, STDERR_FILENO));
    else
        report_writers[settings->output ? FORMAT_TEXT : settings->format](report, run,
                                                                          style_for(settings, STDOUT_FILENO));
    write_stream(stderr, "standard error", errors, NULL);
    bool saved = !settings->output || write_file(settings, run, error);
    return output_print(product ? product : report, saved ? error : NULL) && saved;
}

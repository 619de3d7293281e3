#include "cli/output.h"

#include "base/path.h"
#include "base/redirect.h"
#include "base/replace.h"
#include "policy/suppress.h"
#include "report/log.h"
#include "report/text.h"
#include "report/writer.h"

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

static void show_in_log(const char *line)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "kabicheck: %s\n", line);
    log_disarm_text(text);
    (void)fputs(text->str, stderr);
}

ProgressDisplay output_progress(void)
{
    bool terminal = is_terminal(STDERR_FILENO);
    return (ProgressDisplay){terminal ? show_on_terminal : show_in_log, terminal};
}

static ReportStyle style_for(const Settings *settings, int descriptor)
{
    const char *refused = g_getenv("NO_COLOR");
    bool color = settings->color == WHEN_ALWAYS;
    if (settings->color == WHEN_AUTO)
        color = is_terminal(descriptor) && !(refused && *refused);
    return (ReportStyle){color, settings->show};
}

/* Each part is a digit for its stream, its text, and a zero byte. */
static GString *transcript;

const GString *output_transcript(void)
{
    if (!transcript)
        transcript = g_string_new("");
    return transcript;
}

static bool write_stream(FILE *stream, const char *name, const GString *said, GError **error)
{
    g_autoptr(GString) text = g_string_new_len(said->str, (gssize)said->len);
    redirect_undo_text(text);
    if (transcript)
        g_string_append_printf(transcript, "%d%s%c", fileno(stream), text->str, 0);
    return (fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0) ||
           FAIL(error, "cannot write to %s: %s", name, g_strerror(errno));
}

bool output_repeat(const char *parts, size_t size, GError **error)
{
    for (const char *part = parts; part < parts + size; part += strlen(part) + 1) {
        g_autoptr(GString) text = g_string_new(part + 1);
        if (*part - '0' == STDERR_FILENO)
            write_stream(stderr, "standard error", text, NULL);
        else if (!write_stream(stdout, "standard output", text, error))
            return false;
    }
    return true;
}

bool output_print(GString *text, GError **error)
{
    log_disarm_text(text);
    return write_stream(stdout, "standard output", text, error);
}

static void print_on_stderr(GString *text)
{
    log_disarm_text(text);
    write_stream(stderr, "standard error", text, NULL);
}

void output_remark(const char *line)
{
    g_autoptr(GString) text = g_string_append_c(g_string_new(line), '\n');
    print_on_stderr(text);
}

void output_error(const char *message)
{
    g_autoptr(GString) text = g_string_new("");
    write_headline(&(Writer){.out = text}, (Location){0}, "error", message, NULL);
    print_on_stderr(text);
}

/* The lines of GitHub's format are commands, with the users' text escaped inside them. */
static void disarm(GString *report, Format format)
{
    if (format == FORMAT_TEXT)
        log_disarm_text(report);
    else if (format != FORMAT_GITHUB)
        log_disarm_json(report);
}

/* A name that a macro builds is only known to the compilers. */
static bool was_compiled(const Run *run, const char *path)
{
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (g_ptr_array_find(side->sources, path, NULL))
                return true;
    return false;
}

static bool write_file(const Settings *settings, const Run *run, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    ReportStyle style = {.show = settings->show};
    if (settings->format == FORMAT_TEXT)
        report_failures(text, run, style);
    report_writers[settings->format](text, run, style);
    disarm(text, settings->format);
    redirect_undo_text(text);
    if (was_compiled(run, path_real(settings->output)))
        return FAIL(error, "-o would overwrite '%s', which was compiled; no report was written", settings->output);
    if (!file_is_stream(settings->output))
        return file_replace(settings->output, text->str, text->len, error);
    FILE *stream = fopen(settings->output, "ae");
    if (!stream)
        return FAIL(error, "cannot write to %s: %s", settings->output, g_strerror(errno));
    bool written = write_stream(stream, settings->output, text, error);
    (void)fclose(stream);
    return written;
}

static void print_findings(const FileResult *file, void *context)
{
    EarlyReport *early = context;
    const Settings *settings = early->settings;
    if (!early->text) {
        early->text = text_report_new(style_for(settings, STDOUT_FILENO));
        early->failures = g_hash_table_new(NULL, NULL);
    }
    g_autoptr(GString) failures = g_string_new("");
    report_early_failures(failures, file, style_for(settings, STDERR_FILENO), early->failures);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    FOR_EACH (Finding, finding, file->findings)
        if (!finding_is_suppressed(finding))
            g_ptr_array_add(findings, finding);
    g_autoptr(GString) text = g_string_new("");
    text_report_add(early->text, text, findings);
    if (!text->len && !failures->len)
        return;
    progress_hide();
    print_on_stderr(failures);
    /* If this fails, so does the summary, which says why. */
    output_print(text, NULL);
    progress_unhide();
}

/* Later steps may still accept a finding, or add its fix, and --show begins with the layouts. */
FileListener output_listener(EarlyReport *early)
{
    const Settings *settings = early->settings;
    bool is_text = settings->format == FORMAT_TEXT || settings->output;
    if (!is_text || settings->task != TASK_CHECK || settings->write_baseline || settings->show)
        return (FileListener){0};
    return (FileListener){.take = print_findings, .context = early};
}

bool output_write(const EarlyReport *early, const Run *run, const GString *product, GError **error)
{
    const Settings *settings = early->settings;
    g_autoptr(GString) errors = g_string_new("");
    g_autoptr(GString) report = g_string_new("");
    report_remaining_failures(errors, run, style_for(settings, STDERR_FILENO), early->failures);
    Format format = settings->output ? FORMAT_TEXT : settings->format;
    if (product)
        report_text(errors, run, style_for(settings, STDERR_FILENO));
    else if (early->text)
        text_report_finish(early->text, report, run);
    else
        report_writers[format](report, run, style_for(settings, STDOUT_FILENO));
    disarm(report, format);
    print_on_stderr(errors);
    bool saved = !settings->output || write_file(settings, run, error);
    return write_stream(stdout, "standard output", product ? product : report, saved ? error : NULL) && saved;
}

void output_write_failure(const Settings *settings, const char *message)
{
    g_autoptr(Run) run = run_new();
    strings_add(run->errors, message, NULL);
    if (settings->output) {
        write_file(settings, run, NULL);
        return;
    }
    g_autoptr(GString) report = g_string_new("");
    report_writers[settings->format](report, run, (ReportStyle){0});
    disarm(report, settings->format);
    write_stream(stdout, "standard output", report, NULL);
}

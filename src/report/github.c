/* GitHub's workflow commands, which become annotations:  ::error file=a.h,line=3,col=5,title=...::MESSAGE */
#include "report/annotations.h"
#include "report/report.h"

static void append_escaped(GString *out, const char *text, const char *reserved)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (strchr("%\r\n", *at) || strchr(reserved, *at))
            g_string_append_printf(out, "%%%02X", character);
        else
            g_string_append_unichar(out, g_unichar_iscntrl(character) && character != '\t' ? 0xFFFD : character);
    }
}

static void append_command(GString *out, Severity severity, RepositoryPlace place, const char *title,
                           const char *message)
{
    static const char *const commands[] = {"error", "warning", "notice"};
    g_string_append_printf(out, "::%s ", commands[severity]);
    if (place.path) {
        append_escaped(g_string_append(out, "file="), place.path, ":,");
        g_string_append_printf(out, ",line=%u,col=%u,", place.line, place.column);
    }
    g_string_append_printf(out, "title=%s::", title);
    append_escaped(out, message, "");
    g_string_append_c(out, '\n');
}

void report_github(GString *out, const Run *run, G_GNUC_UNUSED ReportStyle style)
{
    g_autoptr(GArray) annotations = run_annotations(run);
    g_autoptr(GPtrArray) remarks = run_remarks(run);
    FOR_EACH_VALUE (const Annotation, annotation, annotations)
        append_command(out, annotation->severity, annotation->place, intern_format("kabicheck [%s]", annotation->rule),
                       annotation->details);
    if (remarks->len)
        append_command(out, SEVERITY_NOTE, (RepositoryPlace){0}, "kabicheck", strings_join(remarks, "\n"));
}

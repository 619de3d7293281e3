#include "report/writer.h"

#include "text/source.h"

/* A generated header may be one line. */
enum { LONGEST_SOURCE_LINE = 240 };

void write_text(Writer *writer, Paint paint, const char *format, ...)
{
    static const char *const codes[] = {"", "1", "1;31", "1;35", "1;36", "1;32", "2"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    if (writer->color && paint)
        g_string_append_printf(writer->out, "\033[%sm", codes[paint]);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool own_break = character == '\n' && !at[1] && g_str_has_suffix(format, "\n");
        g_string_append_unichar(writer->out,
                                g_unichar_iscntrl(character) && character != '\t' && !own_break ? 0xFFFD : character);
    }
    if (writer->color && paint)
        g_string_append(writer->out, "\033[0m");
}

static Paint paint_of_label(const char *label)
{
    if (g_str_equal(label, "error"))
        return PAINT_ERROR;
    if (g_str_equal(label, "warning"))
        return PAINT_WARNING;
    return g_str_equal(label, "help") ? PAINT_GOOD : PAINT_NOTE;
}

void write_headline(Writer *writer, Location location, const char *label, const char *message, const char *rule)
{
    Paint paint = paint_of_label(label);
    if (!location.file)
        write_text(writer, PAINT_BOLD, "kabicheck: ");
    else if (!location.line)
        write_text(writer, PAINT_BOLD, "%s: ", location_path(location));
    else
        write_text(writer, PAINT_BOLD, "%s:%u:%u: ", location_path(location), location.line, MAX(location.column, 1));
    write_text(writer, paint, "%s: ", label);
    write_text(writer, paint == PAINT_ERROR || paint == PAINT_WARNING ? PAINT_BOLD : PAINT_NONE, "%s", message);
    write_text(writer, PAINT_NONE, "%s\n", rule ? intern_format(" [%s]", rule) : "");
}

void write_source(Writer *writer, Location location, bool mark)
{
    const Source *source = source_get(location.file);
    const char *line = source ? source_line(source, location.line) : "";
    size_t skipped = g_str_has_prefix(line, "\xEF\xBB\xBF") ? 3 : 0, length = strlen(line);
    if (length == skipped || length > LONGEST_SOURCE_LINE)
        return;
    write_text(writer, PAINT_NONE, "%5u | %s\n", location.line, line + skipped);
    if (!mark || location.column <= skipped || location.column > length)
        return;
    g_autofree char *before = g_utf8_make_valid(line + skipped, (gssize)(location.column - 1 - skipped));
    g_autoptr(GString) indent = g_string_new("");
    for (const char *at = before; *at; at = g_utf8_next_char(at))
        g_string_append_c(indent, *at == '\t' ? '\t' : ' ');
    const char *word = text_capture(line + location.column, "\\A(\\w*)");
    g_autofree char *tail = g_strnfill(strlen(word), '~');
    write_text(writer, PAINT_NONE, "      | %s", indent->str);
    write_text(writer, PAINT_GOOD, "^%s", tail);
    write_text(writer, PAINT_NONE, "\n");
}

#include "base/wire.h"

WireWriter wire_writer_new(void)
{
    return (WireWriter){g_string_new(""), g_hash_table_new(g_str_hash, g_str_equal)};
}

void wire_put_number(WireWriter *writer, uint64_t number)
{
    char digits[24];
    size_t start = sizeof digits;
    digits[--start] = ' ';
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    g_string_append_len(writer->line, digits + start, (gssize)(sizeof digits - start));
}

void wire_put_text(WireWriter *writer, const char *text)
{
    size_t known = text ? GPOINTER_TO_SIZE(g_hash_table_lookup(writer->texts, text)) : 0;
    if (known || !text) {
        wire_put_number(writer, known);
        return;
    }
    size_t number = g_hash_table_size(writer->texts) + 1;
    g_hash_table_insert(writer->texts, (void *)text, GSIZE_TO_POINTER(number));
    g_autofree char *escaped = g_strescape(text, "\"");
    wire_put_number(writer, number);
    g_string_append_printf(writer->line, "\"%s\t", escaped);
}

void wire_put_place(WireWriter *writer, const char *file, unsigned line, unsigned column)
{
    g_string_append_c(writer->line, '@');
    wire_put_text(writer, file);
    wire_put_number(writer, line);
    wire_put_number(writer, column);
}

void wire_put_texts(WireWriter *writer, const GPtrArray *texts)
{
    wire_put_number(writer, texts->len);
    FOR_EACH (const char, text, texts)
        wire_put_text(writer, text);
}

char *wire_finish(WireWriter *writer)
{
    g_hash_table_unref(writer->texts);
    return g_string_free(g_string_append_c(writer->line, '.'), false);
}

WireReader wire_reader_new(const char *line)
{
    return (WireReader){line ? line : "", g_ptr_array_new(), false};
}

void wire_reader_clear(WireReader *reader)
{
    g_ptr_array_unref(reader->texts);
}

uint64_t wire_take_number(WireReader *reader)
{
    uint64_t number = 0;
    const char *at = reader->at + (*reader->at == '@');
    for (; *at >= '0' && *at <= '9'; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    reader->is_broken |= *at != ' ';
    if (reader->is_broken)
        return 0;
    reader->at = at + 1;
    return number;
}

const char *wire_take_text(WireReader *reader)
{
    uint64_t number = wire_take_number(reader);
    if (number <= reader->texts->len)
        return number ? reader->texts->pdata[number - 1] : NULL;
    size_t length = strcspn(reader->at, "\t");
    reader->is_broken |= *reader->at != '"' || !reader->at[length];
    if (reader->is_broken)
        return NULL;
    g_autofree char *escaped = g_strndup(reader->at + 1, length - 1);
    g_autofree char *text = g_strcompress(escaped);
    reader->at += length + 1;
    strings_add(reader->texts, text, NULL);
    return reader->texts->pdata[reader->texts->len - 1];
}

void wire_take_texts(WireReader *reader, GPtrArray *texts)
{
    for (uint64_t left = wire_take_number(reader); left && !reader->is_broken; left--)
        g_ptr_array_add(texts, (void *)wire_take_text(reader));
}

bool wire_is_used_up(const WireReader *reader)
{
    return !reader->is_broken && *reader->at == '.';
}

/* Gives the text as it was, or NULL if the rewriter refuses. */
static const char *rewrite_text(WireReader *reader, GString *out, const WireRewriter *rewriter)
{
    size_t length = strcspn(reader->at, "\t");
    g_autofree char *escaped = g_strndup(reader->at + 1, length - 1);
    g_autofree char *old = g_strcompress(escaped);
    reader->at += length + (reader->at[length] != '\0');
    g_autoptr(GString) text = g_string_new(old);
    if (!rewriter->text(text, rewriter->context))
        return NULL;
    g_autofree char *new = g_strescape(text->str, "\"");
    g_string_append_printf(out, "\"%s\t", new);
    return intern(old);
}

static bool rewrite_place(WireReader *reader, GString *out, const WireRewriter *rewriter)
{
    const char *start = reader->at, *file = wire_take_text(reader);
    g_string_append_len(out, start, reader->at - start);
    unsigned line = (unsigned)wire_take_number(reader), column = (unsigned)wire_take_number(reader);
    if (reader->is_broken || (file && !rewriter->place(file, &line, &column, rewriter->context)))
        return false;
    g_string_append_printf(out, "%u %u ", line, column);
    return true;
}

GString *wire_rewrite(const char *lines, const WireRewriter *rewriter)
{
    g_autoptr(GString) out = g_string_new("");
    g_auto(WireReader) reader = wire_reader_new(lines);
    while (*reader.at) {
        size_t plain = strcspn(reader.at, "@\".");
        g_string_append_len(out, reader.at, (gssize)plain);
        reader.at += plain;
        if (*reader.at == '.') {
            g_string_append_c(out, *reader.at++);
            g_ptr_array_set_size(reader.texts, 0);
        } else if (*reader.at == '"') {
            const char *text = rewrite_text(&reader, out, rewriter);
            if (!text)
                return NULL;
            strings_add(reader.texts, text, NULL);
        } else if (*reader.at && !rewrite_place(&reader, out, rewriter)) {
            return NULL;
        }
    }
    return g_steal_pointer(&out);
}

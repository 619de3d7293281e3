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
    g_string_append_c(g_string_append(writer->line, escaped), '\t');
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
    const char *at = reader->at;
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
    reader->is_broken |= !reader->at[length];
    if (reader->is_broken)
        return NULL;
    g_autofree char *escaped = g_strndup(reader->at, length);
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

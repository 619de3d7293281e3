#include "base/wire.h"

static const char *const texts[] = {"float", "", NULL, "caf\xe9 1 .\n\"\\", "float", "12 "};
static const uint64_t numbers[] = {0, 9, 10, UINT64_MAX};

static char *sample_line(void)
{
    WireWriter writer = wire_writer_new();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        wire_put_text(&writer, texts[i]);
        wire_put_number(&writer, numbers[i % G_N_ELEMENTS(numbers)]);
    }
    return wire_finish(&writer);
}

static void any_bytes_and_numbers_come_back(void)
{
    g_autofree char *line = sample_line();
    g_assert_true(g_str_is_ascii(line) && !strchr(line, '\n'));
    g_auto(WireReader) reader = wire_reader_new(line);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_assert_false(wire_is_used_up(&reader));
        g_assert_cmpstr(wire_take_text(&reader), ==, texts[i]);
        g_assert_cmpuint(wire_take_number(&reader), ==, numbers[i % G_N_ELEMENTS(numbers)]);
    }
    g_assert_true(wire_is_used_up(&reader));
}

static void a_cut_line_is_noticed(void)
{
    g_autofree char *line = sample_line();
    for (size_t length = 0; length < strlen(line); length++) {
        g_autofree char *start = g_strndup(line, length);
        g_auto(WireReader) reader = wire_reader_new(start);
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
            wire_take_text(&reader);
            wire_take_number(&reader);
        }
        g_assert_false(wire_is_used_up(&reader));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wire/any-bytes-and-numbers-come-back", any_bytes_and_numbers_come_back);
    g_test_add_func("/wire/a-cut-line-is-noticed", a_cut_line_is_noticed);
    return g_test_run();
}

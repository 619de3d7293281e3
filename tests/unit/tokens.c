/* The tokenizer, and what is built straight on it. */
#include "base/scratch.h"
#include "text/include_path.h"
#include "text/packing.h"

/* The tokens with '|' between them. Those of a directive have a '#' before them. */
static const char *tokens_of(const char *text)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.kind != TOKEN_DIRECTIVE)
            strings_add(tokens, intern_format("%s%s", token.in_directive ? "#" : "", token_text(token)), NULL);
    return strings_join(tokens, "|");
}

static void literals_and_comments_are_whole_tokens(void)
{
    g_assert_cmpstr(tokens_of("a::b->c<1'000>"), ==, "a|::|b|->|c|<|1'000|>");
    g_assert_cmpstr(tokens_of("f(\"/*\\\"\", '\"', 1e-3f)"), ==, "f|(|\"/*\\\"\"|,|'\"'|,|1e-3f|)");
    g_assert_cmpstr(tokens_of("u8R\"x()\"\n#define A)x\" FOOR\"(\""), ==, "u8R\"x()\"\n#define A)x\"|FOOR|\"(\"");
    g_assert_cmpstr(tokens_of("// one \\\r\ntwo\nthree /* open"), ==, "// one \\\r\ntwo|three|/* open");
}

static void a_directive_ends_with_its_last_line(void)
{
    g_assert_cmpstr(tokens_of("\xEF\xBB\xBF#if A \\\r\n&& B\r\nc # d"), ==, "#if|#A|#&|#&|#B|c|#|d");
    g_assert_cmpstr(tokens_of("/* */ # define A /*\n*/ 1\rb"), ==, "/* */|#define|#A|#/*\n*/|#1|b");
    g_assert_cmpstr(tokens_of("#include <a//b.h>\n#error don't\nc"), ==, "#include|#<a//b.h>|#error|#don|#'|#t|c");
}

static void any_bytes_give_tokens_that_lie_in_order_within_the_text(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static const char bytes[] = "R\"'()/*\\\n\r#<> a1:-include";
    for (int round = 0; round < 20000; round++) {
        size_t length = (size_t)g_rand_int_range(random, 0, 24);
        g_autofree char *text = g_malloc0(length + 1);
        for (size_t i = 0; i < length; i++)
            text[i] = bytes[g_rand_int_range(random, 0, sizeof bytes)];
        Tokenizer tokenizer = tokenizer_new(text, length);
        const char *last = text;
        for (Token token; tokenizer_next(&tokenizer, &token); last = token.start + token.length)
            g_assert_true(token.start >= last && token.length > 0 && token.start + token.length <= text + length);
    }
}

static void skipping_finds_the_same_comments_literals_and_directives(void)
{
    static const char *const parts[] = {"R\"(", ")\"", "\"", "'", "1",  "u8", "a",  ".", "e+",
                                        "/",    "*",   "//", "#", "\\", "\n", "\r", " ", "\t"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new("");
        for (int i = 0; i < 16; i++)
            g_string_append(text, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        g_autoptr(GString) slowly = g_string_new(text->str), quickly = g_string_new(text->str);
        for (int skips = 0; skips <= 1; skips++) {
            Tokenizer tokenizer = tokenizer_new(text->str, text->len);
            for (Token token; tokenizer_next(&tokenizer, &token);) {
                if (token.kind == TOKEN_COMMENT || token.kind == TOKEN_LITERAL || token.in_directive)
                    g_string_append_printf(skips ? quickly : slowly, " %d %td", token.kind, tokenizer.at - text->str);
                if (skips)
                    tokenizer_skip_to(&tokenizer, TOKEN_STOPS);
            }
        }
        g_assert_cmpstr(quickly->str, ==, slowly->str);
    }
}

static void a_raw_string_holds_no_directive(void)
{
    const char *text = "auto s = R\"(\n#define WIDE\n)\";\n#include \\\n  \"a.h\" // why\n";
    const Source *source = source_get(scratch_write(scratch_folder(NULL), "raw.h", text, NULL));
    scratch_remove();
    g_assert_cmpuint(source->directives->len, ==, 1);
    const Directive *directive = &g_array_index(source->directives, Directive, 0);
    g_assert_cmpuint(directive->line, ==, 4);
    g_assert_cmpstr(include_name(directive->rest).name, ==, "a.h");
}

static void packing_follows_pushes_and_labels(void)
{
    static const struct {
        const char *arguments;
        unsigned value;
    } steps[] = {{"(2)", 2},    {"(push, outer, 1)", 1}, {"(push)", 1}, {"(4)", 4},
                 {"(show)", 4}, {"(pop, outer)", 2},     {"(pop)", 2},  {"()", 0}};
    g_auto(PackingStack) stack = {0};
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
        packing_apply(&stack, steps[i].arguments, i);
        g_assert_cmpuint(stack.current.value, ==, steps[i].value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tokens/literals and comments are whole", literals_and_comments_are_whole_tokens);
    g_test_add_func("/tokens/a directive ends with its last line", a_directive_ends_with_its_last_line);
    g_test_add_func("/tokens/any bytes", any_bytes_give_tokens_that_lie_in_order_within_the_text);
    g_test_add_func("/tokens/skipping", skipping_finds_the_same_comments_literals_and_directives);
    g_test_add_func("/tokens/a raw string holds no directive", a_raw_string_holds_no_directive);
    g_test_add_func("/tokens/packing", packing_follows_pushes_and_labels);
    return g_test_run();
}

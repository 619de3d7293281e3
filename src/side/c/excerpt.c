#include "side/c/excerpt.h"

#include "side/c/harness.h"
#include "side/c/needs.h"
#include "text/include_path.h"

typedef struct {
    const Emitted *emitted;
    GHashTable *headers;
    GString *text;
    size_t kept;           /* the excerpt ends here, after the last header of interest */
    unsigned whole_depth;  /* that of the file which is being included whole, or 0 */
    const char *operand;   /* of the last #include */
    bool *inside, *needed; /* by statement: it is part of a whole file; it must be copied */
} ExcerptWriter;

static bool is_of_interest(const ExcerptWriter *writer, const EmittedFile *file)
{
    return file->path && g_hash_table_contains(writer->headers, file->path);
}

static void write_place(ExcerptWriter *writer, const EmittedPlace *place)
{
    if (place->file->path)
        g_string_append(writer->text, harness_line(place->file->path, place->line));
}

static void write_include(ExcerptWriter *writer, const EmittedFile *file)
{
    /* A library's header keeps its name, since it may go on to the next of that name. */
    const char *name = writer->operand ? include_name(writer->operand).name : NULL;
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    strings_add(includes, file->system && name ? intern_format("<%s>", name) : file->path, NULL);
    const char *line = harness_includes(includes, NULL);
    if (line)
        g_string_append(writer->text, line);
}

static void follow_marker(ExcerptWriter *writer, const EmittedPlace *place, unsigned depth_before)
{
    if (place->depth < writer->whole_depth)
        writer->whole_depth = 0;
    if (place->depth <= depth_before)
        return;
    if (!writer->whole_depth && (place->file->system || is_of_interest(writer, place->file))) {
        writer->whole_depth = place->depth;
        /* What no #include brought in is the compiler's own, and will be there again. */
        if (writer->operand)
            write_include(writer, place->file);
    }
    writer->operand = NULL;
    if (is_of_interest(writer, place->file))
        writer->kept = writer->text->len;
}

static void follow_directive(ExcerptWriter *writer, unsigned index)
{
    const GArray *places = writer->emitted->directive_places;
    const EmittedPlace *place = &g_array_index(places, EmittedPlace, index);
    Token directive = g_array_index(writer->emitted->cut->directives, Token, index);
    if (directive.start[1] == ' ') {
        follow_marker(writer, place, index ? place[-1].depth : 0);
        return;
    }
    /* The compiler's own definitions stand in no file. */
    if (writer->whole_depth || (!place->file->path && !g_str_has_prefix(directive.start, "#include")))
        return;
    g_autofree char *line = g_strndup(directive.start, directive.length);
    if (g_str_has_prefix(line, "#include")) {
        writer->operand = text_capture(line, "\\A#\\w+\\s*(.*)");
    } else if (g_str_has_prefix(line, "#define") || g_str_has_prefix(line, "#undef") || pragma_bears_on_layout(line)) {
        write_place(writer, place);
        g_string_append_printf(writer->text, "%s\n", line);
    }
}

static void open_scopes(GString *text, const Scope *scope)
{
    if (!scope)
        return;
    open_scopes(text, scope->outer);
    g_string_append_printf(text, "%s ", scope->opening);
}

/* Its macros are expanded already. */
static void write_statement(ExcerptWriter *writer, unsigned index)
{
    const Statement *statement = emitted_statement(writer->emitted, index);
    write_place(writer, emitted_place(writer->emitted, index));
    open_scopes(writer->text, statement->scope);
    Tokenizer tokenizer = statement_tokens(statement);
    const char *last = statement->start;
    for (Token token; tokenizer_next_code(&tokenizer, &token); last = token.start + token.length) {
        if (token.start != last)
            g_string_append_c(writer->text, memchr(last, '\n', (size_t)(token.start - last)) ? '\n' : ' ');
        g_string_append_len(writer->text, token.start, (gssize)token.length);
    }
    for (const Scope *scope = statement->scope; scope; scope = scope->outer)
        g_string_append(writer->text, " }");
    g_string_append_c(writer->text, '\n');
}

static void walk(ExcerptWriter *writer)
{
    const GArray *directives = writer->emitted->cut->directives;
    unsigned count = writer->emitted->cut->statements->len, next = 0;
    for (unsigned i = 0; i <= count; i++) {
        const Statement *statement = i < count ? emitted_statement(writer->emitted, i) : NULL;
        while (next < directives->len &&
               (!statement || g_array_index(directives, Token, next).start < statement->start))
            follow_directive(writer, next++);
        if (!statement)
            break;
        writer->inside[i] = writer->whole_depth > 0;
        if (writer->needed[i] && !writer->inside[i])
            write_statement(writer, i);
    }
}

GString *excerpt_write(const Emitted *emitted, GHashTable *headers)
{
    unsigned count = emitted->cut->statements->len;
    g_autofree bool *inside = g_new0(bool, count + 1), *needed = g_new0(bool, count + 1);
    GString *text = g_string_new("");
    /* The first walk only shows which statements the included files hold. */
    walk(&(ExcerptWriter){emitted, headers, text, .inside = inside, .needed = needed});
    g_autoptr(GArray) included = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < count; i++)
        if (inside[i] && !emitted_place(emitted, i)->file->system)
            g_array_append_val(included, i);
    g_autoptr(Needs) needs = needs_new(emitted, NEEDS_FOR_COMPILE);
    g_autoptr(GArray) found = needs_of(needs, included);
    FOR_EACH_VALUE (const unsigned, index, found)
        needed[*index] = true;

    ExcerptWriter writer = {emitted, headers, g_string_truncate(text, 0), .inside = inside, .needed = needed};
    walk(&writer);
    return g_string_append(g_string_truncate(text, writer.kept), HARNESS_OWN_LINES);
}

#include "text/preprocessed.h"

#include "base/path.h"
#include "text/line_marker.h"
#include "text/packing.h"

/* A #line directive may name any line. */
enum { LAST_LINE = 1 << 22 };

/* What became of a line of a file. A position is an offset in the output, from 1. */
typedef struct {
    size_t position; /* of the line's first code, or else where it was first reached; 0 if it was not */
    bool kept;
    bool has_code;
} Mark;

typedef struct {
    Location location;
    Location includer;
    GArray *marks; /* by line */
} File;

/* Something that holds from a position on. */
typedef struct {
    Location location;
    size_t position;
} Origin;

struct Preprocessed {
    GHashTable *files;     /* path -> File */
    GHashTable *macros;    /* name -> GArray of Macro */
    GHashTable *constants; /* name -> GArray of Origin */
    GArray *pragmas;       /* Origin: each #pragma pack */
    GArray *packings;      /* Packing: what is in force after each, with an index of `pragmas` as its origin */
    GHashTable *tokens;    /* Source -> GArray of Token, made when first asked for */
};

typedef struct {
    Preprocessed *result;
    const GPtrArray *own;
    GHashTable *spellings; /* as the output names a file -> File */
    PackingStack packing;
    File *file;
    unsigned line;
    size_t position;
    Token previous;
    bool in_enum, in_typedef, after_constexpr;
} OutputParser;

static void file_free(void *data)
{
    g_array_unref(((File *)data)->marks);
    g_free(data);
}

static File *find_file(OutputParser *parser, const char *name)
{
    File *file = g_hash_table_lookup(parser->spellings, name);
    if (file)
        return file;
    const char *path = g_path_is_absolute(name) && !strstr(name, "/kabicheck-unit.") ? path_real(name) : NULL;
    file = g_hash_table_lookup(parser->result->files, path);
    if (!file) {
        file = g_new(File, 1);
        *file = (File){{.file = path, .system = !path || !strings_contain(parser->own, path)},
                       .marks = g_array_new(false, true, sizeof(Mark))};
        g_hash_table_insert(parser->result->files, (void *)path, file);
    }
    g_hash_table_insert(parser->spellings, (void *)name, file);
    return file;
}

static Origin here(const OutputParser *parser)
{
    return (Origin){{parser->file->location.file, parser->line, 1, parser->file->location.system}, parser->position};
}

static Mark *reach(const OutputParser *parser, unsigned line)
{
    GArray *marks = parser->file->marks;
    line = MIN(line, LAST_LINE);
    if (line >= marks->len)
        g_array_set_size(marks, line + 1);
    Mark *mark = &g_array_index(marks, Mark, line);
    if (!mark->position)
        mark->position = parser->position;
    return mark;
}

static void append_under(GHashTable *table, const char *name, const void *value, unsigned size)
{
    if (!g_hash_table_contains(table, name))
        g_hash_table_insert(table, (void *)name, g_array_new(false, false, size));
    g_array_append_vals(g_hash_table_lookup(table, name), value, 1);
}

static void take_marker(OutputParser *parser, LineMarker marker)
{
    File *left = parser->file;
    parser->file = find_file(parser, marker.name);
    parser->line = marker.line;
    if (marker.returns) {
        reach(parser, parser->line)->kept = true;
        if (!left->includer.line)
            left->includer = here(parser).location;
    }
    reach(parser, parser->line + 1);
}

static void read_macro(OutputParser *parser, const char *text, bool defines)
{
    size_t length = strcspn(text, " (");
    Macro macro = {intern_span(text, length), NULL, here(parser).location, parser->position};
    /* clang's CUDA wrapper changes this for a while, and restores it by a pragma that the output does not show. */
    if (g_str_equal(macro.name, "__CUDA_ARCH__") && macro.location.file && macro.location.system)
        return;
    if (defines)
        macro.body = intern(text + length + (text[length] == ' '));
    append_under(parser->result->macros, macro.name, &macro, sizeof macro);
}

static void read_packing(OutputParser *parser, const char *arguments)
{
    Origin pragma = here(parser);
    packing_apply(&parser->packing, arguments, parser->result->pragmas->len);
    g_array_append_val(parser->result->pragmas, pragma);
    g_array_append_val(parser->result->packings, parser->packing.current);
}

static void read_directive(OutputParser *parser, const char *start, const char *end)
{
    g_autofree char *text = g_strchomp(g_strndup(start, (size_t)(end - start)));
    LineMarker marker;
    if (line_marker_read(start, (size_t)(end - start), &marker)) {
        take_marker(parser, marker);
        return;
    }
    reach(parser, parser->line)->kept = true;
    if (g_str_has_prefix(text, "#define "))
        read_macro(parser, text + strlen("#define "), true);
    else if (g_str_has_prefix(text, "#undef "))
        read_macro(parser, text + strlen("#undef "), false);
    else if (g_str_has_prefix(text, "#pragma pack"))
        read_packing(parser, text + strlen("#pragma pack"));
}

/*     N = 4    enum { A, B }    constexpr int n{4}    constexpr int f()    typedef float real; */
static bool follows_a_constant(const OutputParser *parser, Token token)
{
    if (parser->previous.kind != TOKEN_WORD || !parser->previous.start)
        return false;
    if (token_is(token, "="))
        return token.start[1] != '=';
    if (token_is(token, ",") || token_is(token, "}"))
        return parser->in_enum;
    if (token_is(token, ";"))
        return parser->in_typedef;
    return parser->after_constexpr && (token_is(token, "(") || token_is(token, "{"));
}

static void read_code(OutputParser *parser, Token token)
{
    Mark *mark = reach(parser, parser->line);
    if (!mark->has_code)
        *mark = (Mark){parser->position, .kept = true, .has_code = true};
    if (follows_a_constant(parser, token)) {
        Origin origin = here(parser);
        append_under(parser->result->constants, token_text(parser->previous), &origin, sizeof origin);
    }
    if (token_is(token, "enum"))
        parser->in_enum = true;
    else if (token_is(token, "typedef"))
        parser->in_typedef = true;
    else if (token_is(token, "constexpr") || token_is(token, "consteval"))
        parser->after_constexpr = true;
    else if (token_is(token, "=") || token_is(token, "{"))
        parser->in_typedef = parser->after_constexpr = false;
    else if (token_is(token, ";") || token_is(token, "}"))
        parser->in_enum = parser->in_typedef = parser->after_constexpr = false;
    parser->previous = token;
}

static GHashTable *table_of_arrays(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

Preprocessed *preprocessed_parse(const char *text, const GPtrArray *own)
{
    Preprocessed *result = g_new(Preprocessed, 1);
    *result = (Preprocessed){.files = g_hash_table_new_full(NULL, NULL, NULL, file_free),
                             .macros = table_of_arrays(),
                             .constants = table_of_arrays(),
                             .pragmas = g_array_new(false, false, sizeof(Origin)),
                             .packings = g_array_new(false, false, sizeof(Packing)),
                             .tokens = table_of_arrays()};
    g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
    OutputParser parser = {.result = result, .own = own, .spellings = spellings};
    parser.file = find_file(&parser, intern("<built-in>"));
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    const char *counted = text;
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        for (; counted < token.start; counted++)
            parser.line += *counted == '\n';
        parser.position = (size_t)(token.start - text) + 1;
        if (token.kind == TOKEN_DIRECTIVE)
            read_directive(&parser, token.start, tokenizer_skip_directive(&tokenizer));
        else
            read_code(&parser, token);
    }
    packing_clear(&parser.packing);
    return result;
}

void preprocessed_free(Preprocessed *preprocessed)
{
    if (!preprocessed)
        return;
    g_hash_table_unref(preprocessed->files);
    g_hash_table_unref(preprocessed->macros);
    g_hash_table_unref(preprocessed->constants);
    g_array_unref(preprocessed->pragmas);
    g_array_unref(preprocessed->packings);
    g_hash_table_unref(preprocessed->tokens);
    g_free(preprocessed);
}

static const File *file_at(const Preprocessed *preprocessed, const char *path)
{
    return path ? g_hash_table_lookup(preprocessed->files, path) : NULL;
}

/* Where the preprocessor was when it first came to the line; the end, if it never did. */
static size_t position_of(const Preprocessed *preprocessed, Location at)
{
    const File *file = file_at(preprocessed, at.file);
    for (unsigned line = file ? MIN(at.line + 1, file->marks->len) : 0; line-- > 0;)
        if (g_array_index(file->marks, Mark, line).position)
            return g_array_index(file->marks, Mark, line).position;
    return SIZE_MAX;
}

const Macro *preprocessed_macro(const Preprocessed *preprocessed, const char *name, Location at)
{
    const GArray *definitions = g_hash_table_lookup(preprocessed->macros, intern(name));
    size_t position = definitions ? position_of(preprocessed, at) : 0;
    const Macro *found = NULL;
    FOR_EACH_VALUE (const Macro, macro, definitions)
        if (macro->position <= position)
            found = macro;
    return found && found->body ? found : NULL;
}

bool preprocessed_kept(const Preprocessed *preprocessed, const char *path, unsigned first, unsigned last)
{
    const File *file = file_at(preprocessed, path);
    for (unsigned line = first; file && line <= last && line < file->marks->len; line++)
        if (g_array_index(file->marks, Mark, line).kept)
            return true;
    return false;
}

bool preprocessed_took(const Preprocessed *preprocessed, const Source *source, const Branch *branch)
{
    return preprocessed_kept(preprocessed, source->path, branch->last_line + 1, branch->end - 1);
}

bool preprocessed_read(const Preprocessed *preprocessed, const char *path)
{
    return file_at(preprocessed, path) != NULL;
}

const GArray *preprocessed_tokens(const Preprocessed *preprocessed, const Source *source)
{
    GArray *tokens = g_hash_table_lookup(preprocessed->tokens, source);
    if (tokens)
        return tokens;
    tokens = g_array_new(false, false, sizeof(Token));
    g_hash_table_insert(preprocessed->tokens, (void *)source, tokens);
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    unsigned directives = 0;
    bool taken = true;
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            const Branch *branch = g_array_index(source->directives, Directive, directives++).branch;
            taken = !branch || preprocessed_took(preprocessed, source, branch);
        } else if (taken && token.kind != TOKEN_COMMENT && !token.in_directive) {
            g_array_append_val(tokens, token);
        }
    }
    return tokens;
}

Location preprocessed_includer(const Preprocessed *preprocessed, const char *path)
{
    const File *file = file_at(preprocessed, path);
    return file ? file->includer : (Location){0};
}

unsigned preprocessed_packing(const Preprocessed *preprocessed, Location at, Location *pragma)
{
    size_t position = position_of(preprocessed, at);
    for (unsigned i = preprocessed->pragmas->len; i-- > 0;) {
        if (g_array_index(preprocessed->pragmas, Origin, i).position > position)
            continue;
        Packing packing = g_array_index(preprocessed->packings, Packing, i);
        *pragma = g_array_index(preprocessed->pragmas, Origin, packing.origin).location;
        return packing.value;
    }
    return 0;
}

Location preprocessed_constant(const Preprocessed *preprocessed, const char *name, Location at, unsigned skipped)
{
    const GArray *origins = g_hash_table_lookup(preprocessed->constants, intern(name));
    size_t position = position_of(preprocessed, at);
    for (unsigned i = origins ? origins->len : 0; i-- > 0;) {
        const Origin *origin = &g_array_index(origins, Origin, i);
        if ((origin->position <= position || location_same_line(origin->location, at)) && skipped-- == 0)
            return origin->location;
    }
    return (Location){0};
}

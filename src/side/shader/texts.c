#include "side/shader/texts.h"

#define STAGE_TAG                                                                                              \
    "(?i)^[ \\t]*(?:#?\\[|#[ \\t]*(?:shader|type|stage|pragma[ \\t]+stage)[ \\t:]+|@|--+[ \\t]*)(?:vert|frag|" \
    "pixel|comp|geom|tess|[vfc]s\\b).*$"

static bool is_string(Token token)
{
    return token.kind == TOKEN_LITERAL && token.length > 1 && token.start[token.length - 1] == '"';
}

/* Writes the string's contents into `out`, which is blank and as long as the token. `\n` becomes a blank and a newline.
 */
static void put_contents(Token token, char *out)
{
    const char *quote = memchr(token.start, '"', token.length), *end = token.start + token.length - 1;
    if (quote > token.start && quote[-1] == 'R') {
        const char *open = memchr(quote, '(', (size_t)(end - quote));
        if (open && open + (open - quote) < end)
            memcpy(out + (open + 1 - token.start), open + 1, (size_t)(end - open - 1 - (open - quote)));
        return;
    }
    for (const char *at = quote + 1; at < end; at++) {
        char byte = *at;
        if (byte == '\\') {
            at++;
            at += at[0] == '\r' && at[1] == '\n';
            byte = (char)(*at == 'n' ? '\n' : strchr("\"\\", *at) ? *at : ' ');
        }
        out[at - token.start] = byte;
    }
}

/* `out` is blank, and as long as the span. One that starts with no string is the argument of a macro. */
static void put_span(const char *span, char *out)
{
    Tokenizer tokenizer = tokenizer_new(span, strlen(span));
    Token token;
    if (!tokenizer_next(&tokenizer, &token) || !is_string(token)) {
        g_strlcpy(out, span, strlen(span) + 1);
        return;
    }
    for (bool has_more = true; has_more; has_more = tokenizer_next(&tokenizer, &token))
        if (is_string(token))
            put_contents(token, out + (token.start - span));
}

static char *contents_of(const char *span)
{
    char *text = g_strnfill(strlen(span), ' ');
    put_span(span, text);
    return text;
}

typedef struct {
    const Source *source;
    GArray *parts;
    GArray *strings; /* Token: those that are being joined */
    int depth;       /* of the braces in them */
    bool has_main;
} PartFinder;

static const char *mention_at(const Source *source, const char *at)
{
    return shader_text_mention(
        (Location){.file = source->path, .line = source_line_of(source, (size_t)(at - source->text))});
}

static GPtrArray *add_part(PartFinder *finder, const ShaderLanguage *language, const char *start, const char *end)
{
    ShaderPart part = {language, intern_span(start, (size_t)(end - start)), g_ptr_array_new()};
    g_array_append_val(finder->parts, part);
    return part.mentions;
}

static void end_strings(PartFinder *finder)
{
    if (!finder->strings->len)
        return;
    const Token *first = &g_array_index(finder->strings, Token, 0), *last = first + finder->strings->len - 1;
    g_autofree char *span = g_strndup(first->start, (size_t)(last->start + last->length - first->start));
    g_autofree char *text = strchr(span, ';') ? contents_of(span) : NULL;
    const ShaderLanguage *language = text ? shader_language_of_text(text) : NULL;
    GPtrArray *mentions = language ? add_part(finder, language, first->start, last->start + last->length) : NULL;
    FOR_EACH_VALUE (const Token, string, mentions ? finder->strings : NULL)
        g_ptr_array_add(mentions, (void *)mention_at(finder->source, string->start));
    g_array_set_size(finder->strings, 0);
    finder->depth = 0;
    finder->has_main = false;
}

/* Strings are one text if only operators stand between them. So are those of `a += "x"; a += "y";` up to the end of a
 * main(), and inside a brace those of a list. What the program puts between them as it runs ends the text. */
static void add_string(PartFinder *finder, Token string)
{
    if (finder->strings->len) {
        const Token *last = &g_array_index(finder->strings, Token, finder->strings->len - 1);
        size_t from = (size_t)(last->start + last->length - finder->source->text);
        g_autofree char *between =
            g_strndup(finder->source->code + from, (size_t)(string.start - finder->source->text) - from);
        bool is_joined = text_matches(between, "\\A[\\s\\\\]*+(\\+|<<)?\\s*\\z");
        if (finder->depth > 0 || !finder->has_main)
            is_joined |= text_matches(between, "\\A\\s*;\\s*[\\w.>-]+\\s*(\\+=|<<)\\s*\\z");
        if (finder->depth > 0)
            is_joined |= text_matches(between, "\\A\\s*(,|\\);\\s*[\\w.>-]+\\s*\\()\\s*\\z");
        if (!is_joined)
            end_strings(finder);
    }
    g_array_append_val(finder->strings, string);
    finder->has_main |= g_strstr_len(string.start, (gssize)string.length, "main") != NULL;
    for (size_t i = 0; i < string.length; i++)
        finder->depth += (string.start[i] == '{') - (string.start[i] == '}');
}

/* The end of what the bracket before the tokenizer's place holds. The tokenizer moves past it. */
static const char *skip_brackets(Tokenizer *tokenizer)
{
    Token token = {.start = tokenizer->at};
    for (int depth = 1; depth > 0 && tokenizer_next_code(tokenizer, &token);)
        depth += token_nesting(token);
    return token.start;
}

/* `GLSL(330, in vec2 place; void main() { ... })`, for a macro that makes a string of its last argument. */
static void take_macro_argument(PartFinder *finder, Tokenizer *tokenizer)
{
    Tokenizer after = *tokenizer;
    const char *start = tokenizer->at, *end = skip_brackets(&after);
    g_autofree char *text = g_strndup(finder->source->code + (start - finder->source->text), (size_t)(end - start));
    const char *version = text_capture(text, "\\A(\\s*\\d+[\\w\\s]*,)");
    if (strchr(text, '"') || !text_matches(text, "\\bvoid\\s+main\\s*\\(") || !shader_language_of_text(text))
        return;
    GPtrArray *mentions = add_part(finder, shader_language_of_text(text), start + (version ? strlen(version) : 0), end);
    strings_add(mentions, mention_at(finder->source, start), NULL);
    *tokenizer = after;
}

static bool starts_module(const char *code)
{
    char head[64];
    size_t length = strnlen(code, sizeof head - 1);
    memcpy(head, code, length);
    head[length] = 0;
    return text_matches(
        head, "\\A\\s*(0x0?7230203|119734787|0x0?3,\\s*0x0?2,\\s*0x23,\\s*0x0?7|3,\\s*2,\\s*35,\\s*7)\\w*\\s*,");
}

static bool may_hold_shader(const Source *source)
{
    static const char *const words[] = {"uniform", "buffer ",   "gl_Position", "constant_id", "Buffer<",
                                        "7230203", "119734787", "0x23,",       "35,"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(source->code, words[i]))
            return true;
    return false;
}

static void part_clear(void *part)
{
    g_ptr_array_unref(((ShaderPart *)part)->mentions);
}

GArray *shader_parts_in_host(const Source *source)
{
    g_autoptr(GArray) strings = g_array_new(false, false, sizeof(Token));
    PartFinder finder = {.source = source, .parts = g_array_new(false, false, sizeof(ShaderPart)), .strings = strings};
    g_array_set_clear_func(finder.parts, part_clear);
    if (!may_hold_shader(source))
        return finder.parts;
    bool has_bare_shaders = strstr(source->code, "void main") != NULL;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    Token before = {.start = ";"}, array = before;
    for (Token token; tokenizer_next(&tokenizer, &token); before = token) {
        if (is_string(token)) {
            add_string(&finder, token);
        } else if (token_is(token, "[")) {
            array = before;
        } else if (token_is(token, "{") && starts_module(source->code + (tokenizer.at - source->text))) {
            const char *end = skip_brackets(&tokenizer);
            strings_add(add_part(&finder, spirv_language, token.start + 1, end), token_text(array), NULL);
        } else if (has_bare_shaders && token_is(token, "(") && !token.in_directive && g_ascii_isupper(*before.start)) {
            take_macro_argument(&finder, &tokenizer);
        }
    }
    end_strings(&finder);
    return finder.parts;
}

/* The offset of the first tag from this one on, or the file's length. */
static size_t next_tag(const Source *source, size_t from)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start = (int)source->length;
    if (g_regex_match_full(pattern(STAGE_TAG), source->code, (gssize)source->length, (int)from, 0, &match, NULL))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return (size_t)start;
}

GPtrArray *shader_stage_spans(const Source *source)
{
    GPtrArray *spans = g_ptr_array_new();
    for (size_t start = next_tag(source, 0), end; start < source->length; start = end) {
        end = next_tag(source, start + 1);
        strings_add(spans, intern_span(source->text + start, end - start), NULL);
    }
    return spans;
}

char *shader_text_of(const View *view)
{
    const Source *source = source_get(view->file);
    if (!source || !view->text)
        return source ? g_strdup(source->text) : NULL;
    const char *span = strstr(source->text, view->text);
    if (!span)
        return NULL;
    size_t start = (size_t)(span - source->text);
    char *text = g_strnfill(start + strlen(view->text), ' ');
    if (next_tag(source, start) != start) {
        put_span(view->text, text + start);
        return text;
    }
    /* All stages have what stands before the first tag. */
    size_t tag = strcspn(view->text, "\n");
    memcpy(text, source->text, next_tag(source, 0));
    memcpy(text + start + tag, view->text + tag, strlen(view->text + tag) + 1);
    return text;
}

GBytes *shader_array_bytes(const char *span)
{
    GByteArray *bytes = g_byte_array_new();
    Tokenizer tokenizer = tokenizer_new(span, strlen(span));
    unsigned width = 0;
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token.kind != TOKEN_NUMBER)
            continue;
        uint32_t number = GUINT32_TO_LE((uint32_t)g_ascii_strtoull(token.start, NULL, 0));
        if (!width)
            width = number > UINT8_MAX ? sizeof number : 1;
        g_byte_array_append(bytes, (const guint8 *)&number, width);
    }
    return g_byte_array_free_to_bytes(bytes);
}

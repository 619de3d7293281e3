#include "explain/preprocessed.h"

#include "base/path.h"
#include "base/source.h"

/* A #line directive may name any line. */
enum { LAST_LINE = 1 << 22 };

/* A position is a line of the output, from 1. */
typedef struct {
    unsigned position; /* where the line was first reached, or 0 */
    bool kept;
} Mark;

typedef struct {
    Location location;
    Location includer;
    GArray *marks; /* by line */
} File;

typedef struct {
    unsigned value, position;
    Location location;
} Packing;

struct Preprocessed {
    GHashTable *files;     /* path -> File */
    GHashTable *macros;    /* name -> GArray of Macro */
    GArray *packings;      /* each change */
    GHashTable *constants; /* name -> Location */
};

typedef struct {
    Preprocessed *result;
    const GPtrArray *own;
    GHashTable *spellings; /* as the output names a file -> File */
    GArray *pushed;        /* Packing */
    File *file;
    unsigned line, position;
} Parser;

static void file_free(void *data)
{
    g_array_unref(((File *)data)->marks);
    g_free(data);
}

static File *find_file(Parser *parser, const char *quoted)
{
    File *file = g_hash_table_lookup(parser->spellings, quoted);
    if (file)
        return file;
    g_autofree char *name = g_strcompress(quoted);
    const char *path = g_path_is_absolute(name) && !strstr(name, "/kabicheck-unit.") ? path_real(name) : NULL;
    file = g_hash_table_lookup(parser->result->files, path);
    if (!file) {
        file = g_new(File, 1);
        *file = (File){{.file = path, .system = !path || !strings_contain(parser->own, path)},
                       .marks = g_array_new(false, true, sizeof(Mark))};
        g_hash_table_insert(parser->result->files, (void *)path, file);
    }
    g_hash_table_insert(parser->spellings, (void *)quoted, file);
    return file;
}

static Location here(const Parser *parser)
{
    return (Location){parser->file->location.file, parser->line, 1, parser->file->location.system};
}

static void mark(const Parser *parser, unsigned line, bool kept)
{
    GArray *marks = parser->file->marks;
    if (line > LAST_LINE)
        return;
    Mark *entry = &g_array_index(g_array_set_size(marks, MAX(marks->len, line + 1)), Mark, line);
    entry->position = entry->position ? entry->position : parser->position;
    entry->kept |= kept;
}

/* # 12 "file.h" 2, where 2 means that an included file has ended. */
static void read_marker(Parser *parser, const char *text)
{
    const char *open = strchr(text, '"'), *close = strrchr(text, '"');
    if (open == close)
        return;
    File *left = parser->file;
    parser->file = find_file(parser, intern_span(open + 1, (size_t)(close - open - 1)));
    parser->line = (unsigned)g_ascii_strtoull(text + 2, NULL, 10) - 1;
    if (g_str_has_prefix(close, "\" 2")) {
        mark(parser, parser->line, true);
        if (!left->includer.line)
            left->includer = here(parser);
    }
    mark(parser, parser->line + 1, false);
}

static void read_macro(Parser *parser, const char *text, bool defines)
{
    size_t length = strcspn(text, " (");
    Macro macro = {intern_span(text, length), NULL, here(parser), parser->position};
    /* clang's CUDA wrapper changes this for a while, and restores it by a pragma that the output does not show. */
    if (macro.name == intern("__CUDA_ARCH__") && macro.location.file && macro.location.system)
        return;
    if (defines)
        macro.body = intern(text + length + (text[length] == ' '));
    if (!g_hash_table_contains(parser->result->macros, macro.name))
        g_hash_table_insert(parser->result->macros, (void *)macro.name, g_array_new(false, false, sizeof(Macro)));
    g_array_append_val(g_hash_table_lookup(parser->result->macros, macro.name), macro);
}

static void read_packing(Parser *parser, const char *text)
{
    GArray *packings = parser->result->packings, *pushed = parser->pushed;
    Packing packing = packings->len ? g_array_index(packings, Packing, packings->len - 1) : (Packing){0};
    if (strstr(text, "push"))
        g_array_append_val(pushed, packing);
    if (strstr(text, "pop") && pushed->len) {
        packing = g_array_index(pushed, Packing, pushed->len - 1);
        g_array_set_size(pushed, pushed->len - 1);
    }
    const char *value = text_capture(text, "\\b(\\d+)\\s*\\)");
    if (value || text_matches(text, "\\(\\s*\\)"))
        packing = (Packing){value ? (unsigned)g_ascii_strtoull(value, NULL, 10) : 0, 0, here(parser)};
    packing.position = parser->position;
    g_array_append_val(packings, packing);
}

static void read_line(Parser *parser, char *text)
{
    parser->position++;
    parser->line++;
    if (text[0] == '#' && text[1] == ' ') {
        read_marker(parser, text);
        return;
    }
    text = g_strstrip(text);
    if (*text)
        mark(parser, parser->line, true);
    if (g_str_has_prefix(text, "#define "))
        read_macro(parser, text + strlen("#define "), true);
    else if (g_str_has_prefix(text, "#undef "))
        read_macro(parser, text + strlen("#undef "), false);
    else if (g_str_has_prefix(text, "#pragma pack"))
        read_packing(parser, text);
}

static void find_constants(const File *file, GHashTable *constants)
{
    const Source *source = file->location.system ? NULL : source_get(file->location.file);
    for (unsigned line = 1; source && line < file->marks->len; line++) {
        const char *code = g_array_index(file->marks, Mark, line).kept ? source_code_line(source, line) : "";
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        if (strchr(code, '=') && text_matches(code, "\\b(const|constexpr|enum)\\b|^\\s*\\w+\\s*=[^;]*$"))
            text_capture_all(code, "\\b([A-Za-z_]\\w*)\\s*=(?!=)", names);
        FOR_EACH (const char, name, names) {
            Location place = {source->path, line, source_find_word(source, line, name), false};
            /* A name that is given a value twice may be two things. */
            if (g_hash_table_contains(constants, name))
                place = (Location){0};
            g_hash_table_insert(constants, (void *)name, g_memdup2(&place, sizeof place));
        }
    }
}

Preprocessed *preprocessed_parse(const char *text, const GPtrArray *own)
{
    Preprocessed *result = g_new(Preprocessed, 1);
    *result =
        (Preprocessed){g_hash_table_new_full(NULL, NULL, NULL, file_free),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                       g_array_new(false, false, sizeof(Packing)), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pushed = g_array_new(false, false, sizeof(Packing));
    Parser parser = {.result = result, .own = own, .spellings = spellings, .pushed = pushed};
    parser.file = find_file(&parser, intern("<built-in>"));
    g_autofree char *copy = g_strdup(text);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
        read_line(&parser, line);
    g_autoptr(GList) files = g_hash_table_get_values(result->files);
    for (const GList *file = files; file; file = file->next)
        find_constants(file->data, result->constants);
    return result;
}

void preprocessed_free(Preprocessed *preprocessed)
{
    if (!preprocessed)
        return;
    g_hash_table_unref(preprocessed->files);
    g_hash_table_unref(preprocessed->macros);
    g_array_unref(preprocessed->packings);
    g_hash_table_unref(preprocessed->constants);
    g_free(preprocessed);
}

static const File *file_at(const Preprocessed *preprocessed, const char *path)
{
    return path ? g_hash_table_lookup(preprocessed->files, path) : NULL;
}

/* Where the preprocessor was when it first came to the line; the end, if it never did. */
static unsigned position_of(const Preprocessed *preprocessed, Location at)
{
    const File *file = file_at(preprocessed, at.file);
    for (unsigned line = file ? MIN(at.line + 1, file->marks->len) : 0; line-- > 0;)
        if (g_array_index(file->marks, Mark, line).position)
            return g_array_index(file->marks, Mark, line).position;
    return UINT_MAX;
}

const Macro *preprocessed_macro(const Preprocessed *preprocessed, const char *name, Location at)
{
    const GArray *definitions = g_hash_table_lookup(preprocessed->macros, intern(name));
    unsigned position = definitions ? position_of(preprocessed, at) : 0;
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

bool preprocessed_read(const Preprocessed *preprocessed, const char *path)
{
    return file_at(preprocessed, path) != NULL;
}

Location preprocessed_includer(const Preprocessed *preprocessed, const char *path)
{
    return file_at(preprocessed, path) ? file_at(preprocessed, path)->includer : (Location){0};
}

unsigned preprocessed_packing(const Preprocessed *preprocessed, Location at, Location *pragma)
{
    unsigned position = preprocessed->packings->len ? position_of(preprocessed, at) : 0;
    Packing found = {0};
    FOR_EACH_VALUE (const Packing, packing, preprocessed->packings)
        if (packing->position <= position)
            found = *packing;
    *pragma = found.location;
    return found.value;
}

Location preprocessed_constant(const Preprocessed *preprocessed, const char *name)
{
    const Location *place = g_hash_table_lookup(preprocessed->constants, intern(name));
    return place ? *place : (Location){0};
}

#include "text/emitted.h"

#include "base/hash.h"
#include "base/path.h"
#include "text/line_marker.h"
#include "text/packing.h"

typedef struct {
    Emitted *emitted;
    const Side *side;
    const char *folder, *scratch;
    GHashTable *files; /* as the output names it, or its path -> EmittedFile */
    EmittedPlace place;
    const char *at; /* the text up to here is counted in the place's line */
    PackingStack packing;
    uint64_t other_pragmas;
} Parser;

static void file_free(void *data)
{
    g_array_unref(((EmittedFile *)data)->statements);
    g_free(data);
}

static EmittedFile *find_file(Parser *parser, const char *name)
{
    EmittedFile *file = g_hash_table_lookup(parser->files, name);
    if (file)
        return file;
    const char *spelt = g_path_is_absolute(name) ? name : path_join(parser->folder, name);
    const char *path = g_file_test(spelt, G_FILE_TEST_IS_REGULAR) ? path_real(spelt) : NULL;
    if (path && path_is_within(path, parser->scratch))
        path = NULL;
    file = g_hash_table_lookup(parser->files, path);
    if (!file) {
        const char *installed = parser->side->installed;
        bool system = path && path_is_within_any(path, parser->side->system_folders) &&
                      !(installed && path_is_within(path, installed));
        file = g_new(EmittedFile, 1);
        *file = (EmittedFile){path, spelt, system, g_array_new(false, false, sizeof(unsigned))};
        g_ptr_array_add(parser->emitted->files, file);
        g_hash_table_insert(parser->files, (void *)path, file);
    }
    g_hash_table_insert(parser->files, (void *)name, file);
    return file;
}

static void take_marker(Parser *parser, LineMarker marker)
{
    parser->place.file = find_file(parser, marker.name);
    parser->place.line = marker.line;
    if (marker.enters)
        parser->place.depth++;
    else if (marker.returns && parser->place.depth)
        parser->place.depth--;
}

bool pragma_bears_on_layout(const char *directive)
{
    return text_matches(directive,
                        "\\A#pragma\\s+(pack|ms_struct|scalar_storage_order|options|align|pointers_to_members|"
                        "vtordisp|GCC\\s+(target|p\\w+_options)|clang\\s+attribute)\\b");
}

static void read_pragma(Parser *parser, Token pragma)
{
    g_autofree char *text = g_strndup(pragma.start, pragma.length);
    const char *arguments = text_capture(text, "\\A#pragma\\s+pack\\b(.*)");
    /* System headers take back whatever else they set. */
    if (arguments)
        packing_apply(&parser->packing, arguments, 0);
    else if (!parser->place.file->system && pragma_bears_on_layout(text))
        parser->other_pragmas = hash_join(parser->other_pragmas, hash_text(text));
    parser->place.pragmas = hash_join(parser->other_pragmas, parser->packing.current.value);
}

static void count_lines(Parser *parser, const char *to)
{
    unsigned lines = 0;
    for (const char *at = parser->at; at < to; at++)
        lines += *at == '\n';
    parser->place.line += lines;
    parser->at = MAX(parser->at, to);
}

static void read_directive(Parser *parser, Token directive)
{
    count_lines(parser, directive.start);
    LineMarker marker;
    if (line_marker_read(directive.start, directive.length, &marker))
        take_marker(parser, marker);
    else if (strncmp(directive.start, "#pragma", strlen("#pragma")) == 0)
        read_pragma(parser, directive);
    g_array_append_val(parser->emitted->directive_places, parser->place);
}

static void take_part(EmittedFile *file, unsigned index)
{
    if (!file->statements->len || g_array_index(file->statements, unsigned, file->statements->len - 1) != index)
        g_array_append_val(file->statements, index);
}

/* Reads the directives that stand before this place. */
static bool read_next_directive(Parser *parser, const char *before)
{
    const GArray *directives = parser->emitted->cut->directives;
    unsigned next = parser->emitted->directive_places->len;
    if (next == directives->len || g_array_index(directives, Token, next).start >= before)
        return false;
    read_directive(parser, g_array_index(directives, Token, next));
    return true;
}

static void read_statement(Parser *parser, unsigned index)
{
    Emitted *emitted = parser->emitted;
    const Statement *statement = emitted_statement(emitted, index);
    while (read_next_directive(parser, statement->start)) {
    }
    count_lines(parser, statement->start);
    EmittedPlace place = parser->place;
    take_part(place.file, index);
    /* A struct's members may come from another file, and its packing may change on the way. */
    for (uint64_t pragmas = place.pragmas; read_next_directive(parser, statement->end);) {
        take_part(parser->place.file, index);
        if (parser->place.pragmas != pragmas)
            place.pragmas = hash_join(place.pragmas, parser->place.pragmas);
        pragmas = parser->place.pragmas;
    }
    g_array_append_val(emitted->statement_places, place);
    for (unsigned i = 0; i < statement->name_count; i++) {
        void *name = hash_key(hash_token(statement_name(emitted->cut, statement, i)));
        if (!g_hash_table_contains(emitted->declarers, name))
            g_hash_table_insert(emitted->declarers, name, g_array_new(false, false, sizeof(unsigned)));
        g_array_append_val(g_hash_table_lookup(emitted->declarers, name), index);
    }
}

Emitted *emitted_parse(const GString *text, const Side *side, const char *folder, const char *scratch)
{
    Emitted *emitted = g_new(Emitted, 1);
    *emitted = (Emitted){statements_cut(text->str, text->len), g_array_new(false, false, sizeof(EmittedPlace)),
                         g_array_new(false, false, sizeof(EmittedPlace)), g_ptr_array_new_with_free_func(file_free),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    Parser parser = {emitted, side, folder, path_real(scratch), files, .at = text->str};
    parser.place = (EmittedPlace){find_file(&parser, intern("<built-in>")), .pragmas = hash_join(0, 0)};
    for (unsigned i = 0; i < emitted->cut->statements->len; i++)
        read_statement(&parser, i);
    while (read_next_directive(&parser, text->str + text->len)) {
    }
    packing_clear(&parser.packing);
    return emitted;
}

const GArray *emitted_declarers(const Emitted *emitted, Token name)
{
    return g_hash_table_lookup(emitted->declarers, hash_key(hash_token(name)));
}

const char *emitted_file_as_opened(const EmittedFile *file, const char *scratch)
{
    if (!path_is_within(file->spelt, scratch))
        return file->spelt;
    /* Only the first link is ours. */
    const char *link = file->spelt;
    while (path_folder(link) != scratch && link != scratch)
        link = path_folder(link);
    return path_join(path_real(link), file->spelt + strlen(link));
}

void emitted_free(Emitted *emitted)
{
    statements_free(emitted->cut);
    g_array_unref(emitted->statement_places);
    g_array_unref(emitted->directive_places);
    g_ptr_array_unref(emitted->files);
    g_hash_table_unref(emitted->declarers);
    g_free(emitted);
}

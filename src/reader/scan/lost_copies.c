/* libclang has errors for some code that the side's own compiler accepts, and then drops each call that an error
 * touches. So the text of each function is held against its syntax tree: a copy that only the text has was lost. */
#include "reader/scan/copy_calls.h"
#include "reader/scan/scanner.h"

#include "text/source.h"

typedef struct {
    Scanner *scanner;
    GHashTable *wrappers; /* a set of names */
    GHashTable *macros;   /* a set: the names of those that copy */
    GHashTable *calls;    /* a set: what the function at hand calls, by line */
    const GArray *errors; /* CXSourceLocation */
} Search;

static bool function_copies(const Search *search, const char *name)
{
    const CopyCall *row = copy_call_named(name);
    return row ? row->kind != CALL_GIVES_ADDRESS : g_hash_table_contains(search->wrappers, name);
}

static bool text_copies(const Search *search, const char *text, size_t length)
{
    Tokenizer tokenizer = tokenizer_new(text, length);
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD &&
            (function_copies(search, token_text(token)) || g_hash_table_contains(search->macros, token_text(token))))
            return true;
    return false;
}

static void find_macros(const Search *search)
{
    for (bool found_more = true; found_more;) {
        found_more = false;
        FOR_EACH (const char, path, search->scanner->inventory->own)
            FOR_EACH_VALUE (const Directive, directive, source_directives(path))
                if (g_str_equal(directive->name, "define") &&
                    text_copies(search, directive->rest, strlen(directive->rest)))
                    found_more |= g_hash_table_add(search->macros, (void *)text_capture(directive->rest, "\\A(\\w*)"));
    }
}

/* The name "" stands for any function that copies. */
static const char *call_key(unsigned line, const char *name)
{
    return intern_format("%u %s", line, name);
}

/* The text of a function's body. */
typedef struct {
    const Source *source; /* NULL if it has none */
    unsigned start, end;
} Body;

static Body body_of(const Search *search, CXCursor function)
{
    Body body = {source_get(cursor_location(search->scanner, function).file), 0, 0};
    CXCursor block = cursor_last_child(function);
    if (!body.source || !clang_isStatement(block.kind) || cursor_is_device_only(function))
        return (Body){0};
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(block)), NULL, NULL, NULL, &body.start);
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(block)), NULL, NULL, NULL, &body.end);
    return body.start < body.end && body.end <= body.source->length ? body : (Body){0};
}

static bool has_error(const Search *search, Body body)
{
    CXFile own = clang_getFile(search->scanner->unit, body.source->path);
    FOR_EACH_VALUE (const CXSourceLocation, error, search->errors) {
        CXFile file = NULL;
        unsigned offset = 0;
        clang_getExpansionLocation(*error, &file, NULL, NULL, &offset);
        if (clang_File_isEqual(file, own) && offset >= body.start && offset < body.end)
            return true;
    }
    return false;
}

static bool is_generic_lambda(CXCursor cursor)
{
    if (cursor.kind != CXCursor_LambdaExpr)
        return false;
    g_autoptr(GArray) children = cursor_children(cursor);
    FOR_EACH_VALUE (const CXCursor, child, children)
        if (child->kind == CXCursor_ParmDecl &&
            text_matches(take_string(clang_getTypeSpelling(clang_getCursorType(*child))), "\\bauto\\b"))
            return true;
    return false;
}

/* Its calls have no types with or without an error. Without one, no call of a wrapper is lost. */
static void note_generic_lambda(Search *search, CXCursor lambda)
{
    Body body = body_of(search, lambda);
    if (!body.source || has_error(search, body))
        return;
    Tokenizer tokenizer = tokenizer_new(body.source->text + body.start, body.end - body.start);
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        unsigned line = source_line_of(body.source, (size_t)(token.start - body.source->text));
        if (token.kind == TOKEN_WORD && g_hash_table_contains(search->wrappers, token_text(token)))
            g_hash_table_add(search->calls, (void *)call_key(line, token_text(token)));
    }
}

static enum CXChildVisitResult note_call(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Search *search = data;
    if (is_generic_lambda(cursor))
        note_generic_lambda(search, cursor);
    CXCursor callee = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr
                          ? clang_getCursorReferenced(cursor)
                          : clang_getNullCursor();
    /* What is left of a call that was dropped has no type. */
    if ((cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_CallExpr) &&
        clang_getCursorType(cursor).kind == CXType_Dependent)
        return CXChildVisit_Continue;
    if (cursor_is_function(callee) || callee.kind == CXCursor_VarDecl || callee.kind == CXCursor_FieldDecl) {
        unsigned line = 0;
        clang_getFileLocation(clang_getCursorLocation(cursor), NULL, &line, NULL, NULL);
        g_hash_table_add(search->calls, (void *)call_key(line, cursor_name(callee)));
        if (function_copies(search, cursor_name(callee)))
            g_hash_table_add(search->calls, (void *)call_key(line, ""));
    }
    return CXChildVisit_Recurse;
}

static bool is_lost(const Search *search, const char *name, unsigned line)
{
    if (g_hash_table_contains(search->macros, name))
        return !g_hash_table_contains(search->calls, call_key(line, ""));
    return function_copies(search, name) && !g_hash_table_contains(search->calls, call_key(line, name));
}

/* A call in a generic lambda has no type either, but its instances were read. */
static bool is_listed(const Search *search, Location location)
{
    FOR_EACH_VALUE (const Copy, copy, search->scanner->inventory->model->exchange->copies)
        if (copy->location.file == location.file && copy->location.line == location.line)
            return true;
    return false;
}

static void read_function(Search *search, CXCursor function)
{
    Body body = body_of(search, function);
    if (!body.source)
        return;
    Location location = cursor_location(search->scanner, function);
    g_hash_table_remove_all(search->calls);
    clang_visitChildren(cursor_last_child(function), note_call, search);
    Tokenizer tokenizer = tokenizer_new(body.source->text + body.start, body.end - body.start);
    Token name = {.kind = TOKEN_PUNCTUATION};
    for (Token token; tokenizer_next_code(&tokenizer, &token); name = token) {
        if (name.kind != TOKEN_WORD || !(token_is(token, "(") || token_is(token, "<")))
            continue;
        size_t offset = (size_t)(name.start - body.source->text);
        location.line = source_line_of(body.source, offset);
        location.column = (unsigned)(offset - source_offset(body.source, location.line)) + 1;
        if (!is_lost(search, token_text(name), location.line) || is_listed(search, location) ||
            line_is_skipped(search->scanner, location))
            continue;
        Copy copy = {.kind = COPY_LOST, .location = location, .function = cursor_name(function)};
        g_array_append_val(search->scanner->inventory->model->exchange->copies, copy);
    }
}

/* A template's own text shows no calls, and an error may have kept its instances from being made. So its copies are
 * lost if the error is in it, and otherwise where a call of it is. */
static void read_template(Search *search, CXCursor function)
{
    Body body = body_of(search, function);
    if (!body.source || !text_copies(search, body.source->text + body.start, body.end - body.start))
        return;
    if (function.kind != CXCursor_Constructor && clang_getTemplateCursorKind(function) != CXCursor_Constructor)
        g_hash_table_add(search->wrappers, (void *)cursor_name(function));
    if (has_error(search, body))
        read_function(search, function);
}

static enum CXChildVisitResult find_templates(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Search *search = data;
    if (!clang_isDeclaration(cursor.kind) || cursor_location(search->scanner, cursor).system)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_FunctionTemplate || (cursor_is_function(cursor) && cursor_is_in_template(cursor)))
        read_template(search, cursor);
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                    cursor_is_record(cursor) || cursor.kind == CXCursor_ClassTemplate ||
                    cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
    return is_scope ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void scan_lost_copies(Scanner *scanner, const GArray *functions, GHashTable *wrappers)
{
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) errors = error_locations(scanner);
    Search search = {scanner, wrappers, macros, calls, errors};
    find_macros(&search);
    clang_visitChildren(clang_getTranslationUnitCursor(scanner->unit), find_templates, &search);
    FOR_EACH_VALUE (const CXCursor, function, functions)
        if (cursor_is_function(*function) && !cursor_is_in_template(*function))
            read_function(&search, *function);
}

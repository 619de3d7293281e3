#include "reader/scan/nesting.h"

#include "base/path.h"
#include "reader/scan/scanner.h"
#include "text/include_path.h"

/* What the C++ standard asks compilers to take. */
enum { MOST_NESTED_DEFINITIONS = 256 };

typedef struct {
    GHashTable *heights; /* the declaration of a record or a typedef -> how deep it nests */
    unsigned depth;      /* of the declaration that is being measured */
    unsigned tallest;    /* of its parts so far */
    bool too_deep;
} Nesting;

static unsigned height_of_declaration(Nesting *nesting, CXCursor declaration);

static unsigned height_of_type(Nesting *nesting, CXType type)
{
    unsigned arrays = 0;
    for (; type.kind == CXType_ConstantArray && arrays <= NESTING_LIMIT; arrays++)
        type = clang_getArrayElementType(type);
    return arrays + height_of_declaration(nesting, clang_getTypeDeclaration(type));
}

static enum CXVisitorResult measure_part(CXCursor part, CXClientData data)
{
    Nesting *nesting = data;
    unsigned height = height_of_type(nesting, clang_getCursorType(part));
    nesting->tallest = MAX(nesting->tallest, height);
    return nesting->too_deep ? CXVisit_Break : CXVisit_Continue;
}

static bool is_typedef(CXCursor cursor)
{
    return cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
}

static unsigned height_of_declaration(Nesting *nesting, CXCursor declaration)
{
    if (!is_typedef(declaration) && !cursor_is_record(declaration))
        return 0;
    /* libclang's own address for the declaration, which clang_hashCursor() hashes too. */
    void *key = (void *)declaration.data[0], *known = NULL;
    if (g_hash_table_lookup_extended(nesting->heights, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_hash_table_insert(nesting->heights, key, NULL);

    Nesting parts = {nesting->heights, nesting->depth + 1, 0, nesting->depth > NESTING_LIMIT};
    if (!parts.too_deep && is_typedef(declaration)) {
        parts.tallest = height_of_type(&parts, clang_getTypedefDeclUnderlyingType(declaration));
    } else if (!parts.too_deep) {
        clang_visitCXXBaseClasses(clang_getCursorType(declaration), measure_part, &parts);
        clang_Type_visitFields(clang_getCursorType(declaration), measure_part, &parts);
    }
    nesting->too_deep |= parts.too_deep || parts.tallest >= NESTING_LIMIT;
    g_hash_table_insert(nesting->heights, key, GUINT_TO_POINTER(parts.tallest + 1));
    return parts.tallest + 1;
}

static enum CXChildVisitResult measure(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Nesting *nesting = data;
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    if ((!is_scope && !is_typedef(cursor) && !cursor_is_record(cursor)) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    height_of_declaration(nesting, cursor);
    if (nesting->too_deep)
        return CXChildVisit_Break;
    return is_scope ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

bool scan_nesting(CXTranslationUnit unit, GError **error)
{
    g_autoptr(GHashTable) heights = g_hash_table_new(NULL, NULL);
    Nesting nesting = {.heights = heights};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), measure, &nesting);
    return !nesting.too_deep || FAIL(error, "a type nests more than %d levels deep, which is the limit", NESTING_LIMIT);
}

static const char *excess_in(const Source *source)
{
    g_autoptr(GArray) braces = g_array_new(false, false, sizeof(bool)); /* whether each that is open is a record's */
    unsigned records = 0, dimensions = 0;
    bool in_head = false, after_bound = false;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next_code(&tokenizer, &token); after_bound = token_is(token, "]")) {
        if (token_is(token, "["))
            dimensions = after_bound ? dimensions + 1 : 1;
        if (token_is(token, "{")) {
            g_array_append_val(braces, in_head);
            records += in_head;
        } else if (token_is(token, "}") && braces->len) {
            records -= g_array_index(braces, bool, braces->len - 1);
            g_array_set_size(braces, braces->len - 1);
        }
        if (token.kind == TOKEN_WORD)
            in_head |= token_is(token, "struct") || token_is(token, "class") || token_is(token, "union");
        else if (strchr("{};=(", *token.start))
            in_head = false;
        if (records <= MOST_NESTED_DEFINITIONS && dimensions <= NESTING_LIMIT)
            continue;
        const char *place = intern_format("%s:%u", path_name(source->path),
                                          source_line_of(source, (size_t)(token.start - source->text)));
        if (dimensions > NESTING_LIMIT)
            return intern_format("%s: an array has more than %d dimensions", place, NESTING_LIMIT);
        return intern_format("%s: more than %d structs are defined inside one another", place, MOST_NESTED_DEFINITIONS);
    }
    return NULL;
}

bool scan_nesting_in_text(const char *path, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    strings_add(files, path, NULL);
    FOR_EACH (const char, file, files) {
        const char *excess = source_get(file) ? excess_in(source_get(file)) : NULL;
        if (excess)
            return FAIL(error, "%s, which is the limit", excess);
        FOR_EACH_VALUE (const Directive, directive, source_directives(file)) {
            const char *included = directive_includes(directive) && !directive->branch
                                       ? include_file(include_name(directive->rest), path_folder(file), NULL)
                                       : NULL;
            if (included)
                strings_add_once(files, included);
        }
    }
    return true;
}

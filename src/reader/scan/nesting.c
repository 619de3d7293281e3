#include "reader/scan/nesting.h"

#include "reader/scan/scanner.h"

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

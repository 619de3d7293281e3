#include "reader/scan/scanner.h"

const char *take_string(CXString string)
{
    const char *text = clang_getCString(string);
    text = intern(text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *cursor_name(CXCursor cursor)
{
    return take_string(clang_getCursorSpelling(cursor));
}

bool cursor_is_record(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_UnionDecl;
}

bool cursor_is_closure(CXCursor cursor)
{
    return cursor_is_record(cursor) && g_str_has_prefix(cursor_name(cursor), "(lambda");
}

bool cursor_is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

bool cursor_is_in_template(CXCursor declaration)
{
    CXCursor owner = clang_getCursorSemanticParent(declaration);
    while (cursor_is_record(owner))
        owner = clang_getCursorSemanticParent(owner);
    return owner.kind == CXCursor_ClassTemplate || owner.kind == CXCursor_ClassTemplatePartialSpecialization;
}

/* libclang spells `typedef struct {...} T` as "T", but its USR shows that the struct has no tag. */
bool cursor_is_unnamed(CXCursor cursor)
{
    if (clang_Cursor_isAnonymous(cursor))
        return true;
    const char *usr = take_string(clang_getCursorUSR(cursor));
    return g_str_has_suffix(usr, intern_format("A@%s", cursor_name(cursor)));
}

const char *cursor_qualified_name(CXCursor cursor)
{
    g_autoptr(GString) name = g_string_new(cursor_name(cursor));
    bool c_language = clang_getCursorLanguage(cursor) == CXLanguage_C;
    for (CXCursor scope = clang_getCursorSemanticParent(cursor);
         clang_isDeclaration(scope.kind) && !clang_isTranslationUnit(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        bool record = cursor_is_record(scope);
        if (scope.kind == CXCursor_LinkageSpec || scope.kind == CXCursor_UnexposedDecl ||
            (scope.kind == CXCursor_Namespace && clang_Cursor_isAnonymous(scope)))
            continue;
        if ((!record && scope.kind != CXCursor_Namespace) || (record && clang_Cursor_isAnonymous(scope)))
            return c_language && cursor.kind == CXCursor_FunctionDecl ? cursor_name(cursor) : NULL;
        g_string_prepend(g_string_prepend(name, "::"), take_string(clang_getCursorDisplayName(scope)));
    }
    return intern(name->str);
}

Location cursor_location(Scanner *scanner, CXCursor cursor)
{
    CXFile file = NULL;
    unsigned line = 0, column = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &line, &column, NULL);
    Location *known = g_hash_table_lookup(scanner->files, file);
    if (!known) {
        Location place =
            origins_locate(scanner->options->origins, file ? take_string(clang_getFileName(file)) : NULL, 0, 0);
        known = g_memdup2(&place, sizeof place);
        g_hash_table_insert(scanner->files, file, known);
    }
    return (Location){known->file, line, column, known->system};
}

static enum CXChildVisitResult collect(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData children)
{
    g_array_append_val(children, cursor);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *children = g_array_new(false, false, sizeof(CXCursor));
    if (!clang_Cursor_isNull(cursor))
        clang_visitChildren(cursor, collect, children);
    return children;
}

static enum CXChildVisitResult stop_at_kind(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData kind)
{
    return cursor.kind == *(enum CXCursorKind *)kind ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind)
{
    return clang_visitChildren(cursor, stop_at_kind, &kind) != 0;
}

bool cursor_is_device_only(CXCursor cursor)
{
    return cursor_has_child(cursor, CXCursor_CUDAGlobalAttr) || cursor_has_child(cursor, CXCursor_CUDASharedAttr) ||
           (cursor_has_child(cursor, CXCursor_CUDADeviceAttr) && !cursor_has_child(cursor, CXCursor_CUDAHostAttr));
}

bool cursor_is_written_cast(CXCursor cursor)
{
    return cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CXXStaticCastExpr ||
           cursor.kind == CXCursor_CXXReinterpretCastExpr || cursor.kind == CXCursor_CXXConstCastExpr ||
           cursor.kind == CXCursor_CXXFunctionalCastExpr;
}

CXCursor cursor_last_child(CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len ? g_array_index(children, CXCursor, children->len - 1) : clang_getNullCursor();
}

CXCursor cursor_without_casts(CXCursor expression)
{
    for (;;) {
        bool cast = expression.kind == CXCursor_UnexposedExpr || expression.kind == CXCursor_ParenExpr ||
                    cursor_is_written_cast(expression);
        if (!cast || !clang_isExpression(cursor_last_child(expression).kind))
            return expression;
        expression = cursor_last_child(expression);
    }
}

CXType type_pointee(CXType type)
{
    CXType pointee = clang_getPointeeType(type);
    /* libclang takes a type that is not deduced yet, such as `auto` in a template, to point to itself. */
    return clang_equalTypes(pointee, type) ? (CXType){.kind = CXType_Invalid} : pointee;
}

CXType type_innermost(CXType type)
{
    for (;;) {
        type = clang_getUnqualifiedType(clang_getCanonicalType(type));
        CXType inner = type_pointee(type);
        if (inner.kind == CXType_Invalid)
            inner = clang_getArrayElementType(type);
        if (inner.kind == CXType_Invalid)
            return type;
        type = inner;
    }
}

static unsigned hash_cursor(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

GHashTable *cursor_set_new(void)
{
    return g_hash_table_new_full(hash_cursor, equal_cursors, g_free, NULL);
}

bool cursor_set_add(GHashTable *set, CXCursor cursor)
{
    return !g_hash_table_contains(set, &cursor) && g_hash_table_add(set, g_memdup2(&cursor, sizeof cursor));
}

GArray *error_locations(const Scanner *scanner)
{
    GArray *locations = g_array_new(false, false, sizeof(CXSourceLocation));
    /* Each call of clang_getNumDiagnostics() may build the whole list again. */
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(scanner->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(diagnostics); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            g_array_append_val(locations, location);
        clang_disposeDiagnostic(diagnostic);
    }
    return locations;
}

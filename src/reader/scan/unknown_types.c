/* One member of an unknown type makes clang drop every use of its class. So a host whose SDK is absent loses the very
 * classes that wrap its buffers. Most such members are pointers and handles, and a declaration brings them back. */
#include "reader/scan/scanner.h"

/* Handles and descriptions, which no struct for a shader has. */
#define OF_AN_SDK "\\A(Vma[A-Z]|C?D3D1[012]_|DXGI_|D2D1_|SDL_GPU|WGPU)"
#define COM_INTERFACE "\\AI[A-Z]+[a-z\\d]"

static void *line_key(CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned line = 0;
    clang_getExpansionLocation(location, &file, &line, NULL, NULL);
    return (void *)intern_format("%p %u", file, line);
}

static enum CXChildVisitResult note_broken(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData lines)
{
    if (!clang_isDeclaration(cursor.kind) || clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if ((cursor.kind == CXCursor_FieldDecl || cursor.kind == CXCursor_ParmDecl) && clang_isInvalidDeclaration(cursor))
        g_hash_table_add(lines, line_key(clang_getCursorLocation(cursor)));
    return CXChildVisit_Recurse;
}

static const char *unknown_type_in(CXDiagnostic diagnostic)
{
    const char *said = take_string(clang_getDiagnosticSpelling(diagnostic));
    const char *type = text_capture(said, "\\Aunknown type name '(\\w+)'\\z");
    /* As a template's argument, it is not yet known to be a type. */
    const char *word = text_capture(said, "\\Ause of undeclared identifier '(\\w+)'\\z");
    if (text_matches(word, COM_INTERFACE))
        return word;
    return text_matches(type, OF_AN_SDK "|" COM_INTERFACE "|\\A(GLFW|SDL_)") ? type : NULL;
}

const char *declarations_of_unknown_types(CXTranslationUnit unit)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool breaks_declaration = false;
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(diagnostics); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        const char *name = unknown_type_in(diagnostic);
        if (name && !names->len)
            clang_visitChildren(clang_getTranslationUnitCursor(unit), note_broken, lines);
        if (name)
            strings_add_once(names, name);
        breaks_declaration |= name && g_hash_table_contains(lines, line_key(clang_getDiagnosticLocation(diagnostic)));
        clang_disposeDiagnostic(diagnostic);
    }
    if (!breaks_declaration)
        return NULL;
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (const char, name, names)
        g_string_append_printf(text,
                               text_matches(name, OF_AN_SDK) ? "typedef struct " UNKNOWN_TYPE " *%1$s; "
                                                             : "typedef struct %1$s %1$s; ",
                               name);
    return intern(text->str);
}

/* `auto &[name, kernel] = entry` declares one variable, and each of its names stands for a member of that. */
#include "reader/flow/translator.h"

bool declares_bindings(CXCursor declaration)
{
    return declaration.kind == CXCursor_UnexposedDecl && *cursor_name(declaration) == '[';
}

void note_bindings(Translator *translator, CXCursor declaration)
{
    CXType type = clang_getCursorType(declaration);
    g_autoptr(GArray) fields = fields_of(type_is_reference(type) ? type_pointee(type) : type);
    g_autoptr(GArray) children = cursor_children(declaration);
    unsigned index = 0;
    FOR_EACH_VALUE (const CXCursor, name, children) {
        if (name->kind != CXCursor_UnexposedDecl || index == fields->len)
            continue;
        Node *whole = translate_variable(translator, declaration);
        Node *member =
            wrap(translator, NODE_MEMBER, type_is_reference(type) ? wrap(translator, NODE_DEREF, whole) : whole);
        name_member(translator, member, cursor_at(fields, index++));
        g_hash_table_insert(translator->bindings, g_memdup2(name, sizeof *name), member);
    }
}

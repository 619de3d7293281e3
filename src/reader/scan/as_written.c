/* What a copy's arguments say by how they are written: whether a size is meant in bytes, and what a pointer is taken
 * for. */
#include "reader/flow/translator.h"

#include "model/runtime.h"

/* `const size_t bytes = count * each;` leads to two more. */
enum { MOST_CONSTANTS = 16 };

static bool has_sizeof(CXCursor expression, unsigned *budget)
{
    CXCursor named = expression.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expression) : expression;
    if (named.kind == CXCursor_VarDecl || named.kind == CXCursor_EnumConstantDecl) {
        if (!*budget)
            return true;
        (*budget)--;
        expression = named;
    }
    bool found = expression.kind == CXCursor_UnaryExpr;
    g_autoptr(GArray) children = found ? NULL : cursor_children(expression);
    FOR_EACH_VALUE (const CXCursor, child, children)
        found = found || (clang_isExpression(child->kind) && has_sizeof(*child, budget));
    return found;
}

/* A parameter that is written as an array is a pointer too. */
static bool measures_pointer(CXCursor size)
{
    CXCursor operand = cursor_without_casts(cursor_last_child(size));
    if (size.kind != CXCursor_UnaryExpr || operand.kind != CXCursor_DeclRefExpr)
        return false;
    CXCursor variable = clang_getCursorReferenced(operand);
    return canonical_type_of(operand).kind == CXType_Pointer ||
           (variable.kind == CXCursor_ParmDecl && type_is_array(clang_getCursorType(variable)));
}

unsigned constant_traits(CXCursor expression)
{
    unsigned budget = MOST_CONSTANTS;
    return (has_sizeof(expression, &budget) ? TRAIT_SIZE : 0) | (measures_pointer(expression) ? TRAIT_POINTERS : 0);
}

const Type *copied_as_written(Translator *translator, const Node *node, CXCursor call)
{
    const RuntimeFunction *copy = runtime_function(API_COPIES, node->text);
    if (!copy || !copy->value || copy->value > clang_Cursor_getNumArguments(call))
        return NULL;
    CXCursor pointer = clang_Cursor_getArgument(call, (unsigned)copy->value - 1);
    while (type_pointee(canonical_type_of(pointer)).kind == CXType_Void &&
           !clang_equalCursors(pointer, cursor_without_casts(pointer)))
        pointer = cursor_last_child(pointer);
    CXType target = type_pointee(canonical_type_of(pointer));
    return target.kind != CXType_Invalid && clang_Type_getSizeOf(target) > 0 ? valid_layout(translator, target) : NULL;
}

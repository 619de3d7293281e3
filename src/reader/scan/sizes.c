/* How a constant is written tells whether it is meant in bytes. */
#include "reader/flow/translator.h"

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

/* Keeps what a pointer points to where it becomes `void *`. */
#include "reader/flow/translator.h"

/* "count" for `&params.count` and for `count[2]`; NULL if it is no variable. */
static const char *name_of(CXCursor expression)
{
    expression = expression_core(expression);
    if (expression.kind == CXCursor_DeclRefExpr || expression.kind == CXCursor_MemberRefExpr)
        return cursor_name(expression);
    if (expression.kind != CXCursor_UnaryOperator && expression.kind != CXCursor_ArraySubscriptExpr)
        return NULL;
    g_autoptr(GArray) children = cursor_children(expression);
    return name_of(cursor_at(children, 0));
}

Node *with_type(Translator *translator, Node *node, CXCursor expression, CXType type)
{
    Node *typed = wrap(translator, NODE_TYPED, node);
    typed->type = valid_layout(translator, type);
    typed->text = name_of(expression);
    typed->location = written_location(translator, expression);
    typed->traits = TRAIT_WHOLE;
    return typed;
}

CXType pointee_of(CXType type)
{
    return type_pointee(type.kind == CXType_Pointer ? type : clang_getCanonicalType(type));
}

bool points_to_bytes(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(pointee_of(type)).kind;
    return clang_getCanonicalType(type).kind == CXType_Pointer &&
           (kind == CXType_Void || kind == CXType_Char_S || kind == CXType_Char_U || kind == CXType_UChar);
}

/* libclang gives a parameter such as `void *args[]` the type that was written, though it is a pointer. */
static bool is_array(CXCursor expression)
{
    if (!type_is_array(clang_getCursorType(expression)) || expression.kind == CXCursor_StringLiteral)
        return false;
    CXCursor named = expression.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expression) : expression;
    return named.kind != CXCursor_ParmDecl || type_is_reference(clang_getCursorType(named));
}

static bool is_address_of(CXCursor expression)
{
    return clang_getCursorUnaryOperatorKind(expression) == CXUnaryOperator_AddrOf ||
           (expression.kind == CXCursor_CallExpr && g_str_equal(cursor_name(expression), "addressof"));
}

/* Where a pointer to something becomes `void *`, what it points to is kept. */
Node *convert_pointer(Translator *translator, Node *node, CXCursor core, CXType to)
{
    CXType from = clang_getCursorType(core);
    if (is_array(core)) {
        node = wrap(translator, NODE_DECAY, node);
        return points_to_bytes(to) ? with_type(translator, node, core, from) : node;
    }
    /* (void **)&array */
    if (node->kind == NODE_ADDRESS && type_is_array(pointee_of(from)) && !type_is_array(pointee_of(to)))
        node->kind = NODE_DECAY;
    if (translator->scanner->options->structs && points_to_bytes(from) &&
        clang_getCanonicalType(pointee_of(to)).kind == CXType_Record && clang_Type_getSizeOf(pointee_of(to)) > 0) {
        node = with_type(translator, node, core, pointee_of(to));
        node->kind = NODE_CAST;
        return node;
    }
    /* What is left of arrays is a parameter that is written as one. */
    bool is_parameter = type_is_array(from) && core.kind == CXCursor_DeclRefExpr;
    if (!points_to_bytes(to) || (!is_parameter && clang_getCanonicalType(from).kind != CXType_Pointer))
        return node;
    CXType target = is_parameter ? clang_getArrayElementType(clang_getCanonicalType(from)) : pointee_of(from);
    enum CXTypeKind kind = clang_getCanonicalType(target).kind;
    if (kind == CXType_Void || kind == CXType_FunctionProto || (points_to_bytes(from) && !is_address_of(core)))
        return node;
    node = with_type(translator, node, core, target);
    if (!is_address_of(core))
        node->traits = 0;
    CXCursor object = expression_core(cursor_last_child(core));
    if (object.kind == CXCursor_ArraySubscriptExpr || object.kind == CXCursor_CallExpr)
        node->traits = 0;
    return node;
}

Node *without_type(Translator *translator, Node *node, CXCursor pointer)
{
    CXCursor core = expression_core(pointer);
    if (node->kind == NODE_TYPED || (!is_array(core) && canonical_type_of(core).kind != CXType_Pointer))
        return node;
    Node *typed = with_type(translator, node, core,
                            is_array(core) ? clang_getCursorType(core) : pointee_of(clang_getCursorType(core)));
    typed->traits = node->traits | (is_array(core) || is_address_of(core) ? TRAIT_WHOLE : 0);
    return typed;
}

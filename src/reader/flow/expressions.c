#include "reader/flow/translator.h"

/* Of an expression, whose translation recurses. */
enum { MOST_DEPTH = 400 };

static bool is_cast(CXCursor expression)
{
    enum CXCursorKind kind = expression.kind;
    return kind == CXCursor_CStyleCastExpr || kind == CXCursor_CXXFunctionalCastExpr ||
           (kind >= CXCursor_CXXStaticCastExpr && kind <= CXCursor_CXXConstCastExpr);
}

/* std::move(x), std::forward<T>(x) and std::ref(x) are x. */
static bool passes_argument_on(CXCursor call)
{
    if (call.kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(call) != 1)
        return false;
    /* Before C++17, a temporary is copied by a call that libclang gives no callee. */
    if (clang_Cursor_isNull(clang_getCursorReferenced(call)) && canonical_type_of(call).kind == CXType_Record)
        return are_same_type(clang_getCursorType(call), clang_getCursorType(clang_Cursor_getArgument(call, 0)));
    static const char *const names[] = {"move", "forward", "ref", "cref", "as_const", NULL};
    return g_strv_contains(names, cursor_name(call)) &&
           clang_Location_isInSystemHeader(clang_getCursorLocation(clang_getCursorReferenced(call)));
}

static bool is_va_list(CXCursor expression)
{
    CXType type = canonical_type_of(expression);
    CXType tag = type.kind == CXType_Pointer ? type_pointee(type) : clang_getArrayElementType(type);
    return tag.kind == CXType_Record && g_str_equal(cursor_name(clang_getTypeDeclaration(tag)), "__va_list_tag");
}

/* libclang shows `va_arg(list, T)` as a conversion of the list. */
static bool is_va_arg(CXCursor expression, const GArray *children)
{
    return expression.kind == CXCursor_UnexposedExpr && children->len &&
           is_va_list(cursor_at(children, children->len - 1)) && !is_va_list(expression);
}

static Node *translate_va_arg(Translator *translator, const GArray *children)
{
    Node *call = wrap(translator, NODE_CALL, translate_expression(translator, cursor_at(children, children->len - 1)));
    call->text = intern("__builtin_va_arg");
    return call;
}

CXCursor expression_core(CXCursor expression)
{
    for (;;) {
        g_autoptr(GArray) children = cursor_children(expression);
        CXCursor inner = cursor_at(children, children->len - 1);
        bool implicit =
            expression.kind == CXCursor_UnexposedExpr && children->len == 1 && !is_va_arg(expression, children);
        bool wraps = implicit || is_cast(expression) || expression.kind == CXCursor_ParenExpr ||
                     expression.kind == CXCursor_CompoundLiteralExpr || passes_argument_on(expression);
        if (!wraps || !clang_isExpression(inner.kind))
            return expression;
        expression = inner;
    }
}

Node *translate_constant(Translator *translator, CXCursor expression)
{
    enum CXTypeKind kind = canonical_type_of(expression).kind;
    if ((kind < CXType_Bool || kind > CXType_LongLong) && kind != CXType_Enum)
        return NULL;
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    Node *number = NULL;
    if (result && clang_EvalResult_getKind(result) == CXEval_Int) {
        number = new_node(translator, NODE_NUMBER);
        number->number = clang_EvalResult_getAsLongLong(result);
        number->traits = constant_traits(expression);
    }
    if (result)
        clang_EvalResult_dispose(result);
    return number;
}

static Node *translate_name(Translator *translator, CXCursor expression)
{
    CXCursor named = clang_getCursorReferenced(expression);
    if (cursor_is_function(named)) {
        Node *node = translate_kernel(translator, named);
        if (!node) {
            node = new_node(translator, NODE_CALLABLE);
            node->text = cursor_name(named);
            node->key = queue_function(translator, named);
        }
        return node;
    }
    if (g_hash_table_contains(translator->bindings, &named))
        return flow_add_copy(translator->flow, g_hash_table_lookup(translator->bindings, &named));
    /* libclang has no kind for an instance of a variable template. */
    bool is_variable = clang_isDeclaration(named.kind) && clang_Cursor_hasVarDeclGlobalStorage(named) >= 0;
    Node *node = NULL;
    if (named.kind != CXCursor_FieldDecl && (!is_variable || clang_isConstQualifiedType(canonical_type_of(named))))
        node = translate_constant(translator, expression);
    if (node && named.kind == CXCursor_EnumConstantDecl && translator->scanner->options->structs)
        node->text = cursor_name(named);
    if (node)
        return node;
    if (is_variable) {
        node = translate_variable(translator, named);
    } else if (named.kind == CXCursor_FieldDecl) {
        node = wrap(translator, NODE_MEMBER, wrap(translator, NODE_DEREF, translate_object(translator, expression)));
        name_member(translator, node, named);
    } else {
        /* A template's argument, such as a kernel, stands below the name of its parameter. */
        CXCursor argument = cursor_last_child(expression);
        return clang_isExpression(argument.kind) ? translate_expression(translator, argument)
                                                 : new_node(translator, NODE_UNKNOWN);
    }
    return type_is_reference(clang_getCursorType(named)) ? wrap(translator, NODE_DEREF, node) : node;
}

Node *translate_object(Translator *translator, CXCursor member)
{
    g_autoptr(GArray) children = cursor_children(member);
    FOR_EACH_VALUE (const CXCursor, object, children) {
        if (!clang_isExpression(object->kind))
            continue;
        Node *node = translate_expression(translator, *object);
        bool is_pointer =
            canonical_type_of(*object).kind == CXType_Pointer || type_is_array(canonical_type_of(*object));
        return is_pointer ? node : wrap(translator, NODE_ADDRESS, node);
    }
    return new_node(translator, NODE_THIS);
}

static Node *translate_text(Translator *translator, CXCursor literal)
{
    /* The spelling is the value, in quotes and with C's escapes. */
    const char *spelling = cursor_name(literal), *start = strchr(spelling, '"') + 1;
    g_autofree char *escaped = g_strndup(start, strlen(start) - 1);
    g_autofree char *text = g_strcompress(escaped);
    Node *node = new_node(translator, NODE_TEXT);
    node->text = intern(text);
    node->location = written_location(translator, literal);
    return node;
}

/* libclang shows nothing below `sizeof(T)` in an instance. It is the one argument of the template with that size. */
static CXType template_argument_of_size(CXCursor function, int64_t size)
{
    CXType owner = clang_getCursorType(clang_getCursorSemanticParent(function)), found = {CXType_Invalid};
    int own = MAX(clang_Cursor_getNumTemplateArguments(function), 0);
    for (int i = 0; i < own + MAX(clang_Type_getNumTemplateArguments(owner), 0); i++) {
        CXType type = i < own ? clang_Cursor_getTemplateArgumentType(function, (unsigned)i)
                              : clang_Type_getTemplateArgumentAsType(owner, (unsigned)(i - own));
        if (clang_getCanonicalType(type).kind != CXType_Record || clang_Type_getSizeOf(type) != size)
            continue;
        if (found.kind != CXType_Invalid)
            return (CXType){CXType_Invalid};
        found = type;
    }
    return found;
}

static Node *translate_size(Translator *translator, CXCursor expression)
{
    Node *size = translate_constant(translator, expression);
    if (!size)
        return new_node(translator, NODE_UNKNOWN);
    CXType type = clang_getCursorType(cursor_last_child(expression));
    /* Nor does it show a built-in type, which is at most as large as a double. */
    if (type.kind == CXType_Invalid && size->number > (int64_t)sizeof(double))
        type = template_argument_of_size(translator->function, size->number);
    if (clang_getCanonicalType(type).kind == CXType_Record && clang_Type_getSizeOf(type) == size->number)
        size->type = valid_layout(translator, type);
    return size;
}

static Node *operator_node(Translator *translator, const char *name, Node *operand)
{
    Node *node = wrap(translator, NODE_OPERATOR, operand);
    node->text = intern(name);
    return node;
}

static Node *translate_unary(Translator *translator, CXCursor expression)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(expression);
    Node *operand = translate_expression(translator, cursor_last_child(expression));
    bool is_function = operand->kind == NODE_KERNEL || operand->kind == NODE_CALLABLE;
    if (kind == CXUnaryOperator_AddrOf || kind == CXUnaryOperator_Deref)
        return is_function ? operand
                           : wrap(translator, kind == CXUnaryOperator_Deref ? NODE_DEREF : NODE_ADDRESS, operand);
    if (kind == CXUnaryOperator_Extension || kind == CXUnaryOperator_Plus)
        return operand;
    if (kind > CXUnaryOperator_PreDec)
        return operator_node(translator, take_string(clang_getUnaryOperatorKindSpelling(kind)), operand);
    int step = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc ? 1 : -1;
    if (kind <= CXUnaryOperator_PostDec) {
        Node *node = wrap(translator, NODE_STEP, operand);
        node->number = step;
        return node;
    }
    Node *node = node_add(wrap(translator, NODE_ASSIGN, operand), new_node(translator, NODE_NUMBER));
    node->text = intern("+");
    node_last(node)->number = step;
    return node;
}

/* `*(int *)(buffer + offset) = count` packs an argument. */
static bool packs_bytes(CXCursor target)
{
    target = expression_core(target);
    if (clang_getCursorUnaryOperatorKind(target) != CXUnaryOperator_Deref)
        return false;
    CXCursor pointer = cursor_last_child(target);
    return points_to_bytes(clang_getCursorType(expression_core(pointer))) &&
           !points_to_bytes(clang_getCursorType(pointer));
}

static bool is_floating(CXCursor expression)
{
    enum CXTypeKind kind = canonical_type_of(expression).kind;
    return kind == CXType_Float || kind == CXType_Double;
}

static void add_effects(Node *effects, Node *node)
{
    bool is_pure = node->kind == NODE_UNKNOWN || node->kind == NODE_OPERATOR || node->kind == NODE_DEREF ||
                   node->kind == NODE_MEMBER || node->kind == NODE_DECAY || !node_count(node);
    if (!is_pure || node->kind == NODE_CALL) {
        node_add(effects, node);
        return;
    }
    FOR_EACH (Node, child, node->children)
        add_effects(effects, child);
}

/* Most of a program is arithmetic on reals, whose values decide nothing here. Only its calls and counters are kept. */
static Node *without_reals(Translator *translator, Node *left, Node *right)
{
    Node *effects = new_node(translator, NODE_UNKNOWN);
    add_effects(effects, left);
    add_effects(effects, right);
    return effects;
}

static Node *translate_binary(Translator *translator, CXCursor expression, const GArray *operands)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    const char *name = take_string(clang_getBinaryOperatorKindSpelling(kind));
    CXCursor target = cursor_at(operands, 0), value = cursor_at(operands, 1);
    Node *left = translate_expression(translator, target), *right = translate_expression(translator, value);
    if (kind == CXBinaryOperator_Comma)
        return node_add(wrap(translator, NODE_BLOCK, left), right);
    bool fills_array = kind == CXBinaryOperator_Assign && left->kind == NODE_DEREF;
    if (is_floating(target) && !fills_array)
        return without_reals(translator, left, right);
    if (kind < CXBinaryOperator_Assign)
        return node_add(operator_node(translator, name, left), right);
    if (kind == CXBinaryOperator_Assign && packs_bytes(target))
        right = with_type(translator, right, value, clang_getCursorType(target));
    Node *node = node_add(wrap(translator, NODE_ASSIGN, left), right);
    if (kind != CXBinaryOperator_Assign)
        node->text = intern_span(name, strlen(name) - 1);
    return node;
}

Node *translate_children(Translator *translator, NodeKind kind, const GArray *children)
{
    Node *node = new_node(translator, kind);
    FOR_EACH_VALUE (const CXCursor, child, children)
        if (clang_isExpression(child->kind) || clang_isStatement(child->kind))
            node_add(node, translate_statement(translator, *child));
    return node;
}

/* That of the first member in an offsetof. */
static CXType record_of_offset(const GArray *children)
{
    unsigned first = 0;
    while (cursor_at(children, first).kind != CXCursor_MemberRef)
        first++;
    return clang_getCursorType(clang_getCursorSemanticParent(clang_getCursorReferenced(cursor_at(children, first))));
}

/* `a ?: b` has `a` three times among its children. */
static bool cursor_is_short_choice(CXCursor core, const GArray *children)
{
    return core.kind == CXCursor_UnexposedExpr && children->len == 4 &&
           clang_equalLocations(clang_getCursorLocation(cursor_at(children, 0)),
                                clang_getCursorLocation(cursor_at(children, 2)));
}

static Node *translate_short_choice(Translator *translator, const GArray *children)
{
    Node *choice = wrap(translator, NODE_CHOICE, new_node(translator, NODE_UNKNOWN));
    node_add(choice, translate_expression(translator, cursor_at(children, 0)));
    return node_add(choice, translate_expression(translator, cursor_at(children, 3)));
}

static Node *translate_core(Translator *translator, CXCursor core)
{
    g_autoptr(GArray) children = cursor_children(core);
    switch (core.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
        return translate_name(translator, core);
    case CXCursor_StringLiteral:
        return translate_text(translator, core);
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return new_node(translator, NODE_NUMBER);
    case CXCursor_CXXThisExpr:
        return new_node(translator, NODE_THIS);
    case CXCursor_UnaryExpr:
        return translate_size(translator, core);
    case CXCursor_UnaryOperator:
        return translate_unary(translator, core);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return translate_binary(translator, core, children);
    case CXCursor_ArraySubscriptExpr: {
        Node *sum = translate_children(translator, NODE_OPERATOR, children);
        sum->text = intern("+");
        return wrap(translator, NODE_DEREF, sum);
    }
    case CXCursor_ConditionalOperator:
        return translate_children(translator, NODE_CHOICE, children);
    case CXCursor_InitListExpr:
        return translate_list(translator, core, clang_getCursorType(core));
    case CXCursor_CallExpr:
        return translate_call(translator, core);
    case CXCursor_CXXNewExpr:
        return translate_children(translator, NODE_NEW, children);
    case CXCursor_LambdaExpr:
        return translate_lambda(translator, core, children);
    case CXCursor_StmtExpr:
        return translate_children(translator, NODE_BLOCK, children);
    case CXCursor_CXXThrowExpr:
        return new_node(translator, NODE_STOP);
    default: {
        if (cursor_is_short_choice(core, children))
            return translate_short_choice(translator, children);
        if (is_va_arg(core, children))
            return translate_va_arg(translator, children);
        Node *constant = translate_constant(translator, core);
        /* offsetof(Vertex, normal) */
        if (constant && children->len > 1 && cursor_at(children, children->len - 1).kind == CXCursor_MemberRef)
            constant->type = valid_layout(translator, record_of_offset(children));
        return constant ? constant : translate_children(translator, NODE_UNKNOWN, children);
    }
    }
}

static Node *translate_within_limit(Translator *translator, CXCursor core)
{
    if (translator->depth >= MOST_DEPTH)
        return new_node(translator, NODE_UNKNOWN);
    translator->depth++;
    Node *node = translate_core(translator, core);
    translator->depth--;
    return node;
}

Node *translate_as(Translator *translator, CXCursor expression, CXType type)
{
    CXCursor core = expression_core(expression);
    if (type_is_reference(type)) {
        /* `void *const &` binds to a temporary, which is a pointer that has lost its type. */
        return wrap(translator, NODE_ADDRESS, translate_as(translator, expression, pointee_of(type)));
    }
    /* An inner list has no type of its own. */
    if (core.kind == CXCursor_InitListExpr && clang_getCursorType(core).kind == CXType_Void)
        return translate_list(translator, core, type);
    Node *node = translate_within_limit(translator, core);
    if (clang_getCanonicalType(type).kind != CXType_Pointer)
        return node;
    /* `(void **)&pointer` is no loss of type, and `(Params *)(void *)&params` is none that lasts. */
    return convert_pointer(translator, node, core, type);
}

Node *translate_expression(Translator *translator, CXCursor expression)
{
    return translate_as(translator, expression, clang_getCursorType(expression));
}

/* The body of a function, with what a constructor does before that, and a method's class. */
#include "reader/flow/translator.h"

typedef struct {
    Translator *translator;
    Node *body;
} Construction;

static void initialize_member(const Construction *construction, CXCursor field, CXCursor value)
{
    Translator *translator = construction->translator;
    Node *member = wrap(translator, NODE_DEREF, new_node(translator, NODE_THIS));
    if (field.kind == CXCursor_FieldDecl) {
        member = wrap(translator, NODE_MEMBER, member);
        name_member(translator, member, field);
    }
    node_add(construction->body, node_add(wrap(translator, NODE_DECLARE, member),
                                          translate_as(translator, value, clang_getCursorType(field))));
}

/* struct Setter { int next = 0; }; */
static enum CXVisitorResult add_default_value(CXCursor field, CXClientData construction)
{
    g_autoptr(GArray) children = cursor_children(field);
    CXCursor value = cursor_at(children, children->len - 1);
    if (clang_isExpression(value.kind) && !clang_Cursor_isBitField(field) &&
        (value.kind == CXCursor_InitListExpr || !type_is_array(clang_getCursorType(field))))
        initialize_member(construction, field, value);
    return CXVisit_Continue;
}

/* A constructor's children name each member or base, and then give its value. */
static void add_initializers(Translator *translator, CXCursor constructor, const GArray *children, Node *body)
{
    Construction construction = {translator, body};
    clang_Type_visitFields(clang_getCursorType(clang_getCursorSemanticParent(constructor)), add_default_value,
                           &construction);
    for (unsigned i = 1; i < children->len; i++) {
        CXCursor member = cursor_at(children, i - 1);
        if (!clang_isExpression(cursor_at(children, i).kind))
            continue;
        initialize_member(&construction, clang_getCursorReferenced(member), cursor_at(children, i));
        /* In the text, `start(0)` looks like a call. */
        account_for_call(translator, cursor_location(translator->scanner, member), cursor_name(member));
    }
}

static enum CXVisitorResult add_base(CXCursor base, CXClientData data)
{
    const Construction *bases = data;
    const char *key = take_string(clang_getCursorUSR(clang_getTypeDeclaration(canonical_type_of(base))));
    FOR_EACH (const Node, known, bases->body->children)
        if (known->key == key)
            return CXVisit_Continue;
    node_add(bases->body, new_node(bases->translator, NODE_CLASS));
    node_last(bases->body)->key = key;
    clang_visitCXXBaseClasses(canonical_type_of(base), add_base, data);
    return CXVisit_Continue;
}

static Node *class_of(Translator *translator, CXCursor method)
{
    CXCursor owner = clang_getCursorSemanticParent(method);
    Node *node = new_node(translator, NODE_CLASS);
    node->key = take_string(clang_getCursorUSR(owner));
    clang_visitCXXBaseClasses(clang_getCursorType(owner), add_base, &(Construction){translator, node});
    return node;
}

static void list_overridden(Translator *translator, CXCursor method, const char *key)
{
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count; i++) {
        list_overridden(translator, overridden[i], key);
        node_add(translator->flow->top, new_node(translator, NODE_OVERRIDE));
        node_last(translator->flow->top)->key = take_string(clang_getCursorUSR(overridden[i]));
        node_last(translator->flow->top)->text = key;
    }
    clang_disposeOverriddenCursors(overridden);
}

void translate_function(Translator *translator, CXCursor function)
{
    Node *node = new_node(translator, NODE_FUNCTION), *body = new_node(translator, NODE_BLOCK);
    node->text = cursor_name(function);
    node->key = take_string(clang_getCursorUSR(function));
    node->location = cursor_location(translator->scanner, function);
    node->number = g_hash_table_size(translator->locals);
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)))
        node->traits |= TRAIT_INSTANCE;
    if (clang_getSpecializedCursorTemplate(function).kind == CXCursor_FunctionTemplate)
        node->traits |= TRAIT_TEMPLATE;
    if (function.kind != CXCursor_FunctionDecl)
        node->traits |= TRAIT_METHOD;
    if (function.kind == CXCursor_CXXMethod)
        list_overridden(translator, function, node->key);
    if (is_lambda(function))
        node->traits |= TRAIT_LAMBDA;
    if (clang_getCursorLinkage(function) != CXLinkage_External)
        node->traits |= TRAIT_INTERNAL;
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(function); i++)
        node_add(node, translate_variable(translator, clang_Cursor_getArgument(function, i)));

    g_autoptr(GArray) children = cursor_children(function);
    CXCursor last = cursor_at(children, children->len - 1);
    Node *comment = node->traits & TRAIT_LAMBDA ? NULL : translate_comment(translator, function);
    translator->function = function;
    translator->result = clang_getCursorResultType(function);
    if ((node->traits & TRAIT_METHOD) && !(node->traits & TRAIT_LAMBDA))
        node_add(body, class_of(translator, function));
    if (comment)
        node_add(body, comment);
    if (function.kind == CXCursor_Constructor)
        add_initializers(translator, function, children, body);
    if (clang_isStatement(last.kind) && translator->scanner->inventory->errors)
        note_body(translator, node->location, last);
    account_for_call(translator, node->location, node->text);
    if (clang_isStatement(last.kind))
        node_add(body, translate_statement(translator, last));
    node_add(translator->flow->top, node_add(node, body));
}

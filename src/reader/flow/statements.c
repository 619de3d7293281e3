#include "reader/flow/translator.h"

static Node *translate_part(Translator *translator, CXCursor statement)
{
    return clang_Cursor_isNull(statement) ? new_node(translator, NODE_BLOCK)
                                          : translate_statement(translator, statement);
}

static bool is_array_of_pointers(CXCursor variable)
{
    const char *type = take_string(clang_getTypeSpelling(canonical_type_of(variable)));
    return text_matches(type, "^(const )?(std::(vector|array)<)?(const )?void \\*(const)? ?[\\[,>]");
}

/* A comment above a struct is taken up where structs are compared. One above an array belongs to the array. */
static void add_comment(Translator *translator, Node *block, CXCursor statement)
{
    Node *comment = translate_comment(translator, statement);
    if (!comment)
        return;
    g_autoptr(GArray) children = cursor_children(statement);
    CXCursor declared = statement.kind == CXCursor_DeclStmt ? cursor_at(children, 0) : clang_getNullCursor();
    if (cursor_is_record(declared)) {
        account_for(translator, comment->location);
        return;
    }
    if (declared.kind == CXCursor_VarDecl && is_array_of_pointers(declared))
        node_add(comment, translate_variable(translator, declared));
    node_add(block, comment);
}

static Node *translate_block(Translator *translator, const GArray *statements)
{
    Node *block = new_node(translator, NODE_BLOCK);
    FOR_EACH_VALUE (const CXCursor, statement, statements) {
        add_comment(translator, block, *statement);
        node_add(block, translate_statement(translator, *statement));
    }
    return block;
}

static Node *translate_declarations(Translator *translator, const GArray *declarations)
{
    Node *block = new_node(translator, NODE_BLOCK);
    FOR_EACH_VALUE (const CXCursor, declared, declarations) {
        bool is_variable = declared->kind == CXCursor_VarDecl || declares_bindings(*declared);
        Node *declaration = is_variable ? translate_declaration(translator, *declared) : NULL;
        if (declaration)
            node_add(block, declaration);
    }
    return node_count(block) == 1 ? node_child(block, 0) : block;
}

/* Moves what `if (int n = count(); n)` declares from the front of the children into a block. */
static Node *take_prelude(Translator *translator, GArray *children)
{
    Node *block = new_node(translator, NODE_BLOCK);
    while (children->len > 1 &&
           (cursor_at(children, 0).kind == CXCursor_DeclStmt || cursor_at(children, 0).kind == CXCursor_VarDecl)) {
        node_add(block, translate_statement(translator, cursor_at(children, 0)));
        g_array_remove_index(children, 0);
    }
    return block;
}

static Node *translate_headed(Translator *translator, NodeKind kind, GArray *children, unsigned parts)
{
    Node *block = take_prelude(translator, children), *node = new_node(translator, kind);
    for (unsigned i = 0; i < parts; i++)
        node_add(node, translate_part(translator, cursor_at(children, i)));
    return node_count(block) ? node_add(block, node) : node;
}

static bool changes_something(CXCursor expression)
{
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(expression);
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(expression);
    return binary >= CXBinaryOperator_Assign || (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

/* libclang leaves out the parts that are absent, so those that are there are told by their kinds. */
static Node *translate_for(Translator *translator, GArray *children)
{
    Node *block = take_prelude(translator, children);
    unsigned at = 0, parts = children->len - 1;
    if (parts == 3 || (parts == 2 && !node_count(block) && changes_something(cursor_at(children, 0))))
        node_add(block, translate_statement(translator, cursor_at(children, at++)));
    Node *condition = new_node(translator, NODE_NUMBER);
    condition->number = 1;
    if (at < parts && (parts - at == 2 || !changes_something(cursor_at(children, at))))
        condition = translate_expression(translator, cursor_at(children, at++));
    Node *loop = wrap(translator, NODE_LOOP, condition);
    node_add(loop, translate_statement(translator, cursor_at(children, parts)));
    node_add(loop, translate_part(translator, at < parts ? cursor_at(children, at) : clang_getNullCursor()));
    return node_add(block, loop);
}

static Node *translate_do(Translator *translator, const GArray *children)
{
    Node *body = translate_statement(translator, cursor_at(children, 0));
    Node *loop = wrap(translator, NODE_LOOP, translate_expression(translator, cursor_at(children, 1)));
    loop->traits = TRAIT_BODY_FIRST;
    return node_add(node_add(loop, body), new_node(translator, NODE_BLOCK));
}

static enum CXVisitorResult collect_container(CXCursor field, CXClientData containers)
{
    if (text_matches(take_string(clang_getTypeSpelling(canonical_type_of(field))), "\\Astd::(vector|array)<"))
        g_array_append_val(containers, field);
    return CXVisit_Continue;
}

/* A class of the project that a loop can run over, and that holds one vector, lists that vector's elements. */
static Node *translate_range(Translator *translator, CXCursor range)
{
    Node *node = translate_part(translator, range);
    g_autoptr(GArray) containers = g_array_new(false, false, sizeof(CXCursor));
    if (translator->scanner->options->structs && canonical_type_of(range).kind == CXType_Record)
        clang_Type_visitFields(canonical_type_of(range), collect_container, containers);
    if (containers->len != 1)
        return node;
    node = wrap(translator, NODE_MEMBER, node);
    name_member(translator, node, cursor_at(containers, 0));
    return node;
}

static Node *translate_each(Translator *translator, const GArray *children)
{
    CXCursor variable = cursor_at(children, 0);
    Node *each = wrap(translator, NODE_EACH, translate_variable(translator, variable));
    if (declares_bindings(variable))
        note_bindings(translator, variable);
    if (type_is_reference(clang_getCursorType(variable)))
        each->traits = TRAIT_BY_REFERENCE;
    node_add(each, wrap(translator, NODE_ADDRESS, translate_range(translator, cursor_at(children, 1))));
    return node_add(each, translate_part(translator, cursor_at(children, children->len - 1)));
}

/* A label stands in a block, before its statement. */
static Node *translate_labelled(Translator *translator, CXCursor statement, const GArray *children)
{
    Node *label = new_node(translator, statement.kind == CXCursor_LabelStmt ? NODE_LABEL : NODE_CASE);
    label->text = cursor_name(statement);
    /* `case 1 ... 4:` has no one value. */
    if (statement.kind == CXCursor_CaseStmt && children->len > 2)
        node_add(label, new_node(translator, NODE_UNKNOWN));
    else if (statement.kind == CXCursor_CaseStmt)
        node_add(label, translate_expression(translator, cursor_at(children, 0)));
    Node *block = wrap(translator, NODE_BLOCK, label);
    add_comment(translator, block, cursor_at(children, children->len - 1));
    return node_add(block, translate_part(translator, cursor_at(children, children->len - 1)));
}

/* A handler may or may not run. */
static Node *translate_handler(Translator *translator, const GArray *children)
{
    Node *choice = wrap(translator, NODE_CHOICE, new_node(translator, NODE_UNKNOWN));
    node_add(choice, translate_part(translator, cursor_at(children, children->len - 1)));
    return node_add(choice, new_node(translator, NODE_BLOCK));
}

static Node *translate_jump(Translator *translator, CXCursor statement, const GArray *children)
{
    Node *jump = new_node(translator, statement.kind == CXCursor_GotoStmt ? NODE_GOTO : NODE_RETURN);
    if (statement.kind == CXCursor_GotoStmt)
        jump->text = cursor_name(cursor_at(children, 0));
    else if (children->len)
        node_add(jump, translate_as(translator, cursor_at(children, 0), translator->result));
    return jump;
}

Node *translate_statement(Translator *translator, CXCursor statement)
{
    if (clang_isExpression(statement.kind))
        return translate_expression(translator, statement);
    g_autoptr(GArray) children = cursor_children(statement);
    switch (statement.kind) {
    case CXCursor_VarDecl:
        return translate_declarations(translator, g_array_append_val(g_array_set_size(children, 0), statement));
    case CXCursor_DeclStmt:
        return translate_declarations(translator, children);
    case CXCursor_IfStmt:
        return translate_headed(translator, NODE_CHOICE, children, 3);
    case CXCursor_SwitchStmt:
        return translate_headed(translator, NODE_SWITCH, children, 2);
    case CXCursor_WhileStmt:
        return translate_headed(translator, NODE_LOOP, children, 3);
    case CXCursor_ForStmt:
        return translate_for(translator, children);
    case CXCursor_DoStmt:
        return translate_do(translator, children);
    case CXCursor_CXXForRangeStmt:
        return translate_each(translator, children);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        return translate_labelled(translator, statement, children);
    case CXCursor_CXXCatchStmt:
        return translate_handler(translator, children);
    case CXCursor_GotoStmt:
    case CXCursor_ReturnStmt:
        return translate_jump(translator, statement, children);
    case CXCursor_BreakStmt:
        return new_node(translator, NODE_BREAK);
    case CXCursor_ContinueStmt:
        return new_node(translator, NODE_CONTINUE);
    default:
        return translate_block(translator, children);
    }
}

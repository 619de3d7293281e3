#include "reader/flow/translator.h"

bool is_lambda(CXCursor function)
{
    return cursor_is_closure(clang_getCursorSemanticParent(function));
}

static enum CXVisitorResult find_call_operator(CXCursor method, CXClientData found)
{
    if (g_str_equal(cursor_name(method), "operator()"))
        *(CXCursor *)found = method;
    return CXVisit_Continue;
}

static enum CXChildVisitResult note_lambda_call(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData calls)
{
    CXCursor callee = cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    if (callee.kind == CXCursor_CXXMethod && is_lambda(callee))
        g_array_append_val(calls, callee);
    return CXChildVisit_Recurse;
}

/* A unit lists the instances of templates at its top. It leaves out those of a lambda that were first made to learn
 * their result's type, as std::visit makes them, so they are taken from their callers. */
static enum CXChildVisitResult search_instance(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData calls)
{
    if (cursor_is_function(cursor) && !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor)))
        clang_visitChildren(cursor, note_lambda_call, calls);
    return CXChildVisit_Continue;
}

/* A generic lambda has a body for each set of types with which it is called, perhaps by a library alone. Gives the key
 * of the body if templates call just one. */
static const char *queue_instances(Translator *translator, CXCursor lambda)
{
    if (!translator->lambda_calls) {
        translator->lambda_calls = g_array_new(false, false, sizeof(CXCursor));
        clang_visitChildren(clang_getTranslationUnitCursor(translator->scanner->unit), search_instance,
                            translator->lambda_calls);
    }
    CXCursor closure = clang_getTypeDeclaration(canonical_type_of(lambda));
    g_autoptr(GHashTable) instances = cursor_set_new();
    const char *key = NULL;
    FOR_EACH_VALUE (const CXCursor, method, translator->lambda_calls)
        if (clang_equalCursors(clang_getCursorSemanticParent(*method), closure) && cursor_set_add(instances, *method))
            key = queue_function(translator, *method);
    return g_hash_table_size(instances) == 1 ? key : NULL;
}

Node *translate_lambda(Translator *translator, CXCursor lambda, const GArray *children)
{
    CXCursor method = clang_getNullCursor();
    clang_visitCXXMethods(canonical_type_of(lambda), find_call_operator, &method);
    Node *node = new_node(translator, NODE_CALLABLE);
    node->key = clang_Cursor_isNull(method) ? queue_instances(translator, lambda) : queue_function(translator, method);
    /* What `[n = count]` declares is a variable like any other. */
    Node *block = new_node(translator, NODE_BLOCK);
    FOR_EACH_VALUE (const CXCursor, child, children) {
        CXCursor captured = clang_getCursorReferenced(*child);
        if (child->kind == CXCursor_VariableRef && !g_hash_table_contains(translator->locals, &captured))
            node_add(block, translate_statement(translator, captured));
    }
    return node_add(block, node);
}

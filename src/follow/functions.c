/* Lists a program's functions and globals, and finds which of the functions are worth a walk. */
#include "follow/walker.h"

/* In nodes. Such a one may return a member for its caller. */
enum { SMALL_FUNCTION = 400 };

static void function_free(void *data)
{
    Function *function = data;
    g_ptr_array_unref(function->callers);
    g_ptr_array_unref(function->sites);
    g_ptr_array_unref(function->lookups);
    g_free(function);
}

/* A header's function or variable is in the flow of each source that includes it, and is taken once. */
static void index_source(Walker *walker, const HostSource *source, GPtrArray *functions, GHashTable *defined)
{
    FOR_EACH (const Node, node, source->flow->top->children) {
        if (node->kind != NODE_FUNCTION && node->kind != NODE_DECLARE)
            continue;
        const char *key = node->kind == NODE_FUNCTION ? node->key : node_child(node, 0)->key;
        if (!g_hash_table_add(defined, (void *)intern_format("%s %s", key, node->location.file)))
            continue;
        if (node->kind == NODE_DECLARE) {
            table_add_under(walker->variables, key, source);
            const GPtrArray *definers = g_hash_table_lookup(walker->variables, key);
            if (node_last(node)->kind == NODE_NUMBER)
                g_hash_table_insert(walker->bounds, (void *)intern_format("%s %u", key, definers->len - 1),
                                    node_last(node));
            continue;
        }
        Function *function = g_new(Function, 1);
        *function =
            (Function){node, source, g_ptr_array_new(), .sites = g_ptr_array_new(), .lookups = g_ptr_array_new()};
        walker->options.has_main |= node->text == intern("main");
        g_ptr_array_add(functions, function);
        table_add_under(walker->functions, key, function);
    }
}

/* A pure virtual function is found as its first implementation. */
static void index_overrides(Walker *walker, const HostSource *source)
{
    FOR_EACH (const Node, node, source->flow->top->children) {
        Function *function = node->kind == NODE_OVERRIDE ? function_find(walker, node->text, source) : NULL;
        if (!function || g_ptr_array_find(table_list(walker->overrides, node->key), function, NULL))
            continue;
        table_add_under(walker->overrides, node->key, function);
        if (!g_hash_table_contains(walker->functions, node->key))
            table_add_under(walker->functions, node->key, function);
    }
}

bool is_crossing(const Walker *walker, const Node *node)
{
    const RuntimeFunction *function = kernel_function(walker, node->text);
    return runtime_function_crosses(node->text) || (function && function->crosses);
}

static bool is_part_of_program(const Node *node)
{
    return node->kind == NODE_TEXT && strpbrk(node->text, "#(D") &&
           text_matches(node->text, "#\\s*define\\s|(\\A|\\s)-D|(kernel|__global__)\\s+void\\s");
}

static void scan_function(Walker *walker, Function *function, const Node *node)
{
    function->size++;
    bool runtime = is_runtime_call(walker, node);
    Function *callee = node->kind == NODE_CALL || node->kind == NODE_CALLABLE
                           ? function_find(walker, node->key, function->source)
                           : NULL;
    if (node->kind == NODE_COMMENT || (runtime ? is_crossing(walker, node) : callee && node->kind == NODE_CALL))
        g_ptr_array_add(function->sites, (void *)node);
    const RuntimeFunction *row = runtime ? kernel_function(walker, node->text) : NULL;
    if (row && row->action == ACTION_GET_KERNEL)
        g_ptr_array_add(function->lookups, (void *)node);
    if (runtime || node->kind == NODE_COMMENT || node->kind == NODE_KERNEL || is_part_of_program(node) ||
        (node->traits & TRAIT_KERNEL_HANDLE) || (node->kind == NODE_DECAY && (node->traits & TRAIT_POINTERS)))
        function->matters = true;
    /* It describes a vertex for Vulkan. */
    if (walker->options.is_shader && node->kind == NODE_MEMBER && !node->key && node->text == intern("location"))
        function->matters = true;
    bool may_change = node->kind == NODE_ASSIGN || node->kind == NODE_STEP || node->kind == NODE_ADDRESS;
    if (may_change && node_child(node, 0)->kind == NODE_GLOBAL)
        g_hash_table_insert(walker->bounds, (void *)node_child(node, 0)->key, NULL);
    if (callee && callee != function)
        g_ptr_array_add(callee->callers, function);
    FOR_EACH (Function, override,
              node->traits & TRAIT_VIRTUAL ? g_hash_table_lookup(walker->overrides, node->key) : NULL)
        if (override != function)
            g_ptr_array_add(override->callers, function);
    FOR_EACH (const Node, child, node->children)
        scan_function(walker, function, child);
}

static void add_named_places(Walker *walker, const Function *function, const Node *node, GHashTable *keys)
{
    if (node->kind == NODE_MEMBER || node->kind == NODE_GLOBAL)
        g_hash_table_add(keys, (void *)(node->key ? node->key : node->text));
    const Function *callee = node->kind == NODE_CALL ? function_find(walker, node->key, function->source) : NULL;
    if (callee && !callee->matters && callee->size < SMALL_FUNCTION && g_hash_table_add(keys, (void *)callee))
        add_named_places(walker, callee, callee->node, keys);
    FOR_EACH (const Node, child, node->children)
        add_named_places(walker, function, child, keys);
}

/* `is_target` says that the node may be stored to. */
static bool stores_in_any(const Node *node, bool is_target, GHashTable *keys)
{
    bool is_place = node->kind == NODE_MEMBER || node->kind == NODE_GLOBAL || node->kind == NODE_ITEM;
    if (is_place && (is_target || node->kind == NODE_ITEM) &&
        g_hash_table_contains(keys, node->key ? node->key : node->text))
        return true;
    bool stores = node->kind == NODE_ASSIGN || node->kind == NODE_DECLARE || node->kind == NODE_ADDRESS ||
                  node->kind == NODE_DECAY;
    for (unsigned i = 0; i < node_count(node); i++)
        if (stores_in_any(node_child(node, i), i == 0 && (stores || is_target), keys))
            return true;
    return false;
}

/* The flow has a plain assignment for each call of one. By itself, it would give each object what any other holds. */
static bool is_copy_assignment(const Function *function)
{
    return !function->callers->len && function->node->text == intern("operator=");
}

/* Sets one of a function's flags in all that lead to one which has it. */
static void spread_to_callers(const GPtrArray *functions, size_t flag)
{
    g_autoptr(GPtrArray) flagged = g_ptr_array_new();
    FOR_EACH (Function, function, functions)
        if (G_STRUCT_MEMBER(bool, function, flag))
            g_ptr_array_add(flagged, function);
    FOR_EACH (const Function, function, flagged) {
        FOR_EACH (Function, caller, function->callers) {
            if (!G_STRUCT_MEMBER(bool, caller, flag))
                g_ptr_array_add(flagged, caller);
            G_STRUCT_MEMBER(bool, caller, flag) = true;
        }
    }
}

GPtrArray *functions_index(Walker *walker, const GPtrArray *sources)
{
    GPtrArray *functions = g_ptr_array_new_with_free_func(function_free);
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    FOR_EACH (const HostSource, source, sources)
        index_source(walker, source, functions, defined);
    FOR_EACH (const HostSource, source, sources)
        index_overrides(walker, source);
    FOR_EACH (Function, function, functions)
        scan_function(walker, function, function->node);
    spread_to_callers(functions, offsetof(Function, matters));
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Function, function, functions)
        if (function->matters)
            add_named_places(walker, function, function->node, keys);
    FOR_EACH (Function, function, functions)
        function->stores_for_others = !is_copy_assignment(function) && stores_in_any(function->node, false, keys);
    spread_to_callers(functions, offsetof(Function, stores_for_others));
    return functions;
}

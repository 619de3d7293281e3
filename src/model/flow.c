/* A large source has some 100,000 nodes, so they travel as one string of numbers, in the order of a walk. Strings are
 * given by their index in a table. Only the same build reads it. */
#include "model/flow.h"

#include <inttypes.h>

static void node_free(void *data)
{
    Node *node = data;
    if (node->children)
        g_ptr_array_unref(node->children);
    g_free(node);
}

Flow *flow_new(Model *model)
{
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){model, g_ptr_array_new_with_free_func(node_free), NULL};
    flow->top = flow_add_node(flow, NODE_BLOCK);
    return flow;
}

void flow_free(Flow *flow)
{
    if (!flow)
        return;
    model_free(flow->model);
    g_ptr_array_unref(flow->nodes);
    g_free(flow);
}

Node *flow_add_node(Flow *flow, NodeKind kind)
{
    Node *node = g_new0(Node, 1);
    node->kind = kind;
    g_ptr_array_add(flow->nodes, node);
    return node;
}

Node *node_add(Node *parent, Node *child)
{
    if (!parent->children)
        parent->children = g_ptr_array_new();
    g_ptr_array_add(parent->children, child);
    return parent;
}

typedef struct {
    GString *numbers;
    GPtrArray *strings;
    GHashTable *indexes;
} Writer;

static unsigned index_of(Writer *writer, const char *text)
{
    if (text && !g_hash_table_contains(writer->indexes, text)) {
        g_ptr_array_add(writer->strings, (void *)text);
        g_hash_table_insert(writer->indexes, (void *)text, GUINT_TO_POINTER(writer->strings->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(writer->indexes, text));
}

static void write_node(Writer *writer, const Node *node)
{
    unsigned text = index_of(writer, node->text), key = index_of(writer, node->key);
    g_string_append_printf(writer->numbers, "%d %u %" PRId64 " %u %u %u %u ", node->kind, node->traits, node->number,
                           text, key, node->type ? node->type->index + 1 : 0, index_of(writer, node->location.file));
    if (node->location.file)
        g_string_append_printf(writer->numbers, "%u %u %d ", node->location.line, node->location.column,
                               node->location.system);
    g_string_append_printf(writer->numbers, "%u ", node_count(node));
    FOR_EACH (const Node, child, node->children)
        write_node(writer, child);
}

json_t *flow_nodes_to_json(const Flow *flow)
{
    g_autoptr(GString) numbers = g_string_new("");
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    write_node(&(Writer){numbers, strings, indexes}, flow->top);
    return json_pack("{so ss}", "strings", json_bytes_list(strings), "numbers", numbers->str);
}

typedef struct {
    Flow *flow;
    GPtrArray *strings;
    char *at;
} Reader;

static int64_t take_number(Reader *reader)
{
    return strtoll(reader->at, &reader->at, 10);
}

static void *take_item(Reader *reader, const GPtrArray *table)
{
    int64_t index = take_number(reader);
    return index > 0 && index <= table->len ? table->pdata[index - 1] : NULL;
}

static Node *read_node(Reader *reader)
{
    Node *node = flow_add_node(reader->flow, (NodeKind)take_number(reader));
    node->traits = (unsigned)take_number(reader);
    node->number = take_number(reader);
    node->text = take_item(reader, reader->strings);
    node->key = take_item(reader, reader->strings);
    node->type = take_item(reader, reader->flow->model->types);
    node->location.file = take_item(reader, reader->strings);
    if (node->location.file) {
        node->location.line = (unsigned)take_number(reader);
        node->location.column = (unsigned)take_number(reader);
        node->location.system = take_number(reader);
    }
    for (int64_t count = take_number(reader); count > 0; count--)
        node_add(node, read_node(reader));
    return node;
}

Flow *flow_from_json(const json_t *nodes, Model *model)
{
    Flow *flow = flow_new(model);
    g_autoptr(GPtrArray) strings = json_bytes_list_value(json_object_get(nodes, "strings"));
    const char *numbers = json_string_value(json_object_get(nodes, "numbers"));
    if (numbers)
        flow->top = read_node(&(Reader){flow, strings, (char *)numbers});
    return flow;
}

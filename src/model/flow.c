#include "model/flow.h"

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

Node *flow_add_copy(Flow *flow, const Node *node)
{
    Node *copy = flow_add_node(flow, node->kind);
    *copy = *node;
    copy->children = node->children ? g_ptr_array_ref(node->children) : NULL;
    return copy;
}

Node *node_add(Node *parent, Node *child)
{
    if (!parent->children)
        parent->children = g_ptr_array_new();
    g_ptr_array_add(parent->children, child);
    return parent;
}

bool flow_compiles_line(const Flow *flow, const char *file, unsigned line)
{
    FOR_EACH (const Node, node, flow->top->children) {
        if (node->kind != NODE_FILE || node->location.file != file)
            continue;
        FOR_EACH (const Node, skipped, node->children)
            if (skipped->location.line <= line && line <= skipped->number)
                return false;
        return true;
    }
    return false;
}

static void write_node(WireWriter *wire, const Node *node)
{
    wire_put_number(wire, node->kind);
    wire_put_number(wire, node->traits);
    wire_put_number(wire, (uint64_t)node->number);
    wire_put_text(wire, node->text);
    wire_put_text(wire, node->key);
    type_index_write(wire, node->type);
    location_write(wire, node->location);
    wire_put_number(wire, node_count(node));
    FOR_EACH (const Node, child, node->children)
        write_node(wire, child);
}

char *flow_to_line(const Flow *flow)
{
    WireWriter wire = wire_writer_new();
    write_node(&wire, flow->top);
    return wire_finish(&wire);
}

static Node *read_node(WireReader *wire, Flow *flow)
{
    Node *node = flow_add_node(flow, (NodeKind)wire_take_number(wire));
    node->traits = (unsigned)wire_take_number(wire);
    node->number = (int64_t)wire_take_number(wire);
    node->text = wire_take_text(wire);
    node->key = wire_take_text(wire);
    node->type = type_index_read(wire, flow->model);
    node->location = location_read(wire);
    for (uint64_t left = wire_take_number(wire); left; left--)
        node_add(node, read_node(wire, flow));
    return node;
}

Flow *flow_from_line(const char *line, Model *model)
{
    g_auto(WireReader) wire = wire_reader_new(line);
    Flow *flow = flow_new(model);
    flow->top = read_node(&wire, flow);
    return flow;
}

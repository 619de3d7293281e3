/* Vulkan's C++ bindings, in the terms of its C API. Their parameters are named after the members that they set.
 *
 *     vk::PushConstantRange(stages, 0, 16)   is   {.stageFlags = stages, .offset = 0, .size = 16}
 *     range.setSize(16)                      is   vk::set(&range, "size", 16)
 *     device.createBufferUnique(info)        is   vk::create BufferCreateInfo(&info) */
#include "reader/flow/translator.h"

#include "model/runtime/graphics.h"

static CXType without_indirection(CXType type)
{
    type = clang_getCanonicalType(type);
    return type_pointee(type).kind == CXType_Invalid ? type : clang_getCanonicalType(type_pointee(type));
}

static const char *class_name(CXType type)
{
    return cursor_name(clang_getTypeDeclaration(without_indirection(type)));
}

/* It stands for a pointer and a count, and is made of one object, a list or a container. */
static bool is_proxy(CXType type)
{
    return strstr(class_name(type), "ArrayProxy") != NULL;
}

static CXType proxy_element(CXType proxy)
{
    return clang_Type_getTemplateArgumentAsType(without_indirection(proxy), 0);
}

static Node *translate_proxy(Translator *translator, CXCursor construction)
{
    CXCursor held = clang_Cursor_getArgument(construction, (unsigned)clang_Cursor_getNumArguments(construction) - 1);
    CXType type = clang_getCursorType(held);
    if (are_same_type(type, proxy_element(clang_getCursorType(construction))))
        return wrap(translator, NODE_ADDRESS, translate_expression(translator, held));
    Node *node = translate_expression(translator, held);
    bool is_container = clang_getCanonicalType(type).kind == CXType_Record || type_is_array(type);
    return is_container ? wrap(translator, NODE_DECAY, node) : node;
}

static Node *translate_argument_at(Translator *translator, CXCursor call, CXCursor function, unsigned index)
{
    CXType type = clang_getCursorType(clang_Cursor_getArgument(function, index));
    return translate_as(translator, clang_Cursor_getArgument(call, index),
                        type_is_reference(type) ? type_pointee(type) : type);
}

/* "stride" for `stride_`, and "pStages" for the proxy `stages_`. NULL for any other parameter. */
static const char *member_set_by(CXCursor parameter)
{
    const char *name = text_capture(cursor_name(parameter), "\\A(\\w+)_\\z");
    if (!name || !is_proxy(clang_getCursorType(parameter)))
        return name;
    return intern_format("p%c%s", g_ascii_toupper(*name), name + 1);
}

static bool is_left_out(CXCursor argument)
{
    return argument.kind == CXCursor_UnexposedExpr && clang_Cursor_isNull(cursor_last_child(argument));
}

static Node *call_of(Translator *translator, CXCursor call, const char *name, Node *first)
{
    Node *node = wrap(translator, NODE_CALL, first);
    node->text = intern(name);
    node->location = written_location(translator, call);
    account_for(translator, node->location);
    return node;
}

Node *note_attribute(Translator *translator, Node *list, CXCursor expression, CXType type)
{
    bool is_attribute = translator->scanner->options->structs && type.kind != CXType_Invalid &&
                        text_matches(class_name(type), "\\A(Vk)?VertexInputAttributeDescription\\z");
    return is_attribute && node_count(list) ? call_of(translator, expression, VULKAN_NEW_ATTRIBUTE, list) : list;
}

static Node *translate_struct(Translator *translator, CXCursor call, CXCursor constructor)
{
    Node *list = new_node(translator, NODE_LIST);
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(call); i++) {
        if (is_left_out(clang_Cursor_getArgument(call, i)))
            continue;
        node_add(list, wrap(translator, NODE_ITEM, translate_argument_at(translator, call, constructor, i)));
        node_last(list)->text = member_set_by(clang_Cursor_getArgument(constructor, i));
    }
    return note_attribute(translator, list, call, clang_getCursorType(call));
}

static Node *translate_setter(Translator *translator, CXCursor call, CXCursor setter, CXCursor callee)
{
    Node *node = call_of(translator, call, VULKAN_SETTER, translate_object(translator, callee));
    node_add(node, new_node(translator, NODE_TEXT));
    node_last(node)->text = member_set_by(clang_Cursor_getArgument(setter, 0));
    return wrap(translator, NODE_DEREF, node_add(node, translate_argument_at(translator, call, setter, 0)));
}

/* Methods and the constructors of vk::raii are known by the struct that describes what they make. */
static Node *translate_creation(Translator *translator, CXCursor call, CXCursor function)
{
    unsigned count = (unsigned)clang_Cursor_getNumArguments(call);
    for (unsigned i = 0; i < count; i++) {
        CXType type = clang_getCursorType(clang_Cursor_getArgument(function, i));
        const char *name = intern_format(VULKAN_CREATOR "%s", class_name(is_proxy(type) ? proxy_element(type) : type));
        if (!runtime_has_function(name))
            continue;
        CXCursor info = clang_Cursor_getArgument(call, i);
        Node *node =
            call_of(translator, call, name,
                    is_proxy(type) ? translate_expression(translator, info) : translate_as(translator, info, type));
        /* The form that is nearest to C has a pointer for the result, after that of the allocator. */
        if (!g_str_equal(cursor_name(clang_Cursor_getArgument(function, i + 1)), "pAllocator"))
            return node;
        Node *result = wrap(translator, NODE_DEREF, translate_argument_at(translator, call, function, i + 2));
        return wrap(translator, NODE_UNKNOWN, node_add(wrap(translator, NODE_ASSIGN, result), node));
    }
    return NULL;
}

/* pushConstants<T>(layout, stages, offset, values) sends all the values. */
static Node *translate_push(Translator *translator, CXCursor call, CXCursor function, CXCursor callee)
{
    enum { VALUES = 3 };
    Node *node = call_of(translator, call, library_name(function), translate_object(translator, callee));
    for (unsigned i = 0; i < VALUES; i++)
        node_add(node, translate_argument_at(translator, call, function, i));
    CXCursor proxy = expression_core(clang_Cursor_getArgument(call, VALUES));
    Node *values = translate_expression(translator, proxy), *size = new_node(translator, NODE_UNKNOWN);
    CXType element = proxy_element(clang_getCursorType(proxy));
    const Node *list = values->kind == NODE_DECAY ? node_child(values, 0) : NULL;
    unsigned count = list && list->kind == NODE_LIST ? node_count(list) : values->kind == NODE_ADDRESS;
    if (count) {
        size->kind = NODE_NUMBER;
        size->number = count * clang_Type_getSizeOf(element);
    }
    return node_add(node_add(node, size), with_type(translator, values, clang_Cursor_getArgument(proxy, 0), element));
}

static Node *translate_constructor(Translator *translator, CXCursor call, CXCursor constructor)
{
    int count = clang_Cursor_getNumArguments(call);
    if (count > 0 && is_proxy(clang_getCursorType(call)))
        return translate_proxy(translator, call);
    if (count > 0 && member_set_by(clang_Cursor_getArgument(constructor, 0)))
        return translate_struct(translator, call, constructor);
    /* Flags and handles are the one value that they hold. */
    if (count == 1)
        return translate_argument_at(translator, call, constructor, 0);
    return count ? translate_creation(translator, call, constructor) : NULL;
}

Node *translate_vulkan_call(Translator *translator, CXCursor call, CXCursor function, CXCursor callee)
{
    const char *name = cursor_name(function);
    if (function.kind == CXCursor_Constructor)
        return translate_constructor(translator, call, function);
    CXCursor first = clang_Cursor_getArgument(call, 0);
    if (g_str_equal(name, "operator|")) {
        Node *both = wrap(translator, NODE_OPERATOR, translate_expression(translator, first));
        both->text = intern("|");
        return node_add(both, translate_expression(translator, clang_Cursor_getArgument(call, 1)));
    }
    if (g_str_equal(name, "operator*"))
        return translate_expression(translator, first);
    if (g_str_equal(name, "operator->"))
        return wrap(translator, NODE_ADDRESS, translate_expression(translator, first));
    if (clang_Cursor_isNull(callee))
        return NULL;
    if (function.kind == CXCursor_ConversionFunction || g_str_equal(name, "get"))
        return wrap(translator, NODE_DEREF, translate_object(translator, callee));
    if (g_str_has_prefix(name, "set") && member_set_by(clang_Cursor_getArgument(function, 0)))
        return translate_setter(translator, call, function, callee);
    if (g_str_equal(name, "pushConstants") && is_proxy(clang_getCursorType(clang_Cursor_getArgument(function, 3))))
        return translate_push(translator, call, function, callee);
    return translate_creation(translator, call, function);
}

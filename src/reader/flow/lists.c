/* Initializers in braces. */
#include "reader/flow/translator.h"

/* A longer list of numbers is data, such as an embedded binary. */
enum { MOST_NUMBERS = 256, FEWEST_BYTES = 16 };

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    g_array_append_val(fields, field);
    return CXVisit_Continue;
}

GArray *fields_of(CXType type)
{
    GArray *fields = g_array_new(false, false, sizeof(CXCursor));
    if (clang_getCanonicalType(type).kind == CXType_Record)
        clang_Type_visitFields(clang_getCanonicalType(type), collect_field, fields);
    return fields;
}

/* `.func = f` and `[2] = f` have no type, and their designators are their first children. */
static bool is_designated(CXCursor item)
{
    return item.kind == CXCursor_UnexposedExpr && clang_getCursorType(item).kind == CXType_Void;
}

/* `position` is moved to where a designator points. */
static Node *translate_item(Translator *translator, CXCursor value, const GArray *fields, CXType element,
                            unsigned *position)
{
    Node *item = new_node(translator, NODE_ITEM);
    if (is_designated(value)) {
        g_autoptr(GArray) parts = cursor_children(value);
        Node *index = translate_constant(translator, cursor_at(parts, 0));
        CXCursor field = clang_getCursorReferenced(cursor_at(parts, 0));
        *position = index ? (unsigned)index->number : fields->len;
        for (unsigned i = 0; i < fields->len; i++)
            if (clang_equalCursors(cursor_at(fields, i), field))
                *position = i;
        value = cursor_at(parts, parts->len - 1);
    }
    item->number = *position;
    if (*position < fields->len) {
        name_member(translator, item, cursor_at(fields, *position));
        element = clang_getCursorType(cursor_at(fields, *position));
    }
    return node_add(item, translate_as(translator, value, element));
}

/* A file that `xxd -i` has made an array of. NULL unless all of it is text. */
static Node *translate_bytes(Translator *translator, CXCursor list, const GArray *values)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_VALUE (const CXCursor, value, values) {
        const Node *number = translate_constant(translator, *value);
        int64_t byte = number ? number->number : -1;
        if (byte == 0 && text->len + 1 == values->len)
            break;
        if (byte < ' ' && !(byte > 0 && g_ascii_isspace(byte)))
            return NULL;
        g_string_append_c(text, (char)byte);
    }
    Node *node = new_node(translator, NODE_TEXT);
    node->text = intern(text->str);
    node->location = written_location(translator, list);
    return node;
}

Node *translate_list(Translator *translator, CXCursor list, CXType type)
{
    g_autoptr(GArray) values = cursor_children(list);
    g_autoptr(GArray) fields = fields_of(type);
    type = clang_getCanonicalType(type);
    Node *construction = translate_braced_construction(translator, list, values, type);
    if (construction)
        return construction;
    /* A std::array is its one member, which may have braces of its own. */
    if (fields->len == 1 && g_str_equal(cursor_name(clang_getTypeDeclaration(type)), "array")) {
        bool braced = values->len == 1 && cursor_at(values, 0).kind == CXCursor_InitListExpr;
        return translate_list(translator, braced ? cursor_at(values, 0) : list,
                              clang_getCursorType(cursor_at(fields, 0)));
    }
    if (!fields->len && !type_is_array(type))
        return values->len == 1 ? translate_as(translator, cursor_at(values, 0), type)
                                : new_node(translator, NODE_NUMBER);
    CXType element = clang_getArrayElementType(type);
    Node *text = values->len > FEWEST_BYTES && clang_Type_getSizeOf(element) == 1
                     ? translate_bytes(translator, list, values)
                     : NULL;
    if (text)
        return text;
    if (values->len > MOST_NUMBERS && element.kind <= CXType_LastBuiltin)
        return new_node(translator, NODE_UNKNOWN);
    Node *node = new_node(translator, NODE_LIST);
    unsigned position = 0;
    FOR_EACH_VALUE (const CXCursor, value, values) {
        node_add(node, translate_item(translator, *value, fields, element, &position));
        position++;
    }
    return note_attribute(translator, node, list, type);
}

/* C's functions on strings, files and memory. An array of `char` holds its whole text. */
#include "follow/walker.h"

/* The format is the argument `number`. */
static const Value *print(Walker *walker, const Invoked *call, int number)
{
    const Value *format = text_of(walker, given(call, number)), *text = text_value(walker, "");
    if (!value_is_one(format, VALUE_TEXT))
        return text_value(walker, HOLE);
    g_auto(GStrv) parts = g_regex_split(pattern("(%[^a-zA-Z%]*[hlzjt]*[a-zA-Z%])"), format->text, 0);
    for (char **part = parts; *part; part++) {
        const Value *piece = text_value(walker, *part);
        if (g_str_equal(*part, "%%"))
            piece = text_value(walker, "%");
        else if (text_matches(*part, "\\A%[hlzjt]*[sdiu]\\z"))
            piece = given(call, ++number);
        else if (**part == '%')
            piece = (number++, NULL);
        text = text_append(walker, text, piece);
    }
    return text;
}

static const Value *compare_texts(Walker *walker, const Invoked *call)
{
    const Value *a = text_of(walker, given(call, 1)), *b = text_of(walker, given(call, 2));
    if (!value_is_one(a, VALUE_TEXT) || !value_is_one(b, VALUE_TEXT) || strpbrk(a->text, MARKS) ||
        strpbrk(b->text, MARKS))
        return unknown_value(walker, call->node);
    return number_value(walker, strcmp(a->text, b->text));
}

/* memcpy(buffer + offset, &count, sizeof count) packs an argument, which is kept as the pointer that has its type. */
static bool copy_memory(Walker *walker, const Invoked *call)
{
    const Value *from = given(call, 2), *to = given(call, 1), *size = given(call, 3);
    if (!from || from->next || !from->typed || !from->typed->type || !value_has(to, VALUE_ADDRESS) ||
        !value_is_one(size, VALUE_NUMBER) || (uint64_t)size->number != from->typed->type->size)
        return false;
    bool is_same_type = to->typed && to->typed->type == from->typed->type;
    if (!is_same_type && !place_is_element(to->place))
        return false;
    store(walker, targets_of(walker, to), is_same_type ? load(walker, targets_of(walker, from)) : from);
    return true;
}

static const Node *destination_of(const Invoked *call)
{
    const Node *destination = node_child(call->node, 0);
    while (destination->kind == NODE_TYPED)
        destination = node_child(destination, 0);
    return destination;
}

/* sprintf(options + length, ...) adds to what is there. */
static bool is_past_start(Walker *walker, const Invoked *call)
{
    const Place *target = targets_of(walker, given(call, 1))->place;
    return destination_of(call)->kind == NODE_OPERATOR || target->kind == PLACE_ANY_ELEMENT ||
           (target->kind == PLACE_ELEMENT && target->index);
}

/* A va_list points to the next of the arguments. False if it is none of that list's functions. */
static bool call_on_va_list(Walker *walker, const Invoked *call, const Value **result)
{
    if (!g_str_has_prefix(call->node->text, "__builtin_"))
        return false;
    const Value *list = targets_of(walker, given(call, 1));
    if (g_str_has_suffix(call->node->text, "_va_start")) {
        store(walker, list, element_of(walker, variadic_arguments(walker), number_value(walker, 0)));
    } else if (g_str_has_suffix(call->node->text, "_va_copy")) {
        store(walker, list, load(walker, targets_of(walker, given(call, 2))));
    } else if (g_str_has_suffix(call->node->text, "_va_arg")) {
        const Value *next = load(walker, list);
        *result = load(walker, targets_of(walker, next));
        store(walker, list, advance(walker, next, number_value(walker, 1)));
    } else {
        return false;
    }
    return true;
}

bool call_c_library(Walker *walker, const Invoked *call, const Value **result)
{
    const char *name = call->node->text + (g_str_has_prefix(call->node->text, "std::") ? strlen("std::") : 0);
    const Value *first = given(call, 1), *written = NULL;
    *result = first;
    if (call_on_va_list(walker, call, result))
        return true;
    if (g_str_equal(name, "memcpy") || g_str_equal(name, "memmove"))
        uploads_see_copy(walker, call);
    bool copies_text = g_str_equal(name, "memcpy") && value_has(text_of(walker, given(call, 2)), VALUE_TEXT);
    if (g_str_equal(name, "memcpy") && !copies_text)
        return copy_memory(walker, call);
    if (g_str_equal(name, "calloc"))
        *result = first = unknown_value(walker, call->node);
    if ((g_str_equal(name, "memset") || g_str_equal(name, "calloc")) && first && !first->next && first->place) {
        store(walker, arrays_of(walker, first), NULL);
        arrays_of(walker, first)->place->is_cleared = true;
        return true;
    }
    if (g_str_equal(name, "strcmp")) {
        *result = compare_texts(walker, call);
        return true;
    }
    if (g_str_equal(name, "fopen") || g_str_equal(name, "open")) {
        *result = file_contents(walker, call->node, first);
        return true;
    }
    if (g_str_equal(name, "asprintf")) {
        store(walker, targets_of(walker, first), print(walker, call, 2));
        *result = unknown_value(walker, call->node);
        return true;
    }
    if (g_str_equal(name, "strdup")) {
        *result = text_of(walker, first);
        return true;
    }
    if (g_str_equal(name, "strcpy") || g_str_equal(name, "strncpy") || copies_text)
        written = text_append(walker, text_value(walker, ""), given(call, 2));
    else if (g_str_equal(name, "strcat") || g_str_equal(name, "strncat"))
        written = text_append(walker, first, given(call, 2));
    else if (g_str_equal(name, "sprintf"))
        written = print(walker, call, 2);
    else if (g_str_equal(name, "snprintf"))
        written = print(walker, call, 3);
    else if (g_str_equal(name, "fread") && is_past_start(walker, call))
        written = text_append(walker, text_value(walker, ""), given(call, 4));
    if (!written)
        return false;
    const Node *destination = destination_of(call);
    if (destination->kind == NODE_OPERATOR && node_count(destination) == 2 && !value_has(first, VALUE_ADDRESS))
        first = walk(walker, node_child(destination, 0));
    if (is_past_start(walker, call))
        written = text_append(walker, load(walker, arrays_of(walker, first)), written);
    store(walker, arrays_of(walker, first), written);
    if (strstr(name, "printf") || g_str_equal(name, "fread"))
        *result = unknown_value(walker, call->node);
    return true;
}

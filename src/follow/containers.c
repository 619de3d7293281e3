/* The C++ library. A string, a stream, a smart pointer and a std::function are the one value that they hold. A vector
 * is an array with a length. A map is an array of pairs, by their keys. An iterator is a pointer. */
#include "follow/walker.h"

static bool is_any_of(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static const char *method_of(const Node *call)
{
    return g_strrstr(call->text, "::") + 2;
}

bool call_is_named(const Node *call, const char *names)
{
    return is_any_of(method_of(call), names);
}

static bool is_of_class(const Node *call, const char *part)
{
    const char *at = strstr(call->text, part);
    return at && at < method_of(call);
}

static bool is_of_text(const Node *call)
{
    return is_of_class(call, "string") || is_of_class(call, "ostream") || is_of_class(call, "path");
}

static const Value *first_of(Walker *walker, const Value *container)
{
    return element_of(walker, container, number_value(walker, 0));
}

static const Value *entry_of(Walker *walker, const Value *map, const Value *key)
{
    const Value *entries = element_of(walker, map, text_of(walker, key));
    FOR_EACH_ALTERNATIVE (entry, entries)
        entry->place->is_entry = entry->place->kind == PLACE_ANY_ELEMENT && entry->place->key;
    return entries;
}

static void insert(Walker *walker, const Value *map, const Value *key, const Value *value)
{
    const Value *entry = entry_of(walker, map, key);
    store(walker, member_of(walker, entry, "first", NULL), key);
    store(walker, member_of(walker, entry, "second", NULL), value);
    store(walker, length_of(walker, map), unknown_value(walker, map->place));
}

static void insert_pair(Walker *walker, const Value *map, const Value *pair)
{
    insert(walker, map, load(walker, member_of(walker, pair, "first", NULL)),
           load(walker, member_of(walker, pair, "second", NULL)));
}

static void make_pair(Walker *walker, const Value *pair, const Value *first, const Value *second)
{
    store(walker, member_of(walker, pair, "first", NULL), text_of(walker, first));
    store(walker, member_of(walker, pair, "second", NULL), second);
}

static const Value *temporary_of(Walker *walker, const Node *origin, const Value *value)
{
    const Value *temporary = address_value(walker, new_place(walker, PLACE_VARIABLE, origin));
    store(walker, temporary, value);
    return temporary;
}

/* A tuple is followed only as a map's key. Those that one call of a function makes count as the same. */
static const Value *tuple_as_key(Walker *walker)
{
    Place *key = place_get(walker->lasting, walker->frame->place, PLACE_UNKNOWN, intern("tuple"), 0);
    return one_value(walker, (Value){.kind = VALUE_UNKNOWN, .is_foreign = true, .place = key, .frame = walker->frame});
}

/* Such as a std::initializer_list that a constructor was given. */
static bool is_list(Walker *walker, const Value *value)
{
    return value_is_one(value, VALUE_UNKNOWN) && value->place && value->place->has_parts &&
           memory_stored(walker, length_of(walker, address_value(walker, value->place))->place);
}

void construct_in_library(Walker *walker, const Node *call, const Value *object)
{
    const Node *first = node_child(call, 0);
    bool is_map = is_of_class(call, "map");
    if (first && first->kind == NODE_LIST && !is_map) {
        walk_into(walker, object, first);
        return;
    }
    if (first && first->kind == NODE_LIST) {
        FOR_EACH (const Node, item, first->children)
            insert_pair(walker, object, walk_address(walker, node_child(item, 0)));
        return;
    }
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    FOR_EACH (const Node, argument, call->children)
        g_ptr_array_add(values, (void *)walk(walker, argument));
    Invoked made = {call, values};
    const Value *value = given(&made, 1);
    if (is_of_class(call, "fstream") && first) {
        store(walker, object, file_contents(walker, call, value));
    } else if (is_of_class(call, "vector") && is_list(walker, value)) {
        store(walker, object, value);
    } else if (is_of_class(call, "vector") && !(value && value->program)) {
        store(walker, object, NULL);
        store(walker, length_of(walker, object), first ? value : number_value(walker, 0));
        if (value && value->kind == VALUE_NUMBER && value->number == 1 && node_count(call) > 1)
            store(walker, first_of(walker, object), given(&made, 2));
    } else if (is_of_class(call, "tuple") && values->len > 1) {
        store(walker, object, tuple_as_key(walker));
    } else if (is_of_class(call, "thread")) {
        call_through(walker, &(Invoked){call, g_ptr_array_remove_range(values, 0, values->len)}, value);
    } else if (!first && is_of_class(call, "_ptr")) {
        store(walker, object, number_value(walker, 0));
    } else if (!first) {
        store(walker, object, is_of_text(call) ? text_value(walker, "") : NULL);
    } else if (is_of_text(call) && value_has(value, VALUE_NUMBER)) {
        store(walker, object, unknown_value(walker, call));
    } else {
        store(walker, object, is_of_text(call) ? text_of(walker, value) : value);
    }
}

/* A walk from `main` sees all that is put into a global. */
static bool is_still_empty(Walker *walker, const Value *vector)
{
    const Place *whole = vector->place;
    while (whole->kind == PLACE_MEMBER)
        whole = whole->parent;
    return !vector->next && whole->parent == walker->globals && walk_start(walker) &&
           walk_start(walker)->node->text == intern("main") && !memory_stored(walker, length_of(walker, vector)->place);
}

static const Value *push(Walker *walker, const Value *vector, const Value *value)
{
    const Value *length =
        is_still_empty(walker, vector) ? number_value(walker, 0) : load(walker, length_of(walker, vector));
    const Value *element = element_of(walker, vector, length);
    store(walker, element, value);
    /* A loop that lists a vertex's attributes is worth unrolling. */
    walker->progress += walker->options.is_shader && value && value->place && value->place->has_parts;
    store(walker, length_of(walker, vector), apply_operator(walker, "+", length, number_value(walker, 1)));
    return element;
}

static bool is_call_of(const Node *node, const char *name)
{
    while (node && node->kind != NODE_CALL)
        node = node_child(node, 0);
    return node && (g_str_has_suffix(node->text, name) || is_call_of(node_child(node, 0), name));
}

/* all.insert(all.end(), more.begin(), more.end()). False for any other insertion, or if the length is not known. */
static bool append_all(Walker *walker, const Invoked *call, const Value *vector)
{
    enum { MOST_APPENDED = 64 };
    const Value *first = given(call, 3);
    if (!is_call_of(node_child(call->node, 1), "end") || !is_call_of(node_child(call->node, 3), "end") ||
        !value_is_one(first, VALUE_ADDRESS) || first->place->kind != PLACE_ELEMENT || first->place->index)
        return false;
    const Value *length = load(walker, length_of(walker, address_value(walker, first->place->parent)));
    if (!value_is_one(length, VALUE_NUMBER) || length->number > MOST_APPENDED)
        return false;
    for (int64_t i = 0; i < length->number; i++)
        push(walker, vector, load(walker, advance(walker, first, number_value(walker, i))));
    return true;
}

/* NULL if the method is not one of these. */
static const Value *call_sequence(Walker *walker, const Invoked *call, const Value *object)
{
    const char *name = method_of(call->node);
    if (is_any_of(name, "operator[] at"))
        return element_of(walker, object, given(call, 2));
    if (is_any_of(name, "data begin cbegin front"))
        return first_of(walker, object);
    if (is_any_of(name, "push_back emplace_back"))
        return push(walker, object, given(call, 2));
    if (is_any_of(name, "insert") && append_all(walker, call, object))
        return object;
    if (is_any_of(name, "size"))
        return load(walker, length_of(walker, object));
    if (is_any_of(name, "back"))
        return element_of(
            walker, object,
            apply_operator(walker, "-", load(walker, length_of(walker, object)), number_value(walker, 1)));
    if (is_any_of(name, "clear"))
        store(walker, object, NULL);
    else if (!is_any_of(name, "resize insert emplace erase pop_back assign swap"))
        return NULL;
    const Value *length = unknown_value(walker, call->node);
    if (is_any_of(name, "clear resize"))
        length = given(call, 2) ? given(call, 2) : number_value(walker, 0);
    store(walker, length_of(walker, object), length);
    return length;
}

static const Value *call_map(Walker *walker, const Invoked *call, const Value *object)
{
    const char *name = method_of(call->node);
    if (is_any_of(name, "operator[] at")) {
        store(walker, length_of(walker, object), unknown_value(walker, call->node));
        return member_of(walker, entry_of(walker, object, given(call, 2)), "second", NULL);
    }
    if (is_any_of(name, "find"))
        return entry_of(walker, object, given(call, 2));
    if (is_any_of(name, "begin cbegin"))
        return element_of(walker, object, NULL);
    if (!is_any_of(name, "insert emplace try_emplace insert_or_assign"))
        return NULL;
    const Value *pair = temporary_of(walker, call->node, given(call, 2));
    if (given(call, 3))
        make_pair(walker, pair, given(call, 2), given(call, 3));
    insert_pair(walker, object, pair);
    make_pair(walker, pair, NULL, unknown_value(walker, call->node));
    store(walker, member_of(walker, pair, "first", NULL), entry_of(walker, object, given(call, 2)));
    return load(walker, pair);
}

static const Value *call_holder(Walker *walker, const Invoked *call, const Value *object)
{
    const char *name = method_of(call->node);
    if (is_any_of(name, "operator= assign reset str set_value emplace") && given(call, 2)) {
        store(walker, object, is_of_text(call->node) ? text_of(walker, given(call, 2)) : given(call, 2));
        return object;
    }
    if (is_any_of(name, "open") && is_of_class(call->node, "fstream")) {
        store(walker, object, file_contents(walker, call->node, given(call, 2)));
        return object;
    }
    if (is_any_of(name, "operator++") && is_of_class(call->node, "iterator")) {
        store(walker, object, advance(walker, load(walker, object), unknown_value(walker, call->node)));
        return object;
    }
    /* The C++ bindings give a reference to the handle that they hold, and std::optional to its value. */
    bool holds_in_place = g_str_has_prefix(call->node->text, "cl::") || is_of_class(call->node, "optional");
    if (holds_in_place && is_any_of(name, "operator() operator* operator-> value"))
        return call->node->traits & TRAIT_GIVES_ADDRESS ? object : load(walker, object);
    if (is_any_of(name, "operator* operator-> get release getKernel get_future"))
        return load(walker, object);
    if (is_any_of(name, "operator[]"))
        return advance(walker, load(walker, object), given(call, 2));
    if (is_any_of(name, "operator()"))
        return call_through(walker, call, load(walker, object));
    return NULL;
}

const Value *call_cxx_library(Walker *walker, const Invoked *call)
{
    const Node *node = call->node;
    const Value *result = NULL;
    if (node->traits & TRAIT_METHOD) {
        const Value *object = targets_of(walker, given(call, 1));
        if (is_of_class(node, "map"))
            result = call_map(walker, call, object);
        else if (is_of_class(node, "vector") || is_of_class(node, "array") || is_of_class(node, "deque") ||
                 is_of_class(node, "list"))
            result = call_sequence(walker, call, object);
        else if (is_of_text(node) || g_str_equal(node->text, "std::operator<<"))
            result = call_string_method(walker, call, object);
        if (!result)
            result = call_holder(walker, call, object);
    } else if (call_is_named(node, "make_tuple")) {
        result = tuple_as_key(walker);
    } else {
        result = call_string_function(walker, call);
    }
    return result ? result : call_outside(walker, call);
}

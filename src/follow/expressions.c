#include "follow/walker.h"

/* A counter that branches have moved has a few values. With more than this, it is unknown. */
enum { MOST_NUMBERS = 16 };

static bool is_never_null(const Value *one)
{
    return one->kind == VALUE_TEXT ||
           (one->kind == VALUE_ADDRESS && !one->is_recalled && one->place->kind == PLACE_VARIABLE);
}

static const Frame *outer_frame(const Walker *walker, const Value *a, const Value *b)
{
    return frames_meet(frames_meet(walker->frame, a->frame), frames_meet(walker->frame, b->frame));
}

/* The same operator on the same unknowns gives the same unknown, so that a condition that is tested twice agrees. */
static Value unknown_result(Walker *walker, const char *name, const Value *a, const Value *b)
{
    const Value *unknown = a->kind == VALUE_UNKNOWN ? a : b, *other = unknown == a ? b : a;
    if (unknown->kind != VALUE_UNKNOWN || !unknown->place || (other->kind != VALUE_NUMBER && !other->place))
        return new_unknown(walker, name);
    Place *term = place_get(walker->lasting, unknown->place, PLACE_TERM, name, unknown == a);
    term = place_get(walker->lasting, term, PLACE_TERM, other->place, other->number);
    term->operands = place_bit(unknown->place) | unknown->place->operands;
    if (other->place)
        term->operands |= place_bit(other->place) | other->place->operands;
    return (Value){.kind = VALUE_UNKNOWN, .is_foreign = true, .place = term};
}

static bool is_logical(const char *name)
{
    return g_str_equal(name, "&&") || g_str_equal(name, "||");
}

static Value combine(Walker *walker, const char *name, const Value *a, const Value *b)
{
    Value result = {.kind = VALUE_NUMBER};
    bool compares = g_str_equal(name, "==") || g_str_equal(name, "!=");
    if (a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER && calculate(name, a->number, b->number, &result.number))
        return result;
    if (compares && is_never_null(a) && value_is_null(b) && calculate(name, 1, 0, &result.number))
        return result;
    /* `0 && x` and `x || 1` */
    const Value *number = a->kind == VALUE_NUMBER ? a : b;
    if (is_logical(name) && number->kind == VALUE_NUMBER && (number->number != 0) == (*name == '|')) {
        result.number = *name == '|';
        return result;
    }
    /* `x && 1` and `0 || x` */
    if (is_logical(name) && number->kind == VALUE_NUMBER)
        return unknown_result(walker, intern("!="), number == a ? b : a, &result);
    return unknown_result(walker, name, a, b);
}

static const Value *as_one_flag(Walker *walker, const Value *value)
{
    return value->next ? one_value(walker, new_flag(walker, value)) : value;
}

const Value *apply_operator(Walker *walker, const char *name, const Value *left, const Value *right)
{
    if (!left || !right || value_count(left) * value_count(right) > MOST_NUMBERS * MOST_NUMBERS)
        return unknown_value(walker, name);
    if (g_str_equal(name, "+") && value_has(left, VALUE_ADDRESS))
        return advance(walker, left, right);
    if (is_logical(name) && (value_has(left, VALUE_UNKNOWN) || value_has(right, VALUE_UNKNOWN))) {
        left = as_one_flag(walker, left);
        right = as_one_flag(walker, right);
    }
    const Value *results = NULL;
    FOR_EACH_ALTERNATIVE (a, left) {
        FOR_EACH_ALTERNATIVE (b, right) {
            if (guards_conflict(a->guard, b->guard))
                continue;
            Value result = combine(walker, intern(name), a, b);
            result.guard = guard_join(walker->arena, a->guard, b->guard, NULL);
            result.frame = outer_frame(walker, a, b);
            result.sized_by = a->sized_by ? a->sized_by : b->sized_by;
            if (g_str_equal(name, "*"))
                result.measured = a->measured ? a->measured : b->measured;
            results = value_add(walker->arena, result, results);
        }
    }
    bool is_vague = results && results->next && value_has(results, VALUE_UNKNOWN);
    return is_vague || value_count(results) > MOST_NUMBERS ? unknown_value(walker, name) : results;
}

static const Value *walk_operator(Walker *walker, const Node *node)
{
    const Value *first = walk(walker, node_child(node, 0));
    if (node_count(node) == 2)
        return apply_operator(walker, node->text, first, walk(walker, node_child(node, 1)));
    if (g_str_equal(node->text, "!"))
        return apply_operator(walker, "==", first, number_value(walker, 0));
    if (g_str_equal(node->text, "~"))
        return apply_operator(walker, "^", first, number_value(walker, -1));
    return apply_operator(walker, node->text, number_value(walker, 0), first);
}

static const Value *walk_subscript(Walker *walker, const Node *sum)
{
    const Value *pointers = walk(walker, node_child(sum, 0)), *index = walk(walker, node_child(sum, 1));
    return advance(walker, pointers, index ? index : unknown_value(walker, sum));
}

static bool is_subscript(const Node *node)
{
    return node->kind == NODE_OPERATOR && node_count(node) == 2 && g_str_equal(node->text, "+");
}

const Value *walk_address(Walker *walker, const Node *node)
{
    const Node *child = node_child(node, 0);
    switch (node->kind) {
    case NODE_LOCAL:
    case NODE_GLOBAL:
        return address_value(walker, variable_place(walker, node));
    case NODE_MEMBER:
        /* The members of an anonymous union are its holder's. */
        if (!*node->text || strchr(node->text, '('))
            return walk_address(walker, child);
        return member_of(walker, walk_address(walker, child), node->text, node->key);
    case NODE_DEREF:
        return is_subscript(child) ? walk_subscript(walker, child) : targets_of(walker, walk(walker, child));
    default: {
        const Value *temporary = address_value(walker, new_place(walker, PLACE_VARIABLE, node));
        walk_into(walker, temporary, node);
        return temporary;
    }
    }
}

static void walk_list(Walker *walker, const Value *addresses, const Node *list)
{
    store(walker, addresses, NULL);
    FOR_EACH (const Node, item, list->children) {
        const Value *part = item->text ? member_of(walker, addresses, item->text, item->key)
                                       : element_of(walker, addresses, number_value(walker, item->number));
        walk_into(walker, part, node_child(item, 0));
    }
    if (!node_count(list) || !node_last(list)->text)
        store(walker, length_of(walker, addresses), number_value(walker, node_count(list)));
}

static bool makes_object(const Node *node)
{
    return node->kind == NODE_LIST || (node->kind == NODE_CALL && (node->traits & TRAIT_CONSTRUCTOR));
}

void walk_into(Walker *walker, const Value *addresses, const Node *node)
{
    if (node->kind == NODE_LIST)
        walk_list(walker, addresses, node);
    else if (makes_object(node))
        walk_call(walker, node, addresses);
    else
        store(walker, addresses, walk(walker, node));
}

static const Value *walk_assignment(Walker *walker, const Node *node)
{
    const Value *value =
        node->kind == NODE_STEP ? number_value(walker, node->number) : walk(walker, node_child(node, 1));
    const Value *addresses = walk_address(walker, node_child(node, 0)), *before = NULL;
    if (node->kind == NODE_STEP || node->text) {
        before = load(walker, addresses);
        value = apply_operator(walker, node->text ? node->text : "+", before, value);
    }
    store(walker, addresses, value);
    return node->kind == NODE_STEP ? before : value;
}

/* `buffers + i` is `&buffers[i]`, also where it is not known what `buffers` points to. */
static const Value *walk_as_pointer(Walker *walker, const Node *node)
{
    if (!is_subscript(node) || walker->options.is_shader)
        return walk(walker, node);
    const Value *left = walk(walker, node_child(node, 0)), *right = walk(walker, node_child(node, 1));
    if (right && value_is_one(left, VALUE_UNKNOWN) && left->place)
        return advance(walker, left, right);
    return apply_operator(walker, "+", left, right);
}

static const Value *walk_typed(Walker *walker, const Node *node)
{
    const Value *pointers = walk_as_pointer(walker, node_child(node, 0)), *result = NULL;
    if (!pointers)
        pointers = unknown_value(walker, node);
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        Value typed = *pointer;
        typed.typed = node;
        typed.typed_frame = walker->frame;
        result = value_add(walker->arena, typed, result);
    }
    return result;
}

static const Value *walk_pointer(Walker *walker, const Node *object)
{
    if (object->kind == NODE_DEREF && !is_subscript(node_child(object, 0)))
        return walk(walker, node_child(object, 0));
    return walk_address(walker, object);
}

/* The last child is the value, and any before it are the length of an array. */
static const Value *walk_new(Walker *walker, const Node *node)
{
    const Value *array = address_value(walker, new_place(walker, PLACE_VARIABLE, node));
    array->place->is_allocated = true;
    const Value *first = element_of(walker, array, number_value(walker, 0));
    if (node_count(node) == 1 && makes_object(node_last(node)))
        walk_into(walker, first, node_last(node));
    else if (node_count(node) && node_last(node)->kind == NODE_LIST)
        walk_into(walker, array, node_last(node));
    return first;
}

/* A source that was not read may change a global, so its first number serves only to count the turns of a loop. */
static const Value *walk_global(Walker *walker, const Node *node)
{
    const Node *bound = NULL;
    if (walker->counts_turns && !g_hash_table_contains(walker->bounds, node->key))
        bound = g_hash_table_lookup(walker->bounds,
                                    intern_format("%s %u", node->key, (unsigned)variable_place(walker, node)->index));
    if (bound && bound->number > 0)
        return number_value(walker, bound->number);
    const Value *value = load(walker, walk_address(walker, node));
    if (!(node->traits & TRAIT_GIVES_TEXT) || !value_is_one(value, VALUE_UNKNOWN) ||
        g_hash_table_contains(walker->variables, node->key))
        return value;
    Value unread = *value;
    unread.lacking = node->text;
    return one_value(walker, unread);
}

const Value *walk(Walker *walker, const Node *node)
{
    walker->steps += 1 + arena_take_steps(walker->arena);
    Value one = {.node = node, .frame = walker->frame};
    switch (node->kind) {
    case NODE_NUMBER:
        one.kind = VALUE_NUMBER;
        one.number = node->number;
        one.measured = one.sized_by = node->type ? node : NULL;
        return one_value(walker, one);
    case NODE_TEXT:
        one.kind = VALUE_TEXT;
        one.text = node->text;
        one.guard = walker->state.path;
        return one_value(walker, one);
    case NODE_KERNEL:
        one.kind = VALUE_HANDLE;
        one.handle = handle_get(walker, (Handle){.name = node->text, .declaration = node});
        one.guard = walker->state.path;
        return one_value(walker, one);
    case NODE_CALLABLE:
        one.kind = VALUE_CALLABLE;
        one.captured = walker->frame;
        return one_value(walker, one);
    case NODE_THIS:
        return walker->frame->self;
    case NODE_GLOBAL:
        return walk_global(walker, node);
    case NODE_LOCAL:
    case NODE_MEMBER:
    case NODE_DEREF:
    case NODE_LIST:
        return load(walker, walk_address(walker, node));
    case NODE_ADDRESS:
        return walk_pointer(walker, node_child(node, 0));
    case NODE_DECAY:
        return element_of(walker, walk_address(walker, node_child(node, 0)), number_value(walker, 0));
    case NODE_TYPED:
        return walk_typed(walker, node);
    case NODE_CAST:
        return uploads_see_cast(walker, node, walk(walker, node_child(node, 0)));
    case NODE_OPERATOR:
        return walk_operator(walker, node);
    case NODE_ASSIGN:
    case NODE_STEP:
        return walk_assignment(walker, node);
    case NODE_CALL:
        return makes_object(node) ? load(walker, walk_address(walker, node)) : walk_call(walker, node, NULL);
    case NODE_NEW:
        return walk_new(walker, node);
    case NODE_UNKNOWN:
        FOR_EACH (const Node, child, node->children)
            walk(walker, child);
        return unknown_value(walker, node);
    default:
        return walk_statement(walker, node);
    }
}

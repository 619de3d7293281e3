/* The classes of objects, and the calls that go by them. */
#include "follow/walker.h"

/* A call with more is taken for one of code that was not read. */
enum { MOST_OVERRIDES = 32 };

/* The outermost constructor tells an object's class. Where a walk begins at a method, it knows at least a base. */
void walk_class(Walker *walker, const Node *node)
{
    const Frame *frame = walker->frame;
    if (frame->call && !(frame->call->traits & TRAIT_CONSTRUCTOR))
        return;
    const Value *object = targets_of(walker, frame->self);
    if (object->next || object->place->of_class)
        return;
    object->place->of_class = node;
    object->place->is_constructed = frame->call != NULL;
}

static bool is_kind_of(const Node *derived, const Node *base)
{
    FOR_EACH (const Node, own, derived->children)
        if (own->key == base->key)
            return true;
    return derived->key == base->key;
}

static bool may_be_of_class(const Place *object, const Node *class)
{
    if (!object->of_class)
        return true;
    return object->is_constructed ? class->key == object->of_class->key : is_kind_of(class, object->of_class);
}

bool classes_differ(const Place *a, const Place *b)
{
    return a->of_class && b->of_class && !may_be_of_class(a, b->of_class) && !may_be_of_class(b, a->of_class);
}

static const Node *class_of(const Function *method)
{
    return node_child(node_last(method->node), 0);
}

/* Whether the object may get this one of a virtual function's implementations. */
static bool may_get(const Place *object, const Function *method, const GPtrArray *methods)
{
    if (!object->of_class || !is_kind_of(object->of_class, class_of(method)))
        return may_be_of_class(object, class_of(method));
    FOR_EACH (const Function, other, methods)
        if (other != method && is_kind_of(object->of_class, class_of(other)) &&
            is_kind_of(class_of(other), class_of(method)))
            return false;
    return true;
}

static const Value *objects_getting(Walker *walker, const Value *pointers, const Function *method,
                                    const GPtrArray *methods)
{
    const Value *objects = NULL;
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        Value alone = *pointer;
        alone.next = NULL;
        if (pointer->place && may_get(targets_of(walker, &alone)->place, method, methods))
            objects = value_prepend(walker->arena, alone, objects);
    }
    return objects;
}

static Guard is_of_class(Walker *walker, Place *object, const Node *class)
{
    return (Guard){.subject = place_get(walker->lasting, object, PLACE_UNKNOWN, class->key, 0)};
}

/* Two virtual calls on one object, such as name() and set_arguments(), go to one class. */
static const Guard *path_to(Walker *walker, Place *object, const Function *method, const GPtrArray *methods)
{
    const Guard *path = walker->state.path;
    FOR_EACH (const Function, other, methods) {
        Guard is_not = is_of_class(walker, object, class_of(other));
        is_not.equal = is_not.assumed = true;
        if (!is_kind_of(class_of(method), class_of(other)))
            path = guard_add(walker->arena, path, is_not);
    }
    return guard_add(walker->arena, path, is_of_class(walker, object, class_of(method)));
}

const Value *call_virtual(Walker *walker, const Invoked *call, Function *named)
{
    g_autoptr(GPtrArray) methods =
        g_ptr_array_copy(g_hash_table_lookup(walker->overrides, call->node->key), NULL, NULL);
    if (!g_ptr_array_find(methods, named, NULL))
        g_ptr_array_add(methods, named);
    const Value *pointers = given(call, 1), *result = NULL;
    Place *object = targets_of(walker, pointers)->place;
    State before = walker->state, after = {0};
    bool is_called = false;
    FOR_EACH (Function, method, methods->len <= MOST_OVERRIDES ? methods : NULL) {
        call->values->pdata[0] = (void *)objects_getting(walker, pointers, method, methods);
        if (!given(call, 1))
            continue;
        is_called = true;
        walker->state = before;
        if (methods->len > 1 && (pointers->next || !object->is_constructed))
            walker->state.path = path_to(walker, object, method, methods);
        result = value_union(walker->arena, call_function(walker, call, method), result);
        after = states_merge(walker, after, walker->state);
    }
    call->values->pdata[0] = (void *)pointers;
    walker->state = is_called ? after : before;
    walker->state.path = before.path;
    return is_called ? result : call_outside(walker, call);
}

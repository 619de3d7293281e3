/* Strings, as kernels' names, sources and build options are put together. An array of `char` holds its whole text. */
#include "follow/walker.h"

#include <inttypes.h>

enum { MOST_TEXTS = 32, LONGEST_TEXT = 1 << 22 };

const Value *text_value(Walker *walker, const char *text)
{
    return one_value(
        walker, (Value){.kind = VALUE_TEXT, .text = intern(text), .frame = walker->frame, .guard = walker->state.path});
}

/* The arrays into which pointers point. */
static const Value *arrays_of(Walker *walker, const Value *pointers)
{
    const Value *arrays = NULL;
    FOR_EACH_ALTERNATIVE (target, targets_of(walker, pointers)) {
        Value array = *target;
        if (place_is_element(target->place))
            array.place = target->place->parent;
        arrays = value_add(walker->arena, array, arrays);
    }
    return arrays;
}

const Value *text_of(Walker *walker, const Value *value)
{
    const Value *texts = NULL;
    FOR_EACH_ALTERNATIVE (one, value) {
        Value alone = *one;
        alone.next = NULL;
        const Value *held = NULL;
        if (one->kind == VALUE_ADDRESS && place_is_element(one->place))
            held = load(walker, arrays_of(walker, &alone));
        else if (one->kind == VALUE_UNKNOWN && one->place && one->place->has_contents)
            held = memory_find(walker, arrays_of(walker, &alone)->place);
        if (value_has(held, VALUE_TEXT) || (held && held->program))
            texts = value_union(walker->arena, held, texts);
        else
            texts = value_add(walker->arena, alone, texts);
    }
    return texts;
}

static const char *spelling_of(const Value *one)
{
    if (one->kind == VALUE_NUMBER)
        return intern_format("%" PRId64, one->number);
    return one->kind == VALUE_TEXT ? one->text : HOLE;
}

/* A file's contents stay that file's, whatever is put around them. A string is located at its longest literal. */
static Value join_two(Walker *walker, const Value *a, const Value *b)
{
    if (a->program || b->program)
        return b->program ? *b : *a;
    const char *left = spelling_of(a), *right = spelling_of(b);
    bool is_longer = b->kind == VALUE_TEXT && b->node &&
                     (a->kind != VALUE_TEXT || !a->node || strlen(b->node->text) > strlen(a->node->text));
    return (Value){.kind = VALUE_TEXT,
                   .is_doubtful = a->is_doubtful || b->is_doubtful,
                   .text = strlen(left) < LONGEST_TEXT ? intern_format("%s%s", left, right) : intern(HOLE),
                   .node = is_longer ? b->node : (a->kind == VALUE_TEXT ? a->node : NULL),
                   .frame = frames_meet(frames_meet(walker->frame, a->frame), b->frame),
                   .guard = guard_join(walker->arena, a->guard, b->guard, NULL)};
}

const Value *text_append(Walker *walker, const Value *left, const Value *right)
{
    const Value *texts = NULL;
    left = left ? text_of(walker, left) : text_value(walker, HOLE);
    right = right ? text_of(walker, right) : text_value(walker, HOLE);
    FOR_EACH_ALTERNATIVE (a, left)
        FOR_EACH_ALTERNATIVE (b, right)
            if (!guards_conflict(a->guard, b->guard) && (!left->next || value_count(texts) < MOST_TEXTS))
                texts = value_add(walker->arena, join_two(walker, a, b), texts);
    return texts;
}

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
    if (!value_is_one(a, VALUE_TEXT) || !value_is_one(b, VALUE_TEXT) || strstr(a->text, HOLE) || strstr(b->text, HOLE))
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

bool call_c_library(Walker *walker, const Invoked *call, const Value **result)
{
    const char *name = call->node->text + (g_str_has_prefix(call->node->text, "std::") ? strlen("std::") : 0);
    const Value *first = given(call, 1), *written = NULL;
    *result = first;
    if (g_str_equal(name, "memcpy"))
        return copy_memory(walker, call);
    if (g_str_equal(name, "memset") && value_is_one(first, VALUE_ADDRESS)) {
        store(walker, arrays_of(walker, first), NULL);
        return true;
    }
    if (g_str_equal(name, "strcmp")) {
        *result = compare_texts(walker, call);
        return true;
    }
    if (g_str_equal(name, "strdup")) {
        *result = text_of(walker, first);
        return true;
    }
    if (g_str_equal(name, "strcpy") || g_str_equal(name, "strncpy"))
        written = text_append(walker, text_value(walker, ""), given(call, 2));
    else if (g_str_equal(name, "strcat") || g_str_equal(name, "strncat"))
        written = text_append(walker, first, given(call, 2));
    else if (g_str_equal(name, "sprintf"))
        written = print(walker, call, 2);
    else if (g_str_equal(name, "snprintf"))
        written = print(walker, call, 3);
    if (!written)
        return false;
    /* sprintf(options + length, ...) adds to what is there. */
    const Value *target = targets_of(walker, first);
    if (target->place->kind == PLACE_ANY_ELEMENT || (target->place->kind == PLACE_ELEMENT && target->place->index))
        written = text_append(walker, load(walker, arrays_of(walker, first)), written);
    store(walker, arrays_of(walker, first), written);
    if (strstr(name, "printf"))
        *result = unknown_value(walker, call->node);
    return true;
}

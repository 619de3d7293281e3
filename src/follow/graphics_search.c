/* Vulkan takes structs that point to structs, and projects wrap them in their own. So what a call is given is found by
 * a search of all that its arguments lead to. */
#include "follow/graphics.h"

#define SHADERS "its shaders"

enum { MOST_PLACES = 2000 };

Reached reached_new(void)
{
    return (Reached){.shaders = g_ptr_array_new(), .structs = g_ptr_array_new(), .seen = g_hash_table_new(NULL, NULL)};
}

void reached_clear(Reached *reached)
{
    g_ptr_array_unref(reached->shaders);
    g_ptr_array_unref(reached->structs);
    g_hash_table_unref(reached->seen);
}

/* Of an object that was made on the way here, what is stored later or on another way does not count. */
static const Value *value_at(Walker *walker, Place *place)
{
    const Place *root = place;
    while (root->kind == PLACE_MEMBER || place_is_element(root))
        root = root->parent;
    bool is_local = root->kind == PLACE_VARIABLE && root->parent != walker->globals;
    return is_local && place->name != intern(SHADERS) ? memory_stored(walker, place) : memory_find(walker, place);
}

const Value *member_value(Walker *walker, Place *object, const char *name)
{
    return value_at(walker, member_of(walker, address_value(walker, object), name, NULL)->place);
}

/* The member that counts what a pointer of Vulkan's leads to, or NULL. */
static const char *counter_of(const char *pointer)
{
    static const char *const pairs[][2] = {
        {"pStages", "stageCount"},
        {"pVertexAttributeDescriptions", "vertexAttributeDescriptionCount"},
        {"pVertexBindingDescriptions", "vertexBindingDescriptionCount"},
        {"pPushConstantRanges", "pushConstantRangeCount"},
        {"pMapEntries", "mapEntryCount"},
        {"vertex_attributes", "num_vertex_attributes"},
        {"vertex_buffer_descriptions", "num_vertex_buffers"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_strcmp0(pointer, pairs[i][0]) == 0)
            return pairs[i][1];
    return NULL;
}

static void reach_place(Walker *walker, Reached *reached, Place *place);

static void reach_member(Walker *walker, Reached *reached, Place *member)
{
    const char *counter = counter_of(member->name);
    const Value *pointer = counter ? value_at(walker, member) : NULL;
    const Value *counted = counter ? member_value(walker, member->parent, counter) : NULL;
    int64_t count = constant_of(walker, counted);
    /* The walk takes a std::array that starts as `{}` for empty. */
    if (!count && counted && !counted->node)
        count = NOT_CONSTANT;
    if (count == NOT_CONSTANT || !pointer || !value_is_one(pointer, VALUE_ADDRESS) ||
        pointer->place->kind != PLACE_ELEMENT) {
        reach_place(walker, reached, member);
        return;
    }
    for (int64_t i = 0; i < MIN(count, MOST_PLACES); i++)
        reach_place(walker, reached, advance(walker, pointer, number_value(walker, i))->place);
}

static void reach_place(Walker *walker, Reached *reached, Place *place)
{
    if (g_hash_table_size(reached->seen) >= MOST_PLACES || !g_hash_table_add(reached->seen, place))
        return;
    reach_from(walker, reached, value_at(walker, place));
    bool is_librarys = false;
    for (Place *part = place->first_child; part; part = part->sibling) {
        if (place_is_element(part))
            reach_place(walker, reached, part);
        if (part->kind != PLACE_MEMBER)
            continue;
        is_librarys |= !part->is_projects;
        /* A layout and a base pipeline serve other shaders too. */
        if (!g_str_equal(part->name, "layout") && !g_str_equal(part->name, "basePipelineHandle"))
            reach_member(walker, reached, part);
    }
    if (is_librarys)
        g_ptr_array_add(reached->structs, place);
}

static const char *shader_in(const Walker *walker, const Value *one)
{
    if (one->kind != VALUE_TEXT)
        return one->program ? one->program->file : NULL;
    if (!one->number && !walker->options.is_shader(one->text))
        return NULL;
    if (!strchr(one->text, ';'))
        return one->text;
    return one->node ? shader_text_mention(one->node->location) : NULL;
}

void reach_from(Walker *walker, Reached *reached, const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value) {
        if (value->next && guards_conflict(one->guard, walker->state.path))
            continue;
        const char *shader = shader_in(walker, one);
        if (shader)
            strings_add_once(reached->shaders, shader);
        if (one->kind == VALUE_ADDRESS && one->place->kind == PLACE_ELEMENT && !one->place->index && !one->place->key)
            reach_place(walker, reached, one->place->parent);
        else if (one->place && (one->kind == VALUE_ADDRESS || one->place->has_contents))
            reach_place(walker, reached, one->place);
    }
}

void reach_shaders_around(Walker *walker, Reached *reached)
{
    for (const Frame *frame = walker->frame; frame && frame->caller && !reached->shaders->len; frame = frame->caller)
        for (Place *variable = frame->place->first_child; variable; variable = variable->sibling)
            if (variable->is_parameter)
                reach_from(walker, reached, memory_stored(walker, variable));
}

void object_add_shaders(Walker *walker, const Value *handle, const GPtrArray *shaders)
{
    if (!value_is_one(handle, VALUE_ADDRESS) || !shaders->len)
        return;
    const Value *member = member_of(walker, handle, SHADERS, NULL), *all = memory_stored(walker, member->place);
    /* The number tells a mention from a string of the host's. */
    FOR_EACH (const char, shader, shaders)
        all = value_add(walker->arena, (Value){.kind = VALUE_TEXT, .text = shader, .number = 1}, all);
    store(walker, member, all);
}

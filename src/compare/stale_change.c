#include "compare/stale_change.h"

#include <inttypes.h>

/* Up to this alignment, every architecture puts a parameter at the same offset. */
enum { PORTABLE_ALIGN = 16 };

static LayoutChange numbers_change(const char *member, const char *claim, uint64_t built, uint64_t source)
{
    return (LayoutChange){.text =
                              intern_format("%s %" PRIu64 " there, %" PRIu64 " in the source", claim, built, source),
                          .member = member,
                          .has_values = true,
                          .built = built,
                          .source = source};
}

/* The source is the differ's host. `what` names the member. */
static LayoutChange describe(const Difference *difference, Rule rule, const char *what)
{
    if (rule == RULE_MEMBER_MISSING)
        return (LayoutChange){.text = intern_format(difference->on_host
                                                        ? "%s is padding there, and holds data in the source"
                                                        : "%s holds data there, and is padding in the source",
                                                    what)};
    if (rule == RULE_ENUMERATOR)
        return (LayoutChange){.text = intern_format("'%s' is %" PRId64 " there, %" PRId64 " in the source",
                                                    difference->enumerator, (int64_t)difference->device,
                                                    (int64_t)difference->host)};
    if (rule == RULE_REPRESENTATION)
        return (LayoutChange){.text = intern_format("%s is %s there, %s in the source", what,
                                                    difference->device_meaning, difference->host_meaning)};
    const char *verb = rule == RULE_OFFSET ? (difference->in_bits ? "is at bit" : "is at offset")
                                           : (difference->in_bits ? "has width" : "has size");
    return numbers_change(NULL, intern_format("%s %s", what, verb), difference->device, difference->host);
}

/* In a code object's debug information every pointer has 8 bytes, even one to local memory, which has 4. */
static bool is_short_pointer(const Type *source, const Difference *difference)
{
    Field field;
    const Type *type = type_find_field(source, difference->path, &field) ? type_element(field.member->type) : NULL;
    return type && type->kind == TYPE_POINTER && type->size == 4 && difference->device == 2 * difference->host;
}

/* What is only a warning between two sides is a change of the source here, and the old code knows nothing of it. */
static LayoutChange type_change(Differ *differ, const Type *built, const Type *source, const char *parameter)
{
    static const Rule order[] = {RULE_OFFSET,         RULE_MEMBER_SIZE,    RULE_SIZE,
                                 RULE_MEMBER_MISSING, RULE_REPRESENTATION, RULE_ENUMERATOR};
    const Differences *differences = differ_compare(differ, source, built);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const Difference *difference = &differences->first[order[i]];
        /* A saved report lists no member that has no name, such as the pointer to a virtual table. */
        if (!difference->found || (order[i] == RULE_MEMBER_MISSING && !difference->path))
            continue;
        if (order[i] == RULE_MEMBER_SIZE && is_short_pointer(source, difference))
            continue;
        const char *what = !difference->path ? (parameter ? parameter : "it")
                           : parameter       ? intern_format("'%s' of %s", difference->path, parameter)
                                             : intern_format("'%s'", difference->path);
        LayoutChange change = describe(difference, order[i], what);
        change.member = difference->path;
        change.in_bits = difference->in_bits;
        change.digest = differences->digest;
        return change;
    }
    return (LayoutChange){0};
}

LayoutChange value_change(Differ *differ, const Entity *built, const Layout *source)
{
    if (type_resolve(built->type)->kind == TYPE_OPAQUE) {
        bool resized = built->type->size && source->type->size && built->type->size != source->type->size;
        if (resized && !type_is_empty(source->type))
            return numbers_change(NULL, "it has size", built->type->size, source->type->size);
    }
    LayoutChange change = type_change(differ, built->type, source->type, NULL);
    /* Debug information gives only an explicit alignment, which is a lower bound. */
    uint64_t align = built->align ? built->align : MAX(type_resolve(built->type)->declared_align, source->align);
    if (!change.text && source->align && align != source->align && built->type->kind != TYPE_TYPEDEF)
        return numbers_change(NULL, "it is aligned to", align, source->align);
    return change;
}

const char *symbol_signature(const char *symbol, const char *name)
{
    const char *word = intern_format("%zu%s", strlen(name_last_word(name)), name_last_word(name));
    const char *at = symbol && g_str_has_prefix(symbol, "_Z") ? strstr(symbol, word) : NULL;
    return at ? intern(at + strlen(word)) : NULL;
}

static LayoutChange parameter_change(Differ *differ, const Member *built, const Member *source, const char *what,
                                     bool placed)
{
    bool same_slot = source->slot_size && built->slot_size == source->slot_size;
    if (type_is_empty(source->type) && built->type->size <= 1)
        return (LayoutChange){0};
    if (built->type->size != source->type->size && !(same_slot && built->type->kind == TYPE_OPAQUE))
        return numbers_change(NULL, intern_format("%s has size", what), built->type->size, source->type->size);
    if (placed && built->bit_offset != source->bit_offset)
        return numbers_change(NULL, intern_format("%s is at offset", what), built->bit_offset / 8,
                              source->bit_offset / 8);
    return type_change(differ, built->type, source->type, what);
}

/* Two parameters of one type that have changed places leave no other trace. */
static LayoutChange order_change(const Type *built, const Type *source)
{
    for (unsigned i = 0; i < type_member_count(source); i++) {
        const char *name = g_array_index(source->members, Member, i).name;
        for (unsigned j = 0; name && name != g_array_index(built->members, Member, i).name && j < built->members->len;
             j++)
            if (g_array_index(built->members, Member, j).name == name)
                return numbers_change(name, intern_format("parameter '%s' is number", name), j + 1, i + 1);
    }
    return (LayoutChange){0};
}

LayoutChange kernel_change(Differ *differ, const Entity *built, const Layout *source, bool same_target)
{
    unsigned count = type_member_count(source->type);
    if (type_member_count(built->type) != count)
        return numbers_change(NULL, "the number of parameters is", type_member_count(built->type), count);
    bool placed = true;
    for (unsigned i = 0; i < count; i++) {
        const Member *parameter = &g_array_index(source->type->members, Member, i);
        /* A kernel that is only declared has no table, and its offsets are those of a struct. */
        uint64_t align = type_likely_align(parameter->type);
        placed &= parameter->slot_size ? same_target || align <= PORTABLE_ALIGN : align < PORTABLE_ALIGN;
        const char *name = parameter->name ? parameter->name : intern_format("%u", i + 1);
        LayoutChange change =
            parameter_change(differ, &g_array_index(built->type->members, Member, i), parameter,
                             intern_format(parameter->name ? "parameter '%s'" : "parameter %s", name), placed);
        change.member = name;
        if (change.text)
            return change;
    }
    /* Compilers disagree on the symbols of some templates' instances. */
    const char *then = symbol_signature(built->symbol, built->name),
               *now = symbol_signature(source->symbol, built->name);
    if (then && now && then != now && !strchr(built->name, '<'))
        return (LayoutChange){
            .text = intern_format("its parameters have other types: its symbol is %s there, %s in the source",
                                  built->symbol, source->symbol)};
    return source->emitted ? order_change(built->type, source->type) : (LayoutChange){0};
}

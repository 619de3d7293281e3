#include "compare/captures.h"

/* A lambda for both host and device ends with a pointer of nvcc's own. */
static unsigned count_captures(const Type *closure)
{
    unsigned count = type_member_count(closure);
    const Member *last = type_member_at(closure, count - 1);
    return last && !last->name && type_spelling(last->type) == intern("void *") ? count - 1 : count;
}

static const char *capture_list(const Type *closure)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < count_captures(closure); i++) {
        const Member *capture = type_member_at(closure, i);
        strings_add(names, capture->name ? capture->name : type_spelling(capture->type), NULL);
    }
    return strings_join(names, ", ");
}

static unsigned count_names(const Type *closure)
{
    unsigned count = 0;
    FOR_EACH_VALUE (const Member, capture, closure->members)
        count += capture->name != NULL;
    return count;
}

static bool has_named_captures(const Type *closure)
{
    return count_names(closure) == count_captures(closure);
}

static const char *without_underscores(const char *name)
{
    return intern(name + strspn(name, "_"));
}

/* `list` is a line of Type.captures. */
static bool list_fits(const char *list, const Type *device)
{
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    bool fits = g_strv_length(names) == count_captures(device);
    for (unsigned i = 0; fits && names[i]; i++)
        fits = g_str_equal(names[i], UNNAMED_CAPTURE) ||
               without_underscores(names[i]) == without_underscores(type_member_at(device, i)->name);
    return fits;
}

/* The one of the wrapper's lists that has most of the device's names; NULL if one fits. */
static const char *nearest_list(const Type *wrapper, const Type *device)
{
    g_auto(GStrv) lists = g_strsplit(wrapper->captures, "\n", -1);
    const char *nearest = NULL;
    unsigned best = 0;
    for (char **list = lists; *list; list++) {
        if (list_fits(*list, device))
            return NULL;
        g_auto(GStrv) names = g_strsplit(*list, ", ", -1);
        unsigned shared = 0;
        FOR_EACH_VALUE (const Member, capture, device->members)
            shared += capture->name && g_strv_contains((const char *const *)names, capture->name);
        if (!nearest || shared > best)
            nearest = intern(*list);
        best = MAX(best, shared);
    }
    return nearest;
}

/* What the host captures, if that is not what the device does. */
static const char *other_captures(const Type *host, const Type *device)
{
    const char *named = host->captures && has_named_captures(device) ? nearest_list(host, device) : NULL;
    if (named)
        return named;
    bool differs = !host->captures && has_named_captures(host) && has_named_captures(device) &&
                   capture_list(host) != capture_list(device);
    return host->rebuilt || differs ? capture_list(host) : NULL;
}

CaptureDifference captures_compare(const Type *host, const Type *device)
{
    g_autoptr(GPtrArray) ours = closures_of(host);
    g_autoptr(GPtrArray) theirs = closures_of(device);
    CaptureDifference difference = {0};
    for (unsigned i = 0; ours->len == theirs->len && i < ours->len; i++) {
        const Type *first = ours->pdata[i], *second = theirs->pdata[i];
        const char *list = other_captures(first, second);
        if (list)
            return (CaptureDifference){.lists = {list, capture_list(second)}, .closures = {first, second}};
        difference.is_unknown |= count_captures(first) > 1 && !first->captures && !count_names(first);
    }
    return difference;
}

const char *captures_describe(const CaptureDifference *difference, const char *host, const char *device)
{
    return intern_format("the lambda captures [%s] on %s, [%s] on %s", difference->lists[ROLE_HOST], host,
                         difference->lists[ROLE_DEVICE], device);
}

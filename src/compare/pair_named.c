/* Types that the user has paired, with --pair or a comment, whatever their names. */
#include "compare/comparison.h"
#include "compare/pair_comments.h"

static bool is_on(const FileResult *file, const Subject *subject, Role role)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->role == role && layout_is_defined(&subject->layouts[i]))
            return true;
    return false;
}

/* By its full name or, if only one type of the role has that, by its last word. */
static Subject *find_type(const Comparison *comparison, const char *name, Role role)
{
    Subject *found = g_hash_table_lookup(comparison->by_name, intern(name));
    if (found && is_on(comparison->file, found, role))
        return found;
    found = NULL;
    FOR_EACH (Subject, subject, comparison->file->subjects) {
        bool named = name_matches(subject->name, name) || name_matches(subject->name, intern_format("*::%s", name));
        if (!named || !is_on(comparison->file, subject, role))
            continue;
        if (found)
            return NULL;
        found = subject;
    }
    return found;
}

static void point_to(GHashTable *index, const Subject *from, Subject *to)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, index);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);)
        if (value == from)
            g_hash_table_iter_replace(&each, to);
}

/* A type that both roles have is still compared with itself, so the pair then gets a subject of its own. */
static void join(Comparison *comparison, Subject *host, Subject *device)
{
    FileResult *file = comparison->file;
    Subject *pair = host;
    if (host != device && is_on(file, host, ROLE_DEVICE)) {
        pair = file_add_subject(file, SUBJECT_TYPE, intern_format("%s=%s", host->name, device->name));
        pair->location = host->location;
        strings_add(pair->aliases, host->name, NULL);
    }
    pair->paired = true;
    if (host == device)
        return;
    for (unsigned i = 0; i < file->sides->len; i++)
        pair->layouts[i] = file_side(file, i)->role == ROLE_HOST ? host->layouts[i] : device->layouts[i];
    pair->minor = host->minor && device->minor;
    strings_add_once(pair->aliases, device->name);
    strings_sort(pair->aliases);
    if (is_on(file, device, ROLE_HOST))
        return;
    point_to(comparison->by_name, device, pair);
    point_to(comparison->by_type, device, pair);
    g_ptr_array_remove(file->subjects, device);
}

/* A comment, and the name of the type below it. */
typedef struct {
    PairComment comment;
    const char *type;
} Commented;

static GArray *commented_types(const FileResult *file)
{
    GArray *found = g_array_new(false, false, sizeof(Commented));
    FOR_EACH (const Subject, subject, file->subjects) {
        const Type *seen = NULL;
        for (unsigned i = 0; i < file->sides->len; i++) {
            const Type *type = subject->layouts[i].type;
            if (!type || (seen && location_same_line(seen->location, type->location)))
                continue;
            seen = type;
            Commented commented = {pair_comment_of(type), subject->name};
            if (commented.comment.name)
                g_array_append_val(found, commented);
        }
    }
    return found;
}

static bool join_names(Comparison *comparison, const char *host_name, const char *device_name)
{
    Subject *host = find_type(comparison, host_name, ROLE_HOST);
    Subject *device = find_type(comparison, device_name, ROLE_DEVICE);
    if (!host || !device)
        return false;
    const char *own_name = intern_format("%s=%s", host->name, device->name);
    bool known = strings_contain(host->aliases, device->name);
    FOR_EACH (const Subject, subject, comparison->file->subjects)
        known |= subject->name == own_name;
    if (!known)
        join(comparison, host, device);
    return true;
}

void pair_named_types(Comparison *comparison)
{
    FileResult *file = comparison->file;
    g_autoptr(GArray) commented = commented_types(file);
    FOR_EACH_VALUE (const TypePair, pair, comparison->selection->pairs)
        join_names(comparison, pair->host, pair->device);
    /* The comment may also stand above the device's struct, and name the host's. */
    FOR_EACH_VALUE (const Commented, each, commented)
        if (*each->comment.name && !join_names(comparison, each->type, each->comment.name))
            join_names(comparison, each->comment.name, each->type);
}

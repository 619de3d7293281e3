#include "policy/ownership.h"

#include "base/path.h"
#include "compare/mismatch.h"
#include "link/regions.h"
#include "model/exchange.h"
#include "text/source.h"

static bool is_read(const FileResult *file, Role role, const char *path)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->role == role && g_ptr_array_find(side->sources, path, NULL))
            return true;
    return false;
}

static bool is_hosts_own(const FileResult *file, const Subject *subject)
{
    return subject && subject->status == STATUS_ONE_SIDED && subject->kind == SUBJECT_TYPE &&
           !is_read(file, ROLE_DEVICE, subject->location.file);
}

typedef enum {
    KINSHIP_SHARED,   /* the sides have one definition, or one header gives both */
    KINSHIP_STAND_IN, /* the host's is in a file that no device reads, and a shared header gives the device another */
    KINSHIP_NAMESAKE, /* each side has its own, in a file that the other does not read */
} Kinship;

static Kinship kinship_of(const FileResult *file, const Subject *subject)
{
    if (subject->kind != SUBJECT_TYPE || subject->paired || subject->uploaded)
        return KINSHIP_SHARED;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        const Type *host = subject->layouts[pair->host].type, *device = subject->layouts[pair->device].type;
        const SideResult *side = file_side(file, pair->host);
        if (!host || !device || side->family || !host->location.file || host->location.system ||
            is_read(file, ROLE_DEVICE, host->location.file))
            continue;
        bool is_devices_own = device->location.file && !device->location.system &&
                              !g_ptr_array_find(side->sources, device->location.file, NULL);
        return is_devices_own ? KINSHIP_NAMESAKE : KINSHIP_STAND_IN;
    }
    return KINSHIP_SHARED;
}

static bool is_borrowed(const Subject *subject, const GPtrArray *borrowed)
{
    return subject->location.file && path_is_within_any(subject->location.file, borrowed);
}

/* All the types that these subjects are, hold or point to. */
static GHashTable *types_within(const FileResult *file, const GPtrArray *subjects)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_EACH (const Subject, subject, subjects)
        for (unsigned i = 0; i < file->sides->len; i++)
            if (subject->layouts[i].type)
                g_ptr_array_add(pending, (void *)subject->layouts[i].type);
    FOR_EACH (Type, type, pending) {
        if (!g_hash_table_add(found, type))
            continue;
        if (type->target)
            g_ptr_array_add(pending, type->target);
        FOR_EACH_VALUE (const Member, member, type->members)
            g_ptr_array_add(pending, member->type);
    }
    return found;
}

static bool is_cast_to_on_a_device(const FileResult *file, const Subject *subject)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->family && side->model && strings_contain(side->model->exchange->cast_types, subject->name))
            return true;
    return false;
}

static bool is_uploaded(const FileResult *file, const Subject *subject)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_copy(file->sides, NULL, NULL);
    g_ptr_array_set_free_func(sides, NULL);
    FOR_EACH (const FileResult, annex, file->annexes)
        g_ptr_array_extend(sides, annex->sides, NULL, NULL);
    FOR_EACH (const SideResult, side, sides)
        FOR_EACH_VALUE (const Copy, copy, side->model ? side->model->exchange->copies : NULL)
            if (copy->value && type_bare_name(type_element(copy->value)) == name_last_word(subject->name))
                return true;
    return false;
}

/* All that the project's kernels, shared types and copies hold or point to. */
static GHashTable *carried_types(const FileResult *file, const GPtrArray *borrowed)
{
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    FOR_EACH (Subject, subject, file->subjects) {
        bool is_shared = subject->status != STATUS_ONE_SIDED && kinship_of(file, subject) == KINSHIP_SHARED;
        bool is_own = (subject->kind != SUBJECT_TYPE || is_shared) && !is_borrowed(subject, borrowed);
        if (is_own || (is_shared && is_cast_to_on_a_device(file, subject) && is_uploaded(file, subject)))
            g_ptr_array_add(carriers, subject);
    }
    return types_within(file, carriers);
}

static bool is_among(const FileResult *file, const Subject *subject, GHashTable *types)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (subject->layouts[i].type && type_resolve(subject->layouts[i].type)->kind != TYPE_SCALAR &&
            g_hash_table_contains(types, type_resolve(subject->layouts[i].type)))
            return true;
    return false;
}

static bool is_difference_of_a_type(const Finding *finding)
{
    Rule rule = finding->rule;
    return finding->subject && finding->subject->kind == SUBJECT_TYPE &&
           (rule <= RULE_ALIGNMENT || rule == RULE_ENUMERATOR || rule == RULE_MEMBER_MISSING ||
            rule == RULE_REPRESENTATION);
}

void ownership_weigh(FileResult *file, const GPtrArray *borrowed, bool paired)
{
    g_autoptr(GHashTable) carried = NULL;
    for (unsigned i = file->findings->len; i-- > 0;) {
        Finding *finding = file->findings->pdata[i];
        Subject *subject = (Subject *)finding->subject;
        if (finding->rule == RULE_ONE_SIDED && is_hosts_own(file, subject)) {
            g_ptr_array_remove_index(file->findings, i);
            continue;
        }
        if (!is_difference_of_a_type(finding))
            continue;
        Kinship kinship = paired ? KINSHIP_SHARED : kinship_of(file, subject);
        if (kinship == KINSHIP_SHARED && (!is_borrowed(subject, borrowed) || subject->paired))
            continue;
        if (!carried)
            carried = carried_types(file, borrowed);
        if (is_among(file, subject, carried))
            continue;
        if (kinship == KINSHIP_NAMESAKE) {
            subject->excluded = true;
            g_ptr_array_remove_index(file->findings, i);
        } else {
            subject->stays_on_one_side = true;
            finding->severity = MAX(finding->severity, SEVERITY_WARNING);
        }
    }
    FOR_EACH (Subject, subject, file->subjects)
        subject->excluded |= is_hosts_own(file, subject);
}

/* Whether each host pass has shown all of the source's host code. */
static bool host_code_is_known(const FileResult *file, const char *source)
{
    bool known = false;
    FOR_EACH (const SideResult, side, file->sides) {
        if (!side->family || side->role != ROLE_HOST || !side->model)
            continue;
        if (side->file != source || !side->model->exchange->complete)
            return false;
        known = true;
    }
    return known && path_is_source(source);
}

static bool is_built_at_run_time(const Unit *unit)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->kind->family && !view->side->stands_for_run_time &&
            !(unit->in_project && view->side->kind->language == LANGUAGE_OPENCL))
            return false;
    return true;
}

/* As in `(Hit *)`, `load<Hit>`, `(Tile<4> &)` and `READ(Hit, address)`. */
static bool names_as_type_alone(const char *code, const char *name)
{
    for (const char *at = code; (at = strstr(at, name));) {
        bool starts_word = at == code || !byte_is_of_word(at[-1]);
        at += strlen(name);
        const char *next = at + strspn(at, " \t\r\n*&");
        if (starts_word && !byte_is_of_word(*at) && (strchr("<>),", *next) || g_str_has_prefix(next, "const")))
            return true;
    }
    return false;
}

/* What may stand before a type that crosses in OpenCL: a kernel under a conditional, an address space or a macro for
 * one, a macro that gives it another name, and a union with other bytes. */
#define BEFORE_CROSSING_TYPE \
    "(?i:kernel)\\w*+[^;{}\"]*|(?i:global|constant)\\w*+[\\w\\s]*|#\\s*define\\b(?:\\\\\\r?\\n|.)*|\\bunion\\b[^}]*"

static bool may_cross_in_opencl(const char *code, const char *name)
{
    const char *word = intern_format("\\b\\Q%s\\E\\b", name);
    return strstr(code, name) &&
           text_matches(code,
                        intern_format("(?:" BEFORE_CROSSING_TYPE ")%s|%s[\\w\\s]*(?i:global|constant)", word, word));
}

/* The text shows that whether or not the bodies compile. `files` are those that a device reads. */
static bool may_be_cast_to(const Subject *subject, const GPtrArray *files, bool is_opencl)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    strings_add(names, name_last_word(subject->name), NULL);
    FOR_EACH (const char, alias, subject->aliases)
        strings_add_once(names, name_last_word(alias));
    FOR_EACH (const char, path, files) {
        const Source *source = source_get(path);
        FOR_EACH (const char, name, names)
            if (!source || !*name || names_as_type_alone(source->code, name) ||
                (is_opencl && may_cross_in_opencl(source->code, name)))
                return true;
    }
    return false;
}

static bool passes_agree_on_size(const FileResult *file, const Subject *subject)
{
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        const Type *host = subject->layouts[pair->host].type, *device = subject->layouts[pair->device].type;
        if (file_side(file, pair->host)->family && host && device && host->size != device->size)
            return false;
    }
    return true;
}

/* Where no host source includes a device source's headers, a plain host reads them in the name of a library's users.
 * A type that already depends on the pass is not meant for those. */
static bool is_named_on_a_host(const FileResult *file, const Subject *subject, const char *source)
{
    for (unsigned i = 0; i < file->sides->len; i++) {
        const SideResult *side = file_side(file, i);
        if (side->role != ROLE_HOST || !side->model)
            continue;
        if (!side->family && subject->layouts[i].type && (side->file != source || passes_agree_on_size(file, subject)))
            return true;
        if (strings_contain(side->model->exchange->host_types, name_last_word(subject->name)))
            return true;
        FOR_EACH (const char, alias, subject->aliases)
            if (strings_contain(side->model->exchange->host_types, name_last_word(alias)))
                return true;
    }
    return false;
}

/* What shows that a type cannot cross, if no kernel or variable leads to it. */
typedef enum { PROOF_NONE, PROOF_REGIONS, PROOF_HOST_CODE, PROOF_DEVICE_CODE } Proof;

static GHashTable *types_that_may_cross(const FileResult *file, const Unit *unit, Proof proof)
{
    g_autoptr(GPtrArray) crossing = g_ptr_array_new();
    g_autoptr(GPtrArray) device_files = g_ptr_array_new();
    bool is_opencl = false;
    FOR_EACH (const SideResult, side, proof == PROOF_DEVICE_CODE ? file->sides : NULL) {
        is_opencl |= side->family == intern("opencl");
        FOR_EACH (const char, path, side->role == ROLE_DEVICE ? side->sources : NULL)
            strings_add_once(device_files, path);
    }
    FOR_EACH (Subject, subject, file->subjects) {
        bool may_cross = subject->kind != SUBJECT_TYPE || subject->paired || subject->kernels->len;
        if (!may_cross && proof == PROOF_DEVICE_CODE)
            may_cross = is_uploaded(file, subject) || may_be_cast_to(subject, device_files, is_opencl);
        if (!may_cross && proof == PROOF_HOST_CODE)
            may_cross = (!unit->in_project && subject->location.file != unit->file) ||
                        is_named_on_a_host(file, subject, unit->file);
        if (may_cross)
            g_ptr_array_add(crossing, subject);
    }
    return types_within(file, crossing);
}

/* A source with no kernel shows no more of what crosses than a header does. */
static bool has_kernels(const FileResult *file)
{
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject->kind == SUBJECT_KERNEL)
            return true;
    return false;
}

/* A class that holds a stream has a virtual base which cannot always be measured. It is the host's own, unless a kernel
 * takes it, and that is an error of its own. */
static bool is_gap_in_a_hosts_class(const FileResult *file, const Finding *finding)
{
    const Subject *subject = finding->subject;
    if (finding->rule != RULE_PARTLY_CHECKED || !subject || subject->kind != SUBJECT_TYPE || subject->kernels->len ||
        subject->paired || subject->uploaded)
        return false;
    for (unsigned i = 0; i < file->sides->len; i++)
        if (subject->layouts[i].type && type_uncopyable_part(subject->layouts[i].type))
            return true;
    return false;
}

static Proof proof_for(const FileResult *file, const Unit *unit)
{
    if (regions_are_used(file))
        return regions_show_all_types(file) ? PROOF_REGIONS : PROOF_NONE;
    if (!has_kernels(file))
        return PROOF_NONE;
    if (host_code_is_known(file, unit->file))
        return PROOF_HOST_CODE;
    return is_built_at_run_time(unit) ? PROOF_DEVICE_CODE : PROOF_NONE;
}

void ownership_note_device_types(FileResult *file, const Unit *unit)
{
    static const char *const reasons[] = {
        [PROOF_REGIONS] = "no target region captures it",
        [PROOF_HOST_CODE] = "no kernel takes it and no host code names it",
        [PROOF_DEVICE_CODE] = "no kernel takes it or casts an address to it",
    };
    FOR_EACH (Finding, finding, file->findings) {
        if ((unit->in_project || path_is_source(unit->file)) && is_gap_in_a_hosts_class(file, finding)) {
            ((Subject *)finding->subject)->stays_on_one_side = true;
            finding->severity = SEVERITY_NOTE;
        }
    }
    Proof proof = proof_for(file, unit);
    if (proof == PROOF_NONE)
        return;
    g_autoptr(GHashTable) crossing = NULL;
    FOR_EACH (Finding, finding, file->findings) {
        if (!is_difference_of_a_type(finding))
            continue;
        if (!crossing)
            crossing = types_that_may_cross(file, unit, proof);
        if (is_among(file, finding->subject, crossing))
            continue;
        ((Subject *)finding->subject)->stays_on_one_side = true;
        finding->severity = SEVERITY_NOTE;
        finding->message = intern_format("%s; it cannot cross, since %s", finding->message, reasons[proof]);
    }
}

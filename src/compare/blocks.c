#include "compare/blocks.h"

#include "base/path.h"
#include "compare/block_difference.h"
#include "compare/block_members.h"
#include "link/block_pairs.h"

#include <inttypes.h>

/* The work on one block. */
typedef struct {
    FileResult *file;
    const Selection *selection;
    const HostStructs *structs;
    unsigned side;
    const Block *block;
    bool guessed;
    GHashTable *listed; /* the shader's structs that are subjects already */
    Crossing crossing;
} Comparison;

static bool matches_any(const Subject *subject, const GPtrArray *globs)
{
    FOR_EACH (const char, glob, globs) {
        if (name_matches(subject->name, glob))
            return true;
        FOR_EACH (const char, alias, subject->aliases)
            if (name_matches(alias, glob))
                return true;
    }
    return false;
}

static void select_subject(Subject *subject, const Selection *selection)
{
    subject->excluded = matches_any(subject, selection->ignored_types) ||
                        (selection->types->len && !matches_any(subject, selection->types));
}

static Subject *add_subject(Comparison *comparison, const Type *shader)
{
    const Block *block = comparison->block;
    const char *name = shader == block->type ? block->name : shader->name;
    Subject *subject =
        file_add_subject(comparison->file, SUBJECT_TYPE, name ? name : intern_format("%s[]", block->name));
    subject->block = block;
    subject->symbol = intern_format("%s %s", block->shader, block->name);
    subject->location = shader ? shader->location : (Location){.file = block->shader};
    subject->layouts[comparison->side].type = shader;
    subject->status = STATUS_ONE_SIDED;
    g_hash_table_add(comparison->listed, (void *)shader);
    select_subject(subject, comparison->selection);
    return subject;
}

static void add_host(const Comparison *comparison, Subject *subject, unsigned side, const Type *host, const char *name)
{
    subject->layouts[side].type = host;
    if (name && name != subject->name)
        strings_add_once(subject->aliases, name);
    select_subject(subject, comparison->selection);
}

static const char *describe(const Comparison *comparison, const Subject *subject, const BlockDifference *difference,
                            const char *host)
{
    const char *shader = path_relative(comparison->block->shader);
    const char *name = difference->path ? intern_format("%s::%s", subject->name, difference->path) : subject->name;
    const char *values =
        intern_format("%" PRIu64 " on %s, %" PRIu64 " in '%s'", difference->host, host, difference->shader, shader);
    static const char *const kinds[] = {"an integer", "a float"};
    switch (difference->rule) {
    case RULE_OFFSET:
        return intern_format("'%s' is at offset %s", name, values);
    case RULE_MEMBER_SIZE:
        return intern_format("'%s' has size %s", name, values);
    case RULE_STRIDE:
        return intern_format("'%s' has stride %s", name, values);
    case RULE_REPRESENTATION:
        return intern_format("'%s' is %s on %s, %s in '%s'", name, kinds[difference->host_is_float], host,
                             kinds[!difference->host_is_float], shader);
    case RULE_PARTLY_CHECKED:
        return intern_format("'%s' of '%s' has too many members to compare by their bytes", name, shader);
    default:
        return intern_format("'%s' is in '%s', but %s has no data there", name, shader, host);
    }
}

/* Of every number that differs, so that a baseline accepts no more than was seen. */
static const char *digest_of(const GArray *differences)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        g_string_append_printf(text, "%s %" PRIu64 " %" PRIu64 "\n", rules[difference->rule].name, difference->host,
                               difference->shader);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    return intern_span(sum, 8);
}

/* A shader's source and its binaries, or two stages, often show one fault. */
static bool join_earlier_finding(FileResult *file, const Finding *last)
{
    FOR_EACH (Finding, earlier, file->findings) {
        if (earlier == last || earlier->rule != last->rule || earlier->digest != last->digest ||
            earlier->severity > last->severity || earlier->host_type != last->host_type ||
            location_order(earlier->location, last->location) != 0)
            continue;
        FOR_EACH (const char, path, last->files)
            strings_add_once(earlier->files, path);
        return true;
    }
    return false;
}

/* `doubt` says why the pair may be wrong, or is NULL. */
static void add_finding(Comparison *comparison, const Subject *subject, unsigned host,
                        const BlockDifference *difference, const char *digest, const char *doubt)
{
    FileResult *file = comparison->file;
    const char *message = describe(comparison, subject, difference, file_side(file, host)->name);
    if (subject->host_start && difference->rule == RULE_OFFSET)
        message = intern_format("%s, if the host pushes its struct at %" PRIu64, message, subject->host_start);
    if (!difference->used)
        message = intern_format("%s; the shader never reads it", message);
    else if (doubt)
        message = intern_format("%s; %s", message, doubt);
    Finding *finding = file_add_finding(file, difference->rule, subject, message);
    finding->severity = difference->used && !doubt ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding->member = difference->path;
    finding->location = difference->location;
    finding->digest = digest;
    finding->host = host;
    finding->device = comparison->side;
    finding->host_type = difference->host_record;
    finding->device_type = difference->shader_record;
    strings_add_once(finding->files, path_relative(comparison->block->shader));
    if (difference->host != difference->shader) {
        finding_add_value(finding, file_side(file, host)->name, difference->host);
        finding_add_value(finding, file_side(file, comparison->side)->name, difference->shader);
    }
    if (join_earlier_finding(file, finding))
        g_ptr_array_remove_index(file->findings, file->findings->len - 1);
}

/* One finding for each rule: the first member that the shader uses, or else the first. */
static void add_findings(Comparison *comparison, const Subject *subject, unsigned host, const GArray *differences,
                         const char *doubt)
{
    const BlockDifference *first[RULE_COUNT] = {0};
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        if (!first[difference->rule] || (difference->used && !first[difference->rule]->used))
            first[difference->rule] = difference;
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        if (first[difference->rule] == difference)
            add_finding(comparison, subject, host, difference, digest_of(differences), doubt);
}

static void note_verdict(Comparison *comparison, CrossingStatus status, Location host, const char *reason)
{
    if (status <= comparison->crossing.status)
        return;
    comparison->crossing.status = status;
    comparison->crossing.location = host;
    comparison->crossing.reason = reason;
}

static void report_unchecked(Comparison *comparison, Subject *subject, const char *problem, Location place)
{
    subject->status = STATUS_UNCHECKED;
    note_verdict(comparison, CROSSING_UNCHECKED, place, problem);
    if (subject->excluded)
        return;
    Finding *finding = file_add_finding(comparison->file, RULE_PARTLY_CHECKED, subject,
                                        intern_format("'%s' of '%s' was not checked: %s", subject->name,
                                                      path_relative(comparison->block->shader), problem));
    finding->location = place;
    finding->topic = problem;
    finding_concerns(finding, &comparison->crossing);
}

static Subject *add_pair(Comparison *comparison, const HostStruct *host, const Type *shader)
{
    Subject *subject = add_subject(comparison, shader);
    subject->paired = host->certainty == PAIRED_BY_USER;
    for (Role role = ROLE_HOST; subject->paired && role <= ROLE_DEVICE; role++)
        if (intern(host->user_names[role]) != subject->name)
            strings_add_once(subject->aliases, host->user_names[role]);
    add_host(comparison, subject, host->side, host->record->problem ? NULL : host->record->type, host->record->name);
    return subject;
}

/* The structs inside a pair are listed. What differs in them is reported on the pair. */
static void list_inner_pairs(Comparison *comparison, unsigned side, const GArray *inner)
{
    FOR_EACH_VALUE (const InnerPair, pair, inner) {
        g_autoptr(GArray) hosts = host_structs_find(comparison->structs, comparison->block, pair->shader);
        const HostStruct *named = NULL;
        FOR_EACH_VALUE (const HostStruct, host, hosts)
            if (host->record->type == pair->host)
                named = host;
        if (g_hash_table_contains(comparison->listed, pair->shader))
            continue;
        Subject *subject = named ? add_pair(comparison, named, pair->shader) : add_subject(comparison, pair->shader);
        add_host(comparison, subject, side, pair->host, NULL);
        subject->status = pair->differs ? STATUS_MISMATCH : STATUS_MATCH;
    }
}

static const char *doubt_about(const Comparison *comparison, const HostStruct *host, const Subject *subject,
                               bool another_agrees)
{
    if (host->certainty >= PAIRED_BY_DECLARATION)
        return NULL;
    if (comparison->guessed)
        return "several shaders have this name, and the host may mean another";
    if (host->certainty == PAIRED_BY_NAMES && !another_agrees)
        return NULL;
    return intern_format("the pair with '%s' is a guess, which 'kabicheck: pair %s' above the right struct settles",
                         host->record->name, subject->name);
}

/* Where several structs fit equally well, it is an error only if all of them differ. */
static bool any_agrees(const Block *block, const GArray *hosts, const Type *shader, const Member *holder)
{
    FOR_EACH_VALUE (const HostStruct, host, hosts) {
        if (host->record->problem)
            return true;
        g_auto(BlockDifferences) found = block_compare(block, host->record->type, shader, holder);
        if (!found.differences->len)
            return true;
    }
    return false;
}

static void compare_pairs(Comparison *comparison, const GArray *hosts, const Type *shader, const Member *holder)
{
    const Block *block = comparison->block;
    bool another_agrees = hosts->len > 1 && any_agrees(block, hosts, shader, holder);
    FOR_EACH_VALUE (const HostStruct, host, hosts) {
        const Entity *record = host->record;
        Subject *subject = add_pair(comparison, host, shader);
        subject->holder = holder;
        if (block->problem) {
            report_unchecked(comparison, subject, block->problem, subject->location);
            continue;
        }
        if (record->problem) {
            report_unchecked(comparison, subject, intern_format("in '%s', %s", record->name, record->problem),
                             record->location);
            continue;
        }
        g_auto(BlockDifferences) found = block_compare(block, record->type, shader, holder);
        subject->host_start = block_host_start(block, record->type, shader);
        bool differs = found.differences->len && !subject->excluded;
        subject->status = differs ? STATUS_MISMATCH : STATUS_MATCH;
        note_verdict(comparison, differs ? CROSSING_MISMATCH : CROSSING_MATCH, record->location, NULL);
        if (differs)
            add_findings(comparison, subject, host->side, found.differences,
                         doubt_about(comparison, host, subject, another_agrees));
        list_inner_pairs(comparison, host->side, found.inner);
    }
}

/* A block such as `buffer Sparks { Spark sparks[]; }` has no struct on the host, but its elements do. `covered` says
 * that the record has a partner. */
static void compare_held_structs(Comparison *comparison, const Type *record, bool covered)
{
    FOR_EACH_VALUE (const Member, member, record->members) {
        const Type *inner = type_element(member->type);
        if (inner->kind != TYPE_STRUCT || g_hash_table_contains(comparison->listed, inner))
            continue;
        g_autoptr(GArray) hosts = host_structs_find(comparison->structs, comparison->block, inner);
        /* Its bytes were compared with those of the record's partner, which a likeness of names does not overrule. */
        if (covered && !member->type->resizable && hosts->len &&
            g_array_index(hosts, HostStruct, 0).certainty < PAIRED_BY_USER)
            g_array_set_size(hosts, 0);
        if (hosts->len)
            compare_pairs(comparison, hosts, inner, member);
        else
            add_subject(comparison, inner);
        compare_held_structs(comparison, inner, covered || hosts->len);
    }
}

static void compare_block(Comparison *comparison)
{
    const Block *block = comparison->block;
    if (!block->type) {
        Subject *subject = add_subject(comparison, NULL);
        report_unchecked(comparison, subject, block->problem, subject->location);
        return;
    }
    g_autoptr(GArray) hosts = host_structs_find(comparison->structs, block, block->type);
    Subject *wrapper = hosts->len ? NULL : add_subject(comparison, block->type);
    compare_pairs(comparison, hosts, block->type, NULL);
    compare_held_structs(comparison, block->type, hosts->len > 0);
    if (!wrapper)
        return;
    static const SubjectStatus statuses[] = {[CROSSING_NOT_FOLLOWED] = STATUS_ONE_SIDED,
                                             [CROSSING_UNCHECKED] = STATUS_UNCHECKED,
                                             [CROSSING_MATCH] = STATUS_MATCH,
                                             [CROSSING_MISMATCH] = STATUS_MISMATCH};
    wrapper->status = statuses[comparison->crossing.status];
    if (wrapper->status == STATUS_ONE_SIDED && !wrapper->excluded)
        file_add_finding(comparison->file, RULE_ONE_SIDED, wrapper,
                         intern_format("no struct of the host was paired with the block '%s'; if one fills it, write "
                                       "'// kabicheck: pair %s' above that struct",
                                       block->name, block->name));
}

void compare_blocks(FileResult *file, const Selection *selection, const GPtrArray *guessed)
{
    g_autoptr(HostStructs) structs = host_structs_new(file, selection);
    for (unsigned i = 0; i < file->sides->len; i++) {
        const SideResult *side = file_side(file, i);
        if (side->role != ROLE_DEVICE || side->status != SIDE_OK)
            continue;
        for (unsigned host = 0; host < file->sides->len; host++)
            if (file_side(file, host)->role == ROLE_HOST)
                g_array_append_vals(file->pairs, &(SidePair){host, i}, 1);
        FOR_EACH_VALUE (const Block, block, side->model->blocks) {
            g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
            Crossing crossing = {.kind = CROSSING_BLOCK,
                                 .status = CROSSING_NOT_FOLLOWED,
                                 .location = block->type ? block->type->location : (Location){.file = block->shader},
                                 .kernel = path_relative(block->shader),
                                 .variable = block->name,
                                 .reason = "no struct of the host was paired with it"};
            Comparison comparison = {file,   selection, structs, i, block, strings_contain(guessed, block->shader),
                                     listed, crossing};
            compare_block(&comparison);
            file_add_crossing(file, comparison.crossing);
        }
    }
}

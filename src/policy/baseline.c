#include "policy/baseline.h"

#include "base/path.h"
#include "base/replace.h"
#include "policy/baseline_entry.h"
#include "policy/suppress.h"

enum { MOST_NOTES = 20 };

struct Baseline {
    const char *name;        /* as the user gave it */
    const char *folder;      /* absolute */
    GArray *entries;         /* Known */
    GHashTable *by_identity; /* known_identity() -> GPtrArray of the entries that have it */
    bool crlf;               /* its lines end as on Windows */

    GMutex lock; /* for all below */
    Enclosures *enclosures;
    GHashTable *claims; /* an entry -> GPtrArray: the places of the findings that it has accepted */
};

static Baseline *baseline_new(const char *path)
{
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){
        .name = path_relative(path),
        .folder = path_real(path_folder(path)),
        .entries = g_array_new(false, false, sizeof(Known)),
        .by_identity = table_of_lists(),
        .enclosures = enclosures_new(),
        .claims = table_of_lists(),
    };
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_array_unref(baseline->entries);
    g_hash_table_unref(baseline->by_identity);
    enclosures_free(baseline->enclosures);
    g_hash_table_unref(baseline->claims);
    g_free(baseline);
}

static bool load(Baseline *baseline, const char *path, bool may_be_new, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!path_exists(path))
        return may_be_new || FAIL(error, "the baseline '%s' does not exist; --write-baseline makes it", baseline->name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "the baseline '%s' is not a regular file", baseline->name);
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    baseline->crlf = strstr(text, "\r\n") != NULL;
    if ((may_be_new && !length) || baseline_parse(text, length, baseline->entries, error))
        return true;
    g_prefix_error(error, "the baseline '%s' ", baseline->name);
    return false;
}

static bool is_of_version_1(const Known *known)
{
    return !*known->severity;
}

/* Version 1 knew a call that was not followed by the wording of its day, which cannot be made again. So such an entry
 * stands for one line of code in its file that is not followed. */
static const char *identity_of_old_gap(const Known *known)
{
    return intern_format("%s\n%s", known->file, known->rule);
}

static bool is_old_gap(const Known *known)
{
    return is_of_version_1(known) && g_str_equal(known->rule, rules[RULE_NOT_FOLLOWED].name);
}

Baseline *baseline_read(const char *path, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new(path);
    if (!load(baseline, path, false, error))
        return NULL;
    FOR_EACH_VALUE (Known, known, baseline->entries)
        g_ptr_array_add(
            table_list(baseline->by_identity, is_old_gap(known) ? identity_of_old_gap(known) : known_identity(known)),
            known);
    return g_steal_pointer(&baseline);
}

static bool has_numbers(const Finding *finding)
{
    return finding->digest || finding->values->len;
}

/* A warning that has become an error is a new finding. */
static bool is_as_grave(const Known *known, const Finding *finding)
{
    return finding->severity != SEVERITY_ERROR || g_str_equal(known->severity, severity_names[SEVERITY_ERROR]);
}

static bool may_stand_for(const Known *known, const Known *found, const Finding *finding)
{
    return is_of_version_1(known) || (known->function == found->function && is_as_grave(known, finding));
}

/* Whether the entry stands for this place already, or has room for one more. Several files may report one place. */
static bool claim(Baseline *baseline, const Known *known, const char *place)
{
    GPtrArray *places = table_list(baseline->claims, known);
    if (!strings_contain(places, place) && (int)places->len < known->count)
        strings_add(places, place, NULL);
    return strings_contain(places, place);
}

/* One way in which a pair of sides differs. Version 1 wrote equal findings once, so its entries have no limit. */
static bool accepts_way(Baseline *baseline, const Known *found, const Finding *finding, const char *way)
{
    const char *place = intern_format("%u:%u", finding->location.line, finding->subject ? 0 : finding->location.column);
    FOR_EACH (const Known, known, g_hash_table_lookup(baseline->by_identity, known_identity(found))) {
        g_autoptr(GPtrArray) ways = g_ptr_array_new();
        text_capture_all(known->digest, "([^-]+)", ways);
        /* The first release recorded no more than the rule and the place of a finding with no numbers. */
        bool has_way = strings_contain(ways, way) || (!ways->len && !has_numbers(finding));
        if (has_way && may_stand_for(known, found, finding) &&
            (is_of_version_1(known) || claim(baseline, known, place)))
            return true;
    }
    return false;
}

static bool accepts_as_old_gap(Baseline *baseline, const Known *found, const Finding *finding)
{
    FOR_EACH (const Known, known, g_hash_table_lookup(baseline->by_identity, identity_of_old_gap(found)))
        if ((!*known->type || known->type == found->type || known->type == found->function) &&
            claim(baseline, known, known_code(finding)))
            return true;
    return false;
}

/* A machine with fewer compilers sees some of the ways in which the sides differ, and those are still accepted. */
bool baseline_accepts(Baseline *baseline, const Finding *finding)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&baseline->lock);
    Known found = known_of(baseline->folder, baseline->enclosures, finding);
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    text_capture_all(found.digest, "([^-]+)", ways);
    FOR_EACH (const char, way, ways)
        if (!accepts_way(baseline, &found, finding, way))
            return accepts_as_old_gap(baseline, &found, finding);
    return ways->len > 0;
}

/* What a run looked at, in a baseline's terms. */
typedef struct {
    GHashTable *files;
    GHashTable *types, *excluded;
    bool binaries, probed, partial;
} BaselineScope;

static void scope_clear(BaselineScope *scope)
{
    g_hash_table_unref(scope->files);
    g_hash_table_unref(scope->types);
    g_hash_table_unref(scope->excluded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BaselineScope, scope_clear)

static BaselineScope scope_of(const Baseline *baseline, const Run *run, bool binaries)
{
    BaselineScope scope = {g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           binaries,
                           false,
                           run->partial};
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const SideResult, side, file->sides) {
            scope.probed |= side->device.name != NULL;
            FOR_EACH (const char, source, side->sources)
                g_hash_table_add(scope.files, (void *)known_file(baseline->folder, source));
        }
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
            if (crossing->location.file)
                g_hash_table_add(scope.files, (void *)known_file(baseline->folder, crossing->location.file));
        FOR_EACH (const Subject, subject, file->subjects)
            g_hash_table_add(subject->excluded ? scope.excluded : scope.types, (void *)known_type(subject->name));
    }
    /* Such as the configuration, which no compiler reads. */
    FOR_EACH (const Finding, finding, run->findings)
        if (finding->location.file && !finding->subject)
            g_hash_table_add(scope.files, (void *)known_file(baseline->folder, finding->location.file));
    return scope;
}

/* Whether the run would have made this finding, if it still occurred. */
static bool was_looked_for(const Baseline *baseline, const BaselineScope *scope, const Known *known)
{
    /* A source that was left out may still show it, though the same header was read here. */
    if (scope->partial)
        return *known->file && !path_exists(path_join(baseline->folder, known->file));
    if ((!scope->binaries && g_str_equal(known->rule, rules[RULE_STALE_BINARY].name)) ||
        (!scope->probed && g_str_equal(known->rule, rules[RULE_PROBE].name)))
        return false;
    if (!*known->file)
        return g_hash_table_contains(scope->types, known->type);
    if (g_hash_table_contains(scope->files, known->file))
        return !g_hash_table_contains(scope->excluded, known->type);
    return !path_exists(path_join(baseline->folder, known->file));
}

static const char *change_since(const Known *entry, const Known *found, const Finding *finding)
{
    if (!is_of_version_1(entry) && !is_as_grave(entry, finding))
        return intern_format("as a %s", entry->severity);
    if (entry->digest == found->digest)
        return "for another place";
    if (!has_numbers(finding))
        return "for another reason";
    if (entry->values == found->values)
        return "other members have changed since";
    return intern_format("with other numbers: %s", entry->values);
}

/* `met` has the identities of the run's findings. */
static void note_unused_entries(const Baseline *baseline, Run *run, bool binaries, GHashTable *met)
{
    g_auto(BaselineScope) scope = scope_of(baseline, run, binaries);
    unsigned count = 0;
    FOR_EACH_VALUE (const Known, known, baseline->entries) {
        if (g_hash_table_contains(baseline->claims, known) || !was_looked_for(baseline, &scope, known) ||
            !g_hash_table_add(met, (void *)known_identity(known)))
            continue;
        if (++count <= MOST_NOTES)
            strings_add(run->notes,
                        intern_format("'%s' records %s, which no longer occurs", baseline->name, known_describe(known)),
                        NULL);
    }
    if (count)
        strings_add(run->notes,
                    intern_format("--write-baseline removes %u unused entr%s", count, count == 1 ? "y" : "ies"), NULL);
}

void baseline_add_notes(const Baseline *baseline, Run *run, bool binaries)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, run->findings) {
        Known found = known_of(baseline->folder, baseline->enclosures, finding);
        const GPtrArray *entries = g_hash_table_lookup(baseline->by_identity, known_identity(&found));
        if (!entries)
            continue;
        g_hash_table_add(met, (void *)known_identity(&found));
        const Known *entry = entries->pdata[entries->len - 1];
        if (finding_can_be_suppressed(finding))
            strings_add_once(run->notes, intern_format("'%s' records %s, but %s", baseline->name, known_describe(entry),
                                                       change_since(entry, &found, finding)));
    }
    if (run->files->len && !run_summarize(run).has_failure)
        note_unused_entries(baseline, run, binaries, met);
}

bool baseline_record(Run *run, const char *path, bool binaries, GError **error)
{
    g_autoptr(Baseline) earlier = baseline_new(path);
    if (!load(earlier, path, true, error))
        return false;
    if (run_summarize(run).has_failure)
        return FAIL(error, "the baseline '%s' was not written, because the check is incomplete", earlier->name);

    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Known));
    FOR_EACH (const Finding, finding, run->findings) {
        Known known = known_of(earlier->folder, earlier->enclosures, finding);
        if (finding_can_be_suppressed(finding))
            g_array_append_val(entries, known);
    }
    unsigned today = entries->len;
    g_auto(BaselineScope) scope = scope_of(earlier, run, binaries);
    FOR_EACH_VALUE (const Known, known, earlier->entries)
        if (!was_looked_for(earlier, &scope, known))
            g_array_append_val(entries, *known);

    g_autoptr(GString) text = baseline_format(entries);
    if (earlier->crlf)
        g_string_replace(text, "\n", "\r\n", 0);
    if (!file_replace(path, text->str, text->len, error))
        return false;

    unsigned kept = entries->len - today;
    strings_add(run->notes,
                intern_format("'%s' now records %u finding%s%s", earlier->name, today, plural(today),
                              kept ? intern_format(", and keeps %u from what was not checked this time", kept) : ""),
                NULL);
    FOR_EACH (Finding, finding, run->findings)
        if (finding_can_be_suppressed(finding))
            finding_suppress(finding);
    return true;
}

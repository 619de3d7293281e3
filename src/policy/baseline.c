#include "policy/baseline.h"

#include "base/path.h"
#include "policy/baseline_file.h"
#include "policy/suppress.h"

#include <inttypes.h>

enum { MOST_NOTES = 20 };

typedef struct {
    Run *run;
    const char *name;   /* as the user gave it */
    const char *folder; /* absolute */
    GArray *entries;    /* Known */
    GHashTable *met;    /* the identities of the entries that some finding has */
} Baseline;

static Baseline baseline_start(Run *run, const char *path)
{
    return (Baseline){run, path_relative(path), path_real(path_folder(path)), g_array_new(false, false, sizeof(Known)),
                      g_hash_table_new(NULL, NULL)};
}

static void baseline_clear(Baseline *baseline)
{
    g_array_unref(baseline->entries);
    g_hash_table_unref(baseline->met);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)

static const char *as_stored(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return intern(valid);
}

/* From the baseline's own folder, so that it holds in any checkout and from any working folder. */
static const char *stored_path(const Baseline *baseline, const char *file)
{
    g_autoptr(GString) path = g_string_new("");
    const char *base = baseline->folder;
    for (; !path_is_within(file, base); base = path_folder(base))
        g_string_append(path, "../");
    file += strlen(base);
    return as_stored(g_string_append(path, file + (*file == '/'))->str);
}

/* A closure's name holds its line. */
static const char *stored_name(const char *name)
{
    g_autofree char *plain = g_regex_replace_literal(pattern("(:\\d+)+\\)"), name ? name : "", -1, 0, ")", 0, NULL);
    return as_stored(plain);
}

static Known known_of(const Baseline *baseline, const Finding *finding)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    FOR_EACH_VALUE (const SideValue, value, finding->values)
        strings_add_once(values, intern_format("%" PRIu64, value->value));
    bool own = finding->location.file && !finding->location.system;
    return (Known){
        .file = own ? stored_path(baseline, finding->location.file) : intern(""),
        .type = stored_name(finding->name),
        .member = as_stored(finding->member),
        .rule = intern(rules[finding->rule].name),
        .values = strings_join(values, ", "),
        .digest = finding->digest ? as_stored(finding->digest) : strings_join(values, "-"),
    };
}

static const char *identity_of(const Known *known)
{
    return intern_format("%s\n%s\n%s\n%s", known->file, known->type, known->member, known->rule);
}

static const char *describe(const Known *known)
{
    const char *name =
        *known->type ? intern_format(" of '%s%s%s'", known->type, *known->member ? "::" : "", known->member) : "";
    return intern_format("[%s]%s%s%s", known->rule, name, *known->file ? " in " : "", known->file);
}

/* A machine with fewer compilers sees some of the ways in which the sides differ, and those are still accepted. */
static bool accepts(const Finding *finding, void *context)
{
    Baseline *baseline = context;
    Known found = known_of(baseline, finding);
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    const Known *entry = NULL;
    FOR_EACH_VALUE (const Known, known, baseline->entries) {
        if (known->type == found.type && identity_of(known) == identity_of(&found)) {
            text_capture_all(known->digest, "([^-]+)", accepted);
            entry = known;
        }
    }
    if (!entry)
        return false;
    g_hash_table_add(baseline->met, (void *)identity_of(entry));
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    text_capture_all(found.digest, "([^-]+)", ways);
    FOR_EACH (const char, way, ways) {
        if (!strings_contain(accepted, way)) {
            const char *change = entry->values == found.values ? "other members have changed since"
                                                               : intern_format("with other numbers: %s", entry->values);
            strings_add_once(baseline->run->notes,
                             intern_format("'%s' records %s, but %s", baseline->name, describe(entry), change));
            return false;
        }
    }
    return true;
}

/* What a run looked at, in a baseline's terms. */
typedef struct {
    GHashTable *files;
    GHashTable *types, *excluded;
    bool binaries, probed;
} Scope;

static void scope_clear(Scope *scope)
{
    g_hash_table_unref(scope->files);
    g_hash_table_unref(scope->types);
    g_hash_table_unref(scope->excluded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static Scope scope_of(const Baseline *baseline, bool binaries)
{
    Scope scope = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), binaries,
                   false};
    FOR_EACH (const FileResult, file, baseline->run->files) {
        FOR_EACH (const SideResult, side, file->sides) {
            scope.probed |= side->device.name != NULL;
            FOR_EACH (const char, source, side->sources)
                g_hash_table_add(scope.files, (void *)stored_path(baseline, source));
        }
        FOR_EACH (const Subject, subject, file->subjects)
            g_hash_table_add(subject->excluded ? scope.excluded : scope.types, (void *)stored_name(subject->name));
    }
    return scope;
}

/* Whether the run would have made this finding, if it still occurred. */
static bool was_looked_for(const Baseline *baseline, const Scope *scope, const Known *known)
{
    if ((!scope->binaries && g_str_equal(known->rule, rules[RULE_STALE_BINARY].name)) ||
        (!scope->probed && g_str_equal(known->rule, rules[RULE_PROBE].name)))
        return false;
    if (!*known->file)
        return g_hash_table_contains(scope->types, known->type);
    if (g_hash_table_contains(scope->files, known->file))
        return !g_hash_table_contains(scope->excluded, known->type);
    return !path_exists(path_join(baseline->folder, known->file));
}

static void note_leftovers(const Baseline *baseline, bool binaries)
{
    g_auto(Scope) scope = scope_of(baseline, binaries);
    unsigned count = 0;
    FOR_EACH_VALUE (const Known, known, baseline->entries)
        if (was_looked_for(baseline, &scope, known) && g_hash_table_add(baseline->met, (void *)identity_of(known)) &&
            ++count <= MOST_NOTES)
            strings_add(baseline->run->notes,
                        intern_format("'%s' records %s, which no longer occurs", baseline->name, describe(known)),
                        NULL);
    if (count)
        strings_add(baseline->run->notes,
                    intern_format("--write-baseline removes %u unused entr%s", count, count == 1 ? "y" : "ies"), NULL);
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
    if ((may_be_new && !length) || baseline_parse(text, length, baseline->entries, error))
        return true;
    g_prefix_error(error, "the baseline '%s' ", baseline->name);
    return false;
}

bool baseline_apply(Run *run, const char *path, bool binaries, GError **error)
{
    g_auto(Baseline) baseline = baseline_start(run, path);
    if (!load(&baseline, path, false, error))
        return false;
    run_suppress(run, accepts, &baseline);
    if (run->files->len && run_summarize(run).verdict != VERDICT_ERROR)
        note_leftovers(&baseline, binaries);
    return true;
}

bool baseline_record(Run *run, const char *path, bool binaries, GError **error)
{
    g_auto(Baseline) earlier = baseline_start(run, path);
    g_auto(Baseline) baseline = baseline_start(run, path);
    if (!load(&earlier, path, true, error))
        return false;
    if (run_summarize(run).verdict == VERDICT_ERROR)
        return FAIL(error, "the baseline '%s' was not written, because the check is incomplete", baseline.name);
    FOR_EACH (const Finding, finding, run->findings) {
        Known known = known_of(&baseline, finding);
        if (finding_can_be_suppressed(finding))
            g_array_append_val(baseline.entries, known);
    }
    unsigned today = baseline.entries->len;
    g_auto(Scope) scope = scope_of(&earlier, binaries);
    FOR_EACH_VALUE (const Known, known, earlier.entries)
        if (!was_looked_for(&earlier, &scope, known))
            g_array_append_val(baseline.entries, *known);
    g_autoptr(GString) text = baseline_format(baseline.entries);
    if (!g_file_set_contents(path_real(path), text->str, (gssize)text->len, error))
        return false;
    unsigned kept = baseline.entries->len - today;
    strings_add(run->notes,
                intern_format("'%s' now records %u finding%s%s", baseline.name, today, plural(today),
                              kept ? intern_format(", and keeps %u from what was not checked this time", kept) : ""),
                NULL);
    run_suppress(run, accepts, &baseline);
    return true;
}

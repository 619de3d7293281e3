#include "cli/review.h"

#include "base/path.h"
#include "cli/sides.h"
#include "project/ownership.h"

static GMutex lock;
static GPtrArray *dossiers;
static GHashTable *silenced;

Dossier *dossier_new(const Setup *setup, const char *file)
{
    const Selection *users = sides_selection();
    Dossier *dossier = g_new(Dossier, 1);
    *dossier = (Dossier){*users, file, g_array_copy(setup->config->caveats), g_ptr_array_new(), false};
    dossier->selection.ignored_types = g_ptr_array_new();
    dossier->selection.launches = g_array_copy(users->launches);
    strings_extend(dossier->selection.ignored_types, users->ignored_types);
    g_autoptr(GPtrArray) all = config_settings_for(setup->config, file, NULL);
    FOR_EACH (const Settings, settings, all) {
        strings_extend(dossier->selection.ignored_types, settings->ignored_types);
        g_array_append_vals(dossier->selection.launches, settings->launches->data, settings->launches->len);
    }
    if (!dossiers)
        dossiers = g_ptr_array_new();
    g_ptr_array_add(dossiers, dossier);
    return dossier;
}

static void advise(const Setup *setup, const Dossier *dossier, SideResult *side)
{
    const char *missing = text_capture(side->advice, "\\Agive the folder that holds '(.+)' with -I");
    const char *key = side->family ? "gpu" : "cpu";
    if (missing)
        side->advice =
            intern_format("give the folder that holds '%s' in " CONFIG_NAME ", as 'flags: [-IFOLDER]', or the "
                          "build's flags with -p",
                          missing);
    else if (side->diagnostics)
        side->advice = intern_format("if the build defines or includes something first, say so in " CONFIG_NAME
                                     ", as 'side-flags: {%s: [-DNAME, -include FILE]}'; if '%s' is not built here, "
                                     "'exclude: [/%s]'",
                                     key, path_relative(side->file), tree_relative(setup->config->root, side->file));
    FOR_EACH (const Compilation, source, missing ? dossier->sources : NULL)
        FOR_EACH (const Include, include, compilation_reach(source)->includes)
            if (include->candidates && include->name == missing)
                side->advice = include_ambiguity(include, setup->config->root);
}

/* A folder that was found for one header may hold a candidate for another, which a compiler then takes. */
static const char *find_guess(const Setup *setup, const Compilation *source, const SideResult *side)
{
    const Reach *reach = compilation_reach(source);
    FOR_EACH (const Include, include, reach->includes)
        FOR_EACH (const char, candidate, include->candidates)
            if (strings_contain(side->sources, include->includer) && strings_contain(side->sources, candidate) &&
                !reach_has(reach, candidate))
                return include_ambiguity(include, setup->config->root);
    return NULL;
}

static void review_sides(const Setup *setup, const Dossier *dossier, FileResult *file)
{
    FOR_EACH (SideResult, side, file->sides) {
        if (side->status == SIDE_FAILED)
            advise(setup, dossier, side);
        FOR_EACH (const Compilation, source, dossier->sources)
            if (source->file == side->file && find_guess(setup, source, side))
                file->error = find_guess(setup, source, side);
    }
}

static void set_severity(const Config *config, const Dossier *dossier, Finding *finding)
{
    g_autoptr(GPtrArray) all = config_settings_for(config, dossier->file, finding->location.file);
    int severity = SEVERITY_UNSET;
    FOR_EACH (const Settings, settings, all)
        if (settings->severities[finding->rule] != SEVERITY_UNSET)
            severity = settings->severities[finding->rule];
    if (severity == SEVERITY_OFF) {
        if (!silenced)
            silenced = g_hash_table_new(NULL, NULL);
        g_hash_table_add(silenced, (void *)finding_fingerprint(finding));
        finding->severity = SEVERITY_NOTE;
    } else if (severity != SEVERITY_UNSET) {
        finding->severity = (Severity)severity;
    }
}

void review_unit(Check *check, void *context)
{
    const Setup *setup = context;
    const Dossier *dossier = (const Dossier *)check->unit->selection;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (setup->project) {
        review_sides(setup, dossier, check->file);
        ownership_weigh(check->file, setup->project->tree->borrowed, dossier->paired);
    }
    FOR_EACH_VALUE (const Caveat, caveat, dossier->caveats)
        file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL, caveat->message)->location =
            (Location){.file = caveat->file, .line = caveat->line, .column = 1};
    FOR_EACH (Finding, finding, check->file->findings)
        set_severity(setup->config, dossier, finding);
}

void review_finish(Run *run)
{
    /* A finding that another file still reports has kept the graver severity. */
    for (unsigned i = run->findings->len; silenced && i-- > 0;) {
        const Finding *finding = run->findings->pdata[i];
        if (finding->severity == SEVERITY_NOTE && g_hash_table_contains(silenced, finding_fingerprint(finding))) {
            g_ptr_array_remove_index(run->findings, i);
            run->suppressed++;
        }
    }
}

#include "link/guesses.h"

#include "base/path.h"
#include "link/doubts.h"
#include "model/call.h"
#include "project/remarks.h"

static void add_files_read(const FileResult *file, GPtrArray *files, GHashTable *seen)
{
    FOR_EACH (const SideResult, side, file->sides)
        FOR_EACH (char, path, side->sources)
            if (g_hash_table_add(seen, path))
                g_ptr_array_add(files, path);
    FOR_EACH (const FileResult, annex, file->annexes)
        add_files_read(annex, files, seen);
}

static void explain(const Doubts *doubts, Finding *finding, const char *what, const char *macro)
{
    const Guess *guess = doubts_guess(doubts, macro);
    finding->message = intern_format("%s was not checked: it depends on '%s', a macro %s", what, macro, guess->reason);
    finding->topic = intern_format("%s %s", macro, guess->reason);
    finding->help = guess->help;
}

static void add_gap(FileResult *file, const Doubts *doubts, Crossing crossing, const char *macro)
{
    const Guess *guess = doubts_guess(doubts, macro);
    crossing.status = CROSSING_UNCHECKED;
    crossing.reason = intern_format("it depends on a macro %s", guess->reason);
    explain(doubts, file_add_gap(file, crossing, RULE_PARTLY_CHECKED, NULL), crossing_describe(&crossing), macro);
}

/* Both passes of a compiler lay out every type of a source, also those that stay on the device. */
static bool is_seen_to_cross(const FileResult *file, const Subject *subject)
{
    if (subject->kind != SUBJECT_TYPE || subject->status == STATUS_MISMATCH || subject->uploaded ||
        (subject->kernels && subject->kernels->len) || subject->location.file == NULL)
        return true;
    for (unsigned i = 0; i < file->sides->len; i++)
        if (!file_side(file, i)->family && subject->layouts[i].type)
            return true;
    return false;
}

static void doubt_subjects(FileResult *file, const Doubts *doubts)
{
    FOR_EACH (Subject, subject, file->subjects) {
        const char *macro = dependence_of(doubts->dependence, subject->name);
        bool was_compared = subject->status == STATUS_MATCH || subject->status == STATUS_MISMATCH;
        if (!macro || !was_compared || !subject_is_listed(subject) || !is_seen_to_cross(file, subject))
            continue;
        subject->status = STATUS_UNCHECKED;
        explain(doubts, file_add_finding(file, RULE_PARTLY_CHECKED, subject, ""), intern_format("'%s'", subject->name),
                macro);
    }
}

static const char *macro_of_crossing(const Doubts *doubts, const Crossing *crossing)
{
    const char *const names[] = {crossing->kernel, crossing->variable, crossing->type};
    const char *macro = NULL;
    for (size_t i = 0; !macro && i < G_N_ELEMENTS(names); i++)
        macro = dependence_of(doubts->dependence, names[i]);
    return macro;
}

/* Makes it a gap unless the macro is NULL, and adds its key to the set. */
static void doubt_crossing(FileResult *file, const Doubts *doubts, unsigned index, const char *macro, GHashTable *keys)
{
    Crossing crossing = g_array_index(file->crossings, Crossing, index);
    if (!macro)
        return;
    g_array_remove_index(file->crossings, index);
    if (g_hash_table_add(keys, (void *)crossing_key(&crossing)))
        add_gap(file, doubts, crossing, macro);
}

/* Gives the keys of those that had a verdict. */
static GHashTable *doubt_crossings(FileResult *file, const Doubts *doubts)
{
    GHashTable *keys = g_hash_table_new(NULL, NULL);
    for (unsigned i = file->crossings->len; i-- > 0;) {
        const Crossing *crossing = &g_array_index(file->crossings, Crossing, i);
        if (crossing->status >= CROSSING_MATCH)
            doubt_crossing(file, doubts, i, macro_of_crossing(doubts, crossing), keys);
    }
    return keys;
}

static void drop_doubtful_findings(FileResult *file, GHashTable *keys, GHashTable *compared)
{
    for (unsigned i = file->findings->len; i-- > 0;) {
        const Finding *finding = file->findings->pdata[i];
        bool is_doubtful =
            g_hash_table_contains(compared, finding->subject) && finding->subject->status == STATUS_UNCHECKED;
        FOR_EACH (const char, key, finding->crossings)
            is_doubtful |= g_hash_table_contains(keys, key);
        if (is_doubtful && !rules[finding->rule].is_gap)
            g_ptr_array_remove_index(file->findings, i);
    }
}

static bool has_kernel(const FileResult *file, const char *name)
{
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject->kind == SUBJECT_KERNEL && strstr(subject->name, name))
            return true;
    return false;
}

/* As in `#ifdef GPU` and then `#include "kernels.cuh"`. The planner has worked out what each source may include. */
static void doubt_unread_headers(FileResult *file, const Doubts *doubts, const Compilation *source, GHashTable *read)
{
    FOR_EACH (const Include, include, compilation_reach(source)->includes) {
        const Source *header = source_get(include->path);
        if (!header || g_hash_table_contains(read, header->path) || !g_hash_table_contains(read, include->includer) ||
            !strstr(header->code, "__global__"))
            continue;
        const char *macro =
            dependence_of_branch(doubts->dependence, source_get(include->includer), include->directive->branch);
        Location place = {.file = include->includer, .line = include->directive->line};
        if (macro)
            add_gap(file, doubts, (Crossing){.kind = CROSSING_SOURCE, .location = place}, macro);
    }
}

static void doubt_file(FileResult *file, const Unit *unit, const Project *project)
{
    g_auto(Doubts) doubts = doubts_new();
    FOR_EACH (const View, view, unit->views) {
        const GPtrArray *sources = g_hash_table_lookup(project->by_file, view->file);
        const Compilation *source = sources ? sources->pdata[0] : NULL;
        doubts_add(&doubts, project, source, view->file, source ? source->given : view->side->flags);
    }
    if (doubts_are_none(&doubts) || !file->pairs->len)
        return;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_files_read(file, files, seen);
    dependence_trace(doubts.dependence, files);

    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    FOR_EACH (Subject, subject, file->subjects)
        if (subject->status != STATUS_UNCHECKED)
            g_hash_table_add(compared, subject);
    doubt_subjects(file, &doubts);
    g_autoptr(GHashTable) keys = doubt_crossings(file, &doubts);
    drop_doubtful_findings(file, keys, compared);
    FOR_EACH (const Compilation, source, g_hash_table_lookup(project->by_file, unit->file))
        doubt_unread_headers(file, &doubts, source, seen);
    FOR_EACH_VALUE (const GuardedKernel, kernel, dependence_guarded_kernels(doubts.dependence)) {
        Location place = {.file = kernel->file, .line = kernel->line};
        if (!has_kernel(file, kernel->name))
            add_gap(file, &doubts, (Crossing){.kind = CROSSING_KERNEL, .location = place, .kernel = kernel->name},
                    kernel->macro);
    }
}

static const char *macro_of_arguments(const Dependence *dependence, const GArray *arguments)
{
    const char *macro = NULL;
    FOR_EACH_VALUE (const Argument, argument, arguments)
        if (!macro && argument->type)
            macro = dependence_of(dependence, type_spelling(argument->type));
    return macro;
}

/* The build's macros may choose what is passed, or a macro that makes the runtime's call. */
static const char *macro_of_call(const Dependence *dependence, const Call *call)
{
    const char *macro = NULL;
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
        const Source *source = recipient->site ? source_get(recipient->site->location.file) : NULL;
        const char *line = source ? source_code_line(source, recipient->site->location.line) : NULL;
        if (!macro && line && !strstr(line, name_last_word(recipient->site->text)))
            macro = dependence_of(dependence, line);
        if (!macro)
            macro = macro_of_arguments(dependence, recipient->arguments);
        if (!macro)
            macro = macro_of_arguments(dependence, recipient->contents);
    }
    return macro;
}

static void *place_of(Location location)
{
    return (void *)crossing_key(&(Crossing){.location = location});
}

/* Each crossing of these calls of the source that differs becomes a gap, if a macro in doubt bears on its call. */
static void doubt_calls_of(FileResult *file, const Compilation *source, const GPtrArray *calls, const Project *project)
{
    g_auto(Doubts) doubts = doubts_new();
    doubts_add(&doubts, project, source, source->file, source->given);
    if (doubts_are_none(&doubts))
        return;
    dependence_trace(doubts.dependence, compilation_reach(source)->files);
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL); /* by place */
    FOR_EACH (const Call, call, calls)
        if (!g_hash_table_lookup(macros, place_of(call->location)))
            g_hash_table_insert(macros, place_of(call->location), (void *)macro_of_call(doubts.dependence, call));
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    for (unsigned i = file->crossings->len; i-- > 0;) {
        Crossing crossing = g_array_index(file->crossings, Crossing, i);
        if (crossing.status == CROSSING_MISMATCH)
            doubt_crossing(file, &doubts, i, g_hash_table_lookup(macros, place_of(crossing.location)), keys);
    }
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
    drop_doubtful_findings(file, keys, none);
}

static void doubt_calls(FileResult *file, const Unit *unit, const Project *project)
{
    g_autoptr(GHashTable) differing = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (crossing->status == CROSSING_MISMATCH)
            g_hash_table_add(differing, place_of(crossing->location));
    g_autoptr(GHashTable) by_source = table_of_lists();
    FOR_EACH (const Call, call, g_hash_table_size(differing) ? unit->calls : NULL)
        if (g_hash_table_contains(differing, place_of(call->location)))
            table_add_under(by_source, call->source, call);
    g_autoptr(GPtrArray) files = strings_of_set(by_source);
    FOR_EACH (const char, path, files) {
        const GPtrArray *sources = g_hash_table_lookup(project->by_file, path);
        if (sources)
            doubt_calls_of(file, sources->pdata[0], g_hash_table_lookup(by_source, path), project);
    }
}

static void report_left_out(FileResult *file, const Unit *unit, const Project *project)
{
    g_autoptr(GArray) gaps = g_array_copy(project->gaps);
    FOR_EACH (const View, view, unit->views)
        FOR_EACH (const Compilation, source, g_hash_table_lookup(project->by_file, view->file))
            project_add_gaps_of(project, source, gaps);
    FOR_EACH_VALUE (const Warning, gap, gaps) {
        Finding *finding = file_add_finding(file, RULE_PARTLY_CHECKED, NULL, gap->message);
        finding->location = (Location){.file = gap->file, .line = gap->line, .column = 1};
    }
}

/* Which template made a file is not recorded, so any that makes files of its extension may have. */
static const char *changed_template_of(const Project *project, const char *generated)
{
    const char *extension = strrchr(path_name(generated), '.');
    FOR_EACH (const char, changed, project->learnt->changed)
        if (strings_contain(project->tree->templates, changed) &&
            (!extension || strstr(path_name(changed), intern_format("%s.", extension))))
            return changed;
    return NULL;
}

/* What --build generated shows the templates as they were then. */
static void report_stale_files(FileResult *file, const Project *project)
{
    if (!project->learnt || !project->learnt->changed->len)
        return;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_files_read(file, files, seen);
    FOR_EACH (const char, path, files) {
        const char *template =
            path_is_within(path, project->learnt->folder) ? changed_template_of(project, path) : NULL;
        if (!template)
            continue;
        Crossing crossing = {.kind = CROSSING_SOURCE,
                             .status = CROSSING_UNCHECKED,
                             .location = {.file = template, .line = 1},
                             .reason = "it has changed since --build generated a file from it"};
        file_add_gap(file, crossing, RULE_PARTLY_CHECKED,
                     intern_format("run `kabicheck %s` again", project->build_option));
    }
}

void weigh_guesses(FileResult *file, const Unit *unit, const Project *project)
{
    doubt_file(file, unit, project);
    doubt_calls(file, unit, project);
    report_left_out(file, unit, project);
    report_stale_files(file, project);
}

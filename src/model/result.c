#include "model/result.h"

#include <inttypes.h>

static void side_result_free(void *data)
{
    SideResult *side = data;
    g_ptr_array_unref(side->flags);
    g_ptr_array_unref(side->sources);
    model_free(side->model);
    g_free(side);
}

static void subject_free(void *data)
{
    Subject *subject = data;
    g_ptr_array_unref(subject->aliases);
    g_ptr_array_unref(subject->kernels);
    g_free(subject);
}

FileResult *file_result_new(const char *path)
{
    FileResult *file = g_new(FileResult, 1);
    *file = (FileResult){
        .path = intern(path),
        .sides = g_ptr_array_new_with_free_func(side_result_free),
        .pairs = g_array_new(false, false, sizeof(SidePair)),
        .subjects = g_ptr_array_new_with_free_func(subject_free),
        .annexes = g_ptr_array_new_with_free_func((GDestroyNotify)file_result_free),
        .crossings = g_array_new(false, false, sizeof(Crossing)),
        .findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
    };
    return file;
}

void file_result_free(FileResult *file)
{
    g_ptr_array_unref(file->findings);
    g_ptr_array_unref(file->subjects);
    g_ptr_array_unref(file->sides);
    g_ptr_array_unref(file->annexes);
    g_array_unref(file->crossings);
    g_array_unref(file->pairs);
    g_free(file);
}

SideResult *file_add_side(FileResult *file, const char *name, Role role)
{
    SideResult *side = g_new(SideResult, 1);
    *side = (SideResult){.name = intern(name), .role = role, .flags = g_ptr_array_new(), .sources = g_ptr_array_new()};
    g_ptr_array_add(file->sides, side);
    return side;
}

void side_result_copy(SideResult *side, const SideResult *other)
{
    SideResult copy = *other;
    copy.name = side->name;
    copy.flags = side->flags;
    copy.sources = side->sources;
    copy.model = model_share(other->model);
    strings_extend(copy.flags, other->flags);
    strings_extend(copy.sources, other->sources);
    *side = copy;
}

Subject *file_add_subject(FileResult *file, SubjectKind kind, const char *name)
{
    Subject *subject = g_malloc0(sizeof(Subject) + file->sides->len * sizeof(Layout));
    subject->kind = kind;
    subject->name = intern(name);
    subject->aliases = g_ptr_array_new();
    subject->kernels = g_ptr_array_new();
    g_ptr_array_add(file->subjects, subject);
    return subject;
}

Finding *file_add_finding(FileResult *file, Rule rule, const Subject *subject, const char *message)
{
    Finding *finding = finding_new(rule, message);
    finding->file = file;
    finding->subject = subject;
    finding->name = subject ? subject->name : NULL;
    if (subject)
        finding->location = subject->location;
    else if (file->sides->len)
        finding->location = (Location){.file = file_side(file, 0)->file, .line = 1, .column = 1};
    strings_add(finding->files, file->path, NULL);
    g_ptr_array_add(file->findings, finding);
    return finding;
}

const char *file_describe_sides(const FileResult *file, const GPtrArray *names)
{
    bool all_devices = true, all_gpu_compilers = true, all_hosts = true, all_plain_hosts = true;
    unsigned found = 0;
    FOR_EACH (const SideResult, side, file->sides) {
        if (side->status != SIDE_OK)
            continue;
        bool named = strings_contain(names, side->name);
        found += named;
        all_devices &= named == (side->role == ROLE_DEVICE);
        all_hosts &= named == (side->role == ROLE_HOST);
        all_gpu_compilers &= named == (side->family != NULL);
        all_plain_hosts &= named == (side->family == NULL);
    }
    if (names->len > 2 && found == names->len && all_plain_hosts && !all_hosts)
        return "the plain hosts";
    if (names->len > 2 && found == names->len && (all_devices || all_hosts || all_gpu_compilers))
        return all_devices ? "the devices" : all_hosts ? "the hosts" : "the GPU compilers";
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < names->len ? ", "
                                                    : " and ",
                               (const char *)names->pdata[i]);
    return intern(text->str);
}

const char *file_describe_values(const FileResult *file, const GArray *values)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    FOR_EACH_VALUE (const SideValue, value, values) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH_VALUE (const SideValue, other, values)
            if (other->value == value->value)
                strings_add(names, other->side, NULL);
        strings_add_once(parts, intern_format("%" PRIu64 " on %s", value->value, file_describe_sides(file, names)));
    }
    return strings_join(parts, ", ");
}

bool subject_matches_any(const Subject *subject, const GPtrArray *globs)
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

bool subject_is_listed(const Subject *subject)
{
    return !subject->excluded && (!subject->minor || subject->status == STATUS_MISMATCH);
}

Run *run_new(void)
{
    Run *run = g_new(Run, 1);
    *run = (Run){
        .files = g_ptr_array_new_with_free_func((GDestroyNotify)file_result_free),
        .findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
        .errors = g_ptr_array_new(),
        .notes = g_ptr_array_new(),
    };
    return run;
}

void run_free(Run *run)
{
    g_ptr_array_unref(run->findings);
    g_ptr_array_unref(run->files);
    g_ptr_array_unref(run->errors);
    g_ptr_array_unref(run->notes);
    g_free(run);
}

/* Two files may show one difference on different sides, but not with different numbers. */
static char *finding_identity(const Finding *finding)
{
    const char *numbers = finding->digest ? finding->digest : finding->message;
    return g_strdup_printf("%d %p %u %p %p %p", finding->rule, (const void *)finding->location.file,
                           finding->location.line, (const void *)finding->name, (const void *)finding->member,
                           finding->rule == RULE_ONE_SIDED ? NULL : (const void *)numbers);
}

void run_add_file(Run *run, FileResult *file)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Finding, finding, run->findings)
        g_hash_table_insert(known, finding_identity(finding), finding);
    size_t count = 0;
    g_autofree void **findings = g_ptr_array_steal(file->findings, &count);
    for (size_t i = 0; i < count; i++) {
        Finding *finding = findings[i];
        g_autofree char *identity = finding_identity(finding);
        Finding *earlier = g_hash_table_lookup(known, identity);
        if (!earlier) {
            g_ptr_array_add(run->findings, finding);
            continue;
        }
        FOR_EACH (const char, path, finding->files)
            strings_add_once(earlier->files, path);
        FOR_EACH (const char, holder, finding->holders)
            strings_add_once(earlier->holders, holder);
        FOR_EACH (const char, key, finding->crossings)
            strings_add_once(earlier->crossings, key);
        strings_sort(earlier->files);
        earlier->was_error |= finding->was_error;
        /* A milder finding's message says why it is harmless. */
        if (finding->severity < earlier->severity) {
            earlier->severity = finding->severity;
            earlier->message = finding->message;
        }
        earlier->turned_off |= finding->turned_off;
        finding_free(finding);
    }
    g_ptr_array_add(run->files, file);
    g_ptr_array_sort(run->findings, finding_order);
}

/* A subject that several files reach counts once. */
static void count_subjects(const Run *run, Summary *summary)
{
    unsigned *totals[] = {&summary->types, &summary->kernels, &summary->globals};
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const Subject, subject, file->subjects) {
            /* Shaders are counted by their blocks. */
            if (!subject_is_listed(subject) || subject->block)
                continue;
            g_autofree char *identity = g_strdup_printf("%d %p %p %p %u", subject->kind, (const void *)subject->name,
                                                        (const void *)subject->symbol,
                                                        (const void *)subject->location.file, subject->location.line);
            *totals[subject->kind] += g_hash_table_add(counted, g_strdup(identity));
        }
    }
}

static void count_crossing(CrossingCounts *counts, const Crossing *crossing)
{
    counts->total++;
    if (crossing->accepted)
        counts->accepted++;
    else if (crossing->status == CROSSING_MATCH)
        counts->matched++;
    else if (crossing->status == CROSSING_MISMATCH)
        counts->mismatched++;
    else
        counts->unchecked++;
}

/* A mismatch is the more useful answer, so it comes before the gaps that a user may accept. */
static Verdict verdict_of(const Run *run, const Summary *summary, bool warns_of_gap)
{
    if (summary->has_failure)
        return VERDICT_ERROR;
    if (summary->errors)
        return VERDICT_MISMATCH;
    if (summary->unchecked || summary->crossings.unchecked || (run->strict && warns_of_gap))
        return VERDICT_ERROR;
    return run->strict && summary->warnings ? VERDICT_MISMATCH : VERDICT_MATCH;
}

Summary run_summarize(const Run *run)
{
    Summary summary = {.files = run->files->len, .has_failure = run->errors->len > 0};
    count_subjects(run, &summary);
    FOR_EACH (const FileResult, file, run->files) {
        summary.has_failure |= file->error != NULL;
        summary.launches += file->launches;
        summary.unpaired_launches += file->unpaired_launches;
        FOR_EACH (const SideResult, side, file->sides)
            summary.has_failure |= side->status == SIDE_FAILED;
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
            count_crossing(&summary.crossings, crossing);
    }
    bool warns_of_gap = false;
    FOR_EACH (const Finding, finding, run->findings) {
        summary.has_failure |= finding->rule == RULE_UNCHECKED;
        summary.unchecked += finding_is_gap(finding);
        summary.errors += finding_is_mismatch(finding);
        summary.warnings += finding->severity == SEVERITY_WARNING;
        warns_of_gap |= finding->severity == SEVERITY_WARNING && finding->was_error && rules[finding->rule].is_gap;
    }
    summary.verdict = verdict_of(run, &summary, warns_of_gap);
    return summary;
}

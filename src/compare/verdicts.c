/* What types, kernels and device variables share when their differences become findings. */
#include "compare/comparison.h"

#include "text/source.h"

#include <inttypes.h>

static bool pair_applies(const FileResult *file, SidePair pair, const Subject *subject)
{
    return subject->kind == SUBJECT_TYPE || file_side(file, pair.host)->family == file_side(file, pair.device)->family;
}

bool pair_has(const FileResult *file, SidePair pair, const Subject *subject)
{
    return pair_applies(file, pair, subject) && subject->layouts[pair.host].type && subject->layouts[pair.device].type;
}

Finding *subject_finding(Comparison *comparison, const Subject *subject, Rule rule, const char *member, SidePair pair,
                         bool *made)
{
    GPtrArray *findings = comparison->file->findings;
    for (unsigned i = findings->len; i-- > 0 && ((Finding *)findings->pdata[i])->subject == subject;) {
        Finding *finding = findings->pdata[i];
        *made = false;
        if (finding->rule == rule && finding->member == intern(member) && finding->host_type)
            return finding;
    }
    Finding *finding = file_add_finding(comparison->file, rule, subject, "");
    finding->member = intern(member);
    finding->host = pair.host;
    finding->device = pair.device;
    finding->host_type = subject->layouts[pair.host].type;
    finding->device_type = subject->layouts[pair.device].type;
    *made = true;
    return finding;
}

void finding_add_digest(Finding *finding, uint64_t host, uint64_t device, uint64_t digest)
{
    /* A set, so that one more side with the same numbers changes nothing. */
    g_autoptr(GPtrArray) digests = g_ptr_array_new();
    text_capture_all(finding->digest, "(\\w+)", digests);
    strings_add_once(
        digests,
        intern_format("%08" PRIx64, (digest ^ digest >> 32 ^ host * 0x9e3779b1 ^ device * 0x85ebca6b) & UINT32_MAX));
    strings_sort(digests);
    finding->digest = strings_join(digests, "-");
}

void finding_add_pair(Finding *finding, SidePair pair, uint64_t host, uint64_t device, uint64_t digest)
{
    finding_add_value(finding, file_side(finding->file, pair.host)->name, host);
    finding_add_value(finding, file_side(finding->file, pair.device)->name, device);
    finding_add_digest(finding, host, device, digest);
}

void finding_add_mismatch(Finding *finding, const Mismatch *mismatch, const char *host, const char *device)
{
    if (!mismatch->text)
        return;
    const Difference *difference = &mismatch->difference;
    finding->host_type = mismatch->host_type;
    finding->device_type = mismatch->device_type;
    if (mismatch->rule <= RULE_SIZE) {
        finding->in_bits = difference->in_bits;
        finding_add_value(finding, host, difference->host);
        finding_add_value(finding, device, difference->device);
    }
    finding_add_digest(finding, difference->host, difference->device, mismatch->digest);
}

Finding *report_mismatch(FileResult *file, SidePair pair, Rule rule, const Mismatch *mismatch, const char *message)
{
    Finding *finding = file_add_finding(file, rule, NULL, message);
    finding->host = pair.host;
    finding->device = pair.device;
    if (mismatch)
        finding_add_mismatch(finding, mismatch, file_side(file, pair.host)->name, file_side(file, pair.device)->name);
    return finding;
}

/* Debug information gives an enumerator no line. */
Location locate_enumerator(const Type *enumeration, const char *name)
{
    Location at = enumeration->location;
    const Source *source = source_get(at.file);
    for (; source && at.line && at.line <= source_line_count(source); at.line++) {
        at.column = source_find_word(source, at.line, name);
        if (at.column)
            return at;
        if (strchr(source_code_line(source, at.line), '}'))
            break;
    }
    return enumeration->location;
}

Location locate_member(Location location, const char *path)
{
    const Source *source = source_get(location.file);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(path, "([A-Za-z_$\\x80-\\xff][\\w$\\x80-\\xff]*)", words);
    for (unsigned i = words->len; source && !location.column && i-- > 0;)
        location.column = source_find_word(source, location.line, words->pdata[i]);
    return location;
}

static void report_one_sided(FileResult *file, Subject *subject)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < file->sides->len; i++)
        if (layout_is_defined(&subject->layouts[i]))
            strings_add(names, file_side(file, i)->name, NULL);
    subject->status = STATUS_ONE_SIDED;
    if (!subject->minor && subject->kind == SUBJECT_TYPE)
        file_add_finding(file, RULE_ONE_SIDED, subject,
                         intern_format("'%s' exists only on %s", subject->name, file_describe_sides(file, names)));
}

bool settle_coverage(Comparison *comparison, Subject *subject)
{
    FileResult *file = comparison->file;
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    const char *problem = NULL;
    bool compared = false;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        const Layout *host = &subject->layouts[pair->host], *device = &subject->layouts[pair->device];
        compared |= pair_has(file, *pair, subject);
        if (!pair_applies(file, *pair, subject) || !layout_is_defined(host) || !layout_is_defined(device) ||
            (host->type && device->type))
            continue;
        problem = host->problem ? host->problem : device->problem;
        strings_add_once(unread, file_side(file, host->problem ? pair->host : pair->device)->name);
    }
    if (problem && !subject->minor)
        file_add_finding(file, compared ? RULE_PARTLY_CHECKED : RULE_UNCHECKED, subject,
                         intern_format("'%s' could not be laid out on %s: %s", subject->name,
                                       file_describe_sides(file, unread), problem));
    if (!compared && problem)
        subject->status = STATUS_UNCHECKED;
    else if (!compared)
        report_one_sided(file, subject);
    return compared;
}

static const char *join_path(const char *outer, const char *inner)
{
    if (!outer || !inner)
        return outer ? outer : inner;
    return intern_format("%s%s%s", outer, *inner == '[' ? "" : ".", inner);
}

const char *subject_path(const Subject *subject, const char *path)
{
    return path ? intern_format("%s%s%s", subject->name, *path == '[' ? "" : "::", path) : subject->name;
}

void report_enumerator(Comparison *comparison, Subject *subject, SidePair pair, const Differences *differences,
                       const char *member)
{
    Difference difference = differences->first[RULE_ENUMERATOR];
    if (!difference.found)
        return;
    const FileResult *file = comparison->file;
    bool made = false;
    Finding *finding = subject_finding(comparison, subject, RULE_ENUMERATOR, difference.enumerator, pair, &made);
    subject->status = STATUS_MISMATCH;
    /* It has no `values`, which are counts of bytes. */
    finding_add_digest(finding, difference.host, difference.device, 0);
    if (!made)
        return;
    difference.path = subject_path(subject, join_path(member, difference.path));
    finding->message = difference_describe(&difference, RULE_ENUMERATOR, file_side(file, pair.host)->name,
                                           file_side(file, pair.device)->name);
    finding->host_type = difference.enums[ROLE_HOST];
    finding->device_type = difference.enums[ROLE_DEVICE];
    if (finding->host_type->location.file)
        finding->location = locate_enumerator(finding->host_type, difference.enumerator);
}

void report_meanings(Comparison *comparison, Subject *subject, SidePair pair, const Differences *differences,
                     const char *member, Location location)
{
    static const Rule reported[] = {RULE_MEMBER_MISSING, RULE_REPRESENTATION, RULE_PARTLY_CHECKED};
    const FileResult *file = comparison->file;
    for (size_t i = 0; i < G_N_ELEMENTS(reported); i++) {
        Difference difference = differences->first[reported[i]];
        if (!difference.found)
            continue;
        const char *path = join_path(member, difference.path);
        bool made = false;
        Finding *finding = subject_finding(comparison, subject, reported[i], path, pair, &made);
        if (reported[i] != RULE_PARTLY_CHECKED && !difference.is_harmless)
            subject->status = STATUS_MISMATCH;
        /* Of several pairs of sides, one for which it does harm speaks. */
        if (!made && (difference.is_harmless || finding->severity == SEVERITY_ERROR))
            continue;
        finding->severity = difference.is_harmless ? SEVERITY_WARNING : SEVERITY_ERROR;
        difference.path = subject_path(subject, path);
        finding->message = difference_describe(&difference, reported[i], file_side(file, pair.host)->name,
                                               file_side(file, pair.device)->name);
        finding->location = locate_member(
            difference.location.file && !difference.location.system ? difference.location : location, path);
        finding->digest = intern_format("%08" PRIx64, differences->digest & UINT32_MAX);
    }
}

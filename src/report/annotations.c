#include "report/annotations.h"

#include "base/path.h"
#include "text/source.h"

/* Outside a repository, it is the current folder. */
static const char *repository_top(void)
{
    const char *here = path_real(".");
    const char *top = path_find_above(here, ".git");
    return top ? top : here;
}

static unsigned character_column(Location location)
{
    const Source *source = source_get(location.file);
    const char *line = source ? source_line(source, location.line) : "";
    size_t mark = g_str_has_prefix(line, "\xEF\xBB\xBF") ? 3 : 0;
    if (location.column <= mark || location.column > strlen(line))
        return MAX(location.column, 1);
    g_autofree char *before = g_utf8_make_valid(line + mark, (gssize)(location.column - 1 - mark));
    return (unsigned)g_utf8_strlen(before, -1) + 1;
}

RepositoryPlace place_of(Location location)
{
    if (!location.file)
        return (RepositoryPlace){0};
    const char *top = repository_top();
    const char *path = location.file;
    if (path_is_within(path, top))
        path = intern(path + strlen(top) + !g_str_equal(top, "/"));
    return (RepositoryPlace){path, MAX(location.line, 1), character_column(location)};
}

static RepositoryPlace top_of_file(const char *path)
{
    return place_of((Location){.file = path ? path_real(path) : NULL});
}

static const char *detail_line(const char *label, Location location, const char *message)
{
    RepositoryPlace place = place_of(location);
    if (!message)
        return "";
    if (!place.path)
        return intern_format("\n%s: %s", label, message);
    return intern_format("\n%s:%u: %s: %s", place.path, place.line, label, message);
}

/* The same from whichever folder the check is run. */
static const char *fingerprint_in_repository(const Finding *finding)
{
    Finding moved = *finding;
    moved.location.file = place_of(finding->location).path;
    return finding_fingerprint(&moved);
}

static void add_finding(GArray *annotations, const Finding *finding)
{
    const Cause *cause = finding->cause ? finding->cause : &(Cause){0};
    /* A service shows nothing that lies outside the repository. */
    bool own = finding->location.file && !finding->location.system;
    Annotation annotation = {
        .finding = finding,
        .rule = rules[finding->rule].name,
        .severity = finding->severity,
        .message = finding->message,
        .details =
            intern_format("%s%s%s", finding->message, detail_line("note", cause->location, cause->message),
                          detail_line("help", cause->help_location, finding->help ? finding->help : cause->help)),
        .place = own ? place_of(finding->location) : top_of_file(finding->files->len ? finding->files->pdata[0] : NULL),
        .fingerprint = fingerprint_in_repository(finding),
    };
    g_array_append_val(annotations, annotation);
}

static void add_failure(GArray *annotations, const char *path, const char *message, const char *advice)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, message, -1);
    Annotation annotation = {
        .rule = rules[RULE_UNCHECKED].name,
        .severity = SEVERITY_ERROR,
        .message = message,
        .details = intern_format("%s%s", message, detail_line("help", (Location){0}, advice)),
        .place = top_of_file(path),
        .fingerprint = intern(sum),
    };
    g_array_append_val(annotations, annotation);
}

static void add_failures(GArray *annotations, const Run *run)
{
    FOR_EACH (const char, message, run->errors)
        add_failure(annotations, NULL, message, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        if (file->error)
            add_failure(annotations, file->path, file->error, NULL);
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status == SIDE_FAILED)
                add_failure(annotations, file->path,
                            intern_format("cannot check '%s' on %s: %s", file->path, side->name, side->reason),
                            side->advice);
    }
}

/* Two lambdas of one file, or one type built in two ways, share a fingerprint, and a service would merge them. */
static void tell_apart(GArray *annotations)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Annotation, annotation, annotations) {
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, annotation->fingerprint)) + 1;
        g_hash_table_insert(counts, (void *)annotation->fingerprint, GUINT_TO_POINTER(count));
        if (count > 1)
            annotation->fingerprint = intern_format("%s:%u", annotation->fingerprint, count);
    }
}

GArray *run_annotations(const Run *run)
{
    GArray *annotations = g_array_new(false, false, sizeof(Annotation));
    add_failures(annotations, run);
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++)
        FOR_EACH (const Finding, finding, run->findings)
            if (finding->severity == severity)
                add_finding(annotations, finding);
    tell_apart(annotations);
    return annotations;
}

GPtrArray *run_remarks(const Run *run)
{
    GPtrArray *remarks = g_ptr_array_copy(run->notes, NULL, NULL);
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status == SIDE_SKIPPED)
                strings_add_once(remarks, intern_format("%s skipped: %s", side->name, side->reason));
    if (run->suppressed)
        strings_add(remarks, intern_format("%u finding%s suppressed", run->suppressed, plural(run->suppressed)), NULL);
    return remarks;
}

void append_document(GString *out, json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(1));
    g_string_append_c(g_string_append(out, text), '\n');
    free(text);
    json_decref(value);
}

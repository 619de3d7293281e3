#include "fix/trial.h"

#include "base/path.h"
#include "fix/includers.h"

/* When the batch brings a new finding, so many proposals at most are tried alone. */
enum { MOST_SINGLE_TRIALS = 8 };

/* A generator says so in one of a file's first comments. */
enum { HEADING_COMMENTS = 30 };
#define GENERATED_NOTICE                                                                                             \
    "(?i)@generated|\\bdo not (edit|modify)\\b(?! (this|the) (struct|order|value|layout))|\\b(auto-?|automatically " \
    ")generated (file|by|from)\\b|\\bfile (is|was) (auto-?|automatically )?generated\\b|\\A\\W*generated (by|from)\\b"

/* The findings of one cause, and all that they propose. */
typedef struct {
    GPtrArray *findings;
    GArray *edits;
    const char *refusal; /* why it is not applied, or NULL */
} Proposal;

static void proposal_free(void *data)
{
    Proposal *proposal = data;
    g_ptr_array_unref(proposal->findings);
    g_array_unref(proposal->edits);
    g_free(proposal);
}

/* The build would write such a file again, and the fix would be lost. */
static bool is_generated(const Project *project, const char *file)
{
    const Source *source = source_get(file);
    for (unsigned i = 0; source && i < MIN(source->comments->len, HEADING_COMMENTS); i++)
        if (text_matches(token_text(g_array_index(source->comments, Token, i)), GENERATED_NOTICE))
            return true;
    if (path_exists(intern_format("%s.in", file)))
        return true;
    /* The tree leaves out what git ignores, and what lies in a build's folder. */
    return project && path_is_within(file, project->tree->root) &&
           !strings_contain(g_hash_table_lookup(project->tree->by_name, path_name(tree_place(project->tree, file))),
                            tree_place(project->tree, file)) &&
           tree_is_code(file);
}

static void add_finding(Proposal *proposal, Finding *finding, const Project *project, const char *root)
{
    g_ptr_array_add(proposal->findings, finding);
    FOR_EACH_VALUE (const Splice, edit, finding->cause->edits) {
        g_array_append_val(proposal->edits, *edit);
        if (!path_is_within(edit->file, root))
            proposal->refusal = intern_format("it would change '%s', which is outside the project", edit->file);
        else if (is_generated(project, edit->file))
            proposal->refusal = intern_format("it would change '%s', which is generated; change what that is made from",
                                              path_relative(edit->file));
    }
}

static GPtrArray *collect_proposals(const Run *run, const Project *project, const char *root)
{
    GPtrArray *proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, run->findings) {
        if (!finding->cause || (finding->severity != SEVERITY_ERROR && !finding->cause->edits))
            continue;
        Proposal *proposal = g_hash_table_lookup(known, finding->cause->key);
        if (!proposal) {
            proposal = g_new(Proposal, 1);
            *proposal = (Proposal){g_ptr_array_new(), g_array_new(false, false, sizeof(Splice)), NULL};
            g_hash_table_insert(known, (void *)finding->cause->key, proposal);
            g_ptr_array_add(proposals, proposal);
        }
        add_finding(proposal, finding, project, root);
    }
    FOR_EACH (Proposal, proposal, proposals)
        if (!proposal->edits->len)
            proposal->refusal = ((const Finding *)proposal->findings->pdata[0])->cause->kind
                                    ? "no change to the source is sure to keep its meaning, range and precision"
                                    : "its cause is not known";
    return proposals;
}

static GPtrArray *rewrite_for(const GPtrArray *proposals)
{
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(Splice));
    FOR_EACH (const Proposal, proposal, proposals)
        if (!proposal->refusal)
            g_array_append_vals(edits, proposal->edits->data, proposal->edits->len);
    return rewrites_from_edits(edits);
}

typedef struct {
    const Settings *settings;
    Project *project; /* or NULL */
    const Plan *plan;
    const Run *run;
    bool *errors_left; /* after the last trial */
} Original;

static const char *new_failure(const FileResult *before, const FileResult *after)
{
    for (unsigned i = 0; i < MIN(before->sides->len, after->sides->len); i++)
        if (file_side(before, i)->status == SIDE_OK &&
            (file_side(after, i)->status != SIDE_OK ||
             (file_side(after, i)->body_error && !file_side(before, i)->body_error)))
            return intern_format("with the change, '%s' does not compile on %s", before->path,
                                 file_side(before, i)->name);
    return NULL;
}

/* One struct may fill blocks of one name and of two layouts, so a name does not show that one of them was right. */
static const char *newly_wrong_block(const Run *before, const Run *after, const Mirror *mirror)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, before->files)
        FOR_EACH_VALUE (const Crossing, was, file->crossings)
            if (was->kind == CROSSING_BLOCK && was->status == CROSSING_MATCH && was->kernel) {
                const char *shader = path_real(was->kernel);
                g_hash_table_insert(matched, (void *)intern_format("%s %s", shader, was->variable), (void *)was);
                g_hash_table_insert(
                    matched,
                    (void *)intern_format("%s %s", path_real(path_join(mirror->folder, shader)), was->variable),
                    (void *)was);
            }
    FOR_EACH (const FileResult, file, after->files) {
        FOR_EACH_VALUE (const Crossing, is, file->crossings) {
            if (is->kind != CROSSING_BLOCK || is->status != CROSSING_MISMATCH || !is->kernel)
                continue;
            const Crossing *was =
                g_hash_table_lookup(matched, intern_format("%s %s", path_real(is->kernel), is->variable));
            if (was)
                return intern_format("with the change, '%s' of '%s' no longer matches", was->variable, was->kernel);
        }
    }
    return NULL;
}

/* What the edits have made worse, or NULL. A type that differed may still do so, for another cause. */
static const char *harm_done(const Run *before, const Run *after, GHashTable *differed)
{
    FOR_EACH (const FileResult, edited, after->files) {
        FOR_EACH (const FileResult, file, before->files) {
            if (file->path == edited->path && new_failure(file, edited))
                return new_failure(file, edited);
        }
    }
    FOR_EACH (const Finding, finding, after->findings) {
        if (finding->severity == SEVERITY_NOTE)
            continue;
        bool known = finding->severity == SEVERITY_ERROR && g_hash_table_contains(differed, finding->name);
        FOR_EACH (const Finding, earlier, before->findings)
            known |= earlier->rule == finding->rule && earlier->name == finding->name;
        if (!known && (finding->severity == SEVERITY_ERROR || finding->rule != RULE_PARAMETER_LIMIT))
            return intern_format("the change brings a new finding: %s", finding->message);
    }
    return NULL;
}

/* Paths and lines in a cause's words have moved in the copy. */
static const char *gist_of(const Cause *cause)
{
    return intern_format("%s %s", cause_kind_names[cause->kind],
                         cause->location.file ? source_line(source_get(cause->location.file), cause->location.line)
                                              : "");
}

static const char *remainder_of(const Proposal *proposal, const Run *after)
{
    FOR_EACH (const Finding, finding, proposal->findings)
        FOR_EACH (const Finding, left, after->findings)
            if (left->name == finding->name && left->severity <= finding->severity && left->cause &&
                (!left->cause->kind || gist_of(left->cause) == gist_of(finding->cause)))
                return intern_format("the proposed change is not enough: %s", left->message);
    return NULL;
}

/* Refuses the proposals that leave their findings. Gives the harm that the batch did, or NULL. */
static const char *try_batch(Original original, const GPtrArray *proposals, bool *settled, GError **error)
{
    g_autoptr(GPtrArray) rewrites = rewrite_for(proposals);
    *settled = true;
    if (!rewrites->len)
        return NULL;
    g_autoptr(Mirror) mirror = mirror_new(rewrites, error);
    g_autoptr(Run) after = mirror ? mirror_check(mirror, original.settings, original.plan, original.run, error) : NULL;
    if (!after)
        return NULL;
    g_autoptr(GHashTable) differed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, original.run->files)
        FOR_EACH (const Subject, subject, file->subjects)
            if (subject->status == STATUS_MISMATCH)
                g_hash_table_add(differed, (void *)subject->name);
    *original.errors_left = run_summarize(after).errors > 0;
    const char *harm = harm_done(original.run, after, differed);
    if (!harm)
        harm = newly_wrong_block(original.run, after, mirror);
    if (!harm)
        harm = includers_find_harm(original.settings, original.project, mirror, error);
    if (harm)
        return harm;
    FOR_EACH (Proposal, proposal, proposals) {
        if (!proposal->refusal) {
            proposal->refusal = remainder_of(proposal, after);
            *settled &= !proposal->refusal;
        }
    }
    return NULL;
}

static void refuse_all(const GPtrArray *proposals, const char *reason)
{
    FOR_EACH (Proposal, proposal, proposals)
        if (!proposal->refusal)
            proposal->refusal = reason;
}

static void try_each(Original original, const GPtrArray *proposals, const char *harm, GError **error)
{
    unsigned open = 0, tried = 0;
    FOR_EACH (const Proposal, proposal, proposals)
        open += !proposal->refusal;
    FOR_EACH (Proposal, proposal, proposals) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        bool settled = false;
        g_ptr_array_add(alone, proposal);
        if (proposal->refusal || *error)
            continue;
        const char *own_harm =
            open > 1 && tried++ < MOST_SINGLE_TRIALS ? try_batch(original, alone, &settled, error) : harm;
        if (own_harm)
            proposal->refusal = own_harm;
    }
}

GPtrArray *fixes_verify(const Settings *settings, Project *project, const Plan *plan, Run *run, const char *root,
                        GError **error)
{
    bool errors_left = false;
    Original original = {
        .settings = settings, .project = project, .plan = plan, .run = run, .errors_left = &errors_left};
    g_autoptr(GPtrArray) proposals = collect_proposals(run, project, root);
    /* Whatever is kept has been checked together, in the last batch. */
    bool settled = false, tried_alone = false;
    while (!settled && !*error) {
        const char *harm = try_batch(original, proposals, &settled, error);
        if (harm && !tried_alone)
            try_each(original, proposals, harm, error);
        else if (harm)
            refuse_all(proposals, harm);
        settled &= !harm;
        tried_alone |= harm != NULL;
    }
    if (*error)
        return NULL;
    unsigned kept = 0;
    FOR_EACH (const Proposal, proposal, proposals)
        errors_left |= proposal->refusal != NULL;
    FOR_EACH (const Proposal, proposal, proposals) {
        const Finding *first = proposal->findings->pdata[0];
        if (proposal->refusal)
            strings_add_once(run->notes, intern_format("no safe fix for '%s': %s", first->name, proposal->refusal));
        FOR_EACH (Finding, finding, proposal->findings)
            finding->cause->checked = true;
        kept += !proposal->refusal;
    }
    if (kept)
        strings_add(run->notes,
                    intern_format("the fix of %u cause%s was checked: with it, %s", kept, plural(kept),
                                  errors_left ? "other mismatches remain" : "all sides agree"),
                    NULL);
    return rewrite_for(proposals);
}

#include "plan/cover.h"

#include "base/hash.h"
#include "base/path.h"
#include "jobs/progress.h"
#include "side/c/preprocess.h"

/* Each view costs a compile, and each failure some scans. */
enum { MOST_VIEWS = 16, MOST_FAILURES = 4 };

static void candidate_clear(void *data)
{
    g_hash_table_unref(((Candidate *)data)->headers);
}

Cover *cover_new(const char *goal)
{
    Cover *cover = g_new(Cover, 1);
    *cover = (Cover){goal, .candidates = g_array_new(false, false, sizeof(Candidate)), .chosen = g_ptr_array_new(),
                     .warnings = warnings_new(), .remarks = warnings_new()};
    g_array_set_clear_func(cover->candidates, candidate_clear);
    return cover;
}

void cover_free(Cover *cover)
{
    g_array_unref(cover->candidates);
    g_ptr_array_unref(cover->chosen);
    g_array_unref(cover->warnings);
    g_array_unref(cover->remarks);
    g_free(cover);
}

/* NULL if the candidate adds nothing about that header. One whose preprocessor failed is like no other. */
static void *key_of(const Cover *cover, const Candidate *candidate, const char *header)
{
    GHashTable *keys = candidate->includer->keys;
    if (!keys)
        return hash_key(hash_join((uintptr_t)candidate->includer, (uintptr_t)header));
    if (cover->goal && !g_hash_table_contains(keys, cover->goal))
        return NULL;
    void *key = g_hash_table_lookup(keys, header);
    return !key && header == cover->goal ? hash_key(hash_text(header)) : key;
}

/* How many of its headers it shows in a way that is not yet covered. */
static unsigned gain_of(const Cover *cover, const Candidate *candidate, GHashTable *covered)
{
    unsigned gain = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, candidate->headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);) {
        void *key = key_of(cover, candidate, header);
        gain += key && !g_hash_table_contains(covered, key);
    }
    return gain;
}

/* `covered` holds keys, and the headers that any view reads. */
static void choose(Cover *cover, Candidate *candidate, GHashTable *covered)
{
    g_ptr_array_add(cover->chosen, candidate);
    candidate->includer->chosen = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, candidate->headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);) {
        if (key_of(cover, candidate, header)) {
            g_hash_table_add(covered, key_of(cover, candidate, header));
            g_hash_table_add(covered, header);
        }
    }
}

static bool is_better(const Candidate *candidate, const Candidate *best)
{
    if (candidate->includer->chosen != best->includer->chosen)
        return candidate->includer->chosen;
    if (candidate->includer->incomplete != best->includer->incomplete)
        return best->includer->incomplete;
    return candidate->nearness > best->nearness;
}

static Candidate *best_candidate(const Cover *cover, GHashTable *covered)
{
    Candidate *best = NULL;
    unsigned best_gain = 0;
    FOR_EACH_VALUE (Candidate, candidate, cover->candidates) {
        if (candidate->attempt)
            continue;
        unsigned gain = candidate->tied ? UINT_MAX : gain_of(cover, candidate, covered);
        if (gain > best_gain || (best && gain == best_gain && is_better(candidate, best))) {
            best = candidate;
            best_gain = gain;
        }
    }
    return best;
}

/* The text shows what a device may read. Before that is held against anyone, its preprocessor says what it does read.
 */
static bool device_reads(const Cover *cover, const char *header)
{
    if (!cover->device || reach_is_certain(cover->reach, header))
        return true;
    g_auto(HeaderDigests) preprocessed = {0};
    return !view_preprocess(cover->device, &preprocessed) || g_hash_table_contains(preprocessed.digests, header);
}

typedef enum { LOSES_NOTHING, LOSES_A_VIEW, LOSES_A_HEADER } Loss;

static Loss loss_without(const Cover *cover, const Candidate *candidate, GHashTable *covered)
{
    Loss loss = LOSES_NOTHING;
    GHashTableIter each;
    g_hash_table_iter_init(&each, candidate->headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);) {
        void *key = key_of(cover, candidate, header);
        if (key && !g_hash_table_contains(covered, key) && device_reads(cover, header))
            loss = MAX(loss, g_hash_table_contains(covered, header) ? LOSES_A_VIEW : LOSES_A_HEADER);
    }
    return loss;
}

static void warn(Cover *cover, const Candidate *candidate, const char *message)
{
    warnings_add(cover->warnings, candidate->includer->source->file, 1, message);
}

static void settle_failure(Cover *cover, Candidate *candidate, GHashTable *covered)
{
    Loss loss = loss_without(cover, candidate, covered);
    if (loss == LOSES_A_HEADER && !cover->goal)
        choose(cover, candidate, covered);
    else if (loss != LOSES_NOTHING)
        warn(cover, candidate,
             intern_format("the headers were not checked as this source includes them, where they do not compile: %s",
                           text_capture(candidate->attempt->errors, "\\A(.*)")));
}

void cover_choose(Cover *cover, GPtrArray *untried)
{
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_ptr_array_set_size(cover->chosen, 0);
    g_array_set_size(cover->warnings, 0);
    FOR_EACH_VALUE (Candidate, candidate, cover->candidates)
        candidate->attempt = NULL;
    bool settled = true;
    Candidate *next = NULL;
    while ((next = best_candidate(cover, covered)) && cover->chosen->len < MOST_VIEWS &&
           failures->len < MOST_FAILURES) {
        TextTry *attempt = includer_next_try(next->includer, next->headers, next->tied);
        next->attempt = attempt;
        settled &= attempt->tried;
        if (!attempt->tried && !g_ptr_array_find(untried, attempt, NULL))
            g_ptr_array_add(untried, attempt);
        bool is_whole = attempt->kind == TEXT_WHOLE && !attempt->errors;
        if (next->tied && !is_whole)
            warn(cover, next,
                 "this source names a kernel but does not compile, so its own types and launches were not checked; "
                 "give its flags with -p or in " CONFIG_NAME);
        if (attempt->errors)
            g_ptr_array_add(failures, next);
        else if (is_whole || gain_of(cover, next, covered))
            choose(cover, next, covered);
    }
    if (!settled)
        return;
    FOR_EACH (Candidate, failure, failures)
        settle_failure(cover, failure, covered);
    while ((next = best_candidate(cover, covered))) {
        next->attempt = includer_next_try(next->includer, next->headers, next->tied);
        if (next->tied || loss_without(cover, next, covered) != LOSES_NOTHING) {
            warn(cover, next,
                 intern_format("the headers were not checked as this source includes them: the limit of %d ways to "
                               "include them, or of %d that do not compile, was reached",
                               MOST_VIEWS, MOST_FAILURES));
            return;
        }
    }
}

static void try(void *data, void *selection)
{
    TextTry *attempt = data;
    progress_begin_step(intern_format("scanning %s", path_name(attempt->includer->source->file)));
    text_try_run(attempt, selection);
    progress_end_step();
}

void covers_settle(const Planner *planner, const GPtrArray *covers)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) includers = g_ptr_array_new();
    FOR_EACH (const Cover, cover, covers)
        FOR_EACH_VALUE (const Candidate, candidate, cover->candidates)
            if (!candidate->includer->keys && g_hash_table_add(seen, candidate->includer))
                g_ptr_array_add(includers, candidate->includer);
    includers_preprocess(includers);

    /* Each round takes it that what is untried compiles, so the choice does not depend on which scan ends first. */
    for (;;) {
        g_autoptr(GPtrArray) untried = g_ptr_array_new();
        FOR_EACH (Cover, cover, covers)
            cover_choose(cover, untried);
        if (!untried->len || planner->settings->task == TASK_PLAN)
            return;
        progress_expect(untried->len, false);
        parallel_each(untried, process_jobs(), try, (void *)&planner->settings->selection);
    }
}

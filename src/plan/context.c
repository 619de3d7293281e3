#include "plan/context.h"

#include "base/path.h"
#include "plan/encounter.h"
#include "project/kernels.h"
#include "project/outline.h"

/* A try costs a scan, and a context a compile. */
enum { MOST_CONTEXTS = 16, MOST_FAILURES = 4, MOST_ROUNDS = 4, SAME_TARGET = 1000 };

typedef struct {
    const Compilation *source;
    unsigned nearness;
    GHashTable *headers; /* the shared ones in which it has a say */
    bool tied;
    bool tried;
} Candidate;

typedef struct {
    const Inquiry *inquiry;
    GArray *candidates;
    GHashTable *covered; /* the keys of encounters, and the files that have been read */
    GArray *contexts;
} Choice;

static void candidate_clear(void *data)
{
    g_hash_table_unref(((Candidate *)data)->headers);
}

static unsigned nearness(const Compilation *a, const Compilation *b)
{
    unsigned folders = 0;
    for (size_t i = 0; a->file[i] && a->file[i] == b->file[i]; i++)
        folders += a->file[i] == '/';
    return a->target && b->target ? (a->target == b->target) * SAME_TARGET : folders;
}

static GPtrArray *nearer_than(const Compilation *source, const Compilation *other, const GPtrArray *sources)
{
    GPtrArray *nearer = g_ptr_array_new();
    unsigned bar = nearness(source, other);
    FOR_EACH (const Compilation, rival, sources)
        if (nearness(source, rival) > bar)
            g_ptr_array_add(nearer, (void *)compilation_reach(rival));
    return nearer;
}

static bool any_reaches(const GPtrArray *reaches, const char *file)
{
    FOR_EACH (const Reach, reach, reaches)
        if (reach_has(reach, file))
            return true;
    return false;
}

/* Two programs may build one header in two ways. A host and a device source are taken for parts of different programs
 * if each has a nearer partner that includes the header: in its own target, or else in a nearer folder. */
GHashTable *inquiry_headers(const Inquiry *inquiry, const Compilation *source)
{
    const Compilation *device = inquiry->device;
    g_autoptr(GPtrArray) devices = device ? nearer_than(source, device, inquiry->project->devices) : NULL;
    g_autoptr(GPtrArray) hosts = device && devices->len ? nearer_than(device, source, inquiry->project->hosts) : NULL;
    GHashTable *headers = g_hash_table_new(NULL, NULL);
    const Reach *reach = compilation_reach(source);
    const char *goal = inquiry->shared.goal;
    if (goal && (!reach_has(reach, goal) || (any_reaches(devices, goal) && any_reaches(hosts, goal))))
        return headers;
    FOR_EACH (char, file, reach->files)
        if (g_hash_table_contains(inquiry->shared.files, file) &&
            (goal || !any_reaches(devices, file) || !any_reaches(hosts, file)))
            g_hash_table_add(headers, file);
    return headers;
}

/* Whether a file that only the host reads declares a name that one of the device's own does. `among` may narrow the
 * host's files. */
static bool declares_twin(const Compilation *host, const Compilation *device, GHashTable *among)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    const Reach *hosts = compilation_reach(host), *devices = compilation_reach(device);
    FOR_EACH (const char, file, devices->files)
        FOR_EACH_VALUE (const Declaration, declaration, reach_has(hosts, file) ? NULL : outline_get(file)->declarations)
            if (!declaration->is_function)
                g_hash_table_add(names, (void *)declaration->name);
    FOR_EACH (const char, file, hosts->files)
        FOR_EACH_VALUE (const Declaration, declaration,
                        reach_has(devices, file) || (among && !g_hash_table_contains(among, file))
                            ? NULL
                            : outline_get(file)->declarations)
            if (!declaration->is_function && g_hash_table_contains(names, declaration->name))
                return true;
    return false;
}

bool host_is_tied(const Project *project, const Compilation *host, const Compilation *device)
{
    if (!source_names_kernel(host->file, device->file) ||
        !(source_launches(host->file) || declares_twin(host, device, NULL)))
        return false;
    /* Samples often give their kernels one name. */
    FOR_EACH (const Compilation, rival, project->devices)
        if (nearness(host, rival) > nearness(host, device) && source_names_kernel(host->file, rival->file))
            return false;
    return true;
}

static void note_ambiguities(const Inquiry *inquiry, const Compilation *source)
{
    FOR_EACH (const Include, include, compilation_reach(source)->includes)
        FOR_EACH (const char, candidate, include->candidates)
            if (g_hash_table_contains(inquiry->shared.files, candidate) &&
                !g_hash_table_contains(inquiry->shared.files, include->includer) &&
                !reach_has(compilation_reach(source), candidate))
                warnings_add(inquiry->warnings, include->includer, include->directive->line,
                             intern_format("the header was not checked as this file includes it: %s",
                                           include_ambiguity(include, inquiry->project->tree->root)));
}

static void add_candidate(Choice *choice, const Compilation *source)
{
    const Inquiry *inquiry = choice->inquiry;
    Candidate candidate = {
        source, inquiry->device ? nearness(source, inquiry->device) : 0, inquiry_headers(inquiry, source),
        .tied = inquiry->device && !inquiry->shared.goal && host_is_tied(inquiry->project, source, inquiry->device)};
    note_ambiguities(inquiry, source);
    if (candidate.tied || g_hash_table_size(candidate.headers))
        g_array_append_val(choice->candidates, candidate);
    else
        candidate_clear(&candidate);
}

/* How many of its headers it would show in a new state. */
static unsigned gain_of(const Choice *choice, const Candidate *candidate)
{
    unsigned gain = 0;
    FOR_EACH_VALUE (const Encounter, encounter, encounters_of(candidate->source))
        gain += g_hash_table_contains(candidate->headers, encounter->file) &&
                !g_hash_table_contains(choice->covered, encounter->key) &&
                !g_hash_table_contains(choice->covered, encounter->typed);
    return gain;
}

static Candidate *best_candidate(const Choice *choice)
{
    Candidate *best = NULL;
    unsigned best_gain = 0;
    FOR_EACH_VALUE (Candidate, candidate, choice->candidates) {
        unsigned gain = candidate->tried ? 0 : candidate->tied ? UINT_MAX : gain_of(choice, candidate);
        if (gain > best_gain || (best && gain == best_gain && candidate->nearness > best->nearness)) {
            best = candidate;
            best_gain = gain;
        }
    }
    return best;
}

/* If a shared header was read, what it includes is settled too: a branch that it left out is left out for all. */
static void cover(Choice *choice, const Candidate *candidate, GHashTable *read, bool with_types)
{
    const GArray *encounters = encounters_of(candidate->source);
    g_autofree bool *settled = g_new0(bool, encounters->len);
    for (unsigned i = 0; i < encounters->len; i++) {
        const Encounter *encounter = &g_array_index(encounters, Encounter, i);
        bool was_read = g_hash_table_contains(read, encounter->file);
        settled[i] =
            settled[encounter->parent] || (was_read && g_hash_table_contains(candidate->headers, encounter->file));
        if (settled[i])
            g_hash_table_add(choice->covered, with_types ? encounter->typed : encounter->key);
        if (was_read)
            g_hash_table_add(choice->covered, (void *)encounter->file);
    }
}

typedef struct {
    Context context;
    const char *errors;
    bool bare;
    GHashTable *read;
    const Candidate *candidate;
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    g_clear_pointer(&attempt->read, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

/* The tries for one source. */
typedef struct {
    const Inquiry *inquiry;
    const Candidate *candidate;
    Shared shared;
    GPtrArray *tried;  /* excerpts */
    GPtrArray *wanted; /* the names that their errors quote */
    Attempt best;      /* the one that compiles, or else the one that best shows why none does */
} Ladder;

/* True if it compiles. */
static bool try_text(Ladder *ladder, const char *excerpt, bool telling)
{
    const Compilation *source = ladder->candidate->source;
    if ((!excerpt && !reach_is_complete(compilation_reach(source))) || g_ptr_array_find(ladder->tried, excerpt, NULL))
        return false;
    g_ptr_array_add(ladder->tried, (void *)excerpt);
    g_auto(Attempt) attempt = {
        {source, excerpt}, NULL, excerpt && !ladder->wanted->len, g_hash_table_new(NULL, NULL), ladder->candidate};
    attempt.errors = ladder->inquiry->trial(attempt.context, attempt.read, ladder->inquiry->data);
    g_autoptr(GPtrArray) quoted = g_ptr_array_new();
    text_capture_all(excerpt ? attempt.errors : NULL, "'[^'\\n]*?(\\w+)'", quoted);
    FOR_EACH (const char, name, quoted)
        strings_add_once(ladder->wanted, name);
    if (!attempt.errors || telling) {
        attempt_clear(&ladder->best);
        ladder->best = attempt;
        attempt.read = NULL;
    }
    return !attempt.errors;
}

/* What one round brings in may want more. */
static bool try_excerpts(Ladder *ladder, ExcerptKind kind)
{
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        const char *excerpt = excerpt_write(ladder->candidate->source, ladder->shared, kind, ladder->wanted);
        if (g_ptr_array_find(ladder->tried, excerpt, NULL))
            return false;
        if (try_text(ladder, excerpt, kind == EXCERPT_HEADERS))
            return true;
    }
    return false;
}

/* Tries ever more of the source, until it compiles or a file is missing. */
static Attempt try_source(const Inquiry *inquiry, const Candidate *candidate, GHashTable *headers)
{
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    Ladder ladder = {inquiry, candidate, {headers, inquiry->shared.goal}, tried, .wanted = wanted};
    if ((candidate->tied && try_text(&ladder, NULL, false)) || try_excerpts(&ladder, EXCERPT_HEADERS) ||
        text_matches(ladder.best.errors, "file not found"))
        return ladder.best;
    /* The build is known to compile a listed source, so it is libclang that may be wrong about that. */
    if (!try_text(&ladder, NULL, candidate->source->listed) && !try_excerpts(&ladder, EXCERPT_DECLARATIONS))
        try_excerpts(&ladder, EXCERPT_LIBRARIES);
    return ladder.best;
}

static bool fails_in_others(const Attempt *attempt, const Inquiry *inquiry)
{
    const char *file = text_capture(attempt->errors, "\\A(/.+?):\\d+");
    return file && !g_hash_table_contains(inquiry->shared.files, path_real(file));
}

/* With the headers of the other device sources, the excerpt is the same for all of them, and is compiled once. */
static Attempt try_widely(const Inquiry *inquiry, const Candidate *candidate)
{
    g_autoptr(GHashTable) wide = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, file, inquiry->others ? compilation_reach(candidate->source)->files : NULL)
        if (g_hash_table_contains(candidate->headers, file) ||
            (g_hash_table_contains(inquiry->others, file) && !g_hash_table_contains(inquiry->shared.files, file)))
            g_hash_table_add(wide, file);
    if (g_hash_table_size(wide) > g_hash_table_size(candidate->headers) &&
        !declares_twin(candidate->source, inquiry->device, wide)) {
        Attempt attempt = try_source(inquiry, candidate, wide);
        if (!fails_in_others(&attempt, inquiry))
            return attempt;
        attempt_clear(&attempt);
    }
    return try_source(inquiry, candidate, candidate->headers);
}

static bool reads_any(GHashTable *read, GHashTable *headers, GHashTable *except)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, headers);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        if (g_hash_table_contains(read, file) && !g_hash_table_contains(except, file))
            return true;
    return false;
}

static void try_candidate(Choice *choice, Candidate *candidate, GArray *failures)
{
    const Inquiry *inquiry = choice->inquiry;
    g_auto(Attempt) attempt = try_widely(inquiry, candidate);
    unsigned gain = gain_of(choice, candidate);
    candidate->tried = true;
    if (candidate->tied && attempt.context.excerpt)
        warnings_add(inquiry->warnings, candidate->source->file, 1,
                     "this source names a kernel but does not compile, so its own types and launches were not checked; "
                     "give its flags with -p or in .kabicheck.yaml");
    if (attempt.errors) {
        g_array_append_val(failures, attempt);
        attempt.read = NULL;
    } else if (!inquiry->shared.goal || g_hash_table_contains(attempt.read, inquiry->shared.goal)) {
        cover(choice, candidate, attempt.read, !attempt.bare);
        if (gain_of(choice, candidate) < gain || (candidate->tied && !attempt.context.excerpt))
            g_array_append_val(choice->contexts, attempt.context);
    }
}

static void settle_failure(Choice *choice, const Attempt *failure)
{
    const Candidate *candidate = failure->candidate;
    const char *goal = choice->inquiry->shared.goal;
    if (goal ? !g_hash_table_contains(choice->covered, goal)
             : reads_any(failure->read, candidate->headers, choice->covered)) {
        g_array_append_val(choice->contexts, failure->context);
        cover(choice, candidate, failure->read, false);
    } else if (gain_of(choice, candidate)) {
        warnings_add(
            choice->inquiry->warnings, candidate->source->file, 1,
            intern_format("the headers were not checked as this source includes them, where they do not compile: %s",
                          text_capture(failure->errors, "\\A(.*)")));
    }
}

GArray *contexts_choose(const Inquiry *inquiry, const GPtrArray *candidates)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Candidate));
    g_autoptr(GArray) failures = g_array_new(false, false, sizeof(Attempt));
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(all, candidate_clear);
    g_array_set_clear_func(failures, (GDestroyNotify)attempt_clear);
    Choice choice = {inquiry, all, covered, g_array_new(false, false, sizeof(Context))};
    FOR_EACH (const Compilation, source, candidates)
        add_candidate(&choice, source);
    Candidate *next = NULL;
    while ((next = best_candidate(&choice)) && choice.contexts->len < MOST_CONTEXTS && failures->len < MOST_FAILURES)
        try_candidate(&choice, next, failures);
    FOR_EACH_VALUE (const Attempt, failure, failures)
        settle_failure(&choice, failure);
    if ((next = best_candidate(&choice)))
        warnings_add(
            inquiry->warnings, next->source->file, 1,
            intern_format(
                "the headers were not checked as this source includes them: the limit of %d contexts, or of %d "
                "that do not compile, was reached",
                MOST_CONTEXTS, MOST_FAILURES));
    return choice.contexts;
}

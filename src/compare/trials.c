#include "compare/trials.h"

#include "compare/buffers.h"
#include "compare/mismatch.h"

static void trial_free(void *data)
{
    g_array_unref(((Trial *)data)->judgements);
    g_free(data);
}

typedef struct {
    const Call *call;
    GPtrArray *trials;
    GHashTable *by_identity;
} TrialListing;

static void add_judgement(TrialListing *listing, int64_t buffer, Judgement judgement)
{
    const Handle *handle = judgement.recipient->handle;
    const char *kernel = handle ? handle->name : NULL;
    char *identity =
        g_strdup_printf("%p %p %d", (const void *)kernel, (const void *)judgement.recipient->passed, (int)buffer);
    Trial *trial = g_hash_table_lookup(listing->by_identity, identity);
    if (!trial) {
        trial = g_new(Trial, 1);
        *trial = (Trial){listing->call, kernel, buffer, .judgements = g_array_new(false, false, sizeof(Judgement))};
        g_array_set_clear_func(trial->judgements, (GDestroyNotify)judgement_clear);
        g_ptr_array_add(listing->trials, trial);
    }
    g_hash_table_insert(listing->by_identity, identity, trial);
    g_array_append_val(trial->judgements, judgement);
}

static void add_definition(TrialListing *listing, const Recipient *recipient, const Definition *definition)
{
    Judgement judgement = arguments_judge(recipient, definition);
    add_judgement(listing, NOT_CONSTANT, judgement);
    if (judgement.faults->len || (recipient->kind != CALL_ARGUMENT && recipient->kind != CALL_ARRAY))
        return;
    int64_t last = NOT_CONSTANT;
    FOR_EACH_VALUE (const Argument, argument, recipient->arguments) {
        /* A typed pointer has been compared with all that it points to. */
        bool is_typed = recipient->runtime != RUNTIME_OPENCL && argument->type &&
                        type_resolve(argument->type)->kind == TYPE_POINTER &&
                        type_is_record(type_resolve(argument->type)->target);
        if (argument->index != last && !is_typed && argument->kind != ARGUMENT_NULL &&
            buffer_crosses(recipient, definition, argument->index))
            add_judgement(listing, argument->index,
                          buffer_judge(listing->call, recipient, definition, argument->index));
        last = argument->index;
    }
}

static int by_kernel(const void *a, const void *b)
{
    return g_strcmp0((*(const Trial *const *)a)->kernel, (*(const Trial *const *)b)->kernel);
}

GPtrArray *trials_of(const Call *call, const GPtrArray *recipients)
{
    g_autoptr(GHashTable) by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TrialListing listing = {call, g_ptr_array_new_with_free_func(trial_free), by_identity};
    FOR_EACH (const Recipient, recipient, recipients) {
        const Handle *handle = recipient->handle;
        Problem problem = handle && !handle->definitions->len ? handle->problem : recipient->problem;
        if (handle && !problem.reason) {
            FOR_EACH_VALUE (const Definition, definition, handle->definitions)
                add_definition(&listing, recipient, definition);
            problem = handle->problem;
        }
        if (problem.reason)
            add_judgement(&listing, NOT_CONSTANT, (Judgement){recipient, .problem = problem});
    }
    g_ptr_array_sort(listing.trials, by_kernel);
    return listing.trials;
}

static Outcome outcome_of(const Judgement *judgement)
{
    if (judgement->faults && judgement->faults->len)
        return OUTCOME_DIFFERS;
    return judgement->problem.reason ? OUTCOME_UNKNOWN : OUTCOME_AGREES;
}

/* One parameter of one version of a kernel, or all of them. */
static char *version_identity(const Trial *trial, const Judgement *judgement)
{
    const Recipient *recipient = judgement->recipient;
    int64_t index = recipient->kind <= CALL_BYTES && recipient->arguments->len
                        ? g_array_index(recipient->arguments, Argument, 0).index
                        : NOT_CONSTANT;
    return g_strdup_printf("%p %d %d %d", (const void *)judgement->definition->kernel, recipient->kind, (int)index,
                           (int)trial->buffer);
}

static bool differs_wherever_it_is_built(const Trial *trial, const Recipient *recipient)
{
    FOR_EACH_VALUE (const Judgement, judgement, trial->judgements)
        if (judgement->recipient == recipient && outcome_of(judgement) != OUTCOME_DIFFERS)
            return false;
    return true;
}

static bool have_same_parameter_names(const Node *a, const Node *b)
{
    for (unsigned i = 0; i < type_member_count(a->type); i++)
        if (!type_member_at(b->type, i) || type_member_at(a->type, i)->name != type_member_at(b->type, i)->name)
            return false;
    return type_member_count(a->type) == type_member_count(b->type);
}

/* "fft_16" and "fft_128" are one. */
static bool are_one_but_for_numbers(const char *a, const char *b)
{
    while (*a || *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, G_CSET_DIGITS);
            b += strspn(b, G_CSET_DIGITS);
        } else if (*a++ != *b++) {
            return false;
        }
    }
    return true;
}

/* A kernel may be written out several times: for each size, or for an option that the host sets. One of those that no
 * call fits, where this one fits its twins, has had a slip. A twin for another precision may just not be in use. */
static bool is_odd_one_out(const Trial *trial, const Judgement *odd)
{
    const Node *kernel = odd->definition->kernel;
    const ArgumentFault *fault = &g_array_index(odd->faults, ArgumentFault, 0);
    if (odd->definition->is_unasked || trial->buffer != NOT_CONSTANT || !fault->parameter ||
        type_element(fault->parameter->type)->kind != TYPE_SCALAR)
        return false;
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Judgement, other, trial->judgements) {
        if (outcome_of(other) != OUTCOME_AGREES)
            continue;
        const Node *twin = other->definition->kernel;
        if (location_same_line(twin->location, kernel->location) || !have_same_parameter_names(twin, kernel) ||
            !are_one_but_for_numbers(twin->text, kernel->text))
            return false;
        FOR_EACH_VALUE (const Member, parameter, twin->type->members)
            if (parameter->name == fault->parameter->name && type_is_floating(parameter->type) &&
                type_is_floating(fault->parameter->type))
                return false;
        g_hash_table_add(twins, (void *)twin->text);
    }
    /* Of two names alone, such as "sum32" and "sum64", the number may be the argument's width. */
    return g_hash_table_contains(twins, kernel->text) || g_hash_table_size(twins) > 1;
}

/* A host that builds a kernel for floats and for doubles passes each in its turn. Which goes with which may not show,
 * so such calls agree if each fits one version, and each version has a call that fits it. A version that lacks the
 * kernel is not the one that the call gets. */
static void weigh_versions(Trial *trial, GHashTable *served)
{
    const Judgement *first[OUTCOME_DIFFERS + 1] = {0}, *absent = &g_array_index(trial->judgements, Judgement, 0),
                                             *unserved = NULL, *alone = NULL;
    FOR_EACH_VALUE (const Judgement, judgement, trial->judgements) {
        Outcome outcome = outcome_of(judgement);
        const Recipient *recipient = judgement->recipient;
        if (recipient->handle && !recipient->handle->definitions->len)
            absent = judgement;
        else if (!first[outcome])
            first[outcome] = judgement;
        if (outcome != OUTCOME_DIFFERS)
            continue;
        g_autofree char *identity = version_identity(trial, judgement);
        if (!g_hash_table_contains(served, identity))
            unserved = judgement;
        if (recipient->is_alone && recipient->arrival == ARRIVES_SURELY &&
            differs_wherever_it_is_built(trial, recipient))
            alone = judgement;
    }
    trial->outcome = OUTCOME_UNKNOWN;
    if (!alone && unserved && is_odd_one_out(trial, unserved))
        alone = unserved;
    if (alone || (first[OUTCOME_DIFFERS] && !first[OUTCOME_AGREES] && !first[OUTCOME_UNKNOWN])) {
        trial->outcome = OUTCOME_DIFFERS;
        trial->deciding = alone ? alone : first[OUTCOME_DIFFERS];
    } else if (first[OUTCOME_UNKNOWN] || !first[OUTCOME_AGREES]) {
        trial->deciding = first[OUTCOME_UNKNOWN] ? first[OUTCOME_UNKNOWN] : absent;
        trial->problem = trial->deciding->problem;
    } else if (unserved) {
        trial->deciding = unserved;
        trial->problem = (Problem){"it fits one version of its kernel and not another, and which it gets is not known",
                                   g_array_index(unserved->faults, ArgumentFault, 0).message,
                                   "give the macros that choose the version with -D or -U"};
    } else {
        trial->outcome = OUTCOME_AGREES;
        trial->deciding = first[OUTCOME_AGREES];
    }
}

/* Kernels that want unlike things of one argument are not all meant, so the one that is may be none of them. */
static bool differ_alike(const Trial *a, const Trial *b)
{
    if (a->outcome != OUTCOME_DIFFERS)
        return false;
    const ArgumentFault *first = &g_array_index(a->deciding->faults, ArgumentFault, 0);
    const ArgumentFault *second = &g_array_index(b->deciding->faults, ArgumentFault, 0);
    return first->member == second->member || first->device == second->device;
}

/* A table may hold all of a program's kernels, of which a call is meant for a few. Those have parameters of one name.
 */
static bool is_meant_for(const Trial *trial, const GPtrArray *trials)
{
    Arrival arrival = ARRIVES_IF_FLAGGED;
    FOR_EACH_VALUE (const Judgement, judgement, trial->judgements)
        arrival = MAX(arrival, judgement->recipient->arrival);
    if (arrival == ARRIVES_IF_FLAGGED)
        return false;
    bool others_differ = true, has_sibling = false;
    FOR_EACH (const Trial, other, trials) {
        if (other->kernel == trial->kernel)
            continue;
        others_differ &= other->buffer != trial->buffer || differ_alike(other, trial);
        has_sibling |=
            other->outcome == OUTCOME_AGREES &&
            have_same_parameter_names(other->deciding->definition->kernel, trial->deciding->definition->kernel);
    }
    return arrival == ARRIVES_SURELY || others_differ || (arrival == ARRIVES_IF_PICKED && has_sibling);
}

/* A wrapper that has a call for buffers and one for values takes the one that fits. */
static void weigh_routes(Trial *trial, const GPtrArray *trials)
{
    const Node *route = trial->deciding->recipient->route;
    FOR_EACH (const Trial, other, route && trial->outcome == OUTCOME_DIFFERS ? trials : NULL) {
        const Node *others = other->deciding->recipient->route;
        if (other->kernel == trial->kernel && other->buffer == trial->buffer && other->outcome != OUTCOME_DIFFERS &&
            others && others != route) {
            trial->outcome = other->outcome;
            trial->deciding = other->deciding;
            trial->problem = other->problem;
        }
    }
}

/* A function that looks an argument up among buffers and among images has a call for each. The runtime would refuse the
 * wrong one. */
static void weigh_objects(Trial *trial, GHashTable *served)
{
    const Judgement *deciding = trial->deciding;
    if (trial->outcome != OUTCOME_DIFFERS || deciding->recipient->arrival == ARRIVES_SURELY ||
        !g_array_index(deciding->faults, ArgumentFault, 0).is_other_object)
        return;
    g_autofree char *identity = version_identity(trial, deciding);
    FOR_EACH (const Trial, fitting, g_hash_table_lookup(served, identity)) {
        if (fitting->outcome == OUTCOME_AGREES && fitting->call->function == trial->call->function) {
            trial->outcome = OUTCOME_AGREES;
            trial->deciding = fitting->deciding;
        }
    }
}

/* Where several kernels may get to a call, one that differs is an error only if the call is surely meant for it. */
static void weigh_kernels(const GPtrArray *trials)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    FOR_EACH (Trial, trial, trials)
        if (trial->outcome == OUTCOME_DIFFERS && !is_meant_for(trial, trials))
            g_ptr_array_add(doubtful, trial);
    FOR_EACH (Trial, trial, doubtful) {
        trial->outcome = OUTCOME_UNKNOWN;
        trial->problem = (Problem){
            "it does not fit one of the kernels that its handle may hold, and a condition may keep them apart",
            g_array_index(trial->deciding->faults, ArgumentFault, 0).message,
            "name the kernel that it is for with '// kabicheck: launch KERNEL' above the call"};
    }
}

static void note_served(GHashTable *served, Trial *trial)
{
    FOR_EACH_VALUE (const Judgement, judgement, trial->judgements) {
        g_autofree char *identity = outcome_of(judgement) == OUTCOME_AGREES ? version_identity(trial, judgement) : NULL;
        if (identity && !g_hash_table_contains(served, identity))
            g_hash_table_insert(served, g_strdup(identity), g_ptr_array_new());
        if (identity)
            g_ptr_array_add(g_hash_table_lookup(served, identity), trial);
    }
}

void trials_weigh(const GPtrArray *lists)
{
    /* A version_identity() -> the trials that fit it */
    g_autoptr(GHashTable) served =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const GPtrArray, trials, lists)
        FOR_EACH (Trial, trial, trials)
            note_served(served, trial);
    FOR_EACH (const GPtrArray, trials, lists)
        FOR_EACH (Trial, trial, trials)
            weigh_versions(trial, served);
    FOR_EACH (const GPtrArray, trials, lists) {
        FOR_EACH (Trial, trial, trials) {
            weigh_routes(trial, trials);
            weigh_objects(trial, served);
        }
        weigh_kernels(trials);
    }
}

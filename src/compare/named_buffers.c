/* Structs that a comment or --launch names as a kernel's argument buffer, against its parameters on each device. */
#include "compare/comparison.h"

#include "compare/calls.h"

static bool names_kernel(const char *name, const Subject *kernel, unsigned device)
{
    const Layout *layout = &kernel->layouts[device];
    return kernel->kind == SUBJECT_KERNEL && layout->type &&
           (name == layout->symbol || name_matches(kernel->name, name) ||
            (!strchr(kernel->name, '<') && name == name_last_word(kernel->name)));
}

static GPtrArray *kernels_named(const FileResult *file, const char *name, unsigned device)
{
    GPtrArray *kernels = g_ptr_array_new();
    FOR_EACH (Subject, kernel, file->subjects)
        if (names_kernel(name, kernel, device))
            g_ptr_array_add(kernels, kernel);
    return kernels;
}

/* Gives the reason if it cannot be judged. */
static const char *compare_launch(FileResult *file, const Entity *buffer, SidePair pair, Subject *kernel)
{
    Node declaration = {NODE_KERNEL, .text = kernel->name, .type = kernel->layouts[pair.device].type};
    Definition definition = {&declaration, .side = file_side(file, pair.device)->name};
    Recipient recipient = {CALL_BUFFER, .side = file_side(file, pair.host)->name,
                           .holder = {.type = buffer->type, .name = buffer->name}};
    g_auto(Judgement) judgement = arguments_judge(&recipient, &definition);
    if (!judgement.faults->len && judgement.problem.reason)
        return problem_text(judgement.problem);
    Crossing crossing = {CROSSING_LAUNCH, judgement.faults->len ? CROSSING_MISMATCH : CROSSING_MATCH, buffer->location,
                         .kernel = kernel->name};
    file_add_crossing(file, crossing);
    FOR_EACH_VALUE (const ArgumentFault, fault, judgement.faults) {
        Finding *finding = report_argument_fault(file, &judgement, fault, buffer->location);
        finding_concerns(finding, &crossing);
        if (finding->subject)
            continue;
        finding->subject = kernel;
        finding->host = pair.host;
        finding->device = pair.device;
    }
    return NULL;
}

static const char *unknown_kernel(const FileResult *file, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject->kind == SUBJECT_KERNEL)
            strings_add(names, subject->name, NULL);
    return names->len ? intern_format("no kernel is named '%s'%s", name, text_suggestion(name, names))
                      : intern_format("no kernel is named '%s'; give its source with --device-file", name);
}

/* Compares a host's launch with each device that has its kernel. Otherwise gives the reason. */
static const char *follow(Comparison *comparison, const Entity *entity, unsigned host)
{
    FileResult *file = comparison->file;
    if (entity->problem)
        return entity->problem;
    const char *problem = unknown_kernel(file, entity->kernel);
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        if (pair->host != host)
            continue;
        g_autoptr(GPtrArray) kernels = kernels_named(file, entity->kernel, pair->device);
        if (kernels->len > 1 && problem)
            problem = "several kernels have that name; give the one that is meant by its symbol";
        if (kernels->len != 1)
            continue;
        const char *unjudged = compare_launch(file, entity, *pair, kernels->pdata[0]);
        if (unjudged)
            return unjudged;
        problem = NULL;
    }
    return problem;
}

/* A launch is seen by several hosts, and counts once: as compared if any could follow it. */
typedef struct {
    const Entity *entity;
    const char *problem;
} LaunchOutcome;

static void note_outcome(GArray *outcomes, const Entity *entity, const char *problem)
{
    FOR_EACH_VALUE (LaunchOutcome, known, outcomes) {
        if (location_order(known->entity->location, entity->location) == 0 && known->entity->name == entity->name &&
            known->entity->kernel == entity->kernel) {
            known->problem = problem ? known->problem : NULL;
            return;
        }
    }
    LaunchOutcome outcome = {entity, problem};
    g_array_append_val(outcomes, outcome);
}

static void add_named_launches(Comparison *comparison, unsigned host, Model *named)
{
    FOR_EACH_VALUE (const LaunchPair, pair, comparison->selection->launches) {
        const Subject *buffer = g_hash_table_lookup(comparison->by_name, pair->buffer);
        Entity *entity = model_add_entity(named, ENTITY_BUFFER, pair->buffer);
        entity->kernel = intern(pair->kernel);
        entity->location = buffer ? buffer->location
                                  : (Location){.file = file_side(comparison->file, host)->file, .line = 1, .column = 1};
        entity->type = buffer ? (Type *)buffer->layouts[host].type : NULL;
        if (entity->type && type_is_record(entity->type))
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH (const Subject, subject, comparison->file->subjects)
            if (subject->kind == SUBJECT_TYPE)
                strings_add(names, subject->name, NULL);
        entity->problem =
            intern_format("the host has no struct named '%s'%s", pair->buffer, text_suggestion(pair->buffer, names));
    }
}

void compare_named_buffers(Comparison *comparison)
{
    FileResult *file = comparison->file;
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(LaunchOutcome));
    g_autoptr(Model) named = model_new();
    for (unsigned host = 0; host < file->sides->len; host++) {
        if (file_side(file, host)->role != ROLE_HOST || !file_side(file, host)->model)
            continue;
        unsigned first = named->entities->len;
        add_named_launches(comparison, host, named);
        for (unsigned i = first; i < named->entities->len; i++)
            note_outcome(outcomes, named->entities->pdata[i], follow(comparison, named->entities->pdata[i], host));
        FOR_EACH (const Entity, entity, file_side(file, host)->model->entities)
            if (entity->kernel)
                note_outcome(outcomes, entity, follow(comparison, entity, host));
    }
    FOR_EACH_VALUE (const LaunchOutcome, outcome, outcomes) {
        file->launches += !outcome->problem;
        if (!outcome->problem)
            continue;
        const char *kernel = outcome->entity->kernel;
        Finding *finding =
            file_add_finding(file, RULE_UNCHECKED, NULL,
                             intern_format("the launch of '%s' was not checked: %s", kernel, outcome->problem));
        finding->location = outcome->entity->location;
        finding->name = intern(kernel);
    }
}

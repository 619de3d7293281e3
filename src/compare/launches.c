/* Untyped launches: what a host puts in an array of pointers or in a struct, against the kernel's parameters. */
#include "compare/comparison.h"

#include <inttypes.h>

typedef struct {
    Comparison *comparison;
    const Entity *launch;
    SidePair pair;
    Subject *kernel;
    Differ *differ;
} Launch;

static bool names_kernel(const char *name, const Subject *kernel, unsigned device)
{
    const Layout *layout = &kernel->layouts[device];
    return kernel->kind == SUBJECT_KERNEL && layout->type &&
           (name == layout->symbol || name_matches(kernel->name, name) ||
            (!strchr(kernel->name, '<') && name == name_last_word(kernel->name)));
}

static GPtrArray *kernels_named(const FileResult *file, const GPtrArray *names, unsigned device)
{
    GPtrArray *kernels = g_ptr_array_new();
    FOR_EACH (Subject, kernel, file->subjects)
        FOR_EACH (const char, name, names)
            if (names_kernel(name, kernel, device) && !g_ptr_array_find(kernels, kernel, NULL))
                g_ptr_array_add(kernels, kernel);
    return kernels;
}

static Finding *report(const Launch *launch, const Member *argument, const char *member, const char *message,
                       uint64_t host, uint64_t device)
{
    FileResult *file = launch->comparison->file;
    Location location = argument && argument->location.file && !argument->location.system
                            ? locate_member(argument->location, argument->name)
                            : launch->launch->location;
    Finding *finding = NULL;
    FOR_EACH (Finding, known, file->findings)
        if (known->rule == RULE_LAUNCH_ARGUMENT && known->subject == launch->kernel && known->member == member &&
            location_same_line(known->location, location))
            finding = known;
    if (!finding) {
        finding = file_add_finding(file, RULE_LAUNCH_ARGUMENT, launch->kernel, message);
        finding->member = member;
        finding->location = location;
        finding->host = launch->pair.host;
        finding->device = launch->pair.device;
    }
    finding_add_pair(finding, launch->pair, host, device, 0);
    launch->kernel->status = STATUS_MISMATCH;
    return finding;
}

static bool is_floating(const Type *type)
{
    return type->kind == TYPE_SCALAR && type->encoding == ENCODING_FLOAT && type->size > 2;
}

/* An integer of a pointer's size is how CUdeviceptr and texture objects travel. */
static const char *find_fault(const Launch *launch, const Type *host, const Type *device, uint64_t values[2])
{
    const char *host_name = file_side(launch->comparison->file, launch->pair.host)->name;
    const char *device_name = file_side(launch->comparison->file, launch->pair.device)->name;
    const Type *ours = type_resolve(host), *theirs = type_resolve(device);
    values[0] = ours->size;
    values[1] = theirs->size;
    if (ours->size != theirs->size && !(type_is_empty(ours) && type_is_empty(theirs)))
        return intern_format("'%s' (%" PRIu64 " bytes) for '%s' (%" PRIu64 " bytes)", type_spelling(host), ours->size,
                             type_spelling(device), theirs->size);
    if (!type_is_record(ours) && !type_is_record(theirs) && ours->kind != TYPE_ARRAY && ours->kind != TYPE_VECTOR &&
        theirs->kind != TYPE_VECTOR && is_floating(ours) != is_floating(theirs))
        return intern_format("'%s' for '%s'", type_spelling(host), type_spelling(device));
    const Differences *differences = differ_compare(launch->differ, ours, theirs);
    Rule rule = RULE_OFFSET;
    const Difference *difference = differences_first_error(differences, &rule);
    if (!difference && differences->first[RULE_REPRESENTATION].found &&
        !differences->first[RULE_REPRESENTATION].sign_of_char)
        difference = &differences->first[rule = RULE_REPRESENTATION];
    if (!difference)
        return NULL;
    values[0] = difference->host;
    values[1] = difference->device;
    return intern_format("'%s' for '%s', and %s", type_spelling(host), type_spelling(device),
                         difference_describe(difference, rule, host_name, device_name));
}

static void compare_argument(const Launch *launch, const Field *argument, const Member *parameter, unsigned index)
{
    const char *member = parameter->name ? parameter->name : intern_format("%u", index + 1);
    const char *lead = intern_format("argument %u of kernel '%s'%s", index + 1, launch->kernel->name,
                                     parameter->name ? intern_format(", '%s',", parameter->name) : "");
    uint64_t values[2];
    const char *fault = find_fault(launch, argument->member->type, parameter->type, values);
    Finding *finding = NULL;
    if (fault)
        finding = report(launch, argument->member, member, intern_format("%s is given %s", lead, fault), values[0],
                         values[1]);
    else if (launch->launch->kind == ENTITY_BUFFER && argument->bit_offset != parameter->bit_offset)
        finding = report(launch, argument->member, member,
                         intern_format("%s is at offset %" PRIu64 " in '%s', but the kernel reads it from %" PRIu64,
                                       lead, argument->bit_offset / 8, launch->launch->name, parameter->bit_offset / 8),
                         argument->bit_offset / 8, parameter->bit_offset / 8);
    if (finding && !finding->host_type) {
        finding->symptom = fault ? SYMPTOM_LAYOUT : SYMPTOM_ARGUMENT_OFFSET;
        finding->host_type = argument->member->type;
        finding->device_type = parameter->type;
    }
}

/* A struct that mirrors a buffer may spell out its padding. */
static GArray *arguments_of(const Entity *launch, const Type *parameters)
{
    GArray *arguments =
        launch->kind == ENTITY_BUFFER ? type_fields(launch->type, NULL) : g_array_new(false, false, sizeof(Field));
    FOR_EACH_VALUE (const Member, member, launch->kind == ENTITY_BUFFER ? NULL : launch->type->members) {
        Field field = {.name = member->name, .member = member};
        g_array_append_val(arguments, field);
    }
    unsigned wanted = parameters->members ? parameters->members->len : 0;
    for (unsigned i = arguments->len; launch->kind == ENTITY_BUFFER && arguments->len > wanted && i-- > 0;)
        if (text_matches(g_array_index(arguments, Field, i).name, "(?i)^_*(pad|reserved|unused)"))
            g_array_remove_index(arguments, i);
    return arguments;
}

static void compare_launch(const Launch *launch)
{
    const Type *parameters = launch->kernel->layouts[launch->pair.device].type;
    unsigned count = parameters->members ? parameters->members->len : 0;
    g_autoptr(GArray) arguments = arguments_of(launch->launch, parameters);
    if (launch->kernel->status == STATUS_ONE_SIDED)
        launch->kernel->status = STATUS_MATCH;
    /* The buffer may be the kernel's one parameter itself. */
    if (launch->launch->kind == ENTITY_BUFFER && count == 1 &&
        type_is_record(g_array_index(parameters->members, Member, 0).type) && arguments->len != 1) {
        Member whole = {.type = launch->launch->type};
        compare_argument(launch, &(Field){.member = &whole}, &g_array_index(parameters->members, Member, 0), 0);
        return;
    }
    if (arguments->len != count) {
        report(launch, NULL, NULL,
               intern_format("kernel '%s' takes %u argument%s, but '%s' holds %u", launch->kernel->name, count,
                             plural(count), launch->launch->name, arguments->len),
               arguments->len, count);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        compare_argument(launch, &g_array_index(arguments, Field, i), &g_array_index(parameters->members, Member, i),
                         i);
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
    const FileResult *file = comparison->file;
    g_autoptr(Differ) differ = differ_new(NULL);
    const char *problem =
        entity->problem ? entity->problem : unknown_kernel(file, entity->kernels->len ? entity->kernels->pdata[0] : "");
    FOR_EACH_VALUE (const SidePair, pair, entity->problem ? NULL : file->pairs) {
        g_autoptr(GPtrArray) kernels = pair->host == host ? kernels_named(file, entity->kernels, pair->device) : NULL;
        if (kernels && kernels->len > 1 && problem)
            problem = "several kernels have that name; give the one that is meant by its symbol";
        if (!kernels || kernels->len != 1)
            continue;
        compare_launch(&(Launch){comparison, entity, *pair, kernels->pdata[0], differ});
        problem = NULL;
    }
    return problem;
}

/* A launch is seen by several hosts, and counts once: as compared if any could follow it. */
typedef struct {
    const Entity *entity;
    const char *problem;
} Outcome;

static void note_outcome(GArray *outcomes, const Entity *entity, const char *problem)
{
    FOR_EACH_VALUE (Outcome, known, outcomes) {
        if (location_order(known->entity->location, entity->location) == 0 && known->entity->name == entity->name &&
            strings_join(known->entity->kernels, " ") == strings_join(entity->kernels, " ")) {
            known->problem = problem ? known->problem : NULL;
            return;
        }
    }
    Outcome outcome = {entity, problem};
    g_array_append_val(outcomes, outcome);
}

static void add_named_launches(Comparison *comparison, unsigned host, Model *named)
{
    FOR_EACH_VALUE (const LaunchPair, pair, comparison->selection->launches) {
        const Subject *buffer = g_hash_table_lookup(comparison->by_name, pair->buffer);
        Entity *entity = model_add_entity(named, ENTITY_BUFFER, pair->buffer);
        entity->kernels = g_ptr_array_new();
        strings_add(entity->kernels, pair->kernel, NULL);
        entity->marked = true;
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

void compare_launches(Comparison *comparison)
{
    FileResult *file = comparison->file;
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(Outcome));
    g_autoptr(Model) named = model_new();
    for (unsigned host = 0; host < file->sides->len; host++) {
        if (file_side(file, host)->role != ROLE_HOST || !file_side(file, host)->model)
            continue;
        unsigned first = named->entities->len;
        add_named_launches(comparison, host, named);
        for (unsigned i = first; i < named->entities->len; i++)
            note_outcome(outcomes, named->entities->pdata[i], follow(comparison, named->entities->pdata[i], host));
        FOR_EACH (const Entity, entity, file_side(file, host)->model->entities)
            if (entity->kernels)
                note_outcome(outcomes, entity, follow(comparison, entity, host));
    }
    FOR_EACH_VALUE (const Outcome, outcome, outcomes) {
        file->launches += !outcome->problem;
        file->unpaired_launches += outcome->problem && !outcome->entity->marked;
        if (!outcome->problem || !outcome->entity->marked)
            continue;
        const char *kernel = outcome->entity->kernels->len ? outcome->entity->kernels->pdata[0] : "";
        Finding *finding =
            file_add_finding(file, RULE_UNCHECKED, NULL,
                             intern_format("the launch of '%s' was not checked: %s", kernel, outcome->problem));
        finding->location = outcome->entity->location;
        finding->name = intern(kernel);
    }
}

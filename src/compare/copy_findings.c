/* Finds what each copy is to be held against, lists it as a crossing, and reports its fault. */
#include "compare/comparison.h"
#include "compare/copies.h"
#include "compare/mismatch.h"
#include "compare/peers.h"

/* The copies of one host, and the device source that they may be for. */
typedef struct {
    FileResult *file;     /* the device source's */
    FileResult *findings; /* `file`, or what lies between it and a peer */
    SidePair pair;        /* of `findings` */
    unsigned device;      /* of `file` */
    const Selection *selection;
    const PeerModels *peer; /* or NULL */
} Context;

static Finding *report(const Context *context, const Copy *copy, Rule rule, const Mismatch *mismatch,
                       const char *message)
{
    FOR_EACH (Finding, known, context->findings->findings)
        if (known->rule == rule && known->name == copy->variable &&
            location_order(known->location, copy->location) == 0)
            return known;
    Finding *finding = report_mismatch(context->findings, context->pair, rule, mismatch, message);
    finding->name = copy->variable;
    finding->member = copy->value_name;
    finding->location = copy->location;
    finding_concerns(finding, &(Crossing){CROSSING_COPY, .location = copy->location, .variable = copy->variable});
    return finding;
}

static void list(const Context *context, const Copy *copy, CrossingStatus status, const char *reason)
{
    file_add_crossing(context->file,
                      (Crossing){CROSSING_COPY, status, copy->location, .variable = copy->variable, .reason = reason});
}

static CopyFault fault_against(const Context *context, const Copy *copy, const Type *variable)
{
    return copy_find_fault(copy, variable, file_side(context->findings, context->pair.host)->name,
                           file_side(context->findings, context->pair.device)->name);
}

static Subject *variable_named(const Context *context, const char *name)
{
    FOR_EACH (Subject, subject, context->file->subjects)
        if (subject->kind == SUBJECT_GLOBAL && subject->layouts[context->device].type &&
            (subject->name == name || subject->symbol == name))
            return subject;
    return NULL;
}

static void compare_with_variable(const Context *context, const Copy *copy, const Type *type)
{
    CopyFault fault = fault_against(context, copy, type);
    Subject *variable = variable_named(context, copy->variable);
    if (!selection_takes(context->selection, copy->variable, fault.mismatch.host_type))
        return;
    list(context, copy, fault.text ? CROSSING_MISMATCH : CROSSING_MATCH, NULL);
    if (variable && variable->status == STATUS_ONE_SIDED)
        variable->status = STATUS_MATCH;
    if (!fault.text)
        return;
    if (variable)
        variable->status = STATUS_MISMATCH;
    Finding *finding = report(context, copy, RULE_COPY, &fault.mismatch,
                              intern_format("the copy %s device variable '%s' does not fit it: %s",
                                            copy->to_device ? "to" : "from", copy->variable, fault.text));
    if (variable)
        finding->other_location = variable->location;
}

static bool a_rival_fits(const Context *context, const Copy *copy)
{
    FOR_EACH (const Model, rival, context->peer->rivals)
        FOR_EACH_VALUE (const Declared, variable, rival->exchange->declared)
            if (variable->key == copy->variable && !variable->result &&
                !fault_against(context, copy, variable->type).text)
                return true;
    return false;
}

static void report_not_followed(const Context *context, const Copy *copy, const char *reason)
{
    if (!selection_takes(context->selection, copy->function, NULL))
        return;
    list(context, copy, CROSSING_NOT_FOLLOWED, intern(reason));
    const char *what = copy->to_device ? "a copy to a device variable" : "a copy from a device variable";
    const char *topic = "copies";
    if (copy->kind == COPY_LOST) {
        what = "a copy";
        topic = "lost copies";
    }
    report(context, copy, RULE_NOT_FOLLOWED, NULL,
           intern_format("%s in '%s' was not checked: %s", what, copy->function, reason))
        ->topic = intern_format("%s in %s", topic, copy->function);
}

static void compare_by_name(const Context *context, const Copy *copy)
{
    const PeerModels *peer = context->peer;
    const Subject *variable = variable_named(context, copy->variable);
    if (peer && !strings_contain(peer->names, copy->variable)) {
        if (peer->is_nearest && !strings_contain(peer->answered, copy->variable))
            report_not_followed(context, copy,
                                intern_format("no device source of the program defines '%s'", copy->variable));
        return;
    }
    if (!variable) {
        if (peer && !peer->rivals->len)
            report_not_followed(context, copy,
                                intern_format("%s does not compile '%s'", context->file->path, copy->variable));
        return;
    }
    const Type *type = variable->layouts[context->device].type;
    if (!peer || !fault_against(context, copy, type).text || !a_rival_fits(context, copy))
        compare_with_variable(context, copy, type);
}

static void check_copyable(const Context *context, const Copy *copy)
{
    const char *part = copy->to_device && copy->value ? type_uncopyable_part(copy->value) : NULL;
    if (!part || !selection_takes(context->selection, type_element(copy->value)->name, copy->value))
        return;
    const char *what = copy->value_name ? intern_format("'%s'", copy->value_name) : "an object";
    list(context, copy, CROSSING_MISMATCH, NULL);
    report(context, copy, RULE_NOT_COPYABLE, NULL,
           intern_format("%s is copied to the device, and does not survive a byte copy: %s", what, part));
}

/* Two structs of one name are meant as one if they also share most of their members' names. */
static bool are_meant_as_one(const Type *host, const Type *device)
{
    return type_is_record(host) && type_is_record(device) && host->name && device->name &&
           type_bare_name(host) == type_bare_name(device) && !host->location.system && !device->location.system &&
           !location_same_line(host->location, device->location) && types_share_member_names(host, device);
}

static void compare_upload(const Context *context, const Copy *copy, const Type *device, Rule rule)
{
    const Type *host = type_element(copy->value);
    if (!selection_takes(context->selection, host->name, host))
        return;
    Mismatch mismatch = mismatch_find(host, device, file_side(context->findings, context->pair.host)->name,
                                      file_side(context->findings, context->pair.device)->name);
    list(context, copy, mismatch.text ? CROSSING_MISMATCH : CROSSING_MATCH, NULL);
    if (!mismatch.text)
        return;
    const char *message = intern_format("'%s' is copied to the device, which reads it as '%s'", type_spelling(host),
                                        type_spelling(device));
    if (type_is_record(host))
        message = intern_format("%s: %s", message, mismatch.text);
    report(context, copy, rule, &mismatch, message);
}

/* Both pointers of the call have types, as in cudaMemcpy(floats_on_device, doubles, ...). */
static void compare_with_pointer(const Context *context, const Copy *copy)
{
    if (!copy->value || !copy->target)
        return;
    const Type *host = type_element(copy->value), *device = type_element(copy->target);
    if (are_meant_as_one(host, device) ||
        (type_is_floating(host) && type_is_floating(device) && host->size != device->size))
        compare_upload(context, copy, device, RULE_COPY);
}

static bool device_reads(const Context *context, const Subject *subject)
{
    FOR_EACH (const SideResult, side, context->file->sides)
        if (side->family && side->model && strings_contain(side->model->exchange->cast_types, subject->name))
            return true;
    return subject->kernels->len > 0;
}

/* The device's type of this subject, if it is a struct that device code reads from memory. */
static const Type *record_read(const Context *context, const Subject *subject)
{
    const Type *type = subject->layouts[context->device].type;
    if (subject->kind != SUBJECT_TYPE || !type || !type_is_record(type) || !device_reads(context, subject))
        return NULL;
    return type_resolve(type);
}

static bool device_reads_itself(const Context *context, const Type *host)
{
    FOR_EACH (const Subject, subject, context->file->subjects) {
        const Type *device = record_read(context, subject);
        if (device && location_same_line(device->location, host->location))
            return true;
    }
    return false;
}

/* A device source that uploads a struct for its own kernels says nothing about another's namesake. */
static bool peer_reads_itself(const Context *context, const Type *host)
{
    const Model *model = file_side(context->findings, SIDE_OF_PEER)->model;
    FOR_EACH (const Entity, kernel, model->entities) {
        for (unsigned i = 0; kernel->kind == ENTITY_KERNEL && i < type_member_count(kernel->type); i++)
            for (const Type *type = type_member_at(kernel->type, i)->type; type; type = type->target)
                if (type == host)
                    return true;
    }
    return strings_contain(model->exchange->cast_types, host->name);
}

static bool a_rival_has(const Context *context, const Type *host)
{
    FOR_EACH (const Model, rival, context->peer->rivals) {
        FOR_EACH (const Type, type, rival->types)
            if (type_is_record(type) && type->name && type_bare_name(type) == type_bare_name(host) &&
                !mismatch_find(host, type, "", "").text)
                return true;
    }
    return false;
}

/* Device code that cannot include a library's header often has a copy of its struct, in a namespace of its own. */
static void compare_with_namesake(const Context *context, const Copy *copy)
{
    const Type *host = type_element(copy->value);
    bool is_typed = copy->target && type_is_record(type_element(copy->target));
    bool is_plain_host = !file_side(context->findings, context->pair.host)->family;
    if (!type_is_record(host) || !host->name || (is_typed && !is_plain_host) || device_reads_itself(context, host))
        return;
    if (context->peer && (!strings_contain(context->peer->names, type_bare_name(host)) || a_rival_has(context, host) ||
                          peer_reads_itself(context, host)))
        return;
    FOR_EACH (Subject, subject, context->file->subjects) {
        const Type *device = record_read(context, subject);
        if (!device || !are_meant_as_one(host, device))
            continue;
        /* A host that is a side of the file has been compared with it already. */
        bool compared = false;
        for (unsigned i = 0; i < context->file->sides->len; i++)
            compared |= subject->layouts[i].type &&
                        location_same_line(type_resolve(subject->layouts[i].type)->location, host->location);
        subject->uploaded |= compared;
        if (!compared)
            compare_upload(context, copy, device, RULE_DECLARATION);
    }
}

static void compare_copies_of(const Context *context, const Model *host)
{
    bool judges = !context->peer || context->peer->is_nearest;
    FOR_EACH_VALUE (const Copy, copy, host->exchange->copies) {
        if (copy->kind == COPY_BY_NAME)
            compare_by_name(context, copy);
        else if (copy->kind == COPY_TO_MEMORY)
            compare_with_namesake(context, copy);
        if (!judges)
            continue;
        if (copy->kind == COPY_BY_SYMBOL)
            compare_with_variable(context, copy, copy->target);
        else if (copy->kind == COPY_TO_MEMORY)
            compare_with_pointer(context, copy);
        else if (copy->kind == COPY_NOT_FOLLOWED)
            report_not_followed(context, copy, "the variable is chosen at run time, or in another source");
        else if (copy->kind == COPY_LOST)
            report_not_followed(context, copy, "clang, which reads the calls, has an error in it or in what it uses");
        check_copyable(context, copy);
    }
}

void compare_copies(Comparison *comparison)
{
    FileResult *file = comparison->file;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs)
        compare_copies_of(&(Context){file, file, *pair, pair->device, comparison->selection, NULL},
                          file_side(file, pair->host)->model);
}

bool device_reads_struct_named(FileResult *file, const GPtrArray *names)
{
    for (unsigned i = 0; i < file->sides->len; i++) {
        if (file_side(file, i)->role != ROLE_DEVICE)
            continue;
        FOR_EACH (const Subject, subject, file->subjects) {
            const Type *type = record_read(&(Context){.file = file, .device = i}, subject);
            if (type && type->name && strings_contain(names, type_bare_name(type)))
                return true;
        }
    }
    return false;
}

void compare_peer_copies(FileResult *file, const PeerModels *peer, const Selection *selection)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->role == ROLE_DEVICE && file_side(file, i)->model)
            compare_copies_of(
                &(Context){file, peer->between, {SIDE_OF_PEER, SIDE_OF_DEVICE_SOURCE}, i, selection, peer},
                file_side(peer->between, SIDE_OF_PEER)->model);
}

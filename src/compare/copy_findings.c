#include "compare/copy_findings.h"

#include "compare/comparison.h"
#include "compare/copies.h"
#include "compare/peers.h"

/* `crossing` has its place, and its variable if there is one. */
static Finding *report(FileResult *file, SidePair pair, const Crossing *crossing, const Copy *copy, Rule rule,
                       const Mismatch *mismatch, const char *message)
{
    FOR_EACH (Finding, known, file->findings)
        if (known->rule == rule && known->name == crossing->variable &&
            location_order(known->location, crossing->location) == 0)
            return known;
    Finding *finding = report_mismatch(file, pair, rule, mismatch, message);
    finding->name = crossing->variable;
    finding->member = copy->value_name;
    finding->location = crossing->location;
    finding_concerns(finding, crossing);
    return finding;
}

static void check_copyable(FileResult *file, Crossing crossing, const Copy *copy, const Selection *selection)
{
    const char *part = copy->to_device && copy->value ? type_uncopyable_part(copy->value) : NULL;
    if (!part || !selection_takes(selection, type_element(copy->value)->name, copy->value))
        return;
    const char *what = copy->value_name ? intern_format("'%s'", copy->value_name) : "an object";
    report(file, (SidePair){0}, &crossing, copy, RULE_NOT_COPYABLE, NULL,
           intern_format("%s is copied to the device, and does not survive a byte copy: %s", what, part));
}

/* Which of several definitions a module holds is not known, so one that fits will do. */
static CopyFault fault_of(const Recipient *recipient, const Definition **definition)
{
    if (recipient->problem.reason)
        return (CopyFault){.problem = recipient->problem};
    if (!recipient->handle)
        return (CopyFault){.problem = {"its device variable is chosen at run time, or by a caller that was not found",
                                       .help = "give the copy, or the function that wraps it, the variable itself"}};
    CopyFault fault = {.problem = recipient->handle->problem};
    FOR_EACH_VALUE (const Definition, candidate, recipient->handle->definitions) {
        if (*definition && !fault.text)
            break;
        *definition = candidate;
        fault = copy_find_fault(recipient->copy, candidate->kernel->type, recipient->side, candidate->side);
    }
    if (fault.text && !recipient->copy->is_certain)
        return (CopyFault){.problem = {"several variables and values reach it, and not all of them fit each other",
                                       .help = "write one copy for each variable"}};
    return fault;
}

static void compare_recipient(FileResult *file, const Call *call, const Recipient *recipient,
                              const Selection *selection)
{
    const Definition *definition = NULL;
    CopyFault fault = fault_of(recipient, &definition);
    Crossing crossing = {.kind = CROSSING_COPY,
                         .status = fault.text ? CROSSING_MISMATCH : CROSSING_MATCH,
                         .location = call->location,
                         .variable = recipient->handle ? recipient->handle->name : NULL,
                         .reason = fault.problem.reason};
    if (!selection_takes(selection, crossing.variable ? crossing.variable : call->function, fault.mismatch.host_type))
        return;
    if (fault.problem.reason) {
        crossing.status = CROSSING_NOT_FOLLOWED;
        Finding *gap = file_add_gap(file, crossing, RULE_NOT_FOLLOWED, fault.problem.help);
        gap->message =
            intern_format("%s was not checked: %s", crossing_describe(&crossing), problem_text(fault.problem));
        gap->name = crossing.variable;
        gap->member = recipient->copy ? recipient->copy->value_name : NULL;
        return;
    }
    file_add_crossing(file, crossing);
    check_copyable(file, crossing, recipient->copy, selection);
    if (!fault.text)
        return;
    const char *message = intern_format("the copy %s device variable '%s' does not fit it: %s",
                                        recipient->copy->to_device ? "to" : "from", crossing.variable, fault.text);
    Finding *finding = report(file, (SidePair){0}, &crossing, recipient->copy, RULE_COPY, NULL, message);
    finding->other_location = definition->kernel->location;
    finding_add_mismatch(finding, &fault.mismatch, recipient->side, definition->side);
    if (fault.only_narrows) {
        finding->severity = SEVERITY_WARNING;
        finding->message = intern_format("%s; this works only while the value fits the variable", message);
    }
}

void compare_variable_copy(FileResult *file, const Call *call, const Selection *selection)
{
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
        compare_recipient(file, call, recipient, selection);
}

/* A variable that only the device has is checked by the copies to it. */
static void settle_variables(const FileResult *file)
{
    FOR_EACH (Subject, variable, file->subjects) {
        if (variable->kind != SUBJECT_GLOBAL)
            continue;
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings) {
            if (crossing->kind != CROSSING_COPY || !crossing->variable ||
                (crossing->variable != variable->name && crossing->variable != variable->symbol))
                continue;
            if (crossing->status == CROSSING_MATCH && variable->status == STATUS_ONE_SIDED)
                variable->status = STATUS_MATCH;
        }
    }
}

/* The copies with memory that one host makes, and the device source that they may be for. */
typedef struct {
    FileResult *file;     /* the device source's */
    FileResult *findings; /* `file`, or what lies between it and a peer */
    SidePair pair;        /* of `findings` */
    unsigned device;      /* of `file` */
    const Selection *selection;
    const PeerModels *peer; /* or NULL */
} Uploads;

/* Two structs of one name are meant as one if they also share most of their members' names. */
static bool are_meant_as_one(const Type *host, const Type *device)
{
    return type_is_record(host) && type_is_record(device) && host->name && device->name &&
           type_bare_name(host) == type_bare_name(device) && !host->location.system && !device->location.system &&
           !location_same_line(host->location, device->location) && types_share_member_names(host, device);
}

static void compare_upload(const Uploads *uploads, const Copy *copy, const Type *device, Rule rule)
{
    const Type *host = type_element(copy->value);
    if (!selection_takes(uploads->selection, host->name, host))
        return;
    Mismatch mismatch = mismatch_find(host, device, file_side(uploads->findings, uploads->pair.host)->name,
                                      file_side(uploads->findings, uploads->pair.device)->name);
    Crossing crossing = {CROSSING_COPY, mismatch.text ? CROSSING_MISMATCH : CROSSING_MATCH, .location = copy->location};
    file_add_crossing(uploads->file, crossing);
    if (!mismatch.text)
        return;
    const char *message =
        intern_format("'%s' is copied %s the device, which %s it as '%s'", type_spelling(host),
                      copy->to_device ? "to" : "from", copy->to_device ? "reads" : "holds", type_spelling(device));
    if (type_is_record(host))
        message = intern_format("%s: %s", message, mismatch.text);
    report(uploads->findings, uploads->pair, &crossing, copy, rule, &mismatch, message);
}

/* An array of one of the project's structs lands on that of another with much the same members. One object alone may
 * be meant as the start of the other. */
static bool are_arrays_of_twins(const Copy *copy, const Type *host, const Type *device)
{
    bool is_one_object = copy->whole && type_resolve(copy->value)->kind != TYPE_ARRAY;
    return type_is_record(host) && type_is_record(device) && !host->location.system && !device->location.system &&
           type_bare_name(host) != type_bare_name(device) && !is_one_object && types_share_member_names(host, device);
}

/* Both pointers of the call have types, as in cudaMemcpy(floats_on_device, doubles, ...). */
static void compare_with_pointer(const Uploads *uploads, const Copy *copy)
{
    if (!copy->target)
        return;
    const Type *host = type_element(copy->value), *device = type_element(copy->target);
    if (are_meant_as_one(host, device) || are_arrays_of_twins(copy, host, device) ||
        (type_is_floating(host) && type_is_floating(device) && host->size != device->size))
        compare_upload(uploads, copy, device, RULE_COPY);
}

static bool device_reads(const Uploads *uploads, const Subject *subject)
{
    FOR_EACH (const SideResult, side, uploads->file->sides)
        if (side->family && side->model && strings_contain(side->model->exchange->cast_types, subject->name))
            return true;
    return subject->kernels->len > 0;
}

/* The device's type of this subject, if it is a struct that device code reads from memory. */
static const Type *record_read(const Uploads *uploads, const Subject *subject)
{
    const Type *type = subject->layouts[uploads->device].type;
    if (subject->kind != SUBJECT_TYPE || !type || !type_is_record(type) || !device_reads(uploads, subject))
        return NULL;
    return type_resolve(type);
}

static bool device_reads_itself(const Uploads *uploads, const Type *host)
{
    FOR_EACH (const Subject, subject, uploads->file->subjects) {
        const Type *device = record_read(uploads, subject);
        if (device && location_same_line(device->location, host->location))
            return true;
    }
    return false;
}

/* A device source that uploads a struct for its own kernels says nothing about another's namesake. */
static bool peer_reads_itself(const Uploads *uploads, const Type *host)
{
    const Model *model = file_side(uploads->findings, SIDE_OF_PEER)->model;
    FOR_EACH (const Entity, kernel, model->entities) {
        for (unsigned i = 0; kernel->kind == ENTITY_KERNEL && i < type_member_count(kernel->type); i++)
            for (const Type *type = type_member_at(kernel->type, i)->type; type; type = type->target)
                if (type == host)
                    return true;
    }
    return strings_contain(model->exchange->cast_types, host->name);
}

static bool fits(const Type *host, const Type *device)
{
    return !mismatch_find(host, device, "", "").text;
}

static bool a_rival_has(const Uploads *uploads, const Type *host)
{
    FOR_EACH (const Model, rival, uploads->peer->rivals) {
        FOR_EACH (const Type, type, rival->types)
            if (type_is_record(type) && type->name && type_bare_name(type) == type_bare_name(host) && fits(host, type))
                return true;
    }
    return false;
}

/* Device code that cannot include a library's header often has a copy of its struct, in a namespace of its own. */
static void compare_with_namesake(const Uploads *uploads, const Copy *copy)
{
    const Type *host = type_element(copy->value);
    bool is_typed = copy->target && type_is_record(type_element(copy->target));
    bool is_plain_host = !file_side(uploads->findings, uploads->pair.host)->family;
    if (!type_is_record(host) || !host->name || (is_typed && !is_plain_host) || device_reads_itself(uploads, host))
        return;
    if (uploads->peer && (!strings_contain(uploads->peer->names, type_bare_name(host)) || a_rival_has(uploads, host) ||
                          peer_reads_itself(uploads, host)))
        return;
    FOR_EACH (Subject, subject, uploads->file->subjects) {
        const Type *device = record_read(uploads, subject);
        if (!device || !are_meant_as_one(host, device))
            continue;
        /* A host that is a side of the file has been compared with it already. */
        bool compared = false;
        for (unsigned i = 0; i < uploads->file->sides->len; i++)
            compared |= subject->layouts[i].type &&
                        location_same_line(type_resolve(subject->layouts[i].type)->location, host->location);
        subject->uploaded |= compared;
        if (!compared)
            compare_upload(uploads, copy, device, RULE_DECLARATION);
    }
}

static bool are_one_definition(const Type *host, const Type *device)
{
    return type_is_record(host) && location_same_line(host->location, device->location) && host->name == device->name;
}

/* A kernel may reach a local or a library's struct only by casting a `void *`. No subject stands for such a struct. */
static void compare_with_cast(const Uploads *uploads, const Copy *copy)
{
    const Type *host = type_element(copy->value);
    const Model *model = file_side(uploads->file, uploads->device)->model;
    const Type *namesake = NULL;
    bool namesakes_disagree = false;
    FOR_EACH (const Type, cast, model->exchange->unlisted_cast_types) {
        const Type *device = type_resolve(cast);
        if (are_one_definition(host, device)) {
            compare_upload(uploads, copy, device, RULE_COPY);
            return;
        }
        if (!are_meant_as_one(host, device))
            continue;
        namesakes_disagree |= namesake && fits(host, namesake) != fits(host, device);
        namesake = device;
    }
    if (!namesake || device_reads_itself(uploads, host))
        return;
    if (!namesakes_disagree)
        compare_upload(uploads, copy, namesake, RULE_COPY);
    else if (selection_takes(uploads->selection, host->name, host))
        file_add_gap(uploads->file,
                     (Crossing){.kind = CROSSING_COPY,
                                .status = CROSSING_NOT_FOLLOWED,
                                .location = copy->location,
                                .reason = "several kernels have a struct of its name, and it fits only some of them"},
                     RULE_NOT_PAIRED, "give the structs different names, or let the host and the kernel share one");
}

static void compare_copies_of(const Uploads *uploads, const Model *host)
{
    bool judges = !uploads->peer || uploads->peer->is_nearest;
    FOR_EACH_VALUE (const Copy, copy, host->exchange->copies) {
        if (copy->to_device)
            compare_with_namesake(uploads, copy);
        if (!copy->target || !type_is_record(type_element(copy->target)))
            compare_with_cast(uploads, copy);
        if (!judges)
            continue;
        compare_with_pointer(uploads, copy);
        check_copyable(uploads->findings, (Crossing){CROSSING_COPY, .location = copy->location}, copy,
                       uploads->selection);
    }
}

void compare_copies(Comparison *comparison)
{
    FileResult *file = comparison->file;
    settle_variables(file);
    FOR_EACH_VALUE (const SidePair, pair, file->pairs)
        compare_copies_of(&(Uploads){file, file, *pair, pair->device, comparison->selection, NULL},
                          file_side(file, pair->host)->model);
}

bool device_reads_struct_named(FileResult *file, const GPtrArray *names)
{
    for (unsigned i = 0; i < file->sides->len; i++) {
        if (file_side(file, i)->role != ROLE_DEVICE)
            continue;
        const Model *model = file_side(file, i)->model;
        FOR_EACH (const Type, cast, model ? model->exchange->unlisted_cast_types : NULL)
            if (cast->name && strings_contain(names, type_bare_name(cast)))
                return true;
        FOR_EACH (const Subject, subject, file->subjects) {
            const Type *type = record_read(&(Uploads){.file = file, .device = i}, subject);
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
                &(Uploads){file, peer->between, {SIDE_OF_PEER, SIDE_OF_DEVICE_SOURCE}, i, selection, peer},
                file_side(peer->between, SIDE_OF_PEER)->model);
}

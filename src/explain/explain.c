#include "explain/descent.h"

#include <inttypes.h>

Cause *cause_new(CauseKind kind, const char *key, Location location, const char *message)
{
    Cause *cause = g_new(Cause, 1);
    *cause = (Cause){.kind = kind, .location = location, .message = intern(message)};
    cause->key = key ? intern_format("%s %s", cause_kind_names[kind], key)
                     : intern_format("at %s:%u", location.file ? location.file : "", location.line);
    return cause;
}

const char *context_values(const CauseContext *context, uint64_t host, uint64_t device)
{
    return intern_format("%" PRIu64 " on %s, %" PRIu64 " on %s", host, context->sides[ROLE_HOST]->name, device,
                         context->sides[ROLE_DEVICE]->name);
}

static Aspect aspect_of(const Finding *finding)
{
    return finding->symptom == SYMPTOM_ALIGNMENT ? ASPECT_ALIGNMENT : ASPECT_LAYOUT;
}

static const Member *parameter_named(const Finding *finding)
{
    const Type *buffer = finding->subject->layouts[finding->device].type;
    if (!buffer)
        return NULL;
    FOR_EACH_VALUE (const Member, parameter, buffer->members)
        if (parameter->name == finding->member)
            return parameter;
    return NULL;
}

/* Nothing relates a launch to its kernel but the user's intent, so unless one type is defined in two ways, the
 * kernel's declaration is all there is to show. */
static Cause *explain_launch(const CauseContext *context, const Finding *finding)
{
    const Type *host = finding->host_type, *device = finding->device_type;
    const Member *parameter = parameter_named(finding);
    Location declared = parameter && parameter->location.file ? parameter->location : finding->subject->location;
    if (host && device && host->name && device->name && name_last_word(host->name) == name_last_word(device->name) &&
        type_is_record(host) && finding->symptom != SYMPTOM_ARGUMENT_OFFSET)
        return explain_types(context, host, device, ASPECT_LAYOUT,
                             &(Use){.location = {finding->location, declared}, .name = finding->member});
    const char *key = intern_format("%s:%u %s %s", finding->location.file, finding->location.line, finding->name,
                                    finding->member ? finding->member : "");
    return cause_new(CAUSE_LAUNCH, key, declared,
                     parameter ? intern_format("the kernel declares '%s' here, and no compiler holds a launch to that",
                                               finding->member)
                               : "the kernel is declared here, and no compiler holds a launch to that");
}

static Cause *explain_finding(const CauseContext *context, const Finding *finding)
{
    const Type *host = finding->host_type, *device = finding->device_type;
    if (finding->rule == RULE_DECLARATION)
        return cause_of_declaration(context, finding);
    if (finding->rule == RULE_ENUMERATOR)
        return host && device ? cause_of_enumerator(context, (const Type *[]){host, device}, finding->member) : NULL;
    Use use = {.location = {finding->location, finding->location},
               .name = finding->member ? finding->member : name_last_word(finding->name)};
    if (finding->rule == RULE_LAUNCH_ARGUMENT)
        return explain_launch(context, finding);
    if (!host || !device)
        return NULL;
    if (finding->subject->kind != SUBJECT_TYPE)
        return explain_types(context, host, device, aspect_of(finding), &use);
    use = (Use){.location = {finding->subject->location, finding->subject->location},
                .name = name_last_word(finding->name)};
    if (finding->member)
        return explain_member(context, (const Type *[]){host, device}, finding->member, finding->rule == RULE_OFFSET,
                              &use);
    return explain_types(context, host, device, aspect_of(finding), &use);
}

static Cause *cause_copy(const Cause *cause)
{
    Cause *copy = g_memdup2(cause, sizeof *cause);
    if (copy->edits)
        g_array_ref(copy->edits);
    return copy;
}

/* A symbol spells the parameters' types, so it differs for the reason that they do. */
static Cause *explain_kernel_name(const CauseContext *context, const Finding *finding)
{
    if (finding->symptom == SYMPTOM_OTHER_LAMBDA)
        return propose(
            cause_new(
                CAUSE_CAPTURES, NULL, finding->location,
                "a lambda's name is its number in its function, and the passes do not see the same lambdas there"),
            finding->location, "move the lambdas that only one pass sees into a function of their own");
    FOR_EACH (const Finding, other, context->file->findings)
        if (other->subject == finding->subject && other->rule == RULE_KERNEL_PARAMETER && other->cause)
            return cause_copy(other->cause);
    const char *instance = finding->subject->layouts[finding->host].name;
    const char *effect = intern_format("kernel '%s' exists on %s only", instance, context->sides[ROLE_HOST]->name);
    Cause *cause = finding->device_type ? NULL : cause_of_presence(context, ROLE_HOST, finding->location, effect, NULL);
    if (!cause)
        cause = cause_of_instance(context, instance);
    return cause ? cause : cause_new(CAUSE_UNKNOWN, finding->name, finding->location, "the cause is not known");
}

/* A note asks for nothing to be done, so no preprocessor is run for it. */
static bool has_a_cause(const Finding *finding)
{
    if (finding->rule == RULE_COPY || finding->rule == RULE_DECLARATION || finding->rule == RULE_ENUMERATOR)
        return !finding->cause && finding->severity != SEVERITY_NOTE;
    return finding->subject && !finding->cause && finding->severity != SEVERITY_NOTE &&
           (finding->rule <= RULE_LAUNCH_ARGUMENT ||
            (finding->subject->kind == SUBJECT_TYPE &&
             (finding->rule == RULE_MEMBER_MISSING || finding->rule == RULE_REPRESENTATION)));
}

/* With nothing better to show, a struct that was typed twice differs for that reason. */
static void blame_two_definitions(Finding *finding)
{
    Cause *cause = cause_of_two_definitions(finding->host_type, finding->device_type);
    if (cause) {
        cause_free(finding->cause);
        finding->cause = cause;
    }
}

/* A call that passes the right type is not to blame if that type differs. */
static void blame_shared_types(FileResult *file)
{
    FOR_EACH (Finding, finding, file->findings) {
        if (finding->rule != RULE_LAUNCH_ARGUMENT && finding->rule != RULE_COPY)
            continue;
        const Cause *cause = finding->cause ? cause_of_shared_type(file, finding) : NULL;
        if (cause) {
            cause_free(finding->cause);
            finding->cause = cause_copy(cause);
        }
    }
}

/* explain/blocks.c has the causes for those. */
static bool side_is_shader(const FileResult *file, unsigned side)
{
    return side < file->sides->len && file_side(file, side)->family == intern("shader");
}

void explain_file(FileResult *file, Preprocessor preprocessor, void *data)
{
    FOR_EACH (Finding, finding, file->findings) {
        if (!has_a_cause(finding) || side_is_shader(file, finding->device))
            continue;
        /* Its file may have no sides. */
        if (finding->rule == RULE_COPY) {
            finding->cause = cause_of_copy(finding);
            continue;
        }
        CauseContext context = {.file = file,
                                .indexes = {finding->host, finding->device},
                                .sides = {file_side(file, finding->host), file_side(file, finding->device)},
                                .preprocessor = preprocessor,
                                .data = data};
        finding->cause = finding->rule == RULE_KERNEL_NAME ? explain_kernel_name(&context, finding)
                                                           : explain_finding(&context, finding);
        if (finding->cause && finding->cause->kind == CAUSE_UNKNOWN)
            blame_two_definitions(finding);
    }
    blame_shared_types(file);
}

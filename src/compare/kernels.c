/* The findings of kernels and device variables: a host pass against its own device. */
#include "compare/comparison.h"

#include "compare/captures.h"
#include "compare/mismatch.h"

#include <inttypes.h>

/* The limit before CUDA 12.1 and Volta, and the limit since. */
enum { OLD_PARAMETER_LIMIT = 4096, PARAMETER_LIMIT = 32764 };

enum { MOST_NAMED_INSTANCES = 3, LONGEST_NAME = 120 };

typedef struct {
    Comparison *comparison;
    Subject *subject;
    SidePair pair;
    const char *host, *device; /* the sides' names */
} PassPair;

static PassPair context_of(Comparison *comparison, Subject *subject, SidePair pair)
{
    return (PassPair){comparison, subject, pair, file_side(comparison->file, pair.host)->name,
                      file_side(comparison->file, pair.device)->name};
}

static Finding *report(const PassPair *context, Rule rule, const Member *parameter, const char *member,
                       const char *message)
{
    bool made = false;
    Finding *finding = subject_finding(context->comparison, context->subject, rule, member, context->pair, &made);
    if (made) {
        finding->message = intern(message);
        if (parameter && parameter->location.file && (!parameter->location.system || context->subject->location.system))
            finding->location = locate_member(parameter->location, member);
    }
    if (finding_is_mismatch(finding))
        context->subject->status = STATUS_MISMATCH;
    return finding;
}

typedef struct {
    const char *text;
    uint64_t host, device, digest;
    bool in_bits;
    Symptom symptom;
    const Type *types[2]; /* by Role: the lambda that differs, which may lie within; else NULL */
} ValueFault;

/* The first thing that makes the device read other bytes than the host wrote. */
static ValueFault find_fault(const PassPair *context, const Type *host, const Type *device, uint64_t host_align,
                             uint64_t device_align)
{
    g_autoptr(Differ) thorough = differ_new(NULL);
    const Differences *shallow = differ_compare(context->comparison->differ, host, device);
    const Differences *differences = shallow->broken ? differ_compare(thorough, host, device) : shallow;
    const Type *ours = type_resolve(host), *theirs = type_resolve(device);
    Rule rule = RULE_SIZE;
    const Difference *difference = differences->first[RULE_SIZE].found ? &differences->first[RULE_SIZE]
                                                                       : differences_first_error(differences, &rule);
    if (rule == RULE_ENUMERATOR) /* which is a finding of its own */
        difference = NULL;
    ValueFault fault = {.digest = differences->digest, .host = ours->size, .device = theirs->size};
    CaptureDifference captures = captures_compare(ours, theirs);
    if (captures.lists[ROLE_HOST] && (ours->closure || !difference)) {
        fault.text = captures_describe(&captures, context->host, context->device);
        fault.types[ROLE_HOST] = captures.closures[ROLE_HOST];
        fault.types[ROLE_DEVICE] = captures.closures[ROLE_DEVICE];
    } else if (difference) {
        fault = (ValueFault){.text = difference_describe(difference, rule, context->host, context->device),
                             .host = difference->host,
                             .device = difference->device,
                             .digest = fault.digest,
                             .in_bits = difference->in_bits};
    } else if (host_align && device_align && host_align != device_align) {
        fault = (ValueFault){intern_format("it is aligned to %" PRIu64 " on %s, %" PRIu64 " on %s", host_align,
                                           context->host, device_align, context->device),
                             .host = host_align, .device = device_align, .symptom = SYMPTOM_ALIGNMENT};
    } else if (ours->kind == TYPE_POINTER && differences->first[RULE_REPRESENTATION].found) {
        difference = &differences->first[RULE_REPRESENTATION];
        fault = (ValueFault){difference_describe(difference, RULE_REPRESENTATION, context->host, context->device),
                             .host = difference->host, .device = difference->device};
    }
    return fault;
}

static bool is_ignored(const PassPair *context, const Type *type)
{
    const Subject *subject = g_hash_table_lookup(context->comparison->reported, type_element(type));
    return subject && subject->excluded;
}

static void compare_value(const PassPair *context, Rule rule, const Member *host, const Member *device,
                          const char *what)
{
    /* nvcc does not describe a large parameter that the kernel never reads. Only its size can matter. */
    bool is_unread = rule == RULE_KERNEL_PARAMETER && device->type->kind == TYPE_OPAQUE && device->type->size &&
                     device->type->size == host->type->size &&
                     file_side(context->comparison->file, context->pair.device)->vague;
    if (is_unread || is_ignored(context, device->type))
        return;
    ValueFault fault = find_fault(context, host->type, device->type, host->declared_align, device->declared_align);
    if (!fault.text && captures_compare(host->type, device->type).is_unknown)
        report(context, RULE_PARTLY_CHECKED, device, device->name,
               intern_format("%s was not compared in full: %s does not show the order of its lambda's captures", what,
                             context->host));
    if (!fault.text) {
        if (g_hash_table_contains(context->comparison->reported, type_element(device->type)))
            return;
        const Differences *differences = differ_compare(context->comparison->differ, host->type, device->type);
        report_enumerator(context->comparison, context->subject, context->pair, differences, device->name);
        report_meanings(context->comparison, context->subject, context->pair, differences, device->name,
                        device->location.file ? device->location : context->subject->location);
        return;
    }
    Finding *finding = report(context, rule, device, device->name, intern_format("%s differs: %s", what, fault.text));
    if (!finding->values->len) {
        finding->host_type = fault.types[ROLE_HOST] ? fault.types[ROLE_HOST] : host->type;
        finding->device_type = fault.types[ROLE_DEVICE] ? fault.types[ROLE_DEVICE] : device->type;
        /* A library's kernel is not the user's to mend, and the lambda is. */
        if (finding->location.system && fault.types[ROLE_DEVICE] && !fault.types[ROLE_DEVICE]->location.system)
            finding->location = fault.types[ROLE_DEVICE]->location;
        finding->in_bits = fault.in_bits;
        finding->symptom = fault.symptom;
    }
    finding_add_pair(finding, context->pair, fault.host, fault.device, fault.digest);
}

static const char *parameter_label(const Member *parameter, unsigned index)
{
    return parameter->name ? intern_format("'%s'", parameter->name) : intern_format("%u", index + 1);
}

/* Lambdas are numbered in their function, so one that only a host pass sees gives the rest the names of others. */
static bool means_another_lambda(const PassPair *context, const Type *host, const Type *device)
{
    g_autoptr(GPtrArray) ours = closures_of(host);
    g_autoptr(GPtrArray) theirs = closures_of(device);
    if (!ours->len || ours->len != theirs->len)
        return false;
    Location first = ((const Type *)ours->pdata[0])->location, second = ((const Type *)theirs->pdata[0])->location;
    if (!first.column || !second.column || first.system || second.system || location_order(first, second) == 0)
        return false;
    Finding *finding = report(
        context, RULE_KERNEL_NAME, &(Member){.location = first}, NULL,
        intern_format("%s launches '%s' for the lambda on line %u, but on %s that name means the lambda on line %u",
                      context->host, name_last_word(context->subject->name), first.line, context->device, second.line));
    finding->symptom = SYMPTOM_OTHER_LAMBDA;
    finding->digest = intern("lambda");
    return true;
}

/* The name of a library's instance may run to a thousand characters, which would bury the message. */
static const char *readable_name(const char *kernel)
{
    if (strlen(kernel) <= LONGEST_NAME || !strchr(kernel, '<'))
        return kernel;
    return intern_format("%s<...>", name_last_word(kernel));
}

static void compare_parameters(const PassPair *context, const Type *host, const Type *device)
{
    const char *name = readable_name(context->subject->name);
    if (type_member_count(host) != type_member_count(device)) {
        Finding *finding = report(context, RULE_KERNEL_PARAMETER, NULL, NULL,
                                  intern_format("kernel '%s' has %u parameter%s on %s, %u on %s", name,
                                                type_member_count(host), plural(type_member_count(host)), context->host,
                                                type_member_count(device), context->device));
        finding_add_pair(finding, context->pair, type_member_count(host), type_member_count(device), 0);
        return;
    }
    for (unsigned i = 0; i < type_member_count(host); i++) {
        Member ours = g_array_index(host->members, Member, i), theirs = g_array_index(device->members, Member, i);
        const char *what = intern_format("parameter %s of kernel '%s'", parameter_label(&theirs, i), name);
        ours.declared_align = type_resolve(ours.type)->align;
        theirs.declared_align = type_resolve(theirs.type)->align;
        theirs.name = theirs.name ? theirs.name : intern_format("%u", i + 1);
        compare_value(context, RULE_KERNEL_PARAMETER, &ours, &theirs, what);
    }
}

/* The instances of the same template that the device has, if they are few enough to name. */
static const char *other_instances(const PassPair *context, const char *instance)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Subject, other, context->comparison->file->subjects) {
        const Layout *layout = &other->layouts[context->pair.device];
        if (other->kind == SUBJECT_KERNEL && layout->emitted &&
            name_last_word(layout->name) == name_last_word(instance))
            strings_add_once(names, layout->name);
    }
    if (!names->len || names->len > MOST_NAMED_INSTANCES || !strchr(instance, '<'))
        return "";
    return intern_format("; %s has '%s'", context->device, strings_join(names, "', '"));
}

static const char *describe_missing_kernel(const PassPair *context, const Layout *host, const Layout *device)
{
    if (device->emitted && host->name == device->name)
        return intern_format("%s launches kernel '%s' as %s, but %s compiles it as %s", context->host, host->name,
                             host->symbol, context->device, device->symbol);
    return intern_format("%s launches kernel '%s', which %s does not compile%s", context->host, host->name,
                         context->device, other_instances(context, host->name));
}

static void compare_passes(const PassPair *context)
{
    const FileResult *file = context->comparison->file;
    const Layout *host = &context->subject->layouts[context->pair.host],
                 *device = &context->subject->layouts[context->pair.device];
    const SideResult *host_side = file_side(file, context->pair.host),
                     *device_side = file_side(file, context->pair.device);
    bool must_exist = host->emitted && host->symbol && host_side->file == device_side->file && !device_side->body_error;
    if (pair_has(file, context->pair, context->subject) && !means_another_lambda(context, host->type, device->type))
        compare_parameters(context, host->type, device->type);
    if (!must_exist || (device->emitted && host->symbol == device->symbol) || device->problem)
        return;
    Finding *finding = report(context, RULE_KERNEL_NAME, NULL, NULL, describe_missing_kernel(context, host, device));
    if (!finding->digest)
        finding->symptom = device->emitted ? SYMPTOM_OTHER_SYMBOL : SYMPTOM_NO_CODE;
    finding->digest = intern("symbol");
}

static void check_device(const PassPair *context)
{
    const Type *buffer = context->subject->layouts[context->pair.device].type;
    if (!buffer)
        return;
    if (file_side(context->comparison->file, context->pair.device)->vendor == VENDOR_NVIDIA &&
        buffer->size > OLD_PARAMETER_LIMIT) {
        bool fatal = buffer->size > PARAMETER_LIMIT;
        Finding *finding = report(context, RULE_PARAMETER_LIMIT, NULL, NULL,
                                  intern_format("kernel '%s' takes %" PRIu64 " bytes of parameters; %s",
                                                context->subject->name, buffer->size,
                                                fatal ? "NVIDIA's GPUs take at most 32764"
                                                      : "over 4096 needs CUDA 12.1 and a Volta GPU or later"));
        finding->severity = fatal ? SEVERITY_ERROR : finding->severity;
        finding->host_type = finding->device_type = buffer;
        finding_add_value(finding, context->device, buffer->size);
    }
    for (unsigned i = 0; i < type_member_count(buffer); i++) {
        const Member *parameter = &g_array_index(buffer->members, Member, i);
        const char *part = is_ignored(context, parameter->type) ? NULL : type_uncopyable_part(parameter->type);
        if (part)
            report(context, RULE_NOT_COPYABLE, parameter,
                   parameter->name ? parameter->name : intern_format("%u", i + 1),
                   intern_format("parameter %s of kernel '%s' does not survive a byte copy: %s",
                                 parameter_label(parameter, i), context->subject->name, part))
                ->host_type = parameter->type;
    }
}

void compare_kernel(Comparison *comparison, Subject *kernel)
{
    FOR_EACH_VALUE (const SidePair, pair, comparison->file->pairs) {
        PassPair context = context_of(comparison, kernel, *pair);
        if (file_side(comparison->file, pair->host)->family == file_side(comparison->file, pair->device)->family)
            compare_passes(&context);
        check_device(&context);
    }
}

void compare_global(Comparison *comparison, Subject *global)
{
    FOR_EACH_VALUE (const SidePair, pair, comparison->file->pairs) {
        if (!pair_has(comparison->file, *pair, global))
            continue;
        PassPair context = context_of(comparison, global, *pair);
        const Layout *host = &global->layouts[pair->host], *device = &global->layouts[pair->device];
        compare_value(&context, RULE_GLOBAL, &(Member){.type = (Type *)host->type, .declared_align = host->align},
                      &(Member){.type = (Type *)device->type, .declared_align = device->align},
                      intern_format("device variable '%s'", global->name));
    }
}

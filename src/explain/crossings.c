/* Causes of the findings that are about two pieces of code, which no compiler holds against each other. */
#include "explain/cause_context.h"

static bool is_defined_by_the_user(const Type *type)
{
    return type && (type_is_record(type) || type->kind == TYPE_ENUM) && type->location.file && !type->location.system;
}

/* A typedef's name serves a struct that has none. */
static const char *name_of(const Type *type)
{
    return type_spelling(type_element(type)->name ? type_element(type) : type);
}

Cause *cause_of_two_definitions(const Type *written_on_host, const Type *written_on_device)
{
    if (!written_on_host || !written_on_device)
        return NULL;
    const Type *host = type_element(written_on_host), *device = type_element(written_on_device);
    if (!is_defined_by_the_user(host) || !is_defined_by_the_user(device) ||
        host->location.file == device->location.file)
        return NULL;
    const char *key = intern_format("%s:%u %s:%u", host->location.file, host->location.line, device->location.file,
                                    device->location.line);
    Cause *cause =
        cause_new(CAUSE_DEFINITION, key, device->location,
                  intern_format("'%s' is defined here, and '%s' at %s:%u", name_of(written_on_device),
                                name_of(written_on_host), location_path(host->location), host->location.line));
    return propose(cause, host->location, "define it once, in a header that both sides include");
}

static const char *key_of_place(const Finding *finding)
{
    return intern_format("%s:%u %s", finding->location.file, finding->location.line,
                         finding->name ? finding->name : "");
}

Cause *cause_of_copy(const Finding *finding)
{
    Cause *twice = cause_of_two_definitions(finding->host_type, finding->device_type);
    if (twice)
        return twice;
    if (!finding->other_location.file)
        return cause_new(CAUSE_COPY, key_of_place(finding), finding->location,
                         "the runtime copies bytes without converting them");
    return cause_new(CAUSE_COPY, key_of_place(finding), finding->other_location,
                     "the variable is declared here, and the runtime copies bytes without converting them");
}

Cause *cause_of_declaration(const CauseContext *context, const Finding *finding)
{
    const Type *host = finding->host_type ? type_element(finding->host_type) : NULL;
    const Type *device = finding->device_type ? type_element(finding->device_type) : NULL;
    Location other = finding->other_location;
    Cause *twice = cause_of_two_definitions(finding->host_type, finding->device_type);
    if (twice)
        return twice;
    bool is_one_text = host && device &&
                       (location_same_line(finding->host_type->location, finding->device_type->location) ||
                        (is_defined_by_the_user(host) && host->location.file == device->location.file));
    if (is_one_text && context->sides[ROLE_HOST]->file != context->sides[ROLE_DEVICE]->file) {
        Use use = {.location = {finding->location, other},
                   .name = finding->member ? finding->member : name_last_word(finding->name)};
        Cause *cause = explain_types(context, finding->host_type, finding->device_type, ASPECT_LAYOUT, &use);
        if (cause->kind != CAUSE_UNKNOWN)
            return cause;
        cause_free(cause);
    }
    Cause *cause = cause_new(CAUSE_DECLARATION, key_of_place(finding), other,
                             "it is defined here, and the linker joins the two by name alone");
    return propose(cause, finding->location, "declare it once, in a header that both sources include");
}

static bool is_same_layout(const Type *crossing, const Type *declared)
{
    return declared && type_element(crossing)->size == type_resolve(declared)->size &&
           type_element(crossing)->location.file == type_resolve(declared)->location.file;
}

/* The error that speaks for a type: its own, or that of a type which it holds. */
static const Finding *error_of(const FileResult *file, const Subject *subject)
{
    FOR_EACH (const Finding, finding, file->findings) {
        bool is_of_a_type = finding->subject && finding->subject->kind == SUBJECT_TYPE;
        if (is_of_a_type && finding->severity == SEVERITY_ERROR && finding->cause &&
            (finding->subject == subject || strings_contain(finding->holders, subject->name)))
            return finding;
    }
    return NULL;
}

const Cause *cause_of_shared_type(const FileResult *file, const Finding *finding)
{
    const Type *host = finding->host_type, *device = finding->device_type;
    if (!host || !device || !type_is_record(type_element(host)) ||
        name_last_word(name_of(host)) != name_last_word(name_of(device)))
        return NULL;
    const char *name = name_of(host);
    FOR_EACH (const Subject, subject, file->subjects) {
        if (subject->kind != SUBJECT_TYPE || (subject->name != name && !strings_contain(subject->aliases, name)))
            continue;
        const Finding *error = error_of(file, subject);
        if (error && is_same_layout(host, subject->layouts[error->host].type) &&
            is_same_layout(device, subject->layouts[error->device].type))
            return error->cause;
    }
    return NULL;
}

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
        cause_new("definition", key, device->location,
                  intern_format("'%s' is defined here, and '%s' at %s:%u", name_of(written_on_device),
                                name_of(written_on_host), location_path(host->location), host->location.line));
    return propose(cause, host->location, "define it once, in a header that both sides include");
}

Cause *cause_of_crossing(const CauseContext *context, const Finding *finding)
{
    const Type *host = finding->host_type ? type_element(finding->host_type) : NULL;
    const Type *device = finding->device_type ? type_element(finding->device_type) : NULL;
    Location other = finding->other_location;
    Cause *twice = cause_of_two_definitions(finding->host_type, finding->device_type);
    if (twice)
        return twice;
    bool is_one_text = finding->rule == RULE_DECLARATION && host && device &&
                       (location_same_line(finding->host_type->location, finding->device_type->location) ||
                        (is_defined_by_the_user(host) && host->location.file == device->location.file));
    if (is_one_text && context->sides[ROLE_HOST]->file != context->sides[ROLE_DEVICE]->file) {
        Use use = {.location = {finding->location, other},
                   .name = finding->member ? finding->member : name_last_word(finding->name)};
        Cause *cause = explain_types(context, finding->host_type, finding->device_type, ASPECT_LAYOUT, &use);
        if (cause->kind)
            return cause;
        cause_free(cause);
    }
    const char *key =
        intern_format("%s:%u %s", finding->location.file, finding->location.line, finding->name ? finding->name : "");
    if (finding->rule == RULE_COPY)
        return cause_new("copy", key, other.file ? other : finding->location,
                         other.file
                             ? "the variable is declared here, and the runtime copies bytes without converting them"
                             : "the runtime copies bytes without converting them");
    Cause *cause =
        cause_new("declaration", key, other, "it is defined here, and the linker joins the two by name alone");
    return propose(cause, finding->location, "declare it once, in a header that both sources include");
}

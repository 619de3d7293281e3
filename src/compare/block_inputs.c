/* Vertex inputs and specialization constants. Each is held against every description that may be for it. */
#include "compare/block_check.h"

#include "base/path.h"
#include "compare/bytes.h"

#include <inttypes.h>

typedef struct {
    const char *problem; /* what does not fit, or NULL */
    bool is_harmless;    /* as the shader stands */
    bool is_unknown;
} InputFit;

static const char *kind_of(Encoding encoding, uint64_t size)
{
    if (encoding == ENCODING_FLOAT)
        return size == 8 ? "doubles" : "floats";
    if (size == 8)
        return "integers of 64 bits";
    return encoding == ENCODING_SIGNED ? "signed integers" : "unsigned integers";
}

static const Type *number_in(const Type *type)
{
    return type->kind == TYPE_VECTOR ? type->target : type;
}

static bool reads_component(const Block *input, unsigned component)
{
    return component < (input->type->kind == TYPE_VECTOR ? input->type->count : 1) && (input->used & 1U << component);
}

/* The host's member that starts at this byte, or one with no name. */
static Field field_at(const Type *record, int64_t offset)
{
    g_autoptr(GArray) fields =
        record && type_is_record(type_resolve(record)) ? type_fields(type_resolve(record), NULL) : NULL;
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->name && (int64_t)field->bit_offset == 8 * offset)
            return *field;
    return (Field){0};
}

static const char *host_name(const Upload *upload, const char *otherwise)
{
    Field field = field_at(upload->type, upload->offset);
    if (!field.name || !type_bare_name(upload->type) || type_resolve(upload->type)->location.system)
        return otherwise;
    return intern_format("'%s::%s'", type_bare_name(upload->type), field.name);
}

static InputFit fit_of_kind(const Block *input, const Upload *attribute)
{
    const Type *number = number_in(input->type);
    const VertexFormat *format = &attribute->format;
    bool is_same_class = (number->encoding == ENCODING_FLOAT) == (format->delivered == ENCODING_FLOAT) &&
                         (number->size == 8) == format->is_wide;
    /* Vulkan forbids another sign, but the bits are the same. */
    if (is_same_class && (number->encoding == format->delivered || attribute->api != GRAPHICS_VULKAN))
        return (InputFit){0};
    const char *problem =
        intern_format("gives %s, and the shader reads %s", kind_of(format->delivered, format->is_wide ? 8 : 4),
                      kind_of(number->encoding, number->size));
    if (attribute->api == GRAPHICS_OPENGL && number->encoding != ENCODING_FLOAT && format->stored != ENCODING_FLOAT)
        problem = intern_format("%s; glVertexAttribIPointer keeps integers as they are", problem);
    return (InputFit){.problem = problem, .is_harmless = is_same_class || !input->used};
}

/* Where the last component ends that the shader reads, from the attribute's start. */
static int64_t bytes_read(const Block *input, const VertexFormat *format)
{
    unsigned count = format->components, each = format->size / MAX(count, 1);
    while (count && !reads_component(input, count - 1))
        count--;
    return format->is_packed && count ? format->size : count * each;
}

static bool is_vertex_bind_of(const Upload *bind, const Upload *attribute)
{
    return bind->kind == UPLOAD_VERTICES && uploads_share_object(bind, attribute);
}

/* With the stride and the vertex of its buffer, where the host describes that apart. */
static Upload with_buffer(const BlockCheck *check, Upload attribute)
{
    const GPtrArray *binds = attribute.stride == NOT_CONSTANT ? block_uploads_of(check->uploads, STEP_BIND) : NULL;
    /* In OpenGL an attribute has the binding of its own number, until it is given another. */
    int64_t buffer = attribute.api == GRAPHICS_OPENGL ? attribute.binding : attribute.buffer;
    FOR_EACH (const Upload, bind, binds)
        if (is_vertex_bind_of(bind, &attribute) && bind->binding != NOT_CONSTANT && bind->binding == attribute.binding)
            buffer = bind->buffer;
    const Upload *found = NULL;
    FOR_EACH (const Upload, bind, buffer == NOT_CONSTANT ? NULL : binds) {
        if (!is_vertex_bind_of(bind, &attribute) || bind->binding != NOT_CONSTANT || bind->buffer != buffer)
            continue;
        if (found && found->stride != bind->stride)
            return attribute;
        found = bind;
    }
    if (found && found->stride > 0)
        attribute.stride = found->stride;
    if (found && !attribute.type && !found->offset)
        attribute.type = found->type;
    return attribute;
}

/* Another attribute of the same vertex that starts within these bytes of this one, or NULL. */
static const Upload *attribute_within(const BlockCheck *check, const Upload *attribute, int64_t size)
{
    FOR_EACH (const Upload, other,
              attribute->buffer == NOT_CONSTANT ? NULL : block_uploads_of(check->uploads, STEP_ATTRIBUTE))
        if (uploads_share_object(other, attribute) && other->buffer == attribute->buffer &&
            other->binding != attribute->binding && other->offset > attribute->offset &&
            other->offset < attribute->offset + size)
            return other;
    return NULL;
}

static const char *stride_problem(const Upload *attribute, int64_t size)
{
    int64_t stride = attribute->stride, vertex = attribute->type ? (int64_t)attribute->type->size : 0;
    if (stride <= 0)
        return NULL;
    /* A buffer's element may hold several vertices, and a vertex several elements. */
    if (vertex && stride % vertex && (attribute->is_whole || vertex % stride))
        return intern_format("has stride %" PRId64 ", and '%s' has size %" PRId64, stride,
                             type_spelling(attribute->type), vertex);
    if (attribute->offset < stride && attribute->offset + size > stride)
        return intern_format("ends at byte %" PRId64 " of a vertex whose stride is %" PRId64, attribute->offset + size,
                             stride);
    return NULL;
}

static const char *bytes_problem(const Block *input, const Upload *attribute)
{
    const VertexFormat *format = &attribute->format;
    unsigned count = format->is_packed ? 1 : format->components;
    Type number = {.kind = TYPE_SCALAR, .encoding = format->stored, .size = format->size / count};
    Tolerance tolerance = tolerance_of(CROSSING_BLOCK);
    tolerance.padding_is_data = true;
    g_autoptr(ByteWalk) walk = byte_walk_new(tolerance, attribute->type);
    for (unsigned i = 0;
         i < count && (type_is_record(type_resolve(attribute->type)) || attribute->type->size >= number.size); i++) {
        uint64_t offset = ((uint64_t)attribute->offset + i * number.size) % attribute->type->size;
        BytesVerdict verdict = byte_walk_type(walk, &number, offset, USED_WHOLE);
        if (!verdict.outcome || (!format->is_packed && !reads_component(input, i)))
            continue;
        return intern_format("reads byte %" PRIu64 " of '%s', where the host has %s", offset,
                             type_spelling(attribute->type),
                             verdict.found.type ? intern_format("'%s'", type_spelling(verdict.found.type)) : "no data");
    }
    /* A missing y or z is 0. A missing w is 1, which is often meant. */
    Field field = field_at(attribute->type, attribute->offset);
    if (field.name && !format->is_packed && count < 3 && reads_component(input, count) &&
        field.bit_size / 8 > format->size && field.bit_size / 8 <= 4 * number.size)
        return intern_format("has %u component%s, and both the host and the shader have more", count, plural(count));
    return NULL;
}

static InputFit fit_of_attribute(const BlockCheck *check, const Upload *attribute)
{
    const Block *input = check->block;
    if (!attribute->format.name)
        return (InputFit){.is_unknown = true};
    InputFit fit = fit_of_kind(input, attribute);
    if ((fit.problem && !fit.is_harmless) || !input->used || attribute->offset == NOT_CONSTANT)
        return fit;
    int64_t size = bytes_read(input, &attribute->format);
    const char *problem = stride_problem(attribute, size);
    if (!problem && attribute->type && attribute->type->size)
        problem = bytes_problem(input, attribute);
    const Upload *next = problem ? NULL : attribute_within(check, attribute, size);
    if (next && !attribute_within(check, next, attribute->offset + attribute->format.size - next->offset))
        problem = intern_format("takes bytes %" PRId64 " to %" PRId64 ", and another attribute starts at %" PRId64,
                                attribute->offset, attribute->offset + size, next->offset);
    return problem ? (InputFit){.problem = problem} : fit;
}

static InputFit fit_of_constant(const BlockCheck *check, const Upload *entry)
{
    const Type *type = check->block->type;
    if (entry->size <= 0)
        return (InputFit){.is_unknown = true};
    if ((uint64_t)entry->size != type->size)
        return (InputFit){.problem = intern_format("has size %" PRId64 ", and the shader's %s has %" PRIu64,
                                                   entry->size, type->name, type->size)};
    g_autoptr(ByteWalk) walk =
        entry->type && entry->offset != NOT_CONSTANT ? byte_walk_new(tolerance_of(CROSSING_BLOCK), entry->type) : NULL;
    BytesVerdict verdict = walk ? byte_walk_type(walk, type, (uint64_t)entry->offset, USED_WHOLE) : (BytesVerdict){0};
    if (!verdict.outcome)
        return (InputFit){0};
    return (InputFit){.problem = intern_format(
                          "is %s on the host, and '%s' in the shader",
                          verdict.found.type ? intern_format("'%s'", type_spelling(verdict.found.type)) : "padding",
                          type->name)};
}

static void report(BlockCheck *check, const Upload *upload, InputFit fit)
{
    const Block *block = check->block;
    bool is_input = block->kind == BLOCK_VERTEX_INPUT;
    const char *what = is_input ? intern_format("%s (%s)", host_name(upload, "the attribute"), upload->format.name)
                                : host_name(upload, "the specialization entry");
    Finding *finding = block_new_finding(check, is_input ? RULE_VERTEX_INPUT : RULE_MEMBER_SIZE, NULL,
                                         intern_format("%s for '%s %s' of '%s' %s", what, block->type->name,
                                                       block->name, path_relative(block->shader), fit.problem));
    g_autofree char *sum = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256,
        intern_format("%s %s %" PRId64 " %" PRId64 " %" PRId64, block->type->name, is_input ? upload->format.name : "",
                      upload->offset, upload->stride, upload->size),
        -1);
    finding->severity = fit.is_harmless ? SEVERITY_WARNING : SEVERITY_ERROR;
    finding->location = upload->location;
    finding->other_location = block_location(block);
    finding->digest = intern_span(sum, 8);
    block_report(check, finding);
}

/* Those that are tied to the shader; or else all that may be for it, which must then agree on the verdict. */
static bool check_descriptions(BlockCheck *check, const GPtrArray *descriptions, Tie tie)
{
    unsigned count = 0, wrong = 0, unknown = 0;
    Upload worst = {0};
    InputFit worst_fit = {0};
    FOR_EACH (const Upload, described, descriptions) {
        UploadStep step = described->step;
        if (block_uploads_tie(check->uploads, described, check->side, check->block) != tie)
            continue;
        Upload upload = step == STEP_ATTRIBUTE ? with_buffer(check, *described) : *described;
        InputFit fit = step == STEP_ATTRIBUTE ? fit_of_attribute(check, &upload) : fit_of_constant(check, &upload);
        if (!count++ || (fit.problem && (!worst_fit.problem || (worst_fit.is_harmless && !fit.is_harmless)))) {
            worst = upload;
            worst_fit = fit;
        }
        wrong += fit.problem && !fit.is_harmless;
        unknown += fit.is_unknown;
    }
    if (!count)
        return false;
    /* OpenGL lets a vertex array's attribute be set again, and a Vulkan pipeline has one for each location. */
    bool is_each_real = tie == TIE_CERTAIN && worst.api == GRAPHICS_VULKAN;
    if (wrong && wrong < count && !is_each_real)
        block_note_gap(check, RULE_NOT_PAIRED, "several of the host's descriptions may be for it, and only some fit it",
                       NULL);
    else if (worst_fit.problem && (wrong || tie == TIE_CERTAIN))
        report(check, &worst, worst_fit);
    if (unknown && check->block->used)
        block_note_gap(check, RULE_NOT_FOLLOWED, "the host's description of it is not made of constants", NULL);
    block_note_verdict(check, CROSSING_MATCH, worst.location);
    return true;
}

/* A wrapper may count the locations as it runs. Each of its attributes may then be at the input's. */
static bool check_counted_attributes(BlockCheck *check)
{
    g_autoptr(GPtrArray) placed = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const Upload, attribute, block_uploads_of(check->uploads, STEP_ATTRIBUTE)) {
        if (attribute->binding != NOT_CONSTANT || attribute->target || attribute->api != GRAPHICS_OPENGL)
            continue;
        Upload *copy = g_memdup2(attribute, sizeof *attribute);
        copy->target = check->block->variable;
        copy->objects = (Objects){0};
        g_ptr_array_add(placed, copy);
    }
    return check_descriptions(check, placed, TIE_POSSIBLE);
}

void block_check_input(BlockCheck *check)
{
    const GPtrArray *attributes = block_uploads_of(check->uploads, STEP_ATTRIBUTE);
    if (check_descriptions(check, attributes, TIE_CERTAIN) || !check->block->used ||
        check_descriptions(check, attributes, TIE_POSSIBLE) || check_counted_attributes(check))
        return;
    /* A header that is named with a shader has no code that could describe a vertex. */
    if (!check->plan->is_named || attributes->len)
        block_note_gap(check, RULE_NOT_PAIRED,
                       check->block->binding == NOT_CONSTANT
                           ? "the shader gives it no location, and the host was not seen to ask for it"
                           : "no attribute of the host was found for its location",
                       "check it yourself, and accept it with --write-baseline; if a library's header describes the "
                       "vertex, give its folder with -I");
}

/* A constant that the host does not set keeps its default. */
void block_check_constant(BlockCheck *check)
{
    check_descriptions(check, block_uploads_of(check->uploads, STEP_CONSTANT), TIE_CERTAIN);
}

/* Moves a host's members to where a shader has them, with `alignas` or with padding. The trial of a fix has the last
 * word. Padding between members is an unnamed bit-field, because a named member would shift every initializer such as
 * `{origin, tint}`. */
#include "explain/blocks.h"

#include "compare/block_members.h"
#include "explain/cause_context.h"

#include <inttypes.h>

enum { LARGEST_ALIGNMENT = 32, MOST_PADDING = 64 };

typedef struct {
    const SideResult *host, *shader;
    GArray *edits;
    const char *help; /* for the first edit */
    Location help_location;
} Mend;

/* A type's, once the edits are made. */
typedef struct {
    uint64_t size, align;
} Extent;

static bool insert(Mend *mend, Code code, size_t offset, const char *text, const char *help)
{
    const Source *source = code.source;
    /* A shader that reads the same header would not take either. */
    if (code.location.system || strings_contain(mend->shader->sources, source->path))
        return false;
    Splice edit = {source->path, offset, 0, intern(text)};
    g_array_append_val(mend->edits, edit);
    if (!mend->help) {
        mend->help = help;
        unsigned line = source_line_of(source, offset);
        mend->help_location =
            (Location){source->path, line, (unsigned)(offset - source_offset(source, line)) + 1, false};
    }
    return true;
}

static uint64_t least_alignment(uint64_t offset, uint64_t wanted)
{
    for (uint64_t align = 2; align <= LARGEST_ALIGNMENT; align *= 2)
        if (round_up(offset, align) == wanted)
            return align;
    return 0;
}

/* An alignment that takes the offset there, or 0. 16 is the one that readers of shaders expect. */
static uint64_t alignment_for(uint64_t offset, uint64_t wanted)
{
    uint64_t least = least_alignment(offset, wanted);
    return least && round_up(offset, 16) == wanted ? 16 : least;
}

static const char *alignment_text(const Mend *mend, uint64_t align)
{
    return intern_format(mend->host->c_language ? "__attribute__((aligned(%" PRIu64 ")))" : "alignas(%" PRIu64 ")",
                         align);
}

/* "unsigned : 32, : 32;" */
static const char *padding_text(uint64_t offset, uint64_t bytes)
{
    bool words = offset % 4 == 0 && bytes % 4 == 0;
    g_autoptr(GPtrArray) widths = g_ptr_array_new();
    for (uint64_t done = 0; done < bytes; done += words ? 4 : 1)
        strings_add(widths, words ? ": 32" : ": 8", NULL);
    return intern_format("%s %s;", words ? "unsigned" : "unsigned char", strings_join(widths, ", "));
}

static bool is_packed(const Type *record)
{
    FOR_EACH_VALUE (const Member, member, record->members)
        if (type_likely_align(member->type) > record->align)
            return true;
    return false;
}

static bool move_member(Mend *mend, const Field *field, uint64_t end, uint64_t wanted, Extent *extent)
{
    DeclarationText declaration = declaration_at(NULL, field->member->location, field->name);
    /* In `vec3 a, b;` nothing can stand before b alone. */
    if (!declaration.name || code_is_empty(declaration.type) || declaration.follows || wanted - end > MOST_PADDING)
        return false;
    uint64_t align = is_packed(field->owner) ? 0 : alignment_for(end, wanted);
    bool alone = !declaration.continues;
    const char *text = align && alone ? alignment_text(mend, align) : padding_text(end, wanted - end);
    if (align && alone)
        extent->align = MAX(extent->align, align);
    return insert(mend, declaration.whole, code_offset(declaration.whole, declaration.whole.start),
                  intern_format("%s ", text), intern_format("write '%s' here", text));
}

static bool lengthen_record(Mend *mend, const Type *record, uint64_t end, uint64_t wanted, Extent *extent)
{
    RecordText written = record_text(NULL, record);
    uint64_t align = is_packed(record) ? 0 : alignment_for(end, wanted);
    if (!written.keyword || wanted % extent->align)
        return false;
    extent->size = wanted;
    if (align) {
        extent->align = MAX(extent->align, align);
        const char *text = alignment_text(mend, align);
        return insert(mend, written.head, code_offset(written.head, written.keyword) + written.keyword->length,
                      intern_format(" %s", text), intern_format("write '%s' here", text));
    }
    /* After the last member, one with a name shifts no initializer. */
    size_t after = code_offset(written.body, written.body.end - 1) + written.body.end[-1].length;
    const char *text = intern_format("char padding_to_%" PRIu64 "[%" PRIu64 "];", wanted, wanted - end);
    return insert(mend, written.body, after, intern_format(" %s", text), intern_format("add '%s' here", text));
}

static bool mend_record(Mend *mend, const Type *host, const Type *shader, uint64_t start, uint64_t stride,
                        Extent *extent);

static bool mend_member(Mend *mend, const Type *host, const Type *shader, Extent *extent)
{
    const Type *array = block_host_array(host);
    *extent = (Extent){host->size, type_likely_align(host)};
    if (shader->kind == TYPE_STRUCT && type_resolve(host)->kind == TYPE_STRUCT)
        return mend_record(mend, type_resolve(host), shader, 0, 0, extent);
    if (shader->kind != TYPE_ARRAY || !array || shader->target->kind != TYPE_STRUCT ||
        type_resolve(array->target)->kind != TYPE_STRUCT)
        return true;
    bool mended = mend_record(mend, type_resolve(array->target), shader->target, 0, shader->stride, extent);
    extent->size *= array->count;
    return mended;
}

static const Member *member_for(const GArray *fields, const Type *shader, const Field *field)
{
    FOR_EACH_VALUE (const Member, member, shader->members)
        if (block_partner(fields, shader, member) == field)
            return member;
    return NULL;
}

/* Padding must not hide that the host lacks a member. */
static bool has_data_between(const Type *shader, uint64_t from, uint64_t to)
{
    FOR_EACH_VALUE (const Member, member, shader->members)
        if (from <= member->bit_offset / 8 && member->bit_offset / 8 < to && !name_is_padding(member->name))
            return true;
    return false;
}

/* `stride` is that of the array which holds the record, or 0. */
static bool mend_record(Mend *mend, const Type *host, const Type *shader, uint64_t start, uint64_t stride,
                        Extent *extent)
{
    g_autoptr(GArray) fields = block_host_fields(host, shader);
    uint64_t end = 0, old_end = 0;
    *extent = (Extent){.align = MAX(host->align, 1)};
    FOR_EACH_VALUE (const Field, field, fields) {
        const Member *member = member_for(fields, shader, field);
        Extent own = {field->bit_size / 8, type_likely_align(field->member->type)};
        if (field->view_of || field->member->bit_size ||
            (member && !mend_member(mend, field->member->type, member->type, &own)))
            return false;
        /* A gap that its type does not account for is there by an `alignas`. */
        uint64_t old_offset = field->bit_offset / 8;
        uint64_t align =
            MAX(is_packed(host) ? 1 : own.align, old_offset > old_end ? least_alignment(old_end, old_offset) : 1);
        uint64_t offset = MAX(round_up(end, align), old_offset),
                 wanted = member ? member->bit_offset / 8 - start : offset;
        if (wanted < offset || (wanted > offset && (has_data_between(shader, start + end, start + wanted) ||
                                                    !move_member(mend, field, end, wanted, extent))))
            return false;
        extent->align = MAX(extent->align, align);
        end = wanted + own.size;
        old_end = old_offset + field->bit_size / 8;
    }
    extent->size = round_up(end, extent->align);
    if (!stride || stride == extent->size)
        return true;
    return stride > extent->size && !has_data_between(shader, end, stride) &&
           lengthen_record(mend, host, end, stride, extent);
}

void block_propose_mend(Cause *cause, const Finding *finding)
{
    const Subject *subject = finding->subject;
    const Type *host = subject->layouts[finding->host].type, *shader = subject->layouts[finding->device].type;
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(Splice));
    Mend mend = {file_side(finding->file, finding->host), file_side(finding->file, finding->device), edits, NULL, {0}};
    uint64_t stride = 0;
    for (const Type *array = subject->holder ? subject->holder->type : shader; array->kind == TYPE_ARRAY;
         array = array->target)
        stride = array->stride;
    Extent extent;
    if (!mend_record(&mend, host, shader, subject->host_start, stride, &extent) || !edits->len)
        return;
    cause->help = edits->len == 1 ? mend.help
                                  : intern_format("%s, and make %u more such change%s", mend.help, edits->len - 1,
                                                  plural(edits->len - 1));
    cause->help_location = mend.help_location;
    /* A guess is no ground for changing the user's code. */
    if (finding->severity == SEVERITY_ERROR)
        cause->edits = g_steal_pointer(&edits);
}

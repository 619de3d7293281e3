#include "probe/sample.h"

#include "probe/bundle.h"
#include "probe/protocol.h"

#include <inttypes.h>

/* Every record is also sent by itself, so a holder need not show all of it. */
enum { MOST_SAMPLES_OF_A_PART = 4, LARGEST_SAMPLE = 64, LARGEST_SENT = 1 << 20 };

/* A member on the way to a sample, as the device and the sender have it. */
typedef struct {
    Sample sample;
    const Type *type, *sender;
    uint64_t sender_bit, sender_width; /* the width is that of a bit-field, or 0 */
} SamplePlace;

static const char *pattern_bits(uint64_t start, uint64_t width, unsigned size)
{
    uint8_t bytes[LARGEST_SAMPLE] = {0};
    for (uint64_t i = 0; i < width; i++)
        bytes[i / 8] |= (uint8_t)((pattern_byte((start + i) / 8) >> (start + i) % 8 & 1) << i % 8);
    return hexadecimal(bytes, MAX(size, round_up(width, 8) / 8));
}

static bool is_bool(const Type *type)
{
    return text_matches(type_resolve(type)->name, "\\A(bool|_Bool)\\z");
}

/* The fourth lane of a vector of three is padding, and a bool has one bit however wide its field is. */
static uint64_t data_bits(const Type *type, uint64_t width)
{
    if (width)
        return is_bool(type) ? 1 : MIN(width, 64);
    return 8 * MIN(type->kind == TYPE_VECTOR ? type->count * type->target->size : type->size, LARGEST_SAMPLE);
}

static void add_sample(GArray *samples, SamplePlace place, uint64_t stride)
{
    Sample sample = place.sample;
    uint64_t bits = data_bits(place.type, sample.bits);
    /* A host may spell a vector as a struct. */
    bool alike = type_is_record(place.sender) == type_is_record(place.type) && place.sender->kind != TYPE_ARRAY;
    if (!bits || (!alike && place.type->kind != TYPE_VECTOR))
        return;
    uint64_t sent = alike ? data_bits(place.sender, place.sender_width) : MIN(bits, 8 * place.sender->size);
    sample.type = place.type;
    sample.size = (unsigned)(round_up(bits, 8) / 8);
    sample.bits = sample.bits ? (unsigned)bits : 0;
    sample.by_value = pattern_bits(place.sender_bit, sent, sample.bits ? sample.size : 0);
    sample.in_array = pattern_bits(8 * stride + place.sender_bit, sent, sample.bits ? sample.size : 0);
    g_array_append_val(samples, sample);
}

/* The last element that both sides have shows a wrong stride as well as a wrong start. */
static bool enter_arrays(SamplePlace *place)
{
    while (place->type->kind == TYPE_ARRAY) {
        uint64_t count = place->sender->kind == TYPE_ARRAY ? MIN(place->type->count, place->sender->count) : 0;
        if (!count)
            return false;
        place->type = type_resolve(place->type->target);
        place->sender = type_resolve(place->sender->target);
        place->sender_bit += 8 * (count - 1) * place->sender->size;
        place->sample.name = intern_format("%s[%" PRIu64 "]", place->sample.name, count - 1);
        place->sample.access = intern_format("%s[%" PRIu64 "]", place->sample.access, count - 1);
    }
    return true;
}

static const char *joined(const char *path, const char *name)
{
    return path ? intern_format("%s.%s", path, name) : name;
}

static bool enter_part(SamplePlace *place, const ProbedPart *part)
{
    Field sent = part->field;
    if (part->problem || (place->sender != place->type &&
                          (part->name != sent.name || !type_find_field(place->sender, part->field.name, &sent))))
        return false;
    /* Nothing says at which bit an undeclared bit-field starts. */
    if (part->bits && !part->field.member->bit_size && !sent.member->bit_size)
        return false;
    if (!place->sample.name && part->field.member->location.file)
        place->sample.location = part->field.member->location;
    place->sample.name = joined(place->sample.name, part->name);
    place->sample.access = joined(place->sample.access, part->access);
    place->sample.bits = part->bits;
    place->type = type_resolve(part->field.member->type);
    place->sender = type_resolve(sent.member->type);
    place->sender_bit += sent.bit_offset;
    place->sender_width = sent.member->bit_size;
    return enter_arrays(place);
}

/* `budget` bounds the samples, and with them the walk through records that hold one another many times over. */
static void sample_part(GArray *samples, SamplePlace place, const ProbedPart *part, uint64_t stride, unsigned *budget)
{
    unsigned before = *budget;
    if (!*budget || !enter_part(&place, part))
        return;
    if (!part->inner && !type_is_empty(place.type))
        add_sample(samples, place, stride);
    if (part->inner && !part->inner->problem)
        FOR_EACH_VALUE (const ProbedPart, inner, part->inner->parts)
            sample_part(samples, place, inner, stride, budget);
    if (*budget == before)
        --*budget;
}

static bool is_plain(const Type *type)
{
    type = type_element(type);
    FOR_EACH_VALUE (const Member, member, type->members)
        if (!is_plain(member->type))
            return false;
    return type->kind != TYPE_POINTER && !is_bool(type) && !(type->encoding == ENCODING_FLOAT && type->size == 2);
}

void probed_type_choose_samples(ProbedType *probed, const Type *sender, LaunchLimits limits)
{
    g_clear_pointer(&probed->samples, g_array_unref);
    if (probed->type->size > LARGEST_SENT)
        probed->not_sent = "it is larger than 1 MiB";
    if (probed->problem || probed->not_sent)
        return;
    if (probed->type->size + type_likely_align(probed->type) > limits.largest_value)
        probed->not_by_value = "it is too large for a parameter";
    else if (limits.plain_values && probed->type->size && !is_plain(probed->type))
        probed->not_by_value = "OpenCL takes no pointer, bool or half in a value";
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
    SamplePlace whole = {
        .sample.location = probed->type->location, .type = probed->type, .sender = type_resolve(sender)};
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts)
        sample_part(samples, whole, part, sender->size, &(unsigned){MOST_SAMPLES_OF_A_PART});
    if (samples->len)
        probed->samples = g_steal_pointer(&samples);
}

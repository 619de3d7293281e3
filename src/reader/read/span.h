/* Bytes of a file that nothing vouches for. No access leaves the span. */
#pragma once

#include "base/base.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

static inline Span span_of(GBytes *bytes)
{
    return (Span){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

static inline bool span_holds(Span span, uint64_t offset, uint64_t size)
{
    return offset <= span.size && size <= span.size - offset;
}

/* Empty if the span does not hold all of it. */
static inline Span span_slice(Span span, uint64_t offset, uint64_t size)
{
    return size && span_holds(span, offset, size) ? (Span){span.data + offset, size} : (Span){0};
}

static inline Span span_from(Span span, uint64_t offset)
{
    return span_slice(span, offset, span.size - offset);
}

/* Little-endian, of up to 8 bytes. 0 past the end. */
static inline uint64_t span_number(Span span, uint64_t offset, unsigned width)
{
    Span bytes = span_slice(span, offset, width);
    uint64_t value = 0;
    for (size_t i = bytes.size; i-- > 0;)
        value = value << 8 | bytes.data[i];
    return value;
}

static inline bool span_starts_with(Span span, const char *magic)
{
    return span.data && span.size >= strlen(magic) && memcmp(span.data, magic, strlen(magic)) == 0;
}

/* A linker puts zeros between what it joins. */
static inline Span span_skip_padding(Span span)
{
    size_t zeros = 0;
    while (zeros < span.size && !span.data[zeros])
        zeros++;
    return span_from(span, zeros);
}

static inline GBytes *span_copy(Span span)
{
    return g_bytes_new(span.data, span.size);
}

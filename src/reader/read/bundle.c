/*     plain:      magic, u64 count; for each entry u64 offset, u64 size, u64 length of its name, and the name
 *     compressed: "CCOB", u16 version, u16 method, whole size, unpacked size, u64 hash, data
 * The two sizes have 32 bits in version 2 and 64 in version 3. Version 1 has no whole size. */
#include "reader/read/bundle.h"

#include "reader/read/span.h"

#include <inttypes.h>

#define COMPRESSED_MAGIC "CCOB"
enum { COUNT_AT = sizeof BUNDLE_MAGIC - 1, ENTRY_HEADER = 24, NEWEST_VERSION = 3 };

bool bundle_matches(GBytes *bytes)
{
    return span_starts_with(span_of(bytes), BUNDLE_MAGIC) || span_starts_with(span_of(bytes), COMPRESSED_MAGIC);
}

/* Each of these two moves `*rest` past the bundle. */
static bool add_plain(Span *rest, GArray *parts, GError **error)
{
    uint64_t at = COUNT_AT + 8, end = 0, total = 0;
    if (!span_holds(*rest, 0, at))
        return FAIL(error, "an offload bundle is cut short");
    for (uint64_t count = span_number(*rest, COUNT_AT, 8); count; count--) {
        uint64_t offset = span_number(*rest, at, 8), size = span_number(*rest, at + 8, 8);
        uint64_t name = span_number(*rest, at + 16, 8);
        if (!span_holds(*rest, at + ENTRY_HEADER, name) || !span_holds(*rest, offset, size))
            return FAIL(error, "an offload bundle is cut short");
        if ((total += size) > rest->size)
            return FAIL(error, "the entries of an offload bundle overlap");
        if (size)
            parts_add(parts, NULL, span_copy(span_slice(*rest, offset, size)));
        at += ENTRY_HEADER + name;
        end = MAX(end, offset + size);
    }
    *rest = span_from(*rest, MAX(end, at));
    return true;
}

static bool add_compressed(Span *rest, GArray *parts, GError **error)
{
    uint64_t version = span_number(*rest, 4, 2), method = span_number(*rest, 6, 2);
    if (version > NEWEST_VERSION || method > 1)
        return FAIL(error, "a compressed bundle has version %" PRIu64 " and method %" PRIu64 ", which are not known",
                    version, method);
    /* After magic, version and method come the bundle's own size (not in version 1), the unpacked size and a hash. */
    unsigned width = version == 3 ? 8 : 4;
    unsigned size_at = version == 1 ? 8 : 8 + width;
    unsigned header = size_at + width + 8;
    uint64_t whole = version == 1 ? rest->size : span_number(*rest, 8, width);
    if (whole < header || !span_holds(*rest, 0, whole))
        return FAIL(error, "a compressed bundle is cut short");
    g_autoptr(GBytes) packed = span_copy(span_slice(*rest, header, whole - header));
    GBytes *raw =
        decompress(packed, method ? COMPRESSION_ZSTD : COMPRESSION_ZLIB, span_number(*rest, size_at, width), error);
    if (raw)
        parts_add(parts, NULL, raw);
    *rest = span_from(*rest, whole);
    return raw != NULL;
}

bool bundle_split(GBytes *bytes, GArray *parts, GError **error)
{
    for (Span rest = span_of(bytes); rest.size; rest = span_skip_padding(rest)) {
        bool plain = span_starts_with(rest, BUNDLE_MAGIC);
        if (!plain && !span_starts_with(rest, COMPRESSED_MAGIC))
            return FAIL(error, "an offload bundle is followed by something else");
        bool added = plain ? add_plain(&rest, parts, error) : add_compressed(&rest, parts, error);
        if (!added)
            return false;
    }
    return true;
}

/* The format is not published. As nvcc writes it:
 *     container: u32 magic, u16 version, u16 size of this header, u64 size of the entries
 *     entry:     u16 kind at 0, u32 size of this header at 4, u64 size of the payload at 8, u32 packed size at 16,
 *                u64 flags at 40, u64 unpacked size at 56 */
#include "reader/read/fatbin.h"

#include "base/text.h"
#include "reader/read/span.h"

#define MAGIC "\x50\xED\x55\xBA"
enum { CONTAINER_HEADER = 16, ENTRY_HEADER = 48 };
enum { KIND_PTX = 1, KIND_CUBIN = 2, KIND_LTO = 8 };
enum { FLAG_OLD_COMPRESSION = 0x1000, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };

bool fatbin_matches(GBytes *bytes)
{
    return span_starts_with(span_of(bytes), MAGIC);
}

static bool add_entry(Span header, Span payload, GArray *parts, GError **error)
{
    uint64_t kind = span_number(header, 0, 2), flags = span_number(header, 40, 8);
    if ((kind != KIND_PTX && kind != KIND_CUBIN) || (flags & FLAG_OLD_COMPRESSION)) {
        parts_add(parts, intern(kind == KIND_LTO ? "NVIDIA's IR for link-time optimisation" : "an unknown form"), NULL);
        return true;
    }
    if (!(flags & (FLAG_LZ4 | FLAG_ZSTD))) {
        parts_add(parts, NULL, span_copy(payload));
        return true;
    }
    g_autoptr(GBytes) packed = span_copy(span_slice(payload, 0, span_number(header, 16, 4)));
    GBytes *raw =
        decompress(packed, flags & FLAG_ZSTD ? COMPRESSION_ZSTD : COMPRESSION_LZ4, span_number(header, 56, 8), error);
    if (raw)
        parts_add(parts, NULL, raw);
    return raw != NULL;
}

static bool add_entries(Span entries, GArray *parts, GError **error)
{
    while (entries.size) {
        uint64_t header = span_number(entries, 4, 4), payload = span_number(entries, 8, 8);
        if (header < ENTRY_HEADER || !span_holds(entries, header, payload))
            return FAIL(error, "an entry of a fat binary is cut short");
        if (!add_entry(span_slice(entries, 0, header), span_slice(entries, header, payload), parts, error))
            return false;
        entries = span_from(entries, header + payload);
    }
    return true;
}

bool fatbin_split(GBytes *bytes, GArray *parts, GError **error)
{
    for (Span rest = span_of(bytes); rest.size;) {
        uint64_t header = span_number(rest, 6, 2), size = span_number(rest, 8, 8);
        if (!span_starts_with(rest, MAGIC))
            return FAIL(error, "a fat binary is followed by something else");
        if (header < CONTAINER_HEADER || !span_holds(rest, header, size))
            return FAIL(error, "a fat binary is cut short");
        if (!add_entries(span_slice(rest, header, size), parts, error))
            return false;
        rest = span_skip_padding(span_from(rest, header + size));
    }
    return true;
}

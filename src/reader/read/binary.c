#include "reader/read/binary.h"

#include "reader/read/bundle.h"
#include "reader/read/fatbin.h"
#include "reader/read/image.h"

/* An archive's object's section's compressed bundle's code object is five deep. */
enum { DEEPEST = 8 };

/* COFF cuts a section's name to eight letters. */
#define DEVICE_SECTION "\\A(\\.nv_fatb|__nv_rel|\\.hip_fat|\\.llvm\\.offloading|" BUNDLE_MAGIC "(?!host))"

typedef struct {
    const char *path;
    GHashTable *wanted;
    Origins *origins;
    json_t *images;
} ImageSearch;

typedef struct {
    const char *member; /* of an archive, or NULL */
    unsigned depth;
    bool for_device; /* its container says that it is device code */
} Position;

static bool search_in(const ImageSearch *search, GBytes *bytes, Position position, GError **error);

static void add_image(const ImageSearch *search, Position position, json_t *image)
{
    json_object_set_new(image, "member", json_text(position.member));
    json_array_append_new(search->images, image);
}

static bool search_parts(const ImageSearch *search, const GArray *parts, FileKind kind, Position outer, GError **error)
{
    FOR_EACH_VALUE (const Part, part, parts) {
        Position position = {kind == FILE_ARCHIVE ? part->name : outer.member, outer.depth + 1, kind != FILE_ARCHIVE};
        if (!part->bytes) {
            add_image(search, position, json_pack("{ss}", "form", part->name));
        } else if ((kind != FILE_OBJECT || text_matches(part->name, DEVICE_SECTION)) &&
                   !search_in(search, part->bytes, position, error)) {
            if (kind == FILE_ARCHIVE)
                g_prefix_error(error, "in '%s': ", part->name);
            return false;
        }
    }
    return true;
}

static bool search_container(const ImageSearch *search, GBytes *bytes, Position position, GError **error)
{
    g_autoptr(GArray) parts = parts_new();
    FileKind kind = file_kind(bytes);
    bool split = true;
    if (fatbin_matches(bytes))
        split = fatbin_split(bytes, parts, error);
    else if (bundle_matches(bytes))
        split = bundle_split(bytes, parts, error);
    else if (kind == FILE_OFFLOAD)
        split = offload_images(bytes, parts, error);
    else if (kind == FILE_ARCHIVE)
        split = archive_members(bytes, search->path, parts, error);
    else if (kind == FILE_OBJECT)
        split = object_sections(bytes, parts, error);
    else if (position.for_device && g_bytes_get_size(bytes) > 1 && !bitcode_matches(bytes))
        parts_add(parts, "an unknown form", NULL);
    return split && search_parts(search, parts, kind, position, error);
}

static bool search_in(const ImageSearch *search, GBytes *bytes, Position position, GError **error)
{
    if (position.depth > DEEPEST)
        return FAIL(error, "files are nested more than %d deep", DEEPEST);
    if (!g_bytes_get_size(bytes))
        return true;
    const char *form = bitcode_matches(bytes) ? bitcode_foreign_form(bytes) : NULL;
    if (form) {
        add_image(search, position, json_pack("{ss}", "form", form));
        return true;
    }
    g_auto(Image) image = {0};
    bool container = fatbin_matches(bytes) || bundle_matches(bytes) || file_kind(bytes) == FILE_ARCHIVE;
    if (!container && !image_open(&image, bytes, error))
        return false;
    if (!image.vendor)
        return search_container(search, bytes, position, error);
    g_autoptr(Model) model = image_read(&image, search->wanted, search->origins, error);
    g_autofree char *line = model ? model_to_line(model) : NULL;
    if (model)
        add_image(search, position,
                  json_pack("{si so ss}", "vendor", image.vendor, "architecture", json_text(image.architecture),
                            "model", line));
    return model != NULL;
}

json_t *binary_read(GBytes *bytes, const char *path, GHashTable *wanted, Origins *origins, GError **error)
{
    g_autoptr(json_t) images = json_array();
    return search_in(&(ImageSearch){path, wanted, origins, images}, bytes, (Position){0}, error)
               ? g_steal_pointer(&images)
               : NULL;
}

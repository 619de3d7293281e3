#include "side/saved/saved_report.h"

#include "side/side.h"

enum { NEWEST_SCHEMA = 1 };

/* A report gives a member's type only by its spelling, and a struct's members under that struct's own entry. */
static Type *spelt_type(Model *model, const char *spelling, json_int_t size)
{
    bool real = text_matches(spelling, "\\A(float|double)\\z");
    bool whole = text_matches(spelling, "\\A((unsigned|short|long|int) ?)+\\z|\\Au?int(16|32|64)_t\\z");
    Type *type = model_add_type(model, real || whole ? TYPE_SCALAR : TYPE_OPAQUE);
    type->encoding = real ? ENCODING_FLOAT : whole ? ENCODING_SIGNED : ENCODING_RAW;
    type->size = (uint64_t)size;
    return type;
}

static bool read_field(Model *model, json_t *field, Type *record, json_error_t *fault)
{
    const char *name = NULL, *spelling = NULL;
    json_int_t offset = 0, size = 0, bit_offset = 0, bit_size = 0;
    if (json_unpack_ex(field, fault, 0, "{ss s?s sI sI s?I s?I}", "name", &name, "type", &spelling, "offset", &offset,
                       "size", &size, "bit_offset", &bit_offset, "bit_size", &bit_size) != 0)
        return false;
    type_add_member(record, (Member){.name = *name ? intern(name) : NULL,
                                     .type = spelt_type(model, spelling, size),
                                     .bit_offset = bit_size ? (uint64_t)bit_offset : 8 * (uint64_t)offset,
                                     .bit_size = (uint64_t)bit_size});
    return true;
}

static bool read_subject(Model *model, const json_t *subject, EntityKind kind, const char *side, json_error_t *fault)
{
    const char *name = NULL;
    json_t *layouts = NULL, *fields = NULL;
    json_int_t size = 0, align = 0;
    if (json_unpack_ex((json_t *)subject, fault, 0, "{ss so}", "name", &name, "layouts", &layouts) != 0)
        return false;
    json_t *layout = json_object_get(layouts, side);
    if (!layout)
        return true;
    if (json_unpack_ex(layout, fault, 0, "{sI s?I so}", "size", &size, "align", &align, "fields", &fields) != 0)
        return false;
    Entity *entity = model_add_entity(model, kind, name);
    entity->symbol = json_get_text(subject, "symbol");
    entity->location.file = json_get_text(json_object_get(subject, "location"), "file");
    entity->align = (uint64_t)align;
    entity->type = model_add_type(model, json_array_size(fields) || kind == ENTITY_KERNEL ? TYPE_STRUCT : TYPE_OPAQUE);
    entity->type->name = entity->name;
    entity->type->size = (uint64_t)size;
    for (size_t i = 0; i < json_array_size(fields); i++)
        if (!read_field(model, json_array_get(fields, i), entity->type, fault))
            return false;
    return true;
}

static bool read_side(const json_t *file, json_t *side, const char *report, GPtrArray *snapshots, json_error_t *fault)
{
    static const struct {
        const char *key;
        EntityKind kind;
    } lists[] = {{"types", ENTITY_RECORD}, {"kernels", ENTITY_KERNEL}, {"globals", ENTITY_GLOBAL}};
    const char *name = NULL, *role = NULL, *status = NULL;
    if (json_unpack_ex(side, fault, 0, "{ss ss ss}", "name", &name, "role", &role, "status", &status) != 0)
        return false;
    if (!g_str_equal(status, "ok"))
        return true;
    g_autoptr(Side) known = side_new(name, NULL);
    Model *model = model_new();
    snapshots_add(snapshots, (Snapshot){.file = report,
                                        .label = intern_format("%s (%s)", report, name),
                                        .role = g_str_equal(role, "host") ? ROLE_HOST : ROLE_DEVICE,
                                        .vendor = known ? known->kind->vendor : VENDOR_NONE,
                                        .side = intern(name),
                                        .model = model});
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const json_t *subjects = json_object_get(file, lists[i].key);
        for (size_t j = 0; j < json_array_size(subjects); j++) {
            const json_t *subject = json_array_get(subjects, j);
            /* A name has another layout in each of a shader's blocks. */
            if (!json_object_get(subject, "block") && !read_subject(model, subject, lists[i].kind, name, fault))
                return false;
        }
    }
    return true;
}

bool saved_report_parse(const char *text, size_t length, const char *name, GPtrArray *snapshots, GError **error)
{
    json_error_t fault;
    g_autoptr(json_t) report = json_loadb(text, length, 0, &fault);
    g_autofree char *start = g_strndup(text, MIN(length, 64));
    if (!report)
        return !text_matches(start, "\"schema\":\\s*\\d+,\\s*\"verdict\"") ||
               FAIL(error, "the report is damaged at line %d: %s", fault.line, fault.text);
    const json_t *files = json_object_get(report, "files");
    json_int_t schema = json_integer_value(json_object_get(report, "schema"));
    if (schema < 1 || !json_object_get(report, "verdict"))
        return true;
    if (schema > NEWEST_SCHEMA)
        return FAIL(error, "the report has schema %lld, and this kabicheck reads up to %d; upgrade kabicheck", schema,
                    NEWEST_SCHEMA);
    unsigned before = snapshots->len;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i), *sides = json_object_get(file, "sides");
        for (size_t j = 0; j < json_array_size(sides); j++)
            if (!read_side(file, json_array_get(sides, j), name, snapshots, &fault))
                return FAIL(error, "the report is damaged: %s", fault.text);
    }
    return snapshots->len > before || FAIL(error, "the report has no side that was checked");
}

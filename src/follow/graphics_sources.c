#include "follow/graphics_sources.h"

#include "follow/follow.h"
#include "model/runtime/graphics.h"

/* Of a call that was not followed, only its kind is known. */
static Upload lost_upload(const Fact *fact)
{
    const RuntimeFunction *function = runtime_function(API_GRAPHICS, fact->site->text);
    if (function && function->action == OPENGL_ATTRIBUTE)
        return upload_new(GRAPHICS_UNKNOWN, STEP_ATTRIBUTE, UPLOAD_VERTICES);
    bool is_push = function && function->action == VULKAN_PUSH;
    return upload_new(GRAPHICS_UNKNOWN, STEP_SEND, is_push ? UPLOAD_PUSH_CONSTANT : UPLOAD_ANYWHERE);
}

static void add_exposed(const Flow *flow, unsigned source, GArray *uploads)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Node, node, flow->nodes) {
        UploadStep step = node->kind == NODE_NUMBER ? STEP_MEASURE : STEP_EXPOSE;
        if ((node->kind != NODE_TYPED && node->kind != NODE_CAST && node->kind != NODE_NUMBER) || !node->type ||
            !g_hash_table_add(seen, (void *)intern_format("%d %p", step, (const void *)node->type)))
            continue;
        Upload upload = upload_new(GRAPHICS_UNKNOWN, step, UPLOAD_ANYWHERE);
        upload.type = node->type;
        upload.source = source;
        g_array_append_val(uploads, upload);
    }
}

/* A large source that calls no graphics API is there for its structs, and a walk of it would take most of the time. */
static bool is_worth_a_walk(const Flow *flow)
{
    enum { MOST_NODES = 30000 };
    FOR_EACH (const Node, node, flow->nodes)
        if (node->kind == NODE_CALL &&
            (runtime_function(API_GRAPHICS, node->text) || runtime_function(API_DIRECT3D, node->text)))
            return true;
    return flow->nodes->len <= MOST_NODES;
}

/* What is sent to a buffer is of the kind that the buffer was made for. One of uniforms holds one struct at a place. */
static void take_kinds_of_buffers(GArray *uploads)
{
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Upload, range, uploads)
        if (range->step == STEP_RANGE && range->objects.count == 1 &&
            (range->api != GRAPHICS_OPENGL || range->kind == UPLOAD_UNIFORM))
            g_hash_table_insert(made, GUINT_TO_POINTER(range->objects.numbers[0]), range);
    FOR_EACH_VALUE (Upload, send, uploads) {
        if (send->step != STEP_SEND || send->kind != UPLOAD_ANYWHERE)
            continue;
        for (unsigned i = 0; i < send->objects.count; i++) {
            const Upload *range = g_hash_table_lookup(made, GUINT_TO_POINTER(send->objects.numbers[i]));
            send->kind = range && (i == 0 || range->kind == send->kind) ? range->kind : UPLOAD_ANYWHERE;
        }
        if (send->is_in_place && send->kind == UPLOAD_UNIFORM && type_is_record(type_resolve(send->type)) &&
            !type_resolve(send->type)->location.system) {
            send->is_whole = true;
            send->size = (int64_t)send->type->size;
        }
    }
}

/* The one struct of the project that is sent to the start of the buffer, or NULL. */
static const Type *vertex_sent(const GPtrArray *sends)
{
    const Type *vertex = NULL;
    FOR_EACH (const Upload, send, sends) {
        const Type *own = send->type ? type_element(send->type) : NULL;
        if (!own || send->offset || !type_is_record(own) || own->location.system ||
            (vertex && !location_same_line(vertex->location, own->location)))
            return NULL;
        vertex = own;
    }
    return vertex;
}

/* OpenGL's buffer may be filled long after its attributes were set. */
static void take_vertices_of_buffers(GArray *uploads)
{
    g_autoptr(GHashTable) sends = table_of_lists();
    FOR_EACH_VALUE (const Upload, send, uploads)
        for (unsigned i = 0; send->step == STEP_SEND && i < send->objects.count; i++)
            table_add_under(sends, GUINT_TO_POINTER(send->objects.numbers[i]), send);
    FOR_EACH_VALUE (Upload, attribute, uploads)
        if (attribute->step == STEP_ATTRIBUTE && attribute->api == GRAPHICS_OPENGL && !attribute->type)
            attribute->type = vertex_sent(g_hash_table_lookup(sends, GUINT_TO_POINTER(attribute->buffer)));
}

static const char *attribute_key(const Upload *attribute)
{
    return intern_format("%p %p %d %d", (const void *)attribute->type, (const void *)attribute->format.name,
                         (int)attribute->binding, (int)attribute->offset);
}

/* Vulkan's attributes are seen where they are made, and again if they reach a pipeline. They are then that one's alone.
 */
static void drop_attributes_seen_twice(GArray *uploads)
{
    g_autoptr(GHashTable) in_pipelines = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Upload, upload, uploads)
        if (upload->step == STEP_ATTRIBUTE && upload->objects.count)
            g_hash_table_add(in_pipelines, (void *)attribute_key(upload));
    for (unsigned i = uploads->len; i-- > 0;) {
        const Upload *upload = &g_array_index(uploads, Upload, i);
        if (upload->step == STEP_ATTRIBUTE && upload->api == GRAPHICS_VULKAN && !upload->objects.count &&
            g_hash_table_contains(in_pipelines, attribute_key(upload)))
            g_array_remove_index(uploads, i);
    }
}

/* Some number in a large program changes with every round, so the walk ends when two rounds in a row have found the
 * same uploads. `last` is the sum of the hashes of the round before. */
static bool has_settled(const Followed *followed, void *last)
{
    unsigned sum = 1;
    FOR_EACH (const Fact, fact, followed->facts)
        if (fact->data && (fact->api == API_GRAPHICS || fact->api == API_DIRECT3D))
            sum += g_str_hash(upload_identity(fact->data));
    bool is_same = sum == *(unsigned *)last;
    *(unsigned *)last = sum;
    return is_same;
}

GArray *follow_uploads(const GPtrArray *sources, bool (*is_shader)(const char *text))
{
    GArray *uploads = g_array_new(false, false, sizeof(Upload));
    g_autoptr(GPtrArray) walked = g_ptr_array_new();
    FOR_EACH (HostSource, source, sources)
        if (!walked->len || is_worth_a_walk(source->flow))
            g_ptr_array_add(walked, source);
    unsigned last = 0;
    Followed followed =
        follow_calls(walked, &(FollowOptions){.is_shader = is_shader, .is_outdated = has_settled, .context = &last});
    FOR_EACH (const Fact, fact, followed.facts) {
        if (fact->api != API_GRAPHICS && fact->api != API_DIRECT3D)
            continue;
        Upload upload = fact->data ? *(const Upload *)fact->data : lost_upload(fact);
        if (!upload.location.file)
            upload.location = fact->location;
        upload.function = fact->function;
        g_ptr_array_find((GPtrArray *)sources, fact->source, &upload.source);
        g_array_append_val(uploads, upload);
    }
    followed_clear(&followed);
    take_kinds_of_buffers(uploads);
    take_vertices_of_buffers(uploads);
    drop_attributes_seen_twice(uploads);
    for (unsigned i = 0; i < sources->len; i++)
        add_exposed(((const HostSource *)sources->pdata[i])->flow, i, uploads);
    return uploads;
}

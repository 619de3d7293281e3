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
        if ((node->kind != NODE_TYPED && node->kind != NODE_NUMBER) || !node->type ||
            !g_hash_table_add(seen, (void *)node->type))
            continue;
        Upload upload = upload_new(GRAPHICS_UNKNOWN, STEP_EXPOSE, UPLOAD_ANYWHERE);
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

GArray *follow_uploads(const GPtrArray *sources, bool (*is_shader)(const char *text))
{
    GArray *uploads = g_array_new(false, false, sizeof(Upload));
    g_autoptr(GPtrArray) walked = g_ptr_array_new();
    FOR_EACH (HostSource, source, sources)
        if (!walked->len || is_worth_a_walk(source->flow))
            g_ptr_array_add(walked, source);
    Followed followed = follow_calls(walked, &(FollowOptions){.is_shader = is_shader});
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
    for (unsigned i = 0; i < sources->len; i++)
        add_exposed(((const HostSource *)sources->pdata[i])->flow, i, uploads);
    return uploads;
}

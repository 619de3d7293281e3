#include "link/block_uploads.h"

#include "base/path.h"

struct BlockUploads {
    const FileResult *file;
    const ShaderPlan *plan;
    GPtrArray *steps[STEP_COUNT]; /* Upload */
    GHashTable *users;            /* an object -> the set of the sides that it is used with, each plus 1 */
    GHashTable *binds;            /* an object -> the Uploads that bind it */
    GHashTable *bindings;         /* a binding and a kind -> the Blocks that have them */
    GHashTable *laid_out;         /* the sides, each plus 1, whose pipeline's layout has push constants */
};

/* The instances of a template have one place. */
const char *host_type_key(const Type *type)
{
    const Location *at = &type->location;
    return intern_format("%p %u %u %s", (const void *)at->file, at->line, at->column,
                         type->name && strchr(type->name, '<') ? type->name : "");
}

bool host_types_are_one(const Type *a, const Type *b)
{
    return a && b && type_is_record(type_element(a)) &&
           host_type_key(type_element(a)) == host_type_key(type_element(b));
}

const char *block_signature(const Block *block)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_VALUE (const Member, member, block->type ? block->type->members : NULL)
        g_string_append_printf(text, "%s %u ", member->name ? name_key(member->name) : "",
                               (unsigned)member->bit_offset);
    return intern(text->str);
}

/* 2 if one is the end of the other, 1 if only the files' names agree, else 0. */
static unsigned mention_fit(const char *followed, const SideResult *side, const GPtrArray *mentions)
{
    FOR_EACH (const char, mention, mentions)
        if (g_str_has_suffix(followed, mention) || g_str_has_suffix(mention, followed)) {
            size_t longer = MAX(strlen(followed), strlen(mention)), shorter = MIN(strlen(followed), strlen(mention));
            const char *text = strlen(followed) == longer ? followed : mention;
            if (longer == shorter ||
                !(g_ascii_isalnum(text[longer - shorter - 1]) || strchr("._-", text[longer - shorter - 1])))
                return 2;
        }
    const char *source = "(?s)([^/\\\\" HOLE "]+?)(?:\\.(?:spv|glsl|hlsl))*\\z";
    return text_capture(followed, source) == text_capture(side->file, source);
}

static void add_mentioned(const BlockUploads *uploads, const char *mention, GHashTable *sides)
{
    for (unsigned wanted = 2, count = 0; wanted > 0 && !count; wanted--) {
        for (unsigned i = 0; i < uploads->file->sides->len; i++) {
            const GPtrArray *mentions = shader_view_plan(uploads->plan, i)->mentions;
            if (mentions && mention_fit(mention, file_side(uploads->file, i), mentions) == wanted) {
                g_hash_table_add(sides, GUINT_TO_POINTER(i + 1));
                count++;
            }
        }
    }
}

static void note_objects(BlockUploads *uploads, const Upload *upload)
{
    for (unsigned i = 0; i < upload->objects.count; i++) {
        void *object = GUINT_TO_POINTER(upload->objects.numbers[i]);
        if (upload->step == STEP_USE && !g_hash_table_contains(uploads->users, object))
            g_hash_table_insert(uploads->users, object, g_hash_table_new(NULL, NULL));
        if (upload->step == STEP_USE)
            add_mentioned(uploads, upload->shader, g_hash_table_lookup(uploads->users, object));
        if (upload->step == STEP_BIND && !g_hash_table_contains(uploads->binds, object))
            g_hash_table_insert(uploads->binds, object, g_ptr_array_new());
        if (upload->step == STEP_BIND)
            g_ptr_array_add(g_hash_table_lookup(uploads->binds, object), (void *)upload);
    }
}

/* OpenGL's host may give a binding by the name, and a block that has none is at 0. */
static int64_t binding_of(const BlockUploads *uploads, const Block *block)
{
    bool is_input = block->kind == BLOCK_VERTEX_INPUT, may_be_named = false;
    int64_t named = NOT_CONSTANT;
    FOR_EACH (const Upload, name, uploads->steps[STEP_NAME]) {
        if ((name->kind == UPLOAD_VERTICES) != is_input || (name->target && name->target != block->name))
            continue;
        named = !name->target || (may_be_named && named != name->binding) ? NOT_CONSTANT : name->binding;
        may_be_named = true;
    }
    if (block->binding != NOT_CONSTANT && (is_input || !may_be_named))
        return block->binding;
    return may_be_named || is_input || block->api != GRAPHICS_OPENGL ? named : 0;
}

static const char *binding_key(BlockKind kind, int64_t binding)
{
    return intern_format("%d %d", kind, (int)binding);
}

BlockUploads *block_uploads_new(const FileResult *file, const ShaderPlan *plan, const GArray *all)
{
    BlockUploads *uploads = g_new(BlockUploads, 1);
    *uploads = (BlockUploads){.file = file,
                              .plan = plan,
                              .users = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
                              .binds = table_of_lists(),
                              .bindings = table_of_lists(),
                              .laid_out = g_hash_table_new(NULL, NULL)};
    for (UploadStep step = 0; step < STEP_COUNT; step++)
        uploads->steps[step] = g_ptr_array_new();
    FOR_EACH_VALUE (const Upload, upload, all) {
        g_ptr_array_add(uploads->steps[upload->step], (void *)upload);
        note_objects(uploads, upload);
    }
    FOR_EACH (const Upload, range, uploads->steps[STEP_RANGE]) {
        GHashTable *sides = g_hash_table_lookup(uploads->users, GUINT_TO_POINTER(range->objects.numbers[0]));
        for (unsigned i = 1; sides && i <= file->sides->len; i++)
            if (g_hash_table_contains(sides, GUINT_TO_POINTER(i)))
                g_hash_table_add(uploads->laid_out, GUINT_TO_POINTER(i));
    }
    FOR_EACH (const SideResult, side, file->sides)
        FOR_EACH_VALUE (const Block, block, side->model ? side->model->blocks : NULL)
            table_add_under(uploads->bindings, binding_key(block->kind, binding_of(uploads, block)), block);
    return uploads;
}

void block_uploads_free(BlockUploads *uploads)
{
    for (UploadStep step = 0; step < STEP_COUNT; step++)
        g_ptr_array_unref(uploads->steps[step]);
    g_hash_table_unref(uploads->users);
    g_hash_table_unref(uploads->binds);
    g_hash_table_unref(uploads->bindings);
    g_hash_table_unref(uploads->laid_out);
    g_free(uploads);
}

const GPtrArray *block_uploads_of(const BlockUploads *uploads, UploadStep step)
{
    return uploads->steps[step];
}

bool upload_is_own(const BlockUploads *uploads, const Upload *upload)
{
    return shader_view_plan(uploads->plan, upload->source)->is_own;
}

bool block_uploads_has_own_shaders(const BlockUploads *uploads, unsigned side)
{
    return shader_view_plan(uploads->plan, side)->has_own_shaders;
}

bool uploads_share_object(const Upload *a, const Upload *b)
{
    for (unsigned i = 0; i < a->objects.count; i++)
        for (unsigned j = 0; j < b->objects.count; j++)
            if (a->objects.numbers[i] == b->objects.numbers[j])
                return true;
    return false;
}

/* An object of which no use was seen may be for any shader. */
static Tie tie_by_use(const BlockUploads *uploads, const Upload *upload, unsigned side)
{
    if (upload->shader) {
        g_autoptr(GHashTable) sides = g_hash_table_new(NULL, NULL);
        add_mentioned(uploads, upload->shader, sides);
        return g_hash_table_contains(sides, GUINT_TO_POINTER(side + 1)) ? TIE_CERTAIN : TIE_NONE;
    }
    unsigned with_this = 0, with_others = 0;
    for (unsigned i = 0; i < upload->objects.count; i++) {
        GHashTable *sides = g_hash_table_lookup(uploads->users, GUINT_TO_POINTER(upload->objects.numbers[i]));
        bool has_side = sides && g_hash_table_contains(sides, GUINT_TO_POINTER(side + 1));
        with_this += has_side;
        with_others += sides && !has_side;
    }
    if (upload->objects.count && with_this == upload->objects.count)
        return TIE_CERTAIN;
    return upload->objects.count && with_others == upload->objects.count ? TIE_NONE : TIE_POSSIBLE;
}

/* Whether the shader's ranges have the sizes of structs, and the push has none of those. */
static bool is_beside_range(const BlockUploads *uploads, const Upload *push, unsigned side)
{
    bool has_range = false;
    FOR_EACH (const Upload, range, uploads->steps[STEP_RANGE]) {
        if (range->kind != UPLOAD_PUSH_CONSTANT || tie_by_use(uploads, range, side) != TIE_CERTAIN)
            continue;
        if (!range->type || host_types_are_one(range->type, push->type))
            return false;
        has_range = true;
    }
    return has_range && push->type && type_is_record(type_resolve(push->type));
}

static bool stage_fits(const Upload *upload, const Block *block)
{
    return !upload->stages || !block->stages || (upload->stages & block->stages);
}

static Tie tie_of_push(const BlockUploads *uploads, const Upload *upload, unsigned side, const Block *block)
{
    /* A function whose body is not known may push what it is given. */
    if (upload->kind != UPLOAD_PUSH_CONSTANT)
        return upload->kind == UPLOAD_ANYWHERE && !upload->objects.count ? TIE_POSSIBLE : TIE_NONE;
    if (!stage_fits(upload, block))
        return TIE_NONE;
    Tie tie = tie_by_use(uploads, upload, side);
    if (tie == TIE_POSSIBLE && upload->step == STEP_SEND && is_beside_range(uploads, upload, side))
        return TIE_NONE;
    /* The layout may serve a pipeline that was not followed, too. */
    return tie || g_hash_table_contains(uploads->laid_out, GUINT_TO_POINTER(side + 1)) ? tie : TIE_POSSIBLE;
}

static bool kind_fits(UploadKind kind, const Block *block)
{
    if (block->kind == BLOCK_UNIFORM)
        return kind == UPLOAD_ANYWHERE || kind == UPLOAD_UNIFORM ||
               (kind == UPLOAD_PUSH_CONSTANT && block->api == GRAPHICS_DIRECT3D);
    return kind != UPLOAD_UNIFORM && kind != UPLOAD_PUSH_CONSTANT;
}

/* Whether a block with other members has this binding in a stage that `bind` is for. */
static bool has_rival(const BlockUploads *uploads, const Upload *bind, const Block *block, int64_t binding)
{
    FOR_EACH (const Block, other,
              (const GPtrArray *)g_hash_table_lookup(uploads->bindings, binding_key(block->kind, binding)))
        if (other != block && stage_fits(bind, other) && block_signature(other) != block_signature(block))
            return true;
    return false;
}

/* Pipelines use their bindings for different blocks, so one shows the block only where no other has it. */
static Tie tie_by_binding(const BlockUploads *uploads, const Upload *bind, const Block *block)
{
    int64_t binding = binding_of(uploads, block);
    if (!kind_fits(bind->kind, block) || !stage_fits(bind, block))
        return TIE_NONE;
    if (bind->binding == NOT_CONSTANT || binding == NOT_CONSTANT || block->kind == BLOCK_REFERENCE)
        return TIE_POSSIBLE;
    /* Code that was not read may have given the block another binding than 0. */
    if (bind->binding != binding)
        return block->binding == NOT_CONSTANT && !binding ? TIE_POSSIBLE : TIE_NONE;
    if (!upload_is_own(uploads, bind))
        return TIE_POSSIBLE;
    /* HLSL's compilers give a cbuffer with no register any that is free. */
    bool is_shared = has_rival(uploads, bind, block, binding) ||
                     (block->api == GRAPHICS_DIRECT3D && has_rival(uploads, bind, block, NOT_CONSTANT));
    return is_shared ? TIE_BOUND : TIE_CERTAIN;
}

/* A host has a buffer for each frame, and which of them a call takes is seldom known. */
static bool is_within(Objects some, Objects all)
{
    unsigned found = 0;
    for (unsigned i = 0; i < some.count; i++)
        for (unsigned j = 0; j < all.count; j++)
            found += some.numbers[i] == all.numbers[j];
    return found >= some.count;
}

static Tie tie_of_buffer(const BlockUploads *uploads, const Upload *upload, const Block *block)
{
    if (block->root_constants && upload->root_parameter != NOT_CONSTANT) {
        if (upload->root_parameter + 1 != block->root_constants)
            return TIE_NONE;
        return upload_is_own(uploads, upload) ? TIE_CERTAIN : TIE_POSSIBLE;
    }
    if (upload->binding != NOT_CONSTANT || upload->step == STEP_BIND)
        return tie_by_binding(uploads, upload, block);
    Tie least = TIE_CERTAIN, most = TIE_NONE;
    for (unsigned i = 0; i < upload->objects.count; i++) {
        const GPtrArray *binds = g_hash_table_lookup(uploads->binds, GUINT_TO_POINTER(upload->objects.numbers[i]));
        Tie best = !binds && kind_fits(upload->kind, block) ? TIE_POSSIBLE : TIE_NONE;
        bool is_divided = false;
        const Upload *first = binds ? binds->pdata[0] : NULL;
        FOR_EACH (const Upload, bind, binds) {
            best = MAX(best, MIN(tie_by_binding(uploads, bind, block),
                                 is_within(bind->objects, upload->objects) ? TIE_CERTAIN : TIE_POSSIBLE));
            is_divided |= bind->offset != 0 || (first && bind->binding != first->binding);
        }
        least = MIN(least, is_divided ? MIN(best, TIE_POSSIBLE) : best);
        most = MAX(most, best);
    }
    if (!upload->objects.count)
        return kind_fits(upload->kind, block) ? TIE_POSSIBLE : TIE_NONE;
    return least >= TIE_BOUND ? least : MIN(most, TIE_POSSIBLE);
}

static Tie tie_of_attribute(const BlockUploads *uploads, const Upload *upload, unsigned side, const Block *input)
{
    int64_t location = binding_of(uploads, input);
    bool is_named = upload->target && upload->target == input->variable;
    if (!is_named && (upload->target || location == NOT_CONSTANT || upload->binding != location))
        return TIE_NONE;
    Tie tie = tie_by_use(uploads, upload, side);
    /* OpenGL's programs share their vertex arrays. */
    return tie || upload->api != GRAPHICS_OPENGL ? tie : TIE_POSSIBLE;
}

Tie block_uploads_tie(const BlockUploads *uploads, const Upload *upload, unsigned side, const Block *block)
{
    switch (block->kind) {
    case BLOCK_PUSH_CONSTANT:
        return tie_of_push(uploads, upload, side, block);
    case BLOCK_VERTEX_INPUT:
        return tie_of_attribute(uploads, upload, side, block);
    case BLOCK_CONSTANT:
        return upload->binding == block->binding ? tie_by_use(uploads, upload, side) : TIE_NONE;
    default:
        return tie_by_use(uploads, upload, side) || !upload->shader ? tie_of_buffer(uploads, upload, block) : TIE_NONE;
    }
}

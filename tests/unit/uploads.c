/* Which upload is for which block, and what is kept of a shader that does not compile. No compiler runs. */
#include "link/block_uploads.h"
#include "side/shader/declarations.h"

enum { HOST, FIRST, SECOND };
enum { LAYOUT = 10, BUFFER = 11 };

typedef struct {
    FileResult *file;
    ShaderPlan plan;
    GArray *uploads;
} Scene;

static void add_side(Scene *scene, const char *path, Role role)
{
    SideResult *side = file_add_side(scene->file, "side", role);
    ShaderViewPlan plan = {.is_own = true, .mentions = role == ROLE_DEVICE ? g_ptr_array_new() : NULL};
    side->file = intern(path);
    side->model = model_new();
    side->model->blocks = g_array_new(false, false, sizeof(Block));
    if (plan.mentions)
        strings_add(plan.mentions, intern_format("%s.spv", path + 1), NULL);
    g_array_append_val(scene->plan.views, plan);
}

static void set_up(Scene *scene, G_GNUC_UNUSED const void *data)
{
    *scene = (Scene){.file = file_result_new("main.cpp"),
                     .plan.views = g_array_new(false, false, sizeof(ShaderViewPlan)),
                     .uploads = g_array_new(false, false, sizeof(Upload))};
    add_side(scene, "/main.cpp", ROLE_HOST);
    add_side(scene, "/mesh.vert", ROLE_DEVICE);
    add_side(scene, "/skymesh.vert", ROLE_DEVICE);
}

static void tear_down(Scene *scene, G_GNUC_UNUSED const void *data)
{
    FOR_EACH_VALUE (ShaderViewPlan, plan, scene->plan.views)
        g_clear_pointer(&plan->mentions, g_ptr_array_unref);
    g_array_unref(scene->plan.views);
    g_array_unref(scene->uploads);
    file_result_free(scene->file);
}

static Upload *add_upload(Scene *scene, UploadStep step, UploadKind kind, unsigned object)
{
    Upload upload = upload_new(GRAPHICS_VULKAN, step, kind);
    upload.objects = (Objects){.count = object != 0, .numbers = {object}};
    upload.offset = 0;
    g_array_append_val(scene->uploads, upload);
    return &g_array_index(scene->uploads, Upload, scene->uploads->len - 1);
}

static void add_block(Scene *scene, unsigned side, BlockKind kind, int64_t binding, const char *member)
{
    Model *model = file_side(scene->file, side)->model;
    Block block = {
        .kind = kind, .api = GRAPHICS_VULKAN, .binding = binding, .type = model_add_type(model, TYPE_STRUCT)};
    type_add_member(block.type, (Member){.name = intern(member), .type = model_add_type(model, TYPE_SCALAR)});
    g_array_append_val(model->blocks, block);
}

/* Of the first upload and the side's first block. */
static Tie tie_with(const Scene *scene, unsigned side)
{
    g_autoptr(BlockUploads) uploads = block_uploads_new(scene->file, &scene->plan, scene->uploads);
    return block_uploads_tie(uploads, &g_array_index(scene->uploads, Upload, 0), side,
                             &g_array_index(file_side(scene->file, side)->model->blocks, Block, 0));
}

static void test_a_layout_ties_a_push_to_its_own_shader(Scene *scene, G_GNUC_UNUSED const void *data)
{
    add_block(scene, FIRST, BLOCK_PUSH_CONSTANT, NOT_CONSTANT, "gain");
    add_block(scene, SECOND, BLOCK_PUSH_CONSTANT, NOT_CONSTANT, "gain");
    add_upload(scene, STEP_SEND, UPLOAD_PUSH_CONSTANT, LAYOUT);
    g_assert_cmpint(tie_with(scene, SECOND), ==, TIE_POSSIBLE);
    add_upload(scene, STEP_USE, UPLOAD_ANYWHERE, LAYOUT)->shader = "build/skymesh.vert.spv";
    g_assert_cmpint(tie_with(scene, SECOND), ==, TIE_CERTAIN);
    g_assert_cmpint(tie_with(scene, FIRST), <, TIE_CERTAIN);
}

static void test_a_binding_is_certain_only_where_one_block_has_it(Scene *scene, G_GNUC_UNUSED const void *data)
{
    add_block(scene, FIRST, BLOCK_UNIFORM, 1, "gain");
    add_block(scene, SECOND, BLOCK_UNIFORM, 2, "tint");
    add_upload(scene, STEP_SEND, UPLOAD_ANYWHERE, BUFFER);
    add_upload(scene, STEP_BIND, UPLOAD_UNIFORM, BUFFER)->binding = 1;
    g_assert_cmpint(tie_with(scene, FIRST), ==, TIE_CERTAIN);
    g_assert_cmpint(tie_with(scene, SECOND), ==, TIE_NONE);
    add_block(scene, SECOND, BLOCK_UNIFORM, 1, "tint");
    g_assert_cmpint(tie_with(scene, FIRST), ==, TIE_BOUND);
}

static void test_only_what_blocks_need_is_kept(void)
{
    g_auto(ShaderDeclarations) found = shader_declarations("const int N = 1 << 2; const int M = 3;\n"
                                                           "struct Used { float a[N]; }; struct Unused { int b; };\n"
                                                           "a line of a tool\n"
                                                           "layout(shared) uniform Lamp { Used used; } lamp;\n"
                                                           "uniform sampler2D image; attribute vec2 place;\n"
                                                           "void main() { nonsense(lamp.used); }",
                                                           true);
    const char *const kept[] = {"const int N = 1 << 2 ; ", "struct Used { float a [ N ] ; } ; ",
                                "layout ( std140 ) uniform Lamp { Used used ; } lamp ; ", "in vec2 place ; "};
    g_assert_cmpuint(found.declarations->len, ==, G_N_ELEMENTS(kept));
    for (unsigned i = 0; i < G_N_ELEMENTS(kept); i++)
        g_assert_cmpstr(g_array_index(found.declarations, ShaderDeclaration, i).text, ==, kept[i]);
    g_assert_true(g_hash_table_contains(found.words, intern("used")));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/uploads/layout", Scene, NULL, set_up, test_a_layout_ties_a_push_to_its_own_shader, tear_down);
    g_test_add("/uploads/binding", Scene, NULL, set_up, test_a_binding_is_certain_only_where_one_block_has_it,
               tear_down);
    g_test_add_func("/uploads/declarations", test_only_what_blocks_need_is_kept);
    return g_test_run();
}

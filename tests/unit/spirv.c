/* The reader of SPIR-V, on a binary that glslang makes of tests/fuzz/seed.comp, whole and damaged. */
#include "side/shader/spirv.h"
#include "base/path.h"
#include "base/scratch.h"

/* NULL if glslang is not installed. */
static GBytes *compile_seed(void)
{
    if (!path_find_program("glslangValidator")) {
        g_test_skip("glslang is not installed");
        return NULL;
    }
    const char *folder = scratch_folder(NULL), *product = path_join(folder, "seed.spv");
    const char *seed = path_join(path_folder(__FILE__), "../fuzz/seed.comp");
    const char *command[] = {"glslangValidator", "--quiet", "--target-env", "vulkan1.2", seed, "-o", product, NULL};
    char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    g_assert_true(g_file_get_contents(product, &bytes, &size, NULL));
    scratch_release(folder);
    return g_bytes_new_take(bytes, size);
}

static const Block *block_named(const Model *model, const char *name)
{
    FOR_EACH_VALUE (const Block, block, model->blocks)
        if (g_str_equal(block->name, name))
            return block;
    g_assert_not_reached();
}

static void each_kind_of_block_is_read_with_what_the_code_uses(void)
{
    g_autoptr(GBytes) seed = compile_seed();
    if (!seed)
        return;
    g_autoptr(Model) model = model_new();
    g_assert_true(spirv_read_blocks(g_bytes_get_data(seed, NULL), g_bytes_get_size(seed), model, NULL));
    g_assert_cmpuint(model->blocks->len, ==, 5);
    g_assert_cmpint(g_array_index(model->blocks, Block, 4).kind, ==, BLOCK_CONSTANT);
    g_assert_cmpint(block_named(model, "Scene")->kind, ==, BLOCK_UNIFORM);
    g_assert_cmpint(block_named(model, "Items")->kind, ==, BLOCK_STORAGE);
    g_assert_cmpint(block_named(model, "Node")->kind, ==, BLOCK_REFERENCE);
    const Block *push = block_named(model, "Push");
    g_assert_cmpint(push->kind, ==, BLOCK_PUSH_CONSTANT);
    g_assert_cmpuint(type_member_at(push->type, 2)->used, ==, 0x7);
    g_assert_cmpuint(type_member_at(push->type, 3)->used, ==, 0);
    g_assert_cmpuint(type_member_at(block_named(model, "Items")->type, 0)->used, ==, USED_WHOLE);
    g_assert_true(type_member_at(block_named(model, "Scene")->type, 2)->type->resizable);
}

static void a_binary_that_is_cut_anywhere_is_damaged(void)
{
    g_autoptr(GBytes) seed = compile_seed();
    for (size_t size = 0; seed && size < g_bytes_get_size(seed); size += size < 32 ? 1 : 4) {
        g_autoptr(Model) model = model_new();
        g_assert_false(spirv_read_blocks(g_bytes_get_data(seed, NULL), size, model, NULL));
    }
}

static void any_changed_words_give_blocks_or_an_error(void)
{
    g_autoptr(GBytes) seed = compile_seed();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; seed && round < 2000; round++) {
        size_t size = g_bytes_get_size(seed);
        g_autofree uint32_t *words = g_memdup2(g_bytes_get_data(seed, NULL), size);
        for (int changes = g_rand_int_range(random, 1, 5); changes > 0; changes--) {
            uint32_t small = (uint32_t)g_rand_int_range(random, 0, 80);
            words[g_rand_int_range(random, 0, (int)size / 4)] = round % 4 ? small : g_rand_int(random);
        }
        g_autoptr(Model) model = model_new();
        g_autoptr(GError) error = NULL;
        bool read = spirv_read_blocks(words, size, model, &error);
        g_assert_true(read == (error == NULL));
        FOR_EACH_VALUE (const Block, block, model->blocks)
            g_assert_true(block->name && (block->type || block->problem));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spirv/each kind of block", each_kind_of_block_is_read_with_what_the_code_uses);
    g_test_add_func("/spirv/cut anywhere", a_binary_that_is_cut_anywhere_is_damaged);
    g_test_add_func("/spirv/changed words", any_changed_words_give_blocks_or_an_error);
    int status = g_test_run();
    scratch_remove();
    return status;
}

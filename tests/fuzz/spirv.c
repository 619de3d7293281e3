/* The reader of SPIR-V, and the comparison of whatever blocks it gives. */
#include "side/shader/spirv.h"
#include "compare/block_difference.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Model) model = model_new();
    if (!spirv_read_blocks(data, size, model, NULL))
        return 0;
    const Type *host = NULL;
    FOR_EACH_VALUE (const Block, block, model->blocks) {
        if (!block->type || !block_is_memory(block))
            continue;
        /* The first block stands in for a host's struct. */
        host = host ? host : block->type;
        BlockDifferences found = block_compare(block, host, block->type, NULL, 0);
        block_differences_clear(&found);
    }
    return 0;
}

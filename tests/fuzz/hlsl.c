/* The parser of HLSL, and the packing of whatever it gives. */
#include "side/hlsl/packing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(HlslShader) shader = hlsl_parse(text, strlen(text), (HlslOptions){0});
    for (HlslTarget target = HLSL_FOR_DIRECT3D; target <= HLSL_FOR_VULKAN_SCALAR; target++) {
        g_autoptr(Model) model = model_new();
        hlsl_lay_out(shader, target, model);
    }
    return 0;
}

#include "side/hlsl/entries.h"

unsigned hlsl_stages(const char *text)
{
    if (text_matches(text, "\\bmain\\s*\\([^{;]*\\)\\s*:\\s*(?i:SV_Target)") &&
        !text_matches(text, "(VS|vs_|_vs|[vV]ert)\\w*\\s*\\([^{;]*\\)[^{;]*\\{|numthreads"))
        return STAGE_FRAGMENT;
    unsigned stages = ~0U;
    if (!text_matches(text, "(?i):\\s*(SV_Target|SV_Depth|SV_Coverage|COLOR)|\\b(clip|discard|earlydepthstencil)\\b|RW["
                            "A-Z]|RasterizerOrdered"))
        stages &= ~(unsigned)STAGE_FRAGMENT;
    if (!text_matches(text, "(?i)\\bnumthreads\\b|\\[\\s*shader\\b"))
        stages &= ~(unsigned)STAGE_COMPUTE;
    return stages;
}

unsigned hlsl_root_constants(const char *text, int64_t slot)
{
    g_autoptr(GPtrArray) signatures = g_ptr_array_new();
    text_capture_all(text, "\\[\\s*RootSignature\\s*\\(((?:\\s*\"[^\"]*\")+)\\s*\\)", signatures);
    unsigned found = 0;
    FOR_EACH (const char, signature, signatures) {
        g_autoptr(GPtrArray) parameters = g_ptr_array_new();
        /* The views in a table are inside its brackets. */
        text_capture_all(signature,
                         "(?i)\\b((?:CBV|SRV|UAV|RootConstants|DescriptorTable)\\s*(\\((?:[^()]++|(?2))*\\)))",
                         parameters);
        unsigned own = 0;
        for (unsigned i = 0; i < parameters->len; i++)
            if (text_matches(parameters->pdata[i],
                             intern_format("(?is)\\ARootConstants(?!.*space\\s*=\\s*[1-9]).*\\bb%d\\b", (int)slot)))
                own = i + 1;
        if (!own || (found && found != own))
            return 0;
        found = own;
    }
    return found;
}

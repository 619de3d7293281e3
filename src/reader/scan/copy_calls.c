#include "reader/scan/copy_calls.h"

#define RUNTIME(name) "\\A(cu|cuda|hip|oro)" name "(Async)?(_v2|_ptds|_ptsz|_spt)*\\z"

static const CopyCall calls[] = {
    {RUNTIME("MemcpyToSymbol"), CALL_TO_DEVICE, .symbol = 1, .host = 2, .size = 3, .offset = 4, .direction = 5},
    {RUNTIME("MemcpyFromSymbol"), CALL_FROM_DEVICE, .host = 1, .symbol = 2, .size = 3, .offset = 4, .direction = 5},
    {RUNTIME("GraphAddMemcpyNodeToSymbol"), CALL_TO_DEVICE, .symbol = 5, .host = 6, .size = 7, .offset = 8,
     .direction = 9},
    {RUNTIME("GraphAddMemcpyNodeFromSymbol"), CALL_FROM_DEVICE, .host = 5, .symbol = 6, .size = 7, .offset = 8,
     .direction = 9},
    {RUNTIME("GraphAddMemcpyNode1D"), CALL_EITHER_WAY, .device = 5, .host = 6, .size = 7, .direction = 8},
    {"\\AcuMemcpy(Async)?(_ptds|_ptsz)?\\z", CALL_EITHER_WAY, .device = 1, .host = 2, .size = 3},
    {RUNTIME("Memcpy(WithStream)?"), CALL_EITHER_WAY, .device = 1, .host = 2, .size = 3, .direction = 4},
    {RUNTIME("MemcpyHtoD"), CALL_TO_DEVICE, .device = 1, .host = 2, .size = 3},
    {RUNTIME("MemcpyDtoH"), CALL_FROM_DEVICE, .host = 1, .device = 2, .size = 3},
    {"\\AclEnqueueWriteBuffer\\z", CALL_TO_DEVICE, .size = 5, .host = 6},
    {"\\AenqueueWriteBuffer\\z", CALL_TO_DEVICE, .size = 4, .host = 5},
    {"\\AclCreateBuffer\\z", CALL_TO_DEVICE, .size = 3, .host = 4},
    {RUNTIME("GetSymbolAddress"), CALL_GIVES_ADDRESS, .device = 1, .symbol = 2},
    {RUNTIME("(Module|Library)Get(Global|Managed)"), CALL_GIVES_ADDRESS, .device = 1, .size = 2, .symbol = 4},
};

const CopyCall *copy_call_named(const char *name)
{
    if (!strstr(name, "Memcpy") && !strstr(name, "Buffer") && !strstr(name, "Get"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (text_matches(name, calls[i].name))
            return &calls[i];
    return NULL;
}

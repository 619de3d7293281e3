#include "model/runtime/copies.h"

#define DRIVERS "cu hip oro"
#define RUNTIMES "cuda hip"

/* The arguments of a copy stand in one order in all of its functions, from the Nth on. */
#define TO_SYMBOL(n) COPY_TO_DEVICE, .crosses = true, .text = (n), .value = (n) + 1, .size = (n) + 2, .offset = (n) + 3
#define FROM_SYMBOL(n) \
    COPY_FROM_DEVICE, .crosses = true, .value = (n), .text = (n) + 1, .size = (n) + 2, .offset = (n) + 3
#define EITHER_WAY(n) COPY_EITHER_WAY, .is_common = true, .handle = (n), .value = (n) + 1, .size = (n) + 2

static const RuntimeFunction functions[] = {
    {RUNTIMES, "MemcpyToSymbol", TO_SYMBOL(1)},
    {RUNTIMES, "MemcpyToSymbolAsync", TO_SYMBOL(1)},
    {RUNTIMES, "GraphAddMemcpyNodeToSymbol", TO_SYMBOL(5)},
    {RUNTIMES, "GraphMemcpyNodeSetParamsToSymbol", TO_SYMBOL(2)},
    {RUNTIMES, "GraphExecMemcpyNodeSetParamsToSymbol", TO_SYMBOL(3)},
    {RUNTIMES, "MemcpyFromSymbol", FROM_SYMBOL(1)},
    {RUNTIMES, "MemcpyFromSymbolAsync", FROM_SYMBOL(1)},
    {RUNTIMES, "GraphAddMemcpyNodeFromSymbol", FROM_SYMBOL(5)},
    {RUNTIMES, "GraphMemcpyNodeSetParamsFromSymbol", FROM_SYMBOL(2)},
    {RUNTIMES, "GraphExecMemcpyNodeSetParamsFromSymbol", FROM_SYMBOL(3)},

    {RUNTIMES, "GetSymbolAddress", COPY_GET_ADDRESS, .result = 1, .text = 2},
    {RUNTIMES, "GetSymbolSize", COPY_GET_ADDRESS, .size = 1, .text = 2},
    {DRIVERS, "ModuleGetGlobal", COPY_GET_ADDRESS, .result = 1, .size = 2, .handle = 3, .text = 4},
    {"cu cuda", "LibraryGetGlobal", COPY_GET_ADDRESS, .result = 1, .size = 2, .handle = 3, .text = 4},
    {"cu cuda", "LibraryGetManaged", COPY_GET_ADDRESS, .result = 1, .size = 2, .handle = 3, .text = 4},

    {"cuda hip oro", "Memcpy", EITHER_WAY(1), .extra = 4},
    {"cuda hip oro", "MemcpyAsync", EITHER_WAY(1), .extra = 4},
    {"hip", "MemcpyWithStream", EITHER_WAY(1), .extra = 4},
    {RUNTIMES, "GraphAddMemcpyNode1D", EITHER_WAY(5), .extra = 8},
    {RUNTIMES, "GraphMemcpyNodeSetParams1D", EITHER_WAY(2), .extra = 5},
    {RUNTIMES, "GraphExecMemcpyNodeSetParams1D", EITHER_WAY(3), .extra = 6},
    {"cu", "Memcpy", EITHER_WAY(1)},
    {"cu", "MemcpyAsync", EITHER_WAY(1)},
    {DRIVERS, "MemcpyHtoD", COPY_TO_DEVICE, .is_common = true, .handle = 1, .value = 2, .size = 3},
    {DRIVERS, "MemcpyHtoDAsync", COPY_TO_DEVICE, .is_common = true, .handle = 1, .value = 2, .size = 3},
    {DRIVERS, "MemcpyDtoH", COPY_FROM_DEVICE, .is_common = true, .value = 1, .handle = 2, .size = 3},
    {DRIVERS, "MemcpyDtoHAsync", COPY_FROM_DEVICE, .is_common = true, .value = 1, .handle = 2, .size = 3},
};

const RuntimeTable copies_table = {.functions = functions, .count = G_N_ELEMENTS(functions)};

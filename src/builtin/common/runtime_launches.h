/* The calls that launch a kernel or copy to a device variable, alone or as a node of a graph. kabicheck follows these,
 * so each has its real parameters. The vendor's own types and runtime_calls.h come first. */
#pragma once

#define KABICHECK_NODE KABICHECK_API(GraphNode_t)
#define KABICHECK_NEW_NODE KABICHECK_NODE *, KABICHECK_API(Graph_t), const KABICHECK_NODE *, size_t
#define KABICHECK_RUNNING_NODE KABICHECK_API(GraphExec_t), KABICHECK_NODE

KABICHECK_CALL(GraphCreate, KABICHECK_API(Graph_t) *, unsigned);
KABICHECK_CALL(GraphInstantiate, KABICHECK_API(GraphExec_t) *, KABICHECK_API(Graph_t), ...);
KABICHECK_CALL(GraphLaunch, KABICHECK_API(GraphExec_t), KABICHECK_API(Stream_t));
KABICHECK_CALL(GraphExecDestroy, KABICHECK_API(GraphExec_t));
KABICHECK_CALL(GraphDestroy, KABICHECK_API(Graph_t));

#define KABICHECK_LAUNCH_REST dim3, dim3, void **__arguments, size_t __bytes KABICHECK_DEFAULT(0), KABICHECK_STREAM
KABICHECK_CALL(LaunchKernel, const void *, KABICHECK_LAUNCH_REST);
KABICHECK_CALL(LaunchCooperativeKernel, const void *, KABICHECK_LAUNCH_REST);
KABICHECK_CALL(LaunchKernelExC, const KABICHECK_API(LaunchConfig_t) *, const void *, void **);
KABICHECK_CALL(LaunchCooperativeKernelMultiDevice, KABICHECK_API(LaunchParams) *, unsigned,
    unsigned __flags KABICHECK_DEFAULT(0));
KABICHECK_CALL(SetupArgument, const void *, size_t, size_t);
KABICHECK_CALL(GetFuncBySymbol, KABICHECK_API(Function_t) *, const void *);
KABICHECK_CALL(LibraryGetKernel, KABICHECK_API(Kernel_t) *, KABICHECK_API(Library_t), const char *);

KABICHECK_CALL(GraphAddKernelNode, KABICHECK_NEW_NODE, const KABICHECK_API(KernelNodeParams) *);
KABICHECK_CALL(GraphKernelNodeSetParams, KABICHECK_NODE, const KABICHECK_API(KernelNodeParams) *);
KABICHECK_CALL(GraphExecKernelNodeSetParams, KABICHECK_RUNNING_NODE, const KABICHECK_API(KernelNodeParams) *);
/* What stands before the node depends on the SDK's version. */
KABICHECK_CALL(GraphAddNode, KABICHECK_NODE *, KABICHECK_API(Graph_t), const KABICHECK_NODE *, ...);
KABICHECK_CALL(GraphNodeSetParams, KABICHECK_NODE, KABICHECK_API(GraphNodeParams) *);
KABICHECK_CALL(GraphExecNodeSetParams, KABICHECK_RUNNING_NODE, KABICHECK_API(GraphNodeParams) *);

KABICHECK_CALL(GraphAddMemcpyNode1D, KABICHECK_NEW_NODE, void *, const void *, size_t, KABICHECK_KIND);
KABICHECK_CALL(GraphMemcpyNodeSetParams1D, KABICHECK_NODE, void *, const void *, size_t, KABICHECK_KIND);
KABICHECK_CALL(GraphExecMemcpyNodeSetParams1D, KABICHECK_RUNNING_NODE, void *, const void *, size_t, KABICHECK_KIND);

/* `SYMBOL` is the type of the parameter that takes the device variable. */
#define KABICHECK_TO(SYMBOL) SYMBOL, const void *, size_t, KABICHECK_OFFSET_AND_KIND(MemcpyHostToDevice)
#define KABICHECK_FROM(SYMBOL) void *, SYMBOL, size_t, KABICHECK_OFFSET_AND_KIND(MemcpyDeviceToHost)
#define KABICHECK_SYMBOL_CALLS(DECLARE, SYMBOL)                                                  \
    DECLARE(MemcpyToSymbol, KABICHECK_TO(SYMBOL));                                               \
    DECLARE(MemcpyToSymbolAsync, KABICHECK_TO(SYMBOL), KABICHECK_STREAM);                        \
    DECLARE(GraphAddMemcpyNodeToSymbol, KABICHECK_NEW_NODE, KABICHECK_TO(SYMBOL));               \
    DECLARE(GraphMemcpyNodeSetParamsToSymbol, KABICHECK_NODE, KABICHECK_TO(SYMBOL));             \
    DECLARE(GraphExecMemcpyNodeSetParamsToSymbol, KABICHECK_RUNNING_NODE, KABICHECK_TO(SYMBOL)); \
    DECLARE(MemcpyFromSymbol, KABICHECK_FROM(SYMBOL));                                           \
    DECLARE(MemcpyFromSymbolAsync, KABICHECK_FROM(SYMBOL), KABICHECK_STREAM);                    \
    DECLARE(GraphAddMemcpyNodeFromSymbol, KABICHECK_NEW_NODE, KABICHECK_FROM(SYMBOL));           \
    DECLARE(GraphMemcpyNodeSetParamsFromSymbol, KABICHECK_NODE, KABICHECK_FROM(SYMBOL));         \
    DECLARE(GraphExecMemcpyNodeSetParamsFromSymbol, KABICHECK_RUNNING_NODE, KABICHECK_FROM(SYMBOL)); \
    DECLARE(GetSymbolAddress, void **, SYMBOL);                                                  \
    DECLARE(GetSymbolSize, size_t *, SYMBOL)

KABICHECK_SYMBOL_CALLS(KABICHECK_CALL, const void *);

#ifdef __cplusplus
#define KABICHECK_TEMPLATE(name, ...) \
    template <class T> KABICHECK_API(Error_t) KABICHECK_API(name)(__VA_ARGS__) { return KABICHECK_API(Success); }

extern "C++" {
KABICHECK_SYMBOL_CALLS(KABICHECK_TEMPLATE, const T &);
KABICHECK_TEMPLATE(LaunchKernel, T *, KABICHECK_LAUNCH_REST)
KABICHECK_TEMPLATE(LaunchCooperativeKernel, T *, KABICHECK_LAUNCH_REST)
template <class... Parameters, class... Arguments>
KABICHECK_API(Error_t) KABICHECK_API(LaunchKernelEx)(const KABICHECK_API(LaunchConfig_t) *, void (*)(Parameters...),
    Arguments &&...) { return KABICHECK_API(Success); }
}
#endif

#include "model/runtime.h"

#include "text/source.h"

/* "oro" is Orochi, which loads the CUDA driver or HIP at run time. */
#define DRIVERS "cu hip oro"
#define RUNTIMES "cuda hip"
#define COMPILERS "nvrtc hiprtc orortc"

static const RuntimeFunction functions[] = {
    {"cl", "CreateProgramWithSource", ACTION_CREATE_PROGRAM, .result = RETURNED, .count = 2, .text = 3},
    {"cl", "BuildProgram", ACTION_BUILD_PROGRAM, .handle = 1, .text = 4},
    {"cl", "CompileProgram", ACTION_BUILD_PROGRAM, .handle = 1, .text = 4},
    {"cl", "CreateKernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl", "CloneKernel", ACTION_COPY_HANDLE, .result = RETURNED, .handle = 1},
    {"cl", "SetKernelArg", ACTION_SET_ARGUMENT, .handle = 1, .index = 2, .size = 3, .value = 4},
    {"cl", "SetKernelArgSVMPointer", ACTION_SET_POINTER, .handle = 1, .index = 2, .value = 3},
    {"cl", "SetKernelArgMemPointerINTEL", ACTION_SET_POINTER, .handle = 1, .index = 2, .value = 3},

    /* The C++ bindings have overloads. The text of these two is the first of their arguments that is one. */
    {"cl::Program::", "Program", ACTION_CREATE_PROGRAM, .result = RETURNED},
    {"cl::Program::", "build", ACTION_BUILD_PROGRAM, .handle = 1},
    {"cl::Kernel::", "Kernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::KernelFunctor::", "KernelFunctor", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::make_kernel::", "make_kernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::Kernel::", "setArg", ACTION_SET_VALUE, .handle = 1, .index = 2, .value = 3},
    {"cl::KernelFunctor:: cl::make_kernel::", "operator()", ACTION_LAUNCH_VALUES, .handle = 1, .value = 3},

    {COMPILERS, "CreateProgram", ACTION_CREATE_PROGRAM, .result = 1, .text = 2, .headers = 4},
    {COMPILERS, "CompileProgram", ACTION_BUILD_PROGRAM, .handle = 1, .count = 2, .text = 3},
    {COMPILERS, "GetLoweredName", ACTION_LOWER_NAME, .result = 3, .handle = 1, .text = 2},

    {DRIVERS, "ModuleGetFunction", ACTION_GET_KERNEL, .result = 1, .handle = 2, .text = 3},
    {"cu cuda hip", "LibraryGetKernel", ACTION_GET_KERNEL, .result = 1, .handle = 2, .text = 3},
    {DRIVERS, "KernelGetFunction", ACTION_COPY_HANDLE, .result = 1, .handle = 2},
    {RUNTIMES, "GetFuncBySymbol", ACTION_COPY_HANDLE, .result = 1, .handle = 2},
    {"cuda", "GetKernel", ACTION_COPY_HANDLE, .result = 1, .handle = 2},

    {"cu hipModule oroModule", "LaunchKernel", ACTION_LAUNCH, .handle = 1, .value = 10, .extra = 11},
    {"hipExtModule hipHccModule", "LaunchKernel", ACTION_LAUNCH, .handle = 1, .value = 10, .extra = 11},
    {"cu hipModule oroModule", "LaunchCooperativeKernel", ACTION_LAUNCH, .handle = 1, .value = 10},
    {"cu hipDrv", "LaunchKernelEx", ACTION_LAUNCH, .handle = 2, .value = 3, .extra = 4},
    {"cuda hip hipExt", "LaunchKernel", ACTION_LAUNCH, .handle = 1, .value = 4},
    {RUNTIMES, "LaunchCooperativeKernel", ACTION_LAUNCH, .handle = 1, .value = 4},
    {RUNTIMES, "LaunchKernelExC", ACTION_LAUNCH, .handle = 2, .value = 3},
    {RUNTIMES, "LaunchCooperativeKernelMultiDevice", ACTION_LAUNCH_STRUCT, .value = 1},
    {"cu hipModule", "LaunchCooperativeKernelMultiDevice", ACTION_LAUNCH_STRUCT, .value = 1},
    {"hipExt", "LaunchMultiKernelMultiDevice", ACTION_LAUNCH_STRUCT, .value = 1},
    {"cu cuda hip", "GraphAddKernelNode", ACTION_LAUNCH_STRUCT, .value = 5},
    {"cu cuda hip", "GraphKernelNodeSetParams", ACTION_LAUNCH_STRUCT, .value = 2},
    {"cu cuda hip", "GraphExecKernelNodeSetParams", ACTION_LAUNCH_STRUCT, .value = 3},
    /* These take a node of any type. It is their last argument, whose number depends on the SDK's version. */
    {"cu cuda hip", "GraphAddNode", .action = ACTION_LAUNCH_STRUCT},
    {"cu cuda hip", "GraphNodeSetParams", .action = ACTION_LAUNCH_STRUCT},
    {"cu cuda hip", "GraphExecNodeSetParams", .action = ACTION_LAUNCH_STRUCT},

    {"optix", "PipelineCreate", ACTION_CREATE_PIPELINE, .result = 8, .value = 2},
    {"optix", "Launch", ACTION_LAUNCH_PIPELINE, .handle = 1, .size = 4},
};

static GHashTable *index_functions(void)
{
    static const char *const suffixes[] = {"", "_v2", "_ptsz"};
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_auto(GStrv) prefixes = g_strsplit(functions[i].prefixes, " ", -1);
        for (char **prefix = prefixes; *prefix; prefix++)
            for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++)
                g_hash_table_insert(index, (void *)intern_format("%s%s%s", *prefix, functions[i].stem, suffixes[j]),
                                    (void *)&functions[i]);
    }
    return index;
}

const RuntimeFunction *runtime_function(const char *name)
{
    static GHashTable *index;
    if (g_once_init_enter(&index))
        g_once_init_leave(&index, index_functions());
    return name ? g_hash_table_lookup(index, name) : NULL;
}

Runtime runtime_of(const char *function)
{
    if (g_str_has_prefix(function, "cl"))
        return RUNTIME_OPENCL;
    if (g_str_has_prefix(function, "hip") || g_str_has_prefix(function, "oro"))
        return RUNTIME_HIP;
    return RUNTIME_CUDA;
}

bool runtime_has_word(const char *word)
{
    static const char *const others[] = {"cl_kernel",     "CUfunction",  "CUkernel",
                                         "hipFunction_t", "oroFunction", "KernelFunctor",
                                         "make_kernel",   "setArg",      NULL};
    return runtime_function(word) || g_strv_contains(others, word);
}

const char *launch_comment_kernel(const char *file, unsigned line)
{
    const Source *source = source_get(file);
    const char *text = source ? source_line(source, line) : "";
    /* In the line's code, it is part of a string. */
    if (!strstr(text, "kabicheck:") || strstr(source_code_line(source, line), "kabicheck:"))
        return NULL;
    return text_capture(text, LAUNCH_COMMENT);
}

unsigned launch_comment_find(const char *file, unsigned line)
{
    const Source *source = source_get(file);
    for (unsigned at = line; source && at > 0; at--) {
        if (at < line && text_matches(source_code_line(source, at), "\\S"))
            break;
        if (launch_comment_kernel(file, at))
            return at;
    }
    return 0;
}

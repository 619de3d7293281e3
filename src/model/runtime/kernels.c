/* The functions that name a kernel or give it arguments. */
#include "model/runtime/kernels.h"

/* "oro" is Orochi, which loads the CUDA driver or HIP at run time. */
#define DRIVERS "cu hip oro"
#define RUNTIMES "cuda hip"
#define COMPILERS "nvrtc hiprtc orortc"

#define SETS_POINTER ACTION_SET_POINTER, .crosses = true, .handle = 1, .index = 2, .value = 3

static const RuntimeFunction functions[] = {
    {"cl", "CreateProgramWithSource", ACTION_CREATE_PROGRAM, .result = RETURNED, .count = 2, .text = 3},
    {"cl", "CreateProgramWithBinary", ACTION_LOAD_BINARY, .result = RETURNED},
    {"cl", "CreateProgramWithIL", ACTION_LOAD_BINARY, .result = RETURNED},
    {"cl", "BuildProgram", ACTION_BUILD_PROGRAM, .handle = 1, .text = 4},
    {"cl", "CompileProgram", ACTION_BUILD_PROGRAM, .handle = 1, .text = 4},
    {"cl", "LinkProgram", ACTION_LINK_PROGRAMS, .result = RETURNED, .count = 5, .handle = 6},
    {"cl", "CreateKernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl", "CreateKernelsInProgram", ACTION_GET_ALL_KERNELS, .result = 3, .handle = 1},
    {"cl", "CloneKernel", ACTION_COPY_HANDLE, .result = RETURNED, .handle = 1},
    {"cl", "SetKernelArg", ACTION_SET_ARGUMENT, .crosses = true, .handle = 1, .index = 2, .size = 3, .value = 4},
    {"clSetKernelArg", "SVMPointer", SETS_POINTER},
    {"clSetKernelArg", "SVMPointerARM", SETS_POINTER},
    {"clSetKernelArg", "MemPointerINTEL", SETS_POINTER},
    {"clSetKernelArg", "DevicePointerEXT", SETS_POINTER},
    {"cl", "EnqueueNDRangeKernel", ACTION_ENQUEUE, .handle = 2},
    {"cl", "EnqueueTask", ACTION_ENQUEUE, .handle = 2},
    {"cl", "CreateBuffer", ACTION_CREATE_BUFFER, .result = RETURNED, .size = 3, .value = 4},
    {"cl", "CreateBufferWithProperties", ACTION_CREATE_BUFFER, .result = RETURNED, .size = 4, .value = 5},
    {"clEnqueueWrite clEnqueueRead", "Buffer", ACTION_COPY_BUFFER, .handle = 2, .offset = 4, .value = 6},
    {"clEnqueueWrite clEnqueueRead", "BufferRect", ACTION_COPY_BUFFER, .handle = 2, .value = 11},

    /* The C++ bindings have overloads. Where a row gives no number, the argument is told by what it holds. */
    {"cl::Program::", "Program", ACTION_CREATE_PROGRAM, .result = RETURNED},
    {"cl::Program::", "build", ACTION_BUILD_PROGRAM, .handle = 1},
    {"cl::Program::", "compile", ACTION_BUILD_PROGRAM, .handle = 1},
    {"cl::Buffer::", "Buffer", ACTION_CREATE_BUFFER, .result = RETURNED},
    {"cl::CommandQueue::enqueueWrite cl::CommandQueue::enqueueRead", "Buffer", ACTION_COPY_BUFFER, .handle = 2,
     .offset = 4, .value = 6},
    {"cl::enqueueWrite cl::enqueueRead", "Buffer", ACTION_COPY_BUFFER, .handle = 1, .offset = 3, .value = 5},
    {"cl::", "copy", .action = ACTION_COPY_BUFFER},
    {"cl::CommandQueue::", "enqueueNDRangeKernel", ACTION_ENQUEUE, .handle = 2},
    {"cl::CommandQueue::", "enqueueTask", ACTION_ENQUEUE, .handle = 2},
    {"cl::Kernel::", "clone", ACTION_COPY_HANDLE, .result = RETURNED, .handle = 1},
    {"cl::Kernel::", "Kernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::KernelFunctor::", "KernelFunctor", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::make_kernel::", "make_kernel", ACTION_GET_KERNEL, .result = RETURNED, .handle = 1, .text = 2},
    {"cl::Kernel::", "setArg", ACTION_SET_VALUE, .crosses = true, .handle = 1, .index = 2, .value = 3},
    {"cl::KernelFunctor:: cl::make_kernel::", "operator()", ACTION_LAUNCH_VALUES, .crosses = true, .handle = 1,
     .value = 3},

    {COMPILERS, "CreateProgram", ACTION_CREATE_PROGRAM, .result = 1, .text = 2, .headers = 4},
    {COMPILERS, "CompileProgram", ACTION_BUILD_PROGRAM, .handle = 1, .count = 2, .text = 3},
    {"nvrtc", "GetPTX", ACTION_GET_CODE, .result = 2, .handle = 1},
    {"nvrtc", "GetCUBIN", ACTION_GET_CODE, .result = 2, .handle = 1},
    {"hiprtc orortc", "GetCode", ACTION_GET_CODE, .result = 2, .handle = 1},
    {COMPILERS, "GetLoweredName", ACTION_LOWER_NAME, .result = 3, .handle = 1, .text = 2},

    {"hiprt", "BuildTraceKernels", ACTION_BUILD_KERNELS, .result = 14, .value = 3, .text = 4, .headers = 6, .extra = 10,
     .details = "-include hiprt/impl/hiprt_device_impl.h -D__USE_HIP__ -std=c++17 "},
    {"hiprt", "BuildTraceKernelsFromBitcode", ACTION_BUILD_KERNELS, .result = 10, .value = 3},

    {DRIVERS, "ModuleGetFunction", ACTION_GET_KERNEL, .result = 1, .handle = 2, .text = 3},
    {"cu cuda hip", "LibraryGetKernel", ACTION_GET_KERNEL, .result = 1, .handle = 2, .text = 3},
    {DRIVERS, "KernelGetFunction", ACTION_COPY_HANDLE, .result = 1, .handle = 2},
    {RUNTIMES, "GetFuncBySymbol", ACTION_COPY_HANDLE, .result = 1, .handle = 2},
    {"cuda", "GetKernel", ACTION_COPY_HANDLE, .result = 1, .handle = 2},

    {"cu", "ParamSetv", ACTION_SET_BYTES, .crosses = true, .handle = 1, .offset = 2, .value = 3, .size = 4},
    {"cu", "ParamSeti", ACTION_SET_BYTES, .crosses = true, .handle = 1, .offset = 2, .value = 3},
    {"cu", "ParamSetf", ACTION_SET_BYTES, .crosses = true, .handle = 1, .offset = 2, .value = 3},
    {"cu", "Launch", ACTION_ENQUEUE, .handle = 1},
    {"cu", "LaunchGrid", ACTION_ENQUEUE, .handle = 1},
    {"cu", "LaunchGridAsync", ACTION_ENQUEUE, .handle = 1},
    {RUNTIMES, "SetupArgument", ACTION_PUSH_ARGUMENT, .value = 1, .size = 2, .offset = 3},
    {"hip", "LaunchByPtr", ACTION_LAUNCH_PUSHED, .crosses = true, .handle = 1},
    {"cuda", "Launch", ACTION_LAUNCH_PUSHED, .crosses = true, .handle = 1},

    {"cu hipModule oroModule", "LaunchKernel", ACTION_LAUNCH, .crosses = true, .handle = 1, .value = 10, .extra = 11},
    {"hipExtModule hipHccModule", "LaunchKernel", ACTION_LAUNCH, .crosses = true, .handle = 1, .value = 10,
     .extra = 11},
    {"cu hipModule oroModule", "LaunchCooperativeKernel", ACTION_LAUNCH, .crosses = true, .handle = 1, .value = 10},
    {"cu hipDrv", "LaunchKernelEx", ACTION_LAUNCH, .crosses = true, .handle = 2, .value = 3, .extra = 4},
    {"cuda hip hipExt", "LaunchKernel", ACTION_LAUNCH, .crosses = true, .handle = 1, .value = 4},
    {RUNTIMES, "LaunchCooperativeKernel", ACTION_LAUNCH, .crosses = true, .handle = 1, .value = 4},
    {RUNTIMES, "LaunchKernelExC", ACTION_LAUNCH, .crosses = true, .handle = 2, .value = 3},
    {RUNTIMES, "LaunchCooperativeKernelMultiDevice", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 1},
    {"cu hipModule", "LaunchCooperativeKernelMultiDevice", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 1},
    {"hipExt", "LaunchMultiKernelMultiDevice", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 1},
    {"cu cuda hip", "GraphAddKernelNode", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 5},
    {"cu cuda hip", "GraphKernelNodeSetParams", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 2},
    {"cu cuda hip", "GraphExecKernelNodeSetParams", ACTION_LAUNCH_STRUCT, .crosses = true, .value = 3},
    /* These take a node of any type. It is their last argument, whose number depends on the SDK's version. */
    {"cu cuda hip", "GraphAddNode", .action = ACTION_LAUNCH_STRUCT, .crosses = true},
    {"cu cuda hip", "GraphNodeSetParams", .action = ACTION_LAUNCH_STRUCT, .crosses = true},
    {"cu cuda hip", "GraphExecNodeSetParams", .action = ACTION_LAUNCH_STRUCT, .crosses = true},

    {"optix", "PipelineCreate", ACTION_CREATE_PIPELINE, .result = 8, .value = 2},
    {"optix", "Launch", ACTION_LAUNCH_PIPELINE, .crosses = true, .handle = 1, .size = 4},
};

static const char *const words[] = {"cl_kernel",     "CUfunction",  "CUkernel",
                                    "hipFunction_t", "oroFunction", "KernelFunctor",
                                    "make_kernel",   "setArg",      NULL};

const RuntimeTable kernels_table = {functions, G_N_ELEMENTS(functions), words};

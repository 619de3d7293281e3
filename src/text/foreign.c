#include "text/foreign.h"

#include "base/path.h"

/* What a binding of any language calls, or is called. */
#define DRIVER_CALLS                                                                                           \
    "\\b(?:cu|hip)(?:Module|Library)Get(?:Function|Kernel)|\\b(?:cu|hipModule)LaunchKernel|\\bclCreateKernel|" \
    "\\b(?:nv|hip)rtcCreateProgram"
#define IMPORTS(libraries) DRIVER_CALLS "|^\\s*(?:import|from|use|using|extern crate)\\b.*\\b(?:" libraries ")\\b"
#define WGSL_BINDING "\\bvar\\s*<\\s*(?:uniform|storage|push_constant)\\b|@vertex[^{]*\\([^{]*@location[^{]*->"
#define METAL_BINDING "\\[\\[\\s*(?:buffer|attribute)\\s*\\("

static const ForeignLanguage languages[] = {
    {"WGSL", "wgsl", .is_shader = true, .sign = WGSL_BINDING, .quoted = "@(?:group|binding)\\s*\\([^;]*" WGSL_BINDING},
    {"Metal", "metal", .is_shader = true, .sign = METAL_BINDING "|\\b(?:constant|device)\\s[^;(){]*[&*]",
     .entry = "\\b(?:kernel|vertex|fragment)(?:\\]\\])?\\s+[\\w:<>]+\\s+(\\w+)\\s*\\(", .quoted = METAL_BINDING},
    {"Slang", "slang", .is_shader = true,
     .sign = "\\b(?:cbuffer|uniform|ConstantBuffer|ParameterBlock|\\w*StructuredBuffer)\\b"},
    {"Python", "py|pyx", .sign = IMPORTS("cupy|pycuda|pyopencl|cuda\\.(?:bindings|core)|kernel_tuner|moderngl|wgpu")},
    {"Rust", "rs", .sign = DRIVER_CALLS "|\\b(?:cudarc|cust|rustacuda|ocl|opencl3|wgpu|ash|vulkano|metal)::"},
    {"Julia", "jl", .sign = DRIVER_CALLS "|\\b(?:CuModule|cudacall|clcall)"},
    {"Java", "java|kt|scala", .sign = IMPORTS("jcuda|jocl|opencl")},
    {"C#", "cs", .sign = IMPORTS("ManagedCuda|Cloo|OpenCL")},
    {"Go", "go", .sign = DRIVER_CALLS "|\\bcu\\.(?:Module|Launch)|\\.CreateKernel\\("},
    {"Objective-C", "m|mm", .sign = DRIVER_CALLS "|\\bnewFunctionWithName\\b"},
    {"Swift", "swift", .sign = DRIVER_CALLS "|\\bmakeFunction\\b"},
};

const ForeignLanguage *foreign_language_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (path_has_extension(path, languages[i].extensions))
            return &languages[i];
    return NULL;
}

const ForeignLanguage *foreign_language_in(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (languages[i].quoted && text_matches(text, languages[i].quoted))
            return &languages[i];
    return NULL;
}

/* What the toolchains share. */
#pragma once

#include "base/path.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"
#include "side/side.h"

extern const Toolchain host_toolchain, cross_toolchain, hip_toolchain, cuda_toolchain, nvcc_toolchain, nvrtc_toolchain,
    hiprtc_toolchain, opencl_toolchain, sycl_toolchain;

/* side.c */
/* The user's flags that are for the side's language, but for -include, which a harness does. */
void side_add_flags(const Side *side, GPtrArray *arguments);
/* The SDKs' folders and the last ones, as a compiler's arguments. They follow the user's flags. */
void side_add_last_folders(const Side *side, GPtrArray *arguments);
/* False, with the nearest name, unless the side's architecture is in the list, whose words are parted by spaces. */
bool side_check_architecture(const Side *side, const char *known, GError **error);

/* driver.c: compilers with GCC's command line */
/* Takes this compiler, its folders and what it can do. */
bool driver_adopt(Side *side, const char *program, GError **error);
/* The same for the user's choice, else `preferred` if it is not NULL, else the clang that matches libclang. */
bool driver_adopt_clang(Side *side, const char *preferred, GError **error);
/* Lets the side find the vendor's headers, or the stand-ins if `builtin` or there are none. */
void driver_add_sdk(Side *side, GPtrArray *arguments, Vendor vendor, bool builtin);
/* For a target whose C library is not installed. */
void driver_add_freestanding(Side *side, GPtrArray *arguments);
bool driver_invoke(const Side *side, Invocation *call, GError **error);
/* Preprocesses as libclang would, for a compiler that cannot show its own preprocessed text. */
bool driver_imitate(const Side *side, Invocation *call, GError **error);

/* gpu_mode.c */
/* A side whose name has no architecture takes the last one that its flags give for its vendor's GPUs. */
void gpu_mode_take_architecture(Side *side);
/* Locates a pass of clang's CUDA or HIP mode. `preferred` is as for driver_adopt_clang(). */
bool gpu_mode_locate(Side *side, const char *preferred, GError **error);
/* The arguments for libclang, where it scans for another compiler that reads the SDK. */
void gpu_mode_add_scan_arguments(Side *side);
/* Chooses the pass, the host's target and the vendor's folders. */
void gpu_mode_add_pass(Side *side, GPtrArray *arguments, bool builtin);
/* "amdgcn-amd-amdhsa--gfx90a" */
const char *gpu_target(const Side *side);
/* The real headers need the C++ library of the host that they are compiled for. The target may be NULL. */
bool host_target_needs_stand_ins(const char *host_target);

/* microsoft.c */
/* The target may be NULL. */
bool is_microsoft_target(const char *target);
/* Takes back the macros that the side's clang defines for this target, and Microsoft's compiler does not. */
void microsoft_add_arguments(const Side *side, const char *target, GPtrArray *arguments);

/* cuda.c and hip.c: the arguments for clang's two modes. They add to the side's system folders. */
void cuda_add_arguments(Side *side, GPtrArray *arguments, bool builtin);
void hip_add_arguments(Side *side, GPtrArray *arguments, bool builtin);
bool cuda_check_architecture(const Side *side, GError **error);
bool hip_check_architecture(const Side *side, GError **error);

/* host_library.c */
/* If our clang finds no C++ library by itself, a located side gets the folders of the host compiler's. */
void host_library_show_to_clang(Side *side);

/* nvcc.c */
/* The installed nvcc, or NULL. */
const char *nvcc_find(void);
/* "c++17" for "-std=gnu++1z": as NVIDIA's compilers take it. NULL for another flag. */
const char *nvcc_standard(const char *flag);
/* "-arch=compute_90" */
const char *nvcc_architecture_flag(const Side *side);
/* Source that takes back the macro which -G defines, if only we asked for that. */
const char *nvcc_debug_undefinition(const Side *side);

/* Where the vendors' software is, and whose a header is. A run has one SDK of each vendor, which all its sides read. */
#pragma once

#include "model/result.h"

/* Strings are interned. */
typedef struct {
    const char *root;     /* the folder that it is installed under; NULL if there is no SDK */
    const char *include;  /* the folder of its headers; NULL if it has only libraries */
    const char *compiler; /* its nvcc or hipcc, or NULL */
    unsigned version;     /* of its headers, as CUDART_VERSION or HIP_VERSION; 0 if they do not say */
    const char *problem;  /* why CUDA_PATH or ROCM_PATH cannot be used; or NULL */
    const char *note;     /* what else the user should know of that variable; or NULL */
} Sdk;

/* sdk.c */
/* Takes the SDK that a compiler belongs to, or that a flag such as --cuda-path names, in place of the one that would be
 * found. The first of each vendor stays. Either may be NULL, and both must be the user's word or vetted. */
void sdk_follow(const char *compiler, const GPtrArray *flags);
/* Never NULL. */
const Sdk *sdk_find(Vendor vendor);
/* "CUDA 12.8" for 12080 */
const char *sdk_release_name(Vendor vendor, unsigned version);
/* Adds the SDK's include folders, or those of the stand-ins if `builtin` or it has none. True for the stand-ins. */
bool sdk_add_folders(GPtrArray *folders, Vendor vendor, bool builtin);
/* What the user is told if a part of the SDK, such as "nvcc", is not there. */
const char *sdk_lack(Vendor vendor, const char *part);
/* A shared library of the SDK, such as "libnvrtc.so", in any version; or NULL. */
const char *sdk_library(Vendor vendor, const char *name);

/* stand_ins.c */
const char *sdk_builtin_folder(void);
const char *sdk_stand_in_folder(Vendor vendor);
/* Has the headers that go before an SDK's real ones. */
const char *sdk_adapter_folder(void);
bool sdk_is_stand_in(const char *header);
/* The version that the stand-ins model by themselves. */
unsigned sdk_stand_in_version(Vendor vendor);
/* Makes the stand-ins model the installed SDK's version, for a side that is compared with sides that read that SDK. */
void sdk_lend_version(GPtrArray *arguments, Vendor vendor);
/* The release that the stand-ins model under these arguments: "HIP 7.2". */
const char *sdk_stand_in_name(const GPtrArray *arguments, Vendor vendor);

/* vendor.c */
/* By its path, or its name in an #include. */
Vendor header_vendor(const char *header);
/* The vendor whose file extension this is. */
Vendor extension_vendor(const char *path);
const char *vendor_language(Vendor vendor);

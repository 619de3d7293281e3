/* Where the vendors' software is, and whose a header is. */
#pragma once

#include "model/result.h"

/* The root that holds the vendor's include folder, or NULL if it is not installed. */
const char *sdk_root(Vendor vendor);
/* Adds the SDK's include folders, or those of the stand-ins if `builtin` or it has none. True for the stand-ins. */
bool sdk_add_folders(GPtrArray *folders, Vendor vendor, bool builtin);
const char *sdk_builtin_folder(void);
/* Has the headers that go before or after an SDK's real ones. */
const char *sdk_adapter_folder(void);
bool sdk_is_stand_in(const char *header);
/* A shared library of the SDK, such as "libnvrtc.so", in any version; or NULL. */
const char *sdk_library(Vendor vendor, const char *name);

/* By its path, or its name in an #include. */
Vendor header_vendor(const char *header);
/* The vendor whose file extension this is. */
Vendor extension_vendor(const char *path);
const char *vendor_language(Vendor vendor);

/* The host of a Direct3D program, on a machine with no Windows SDK. libclang lays its structs out for Microsoft's ABI.
 * It reads the stand-ins of builtin/windows, and this machine's C and C++ libraries in the place of Microsoft's. That
 * is enough to scan a source, and not to compile it. */
#pragma once

#include "side/side.h"

extern const Toolchain windows_toolchain;

/* Whether the file leads to a header of Direct3D or of its mathematics, in any branch. */
bool windows_reaches_direct3d(const Side *side, const char *file);
/* Lets a located side find what the file includes, however that is spelt. One of this toolchain gets stand-ins too.
 * Gives true if clang would have missed a file without it. */
bool windows_follow_includes(Side *side, const char *file);

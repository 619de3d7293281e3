// Between GLib's types and LLVM's.
#pragma once

#include "reader/read/llvm.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

inline llvm::MemoryBufferRef buffer_of(GBytes *bytes)
{
    size_t size = 0;
    const char *data = static_cast<const char *>(g_bytes_get_data(bytes, &size));
    return {llvm::StringRef(data, size), "input"};
}

inline const char *interned(llvm::StringRef text)
{
    return intern(text.str().c_str());
}

inline bool fail(GError **error, const std::string &message)
{
    g_set_error_literal(error, g_quark_from_static_string("kabicheck"), 0, message.c_str());
    return false;
}

inline bool fail(GError **error, llvm::Error cause)
{
    return fail(error, llvm::toString(std::move(cause)));
}

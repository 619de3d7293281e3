#include "base/own_clang.h"

#include "base/path.h"

static const char *locate(const char *path)
{
    return g_path_is_absolute(path) ? intern(path) : path_installed(path);
}

const char *own_clang(void)
{
    return locate(KABICHECK_CLANG);
}

const char *own_clang_resources(void)
{
    return locate(KABICHECK_CLANG_RESOURCES);
}

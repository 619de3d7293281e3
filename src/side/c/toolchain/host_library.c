/* clang reads the C++ library of a GCC that it finds under /usr. If the only GCC is elsewhere, as conda's is or one
 * from a cluster's modules, our clang is shown the headers of that one. Any GCC also lends its omp.h. */
#include "side/c/toolchain/toolchain.h"

#include "base/own_clang.h"

static bool finds_header(const Compiler *compiler, const char *header)
{
    FOR_EACH (const char, folder, compiler->folders)
        if (path_exists(path_join(folder, header)))
            return true;
    return false;
}

/* The side's own compiler if that is GCC, and otherwise the one that the host side takes by default; or NULL. */
static const Compiler *host_compiler(const Side *side)
{
    if (side->compiler && !side->compiler->clang_major)
        return side->compiler;
    const char *named = g_getenv("CXX");
    return compiler_identify(named && *named ? named : "c++", true, NULL);
}

static void add_folder(Side *side, const char *flag, const char *folder)
{
    strings_add(side->scan_arguments, flag, folder, NULL);
    if (side->can.exact_scan)
        strings_add(side->arguments, flag, folder, NULL);
    strings_add_once(side->system_folders, folder);
}

static void show_openmp(Side *side)
{
    if (!side->compiler || side->compiler->clang_major)
        return;
    FOR_EACH (const char, folder, side->compiler->folders) {
        if (path_exists(path_join(folder, "omp.h")) && !strchr(folder, '"')) {
            strings_add(side->scan_arguments, intern_format("-DKABICHECK_OMP_H=\"%s/omp.h\"", folder), "-idirafter",
                        path_join(sdk_builtin_folder(), "gcc"), NULL);
            return;
        }
    }
}

void host_library_show_to_clang(Side *side)
{
    show_openmp(side);
    bool for_this_machine = !side->host_target && side->kind->toolchain != &cross_toolchain;
    bool user_chose = flags_find(side->flags, FLAG_CHOOSES_LIBRARY) != NULL;
    if (!for_this_machine || user_chose || side->kind->language == LANGUAGE_OPENCL)
        return;
    const Compiler *clang = compiler_identify(own_clang(), true, NULL);
    if (!clang || finds_header(clang, "cstddef"))
        return;
    const Compiler *host = host_compiler(side);
    if (!host)
        return;
    /* GCC's other folders hold its intrinsics, of which clang has its own. */
    FOR_EACH (const char, folder, host->folders) {
        if (side_is_cxx(side) && text_matches(folder, "/include/(.*/)?c\\+\\+(/|\\z)"))
            add_folder(side, "-stdlib++-isystem", folder);
        else if (path_exists(path_join(folder, "features.h")) && !finds_header(clang, "features.h"))
            add_folder(side, "-idirafter", folder);
    }
}

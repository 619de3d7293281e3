#include "side/c/toolchain/windows.h"

#include "side/c/toolchain/toolchain.h"
#include "side/windows_includes.h"
#include "text/include_path.h"

#define DIRECT3D_HEADER "(?i)(\\A|/)(d3dx?1[012]\\w*|d3dcompiler|dxgi\\w*|DirectXMath|SimpleMath|xnamath)\\.h\\z"
#define CXX_20_HEADER "\\A(concepts|span|ranges|format|numbers|bit|compare|source_location)\\z"

/* The first row that fits a header's name gives its stand-in. */
static const struct {
    const char *names, *stand_in;
} stand_ins[] = {
    {"d3d11(_\\d|sdklayers|shader)?", "d3d11.h"},
    {"d3d12(sdklayers|shader)?", "d3d12.h"},
    {"d3dx12", "d3dx12.h"},
    {"dxgi\\w*|d3dcommon", "dxgi.h"},
    {"DirectX(Colors|Collision|PackedVector)", "DirectXMath.h"},
    {"d3dx(9|10)(math)?", "xnamath.h"},
    {"atl(base|comcli)|com(def|ip)", "atlbase.h"},
    {"wrl/\\w+", "wrl.h"},
    {"win(dowsx|def|base|user|error|nt|sdkver|sock2?)|sdkddkver|basetsd|guiddef|initguid|unknwn|objbase|combaseapi|"
     "commctrl|commdlg|shlwapi|strsafe|shellapi|shlobj|tchar|crtdbg|mmsystem|d3dx11\\w*",
     "windows.h"},
};

static const char *stand_in_folder(void)
{
    return path_join(sdk_builtin_folder(), "windows");
}

bool windows_reaches_direct3d(const Side *side, const char *file)
{
    g_autoptr(GPtrArray) folders = side_search_folders(side);
    g_auto(WindowsIncludes) includes = windows_includes(file, folders, side->system_folders);
    strings_extend(includes.missing, includes.files);
    FOR_EACH (const char, name, includes.missing)
        if (text_matches(name, DIRECT3D_HEADER))
            return true;
    return false;
}

/* Headers test these to tell Microsoft's compiler from others. GCC's version is given for the macros that come with it,
 * which its C++ library needs. */
static void add_macros(GPtrArray *arguments)
{
    strings_add(arguments, "-fgnuc-version=4.2.1", "-U__GNUC__", "-U__GNUG__", "-U__clang__", "-U__llvm__",
                "-U__x86_64__", "-U__amd64__", "-U__MMX__", "-U__SSE__", "-U__SSE2__", "-D_GNU_SOURCE", NULL);
    /* A project's own copy of DirectXMath would ask for what only Microsoft's own vectors and intrinsics have. */
    strings_add(arguments, "-D_XM_NO_XMVECTOR_OVERLOADS_", "-D_XM_DISABLE_INTEL_SVML_", NULL);
    /* Visual Studio's default for a new project. */
    strings_add(arguments, "-DUNICODE", "-D_UNICODE", NULL);
}

static void borrow_libraries(Side *side)
{
    FOR_EACH (const char, folder, side->compiler->folders) {
        if (!text_matches(folder, "/include/(.*/)?c\\+\\+(/|\\z)"))
            strings_add(side->arguments, "-idirafter", folder, NULL);
        else if (side_is_cxx(side))
            strings_add(side->arguments, "-isystem", folder, NULL);
    }
}

static bool locate(Side *side, GError **error)
{
    if (!driver_adopt_clang(side, NULL, error))
        return false;
    side->target = side->architecture;
    side->note = "kabicheck's stand-ins served for the Windows SDK; --emit-asserts lets your own compiler confirm the "
                 "host's layouts";
    strings_add(side->arguments, intern_format("--target=%s", side->target), "-x", side_is_cxx(side) ? "c++" : "c",
                "-fno-delayed-template-parsing", "-isystem", path_join(sdk_builtin_folder(), "microsoft"), "-isystem",
                stand_in_folder(), NULL);
    g_ptr_array_insert(side->system_folders, 0, (void *)stand_in_folder());
    add_macros(side->arguments);
    borrow_libraries(side);
    strings_extend(side->scan_arguments, side->arguments);
    return true;
}

const Toolchain windows_toolchain = {.locate = locate, .invoke = driver_invoke};

static const char *stand_in_for(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (text_matches(name, intern_format("(?i)\\A(directx/)?(%s)\\.h\\z", stand_ins[i].names)))
            return path_join(stand_in_folder(), stand_ins[i].stand_in);
    return NULL;
}

/* A project that names no standard is taken at its headers' word. */
static bool needs_cxx_20(const GPtrArray *files)
{
    FOR_EACH (const char, file, files)
        FOR_EACH_VALUE (const Directive, directive, source_directives(file))
            if (directive_includes(directive) && text_matches(include_name(directive->rest).name, CXX_20_HEADER))
                return true;
    return false;
}

bool windows_follow_includes(Side *side, const char *file)
{
    bool is_for_windows = side->kind->toolchain == &windows_toolchain;
    g_autoptr(GPtrArray) folders = side_search_folders(side);
    g_auto(WindowsIncludes) includes = windows_includes(file, folders, side->system_folders);
    FOR_EACH (const char, name, is_for_windows ? includes.missing : NULL)
        if (stand_in_for(name))
            windows_includes_respell(&includes, stand_in_folder(), name, stand_in_for(name));
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    bool is_respelt = includes.respelt->len || includes.has_backslash;
    if (is_for_windows || is_respelt)
        windows_includes_add_arguments(&includes, arguments);
    if (side_is_cxx(side) && needs_cxx_20(includes.files))
        strings_add(arguments, is_for_windows ? "-std=c++20" : "-std=gnu++20", NULL);
    else if (side_is_cxx(side) && is_for_windows)
        strings_add(arguments, "-std=c++17", NULL);
    strings_extend(side->arguments, arguments);
    strings_extend(side->scan_arguments, arguments);
    return is_respelt;
}

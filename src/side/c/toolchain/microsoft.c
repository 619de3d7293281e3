/* clang lays types out as Microsoft's compiler does, but defines macros of its own and of GCC's. A header that tests
 * one takes a branch that no Windows build takes: with __SSE__, OpenCL's cl_float4 gains an alignment. */
#include "side/c/toolchain/toolchain.h"

/* Those that give the limits of the standard types stay, since clang's stdint.h, limits.h and float.h are made of them.
 */
#define KEPT                                                                                                          \
    "\\A(_MSC_\\w+|_MSVC_\\w+|_M_\\w+|_WIN\\d\\d|_CPP\\w+|_INTEGRAL_MAX_BITS|_(NATIVE_)?WCHAR_T_DEFINED|_MT|_DLL|"    \
    "_CHAR_UNSIGNED|_OPENMP|__cplusplus|__cpp_\\w+|__STDC\\w*|__AVX(2|512(F|BW|CD|DQ|VL))?__|__BOOL_DEFINED|"         \
    "_NATIVE_NULLPTR_SUPPORTED|_RVALUE_REFERENCES\\w+|_HAS_CHAR16_T_LANGUAGE_SUPPORT|__CHAR_BIT__|__CHAR_UNSIGNED__|" \
    "__\\w+_(TYPE|MAX|WIDTH|C_SUFFIX)__|__\\w+_C|__(FLT|DBL|LDBL|DECIMAL)_\\w+|__(ATOMIC|CLANG_ATOMIC)_\\w+)\\z"

bool is_microsoft_target(const char *target)
{
    return text_matches(target, "-(windows|win32)(-msvc[\\d.]*)?\\z");
}

void microsoft_add_arguments(const Side *side, const char *target, GPtrArray *arguments)
{
    g_autoptr(GPtrArray) question = g_ptr_array_copy(side->compiler->command, NULL, NULL);
    strings_add(question, intern_format("--target=%s", target), "-x", "c++", "-E", "-dM", "/dev/null", NULL);
    /* -mavx2 brings __AVX2__, which Microsoft's /arch:AVX2 has too, and __SSE4_2__, which it has not. */
    FOR_EACH (const char, flag, side->flags)
        if (flag_is(flag, FLAG_PROCESSOR))
            strings_add(question, flag, NULL);
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    text_capture_all(program_answer(question, NULL), "^#define (\\w+)", macros);
    FOR_EACH (const char, macro, macros)
        if (!text_matches(macro, KEPT))
            strings_add(arguments, intern_format("-U%s", macro), NULL);
    strings_add(arguments, "-U__has_attribute", "-I", path_join(sdk_builtin_folder(), "microsoft"), NULL);
}

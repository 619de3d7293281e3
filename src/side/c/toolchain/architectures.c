#include "side/c/toolchain/architectures.h"

#include "side/c/toolchain/compiler.h"

/* --dryrun prints the commands of each pass, and those of a device pass have "-arch compute_75". */
bool nvcc_architectures(const char *nvcc, const char *keyword, GPtrArray *architectures)
{
    /* The keyword is a repository's text, and nvcc hands its arguments to a shell. */
    if (keyword && !text_matches(keyword, "\\A(all|all-major|native)\\z"))
        return false;
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    strings_add(question, nvcc, "--dryrun", "-c", "kabicheck-unit.cu", NULL);
    if (keyword)
        strings_add(question, intern_format("-arch=%s", keyword), NULL);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new();
    text_capture_all(program_answer(question, NULL), "cicc.* -arch compute_(\\d+[a-z]?)\\b", numbers);
    FOR_EACH (const char, number, numbers)
        strings_add_once(architectures, intern_format("sm_%s", number));
    return numbers->len > 0;
}

const char *nvcc_oldest_architecture(const char *nvcc)
{
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    strings_add(question, nvcc, "--list-gpu-arch", NULL);
    const char *number = text_capture(program_answer(question, NULL), "^compute_(\\d+)$");
    return number ? intern_format("sm_%s", number) : NULL;
}

bool clang_architectures(const char *clang, const char *language, GPtrArray *architectures)
{
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    strings_add(question, clang, "-###", "-x", language, "--cuda-device-only", "-nogpuinc", "-nogpulib",
                "--cuda-path=/nonexistent", "-S", "/dev/null", NULL);
    const char *found = text_capture(program_answer(question, NULL), "\"-target-cpu\" \"((?:gfx|sm_)[-\\w]+)\"");
    if (found)
        strings_add_once(architectures, found);
    return found != NULL;
}

static int order_numbers(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

const char *architecture_list_flag(const GPtrArray *architectures)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    FOR_EACH (const char, architecture, architectures) {
        const char *number = text_capture(architecture, "\\Asm_(\\d+)");
        if (number)
            strings_add_once(values, intern_format("%s0", number));
    }
    g_ptr_array_sort(values, order_numbers);
    return values->len ? intern_format("-D__CUDA_ARCH_LIST__=%s", strings_join(values, ",")) : NULL;
}

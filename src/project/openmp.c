#include "project/openmp.h"

#include "side/c/toolchain/openmp.h"
#include "text/outline.h"

/* What clang, GCC, Intel's, NVIDIA's and IBM's compilers take. */
#define ENABLES "\\A-(fopenmp(=\\w+)?|fiopenmp|qopenmp|qsmp=omp|mp(=\\S+)?)\\z"
#define OFFLOADS "\\A-(fopenmp-targets=|foffload=(?!disable)|mp=.*gpu|qoffload|-offload-arch=)"
#define CHOOSES_DEVICE "\\A-(fopenmp-targets=|foffload(-options)?=|qoffload|gpu=|-offload-arch=)"

/* Libraries whose own headers have the regions, for the lambdas that a source gives them. */
#define OFFLOADING_LIBRARIES "\\A(Kokkos_\\w+\\.hpp|RAJA/|execution\\z)"

static bool has_word(const GPtrArray *words, const char *expression)
{
    FOR_EACH (const char, word, words)
        if (text_matches(word, expression))
            return true;
    return false;
}

static void add_architectures(GPtrArray *words, const char *choice)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) capabilities = g_ptr_array_new();
    text_capture_all(choice, "\\b((?:sm_|gfx)\\d[-+\\w:]*)", named);
    text_capture_all(choice, "\\bcc(\\d+)\\b", capabilities);
    FOR_EACH (const char, capability, capabilities)
        strings_add(named, intern_format("sm_%s", capability), NULL);
    /* With no architecture named, the side's own default stands for the vendor. */
    if (strstr(choice, "nvptx") && !text_matches(strings_join(named, " "), "\\bsm_"))
        strings_add(named, side_kind_named("omp-nvptx")->architecture, NULL);
    if (strstr(choice, "amdgcn") && !text_matches(strings_join(named, " "), "\\bgfx"))
        strings_add(named, side_kind_named("omp-amdgcn")->architecture, NULL);
    FOR_EACH (const char, architecture, named)
        strings_add(words, intern_format("--offload-arch=%s", architecture), NULL);
}

bool openmp_translate(GPtrArray *words)
{
    if (!has_word(words, ENABLES) || !has_word(words, OFFLOADS))
        return false;
    /* HIP and CUDA take --offload-arch too, beside an OpenMP for the host's threads. */
    bool has_own_flags = false;
    FOR_EACH (const char, word, words)
        has_own_flags |= text_matches(word, OFFLOADS) && !g_str_has_prefix(word, "--offload-arch=");
    if (!has_own_flags)
        return true;
    g_autoptr(GPtrArray) given = g_ptr_array_copy(words, NULL, NULL);
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    g_ptr_array_set_size(words, 0);
    for (unsigned i = 0; i < given->len; i++) {
        const char *word = given->pdata[i];
        if (g_str_has_prefix(word, "-Xopenmp-target") && i + 1 < given->len)
            strings_add(choices, given->pdata[++i], NULL);
        else if (text_matches(word, CHOOSES_DEVICE))
            strings_add(choices, word, NULL);
        else
            strings_add(words, text_matches(word, ENABLES) ? "-fopenmp" : word, NULL);
    }
    add_architectures(words, strings_join(choices, " "));
    return true;
}

/* GCC offloads to whichever devices it was built for, unasked. */
static bool may_offload_unasked(const Compilation *source)
{
    if (!source->program || !strings_contain(source->flags, "-fopenmp"))
        return false;
    const Compiler *compiler = compiler_identify(source->program, source->languages != LANGUAGE_BIT(LANGUAGE_C), NULL);
    return compiler && !compiler->clang_major;
}

/* As in `OFFLOAD(teams)`, after a header's `#define OFFLOAD(x) PRAGMA(omp target x)`. */
static bool uses_macro_for_region(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files) {
        if (!openmp_first_region(source_get(file)))
            continue;
        FOR_EACH_VALUE (const Directive, directive, source_directives(file))
            if (directive_macro(directive) && openmp_has_region(directive->rest) &&
                g_hash_table_contains(outline_get(source->file)->words, directive_macro(directive)))
                return true;
    }
    return false;
}

/* Portable code has such pragmas under a condition in a header that all sources include. Unless the build says that it
 * offloads, only a region of the source's own is then evidence. */
static bool has_device_code(const Compilation *source)
{
    const Reach *reach = compilation_reach(source);
    bool (*shows_it)(const Source *) = source->offloads ? openmp_may_have_device_code : openmp_has_device_code;
    if (openmp_first_region(source_get(source->file)) || shows_it(source_get(source->file)) ||
        uses_macro_for_region(source))
        return true;
    FOR_EACH (const Include, include, source->offloads ? reach->includes : reach->certain)
        if (shows_it(source_get(include->path)) ||
            (source->offloads && text_matches(include->name, OFFLOADING_LIBRARIES)))
            return true;
    return false;
}

/* clang reads 5.1 unless it is told otherwise, and each of the two refuses the other's word for this clause. */
static bool needs_version_5_2(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (source_get(file) &&
            text_matches(source_get(file)->code, "\\bomp\\s+declare[\\s_]+target\\b.*\\benter\\s*\\("))
            return true;
    return false;
}

GPtrArray *openmp_take_sources(GPtrArray *hosts, GPtrArray *devices)
{
    GPtrArray *taken = g_ptr_array_new();
    g_autoptr(GPtrArray) all = g_ptr_array_copy(hosts, NULL, NULL);
    g_ptr_array_set_size(hosts, 0);
    FOR_EACH (Compilation, source, all) {
        bool may_offload = !source->listed || source->offloads || may_offload_unasked(source);
        g_ptr_array_add(may_offload && has_device_code(source) ? taken : hosts, source);
    }
    FOR_EACH (Compilation, source, taken) {
        source->languages = LANGUAGE_BIT(LANGUAGE_OPENMP);
        g_ptr_array_add(devices, source);
        if (!source->listed && needs_version_5_2(source))
            strings_add(source->flags, "-fopenmp-version=52", NULL);
    }
    /* A header may test _OPENMP, and the sources of one program agree on that. */
    FOR_EACH (Compilation, source, hosts)
        if (taken->len && !source->listed)
            strings_add_once(source->flags, "-fopenmp");
    return taken;
}

#include "project/architectures.h"

#include "side/c/toolchain/architectures.h"
#include "side/c/toolchain/sdk.h"

/* As __CUDA_ARCH__ has it: 860 for "sm_86". */
static uint64_t value_of(const char *architecture)
{
    return 10 * g_ascii_strtoull(architecture + strcspn(architecture, G_CSET_DIGITS), NULL, 10);
}

/* Adds the numbers with which the project's files compare __CUDA_ARCH__. False if they ask for the GPU in any other
 * way, than whether there is one. */
static bool find_thresholds(const Tree *tree, const Compilation *source, GPtrArray *thresholds)
{
    FOR_EACH (const char, file, compilation_reach(source)->files) {
        const char *code = source_get(file) && !tree_vendored_part(tree, file) ? source_get(file)->code : "";
        if (strstr(code, "__gfx") || strstr(code, "__GFX") || strstr(code, "__amdgcn_"))
            return false;
        if (!strstr(code, "_ARCH"))
            continue;
        g_autofree char *values =
            g_regex_replace_literal(pattern("def(ined)?[ \\t(]*__CUDA_ARCH__"), code, -1, 0, "", 0, NULL);
        if (text_matches(values, "__CUDA_ARCH(?!__\\)?\\s*[<>=!]=?\\s*\\d+\\b(?!\\s*[-+*]))|_PTX_ARCH"))
            return false;
        text_capture_all(values, "__CUDA_ARCH__\\)?\\s*([<>=!]=?\\s*\\d+)", thresholds);
    }
    return true;
}

/* Equal for architectures that every threshold treats alike. */
static const char *group_of(const char *architecture, const GPtrArray *thresholds)
{
    /* From gfx10 on, a wavefront has 32 lanes. */
    if (g_str_has_prefix(architecture, "gfx"))
        return g_str_has_prefix(architecture, "gfx1") ? "wave32" : "wave64";
    g_autoptr(GString) group = g_string_new("");
    FOR_EACH (const char, threshold, thresholds) {
        uint64_t own = value_of(architecture), limit = value_of(threshold) / 10;
        bool splits_below = text_matches(threshold, "\\A(<(?!=)|>=)"),
             splits_above = text_matches(threshold, "\\A(>(?!=)|<=)");
        g_string_append_printf(group, "%d%d", !splits_above && own < limit, !splits_below && own > limit);
    }
    return intern(group->str);
}

static void replace_retired(Compilation *source)
{
    const char *nvcc = source->program ? source->program : sdk_find(VENDOR_NVIDIA)->compiler;
    const char *oldest = source->vendors_own && nvcc ? nvcc_oldest_architecture(nvcc) : NULL;
    g_autoptr(GPtrArray) given = g_ptr_array_copy(source->architectures, NULL, NULL);
    g_autoptr(GPtrArray) retired = g_ptr_array_new();
    g_ptr_array_set_size(source->architectures, 0);
    FOR_EACH (const char, architecture, given) {
        bool is_retired = oldest && value_of(architecture) < value_of(oldest);
        strings_add_once(source->architectures, is_retired ? oldest : architecture);
        if (is_retired)
            strings_add(retired, architecture, NULL);
    }
    if (!retired->len)
        return;
    strings_add(source->notes,
                intern_format("the build asks for %s, which this nvcc no longer takes, so %s stood in",
                              strings_join(retired, ", "), oldest),
                NULL);
    compilation_add_guesses(source, "__CUDA_ARCH__",
                            (Guess){.reason = "whose value is that of a GPU for which this nvcc cannot compile",
                                    .help = "set CUDA_PATH to the toolkit that builds the project",
                                    .only_its_value = true});
}

void architectures_narrow(const Tree *tree, Compilation *source)
{
    replace_retired(source);
    if (source->architectures->len > 1)
        strings_add(source->flags, architecture_list_flag(source->architectures), NULL);
    GPtrArray *architectures = source->architectures;
    g_autoptr(GPtrArray) thresholds = g_ptr_array_new();
    if (architectures->len <= 2 || !find_thresholds(tree, source, thresholds))
        return;
    g_autoptr(GPtrArray) given = g_ptr_array_copy(architectures, NULL, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    const char *last = g_ptr_array_steal_index(given, given->len - 1);
    g_ptr_array_set_size(architectures, 0);
    FOR_EACH (const char, architecture, given) {
        if (!strings_contain(groups, group_of(architecture, thresholds)))
            strings_add(architectures, architecture, NULL);
        strings_add(groups, group_of(architecture, thresholds), group_of(last, thresholds), NULL);
    }
    strings_add(architectures, last, NULL);
}

static bool are_twins(const Compilation *a, const Compilation *b)
{
    if (a->file != b->file || a->languages != b->languages || a->program != b->program || a->target != b->target ||
        a->configuration != b->configuration || a->host_program != b->host_program || b->warnings->len)
        return false;
    return strings_join(a->flags, "\n") == strings_join(b->flags, "\n") &&
           strings_join(a->nvcc_flags, "\n") == strings_join(b->nvcc_flags, "\n");
}

bool architectures_join_twin(const GPtrArray *earlier, const Compilation *source)
{
    FOR_EACH (Compilation, twin, earlier) {
        if (!are_twins(twin, source))
            continue;
        FOR_EACH (const char, architecture, source->architectures)
            strings_add_once(twin->architectures, architecture);
        return true;
    }
    return false;
}

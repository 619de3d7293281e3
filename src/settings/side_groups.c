#include "settings/side_groups.h"

static const struct {
    const char *name;
    unsigned languages;
} groups[] = {
    {"cpu", 1U << LANGUAGE_C | 1U << LANGUAGE_CXX},
    {"gpu",
     1U << LANGUAGE_HIP | 1U << LANGUAGE_CUDA | 1U << LANGUAGE_OPENCL | 1U << LANGUAGE_SYCL | 1U << LANGUAGE_OPENMP},
    {"cuda", 1U << LANGUAGE_CUDA},
    {"hip", 1U << LANGUAGE_HIP},
};

static unsigned group_languages(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (g_str_equal(name, groups[i].name))
            return groups[i].languages;
    return 0;
}

Side *sides_named(const char *name, GError **error)
{
    if (group_languages(name))
        return NULL;
    g_autoptr(GError) fault = NULL;
    Side *side = side_new(name, &fault);
    if (!side)
        (void)FAIL(error, "%s, and cpu, gpu, cuda and hip each name several", fault->message);
    return side;
}

bool sides_include(const char *name, const Side *side)
{
    return (group_languages(name) & 1U << side->kind->language) || side_answers_to(side, name);
}

#include "reader/read/nvcc_stubs.h"

/* The same expression for the kernel stands in both of
 *     void __device_stub__Z1ki(int __par0){ ... __cudaLaunch(((char *)((void ( *)(int))k)), 0U);}
 *     __cudaRegisterEntry(__T2, ((void ( *)(int))k), k, (-1)); */
GHashTable *nvcc_stubs_parse(const char *source)
{
    GHashTable *stubs = g_hash_table_new(NULL, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("__cudaRegisterEntry\\(\\w+, ([^;]*), ([\\w$]+), [^,;]*\\);"), source, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *expression = g_match_info_fetch(match, 1);
        g_autofree char *symbol = g_match_info_fetch(match, 2);
        g_autofree char *launch = g_strconcat("(char *)", expression, ")", NULL);
        const char *at = strstr(source, launch);
        const char *stub = at ? g_strrstr_len(source, at - source, "__device_stub__") : NULL;
        if (stub)
            g_hash_table_insert(stubs, (void *)intern_span(stub, strcspn(stub, "( ")), (void *)intern(symbol));
    }
    return stubs;
}

#include "reader/read/nvcc_stubs.h"

/* An expression in parentheses, as group 1. */
#define EXPRESSION "(\\((?:[^()']++|'(?:\\\\.|[^'\\\\])++'|(?1))*+\\))"

/* The expression for each kernel that the source launches -> the stub that does. */
static GHashTable *find_launches(const char *source)
{
    GHashTable *launches = g_hash_table_new(NULL, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("__cudaLaunch\\(\\(\\(char \\*\\)" EXPRESSION), source, 0, &match);
    for (int searched = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        const char *stub = g_strrstr_len(source + searched, start - searched, "__device_stub__");
        searched = end;
        if (stub)
            g_hash_table_insert(launches, (void *)intern_span(source + start, (size_t)(end - start)),
                                (void *)intern_span(stub, strcspn(stub, "( ")));
    }
    return launches;
}

/* The same expression for the kernel stands in both of
 *     void __device_stub__Z1ki(int __par0){ ... __cudaLaunch(((char *)((void ( *)(int))k)), 0U);}
 *     __cudaRegisterEntry(__T2, ((void ( *)(int))k), k, (-1));
 * The last argument is the kernel's launch bound, which may be any expression. */
GHashTable *nvcc_stubs_parse(const char *source)
{
    GHashTable *stubs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) launches = find_launches(source);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("__cudaRegisterEntry\\(\\w+, " EXPRESSION ", ([\\w$]+),"), source, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *expression = g_match_info_fetch(match, 1);
        g_autofree char *symbol = g_match_info_fetch(match, 2);
        const char *stub = g_hash_table_lookup(launches, intern(expression));
        g_hash_table_insert(stubs, (void *)(stub ? stub : intern(symbol)), (void *)intern(symbol));
    }
    return stubs;
}

#include "side/c/toolchain/portable.h"

#include "side/c/toolchain/toolchain.h"
#include "text/include_path.h"

#define INCLUDE_LINE "^[ \\t]*#[ \\t]*include[ \\t]*(?|(\")([^\"\\n]+)\"|(<)([^>\\n]+)>)"

typedef struct {
    GPtrArray *folders; /* the user's; the device's compiler has its own system headers */
    GHashTable *headers;
    const char *beside; /* the folder of the file that is being read */
} Packer;

void portable_clear(Portable *portable)
{
    g_clear_pointer(&portable->text, g_free);
    g_clear_pointer(&portable->headers, g_hash_table_unref);
}

static char *pack(Packer packer, const char *text);

/* Drivers cache a program by its own text alone. So a header's name changes with its content, and the text lists all.
 */
static const char *add_header(const Packer *packer, const Source *source)
{
    g_autofree char *identity = g_strconcat(path_relative(source->path), "\n", source->text, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    const char *name = intern_format("kabicheck-%.16s.h", sum);
    if (g_hash_table_contains(packer->headers, name))
        return name;
    g_hash_table_insert(packer->headers, (void *)name, NULL);
    g_autofree char *shown = g_strescape(path_relative(source->path), NULL);
    const char *text = source->text + (g_str_has_prefix(source->text, "\xef\xbb\xbf") ? 3 : 0);
    g_autofree char *packed = pack((Packer){packer->folders, packer->headers, path_folder(source->path)}, text);
    g_hash_table_insert(packer->headers, (void *)name, g_strdup_printf("#line 1 \"%s\"\n%s\n", shown, packed));
    return name;
}

static gboolean rename_include(const GMatchInfo *match, GString *result, void *context)
{
    g_autofree char *line = g_match_info_fetch(match, 0), *opening = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    const Packer *packer = context;
    const Source *source =
        source_get(include_file((IncludeName){name, *opening == '"'}, packer->beside, packer->folders));
    g_string_append(result, source ? intern_format("#include \"%s\"", add_header(packer, source)) : line);
    return false;
}

static char *pack(Packer packer, const char *text)
{
    return g_regex_replace_eval(pattern(INCLUDE_LINE), text, -1, 0, 0, rename_include, &packer, NULL);
}

/* A driver splits its options at spaces, so definitions go in the text. */
static void add_flag(const char *flag, GString *text, GPtrArray *options)
{
    const char *macro = text_capture(flag, "\\A-[DU]([^=\\n]+)"), *value = text_capture(flag, "\\A-D[^=]+=(.*)");
    if (macro)
        g_string_append_printf(text, "#undef %.*s\n", (int)strcspn(macro, "("), macro);
    if (macro && flag[1] == 'D')
        g_string_append_printf(text, "#define %s %s /**/\n", macro, value ? value : "1");
    const char *standard = text_capture(flag, "(?i)\\A-(?:cl-)?std=cl([\\d.]+)\\z");
    if (standard)
        strings_add(options, intern_format("-cl-std=CL%s", standard), NULL);
    else if (flag_is(flag, FLAG_OF_OPENCL) && !strpbrk(flag, " \t\n="))
        strings_add(options, flag, NULL);
}

Portable side_portable_source(const Side *side, const char *text)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    GString *whole = g_string_new("");
    FOR_EACH (const char, flag, side->flags) {
        if (flag_folder(flag))
            strings_add(folders, flag_folder(flag), NULL);
        add_flag(flag, whole, options);
    }
    strings_extend(folders, side->last_folders);
    GHashTable *headers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *packed = pack((Packer){folders, headers, "."}, text);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, headers);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        strings_add(names, name, NULL);
    strings_sort(names);
    g_string_append_printf(whole, "%s/* %s */\n", packed, strings_join(names, " "));
    return (Portable){g_string_free(whole, false), headers, strings_join(options, " ")};
}

/* kabicheck-reader: the only program that loads LLVM. It prints its answer on one line, or an error and exit status 1.
 *
 *     kabicheck-reader scan [OPTIONS] SOURCE -- COMPILER ARGUMENTS...
 *     kabicheck-reader read [OPTIONS] FILE
 *     kabicheck-reader binary --names FILE FILE */
#include "base/path.h"
#include "reader/read/artifact.h"
#include "reader/read/binary.h"
#include "reader/scan/scan.h"

#include <stdio.h>

typedef struct {
    char **system, **own, **wanted;
    char *stubs, *save, *after, *names;
    gboolean bodies, structs, flow, discover, functors, variables;
    char **words;
} Request;

static void add_all(GPtrArray *list, char **words)
{
    for (; words && *words; words++)
        strings_add(list, *words, NULL);
}

static char *scan(const Request *request, Origins *origins, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    add_all(arguments, request->words + 2);
    add_all(wanted, request->wanted);
    g_autofree char *line = NULL;
    if (request->after && !g_file_get_contents(request->after, &line, NULL, error))
        return NULL;
    g_autoptr(Inventory) precompiled = line ? inventory_from_line(line) : NULL;
    ScanOptions options = {.source = request->words[1],
                           .arguments = arguments,
                           .origins = origins,
                           .wanted = wanted,
                           .save = request->save,
                           .precompiled = precompiled,
                           .bodies = request->bodies,
                           .structs = request->structs,
                           .flow = request->flow};
    g_autoptr(Inventory) inventory = scan_file(&options, error);
    if (inventory && precompiled)
        strings_extend(inventory->linked, precompiled->linked);
    return inventory ? inventory_to_line(inventory) : NULL;
}

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static char *read_file(const Request *request, Origins *origins, GError **error)
{
    g_autofree char *stubs = NULL;
    g_autofree char *host_source = NULL;
    if (request->stubs && !g_file_get_contents(request->stubs, &stubs, NULL, error))
        return NULL;
    /* nvcc keeps the two side by side. */
    const char *stem = text_capture(request->stubs, "\\A(.*)\\.stub\\.c\\z");
    if (stem && !g_file_get_contents(intern_format("%s.cpp", stem), &host_source, NULL, error))
        return NULL;
    g_autoptr(GBytes) bytes = map_file(request->words[1], error);
    if (!bytes)
        return NULL;
    ReadOptions options = {.origins = origins,
                           .stubs = stubs,
                           .host_source = host_source,
                           .discover = request->discover,
                           .functors = request->functors,
                           .variables = request->variables};
    g_autoptr(Model) model = artifact_read(bytes, &options, error);
    return model ? model_to_line(model) : NULL;
}

static char *read_binary(const Request *request, Origins *origins, GError **error)
{
    g_autofree char *list = NULL;
    if (!g_file_get_contents(request->names, &list, NULL, error))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (char **line = lines; *line; line++)
        g_hash_table_add(wanted, (void *)intern(*line));
    g_autoptr(GBytes) bytes = map_file(request->words[1], error);
    g_autoptr(json_t) images = bytes ? binary_read(bytes, request->words[1], wanted, origins, error) : NULL;
    return images ? json_dumps(images, JSON_COMPACT) : NULL;
}

static char *answer(const Request *request, GError **error)
{
    g_autoptr(Origins) origins = origins_new();
    add_all(origins->system, request->system);
    add_all(origins->own, request->own);
    unsigned count = request->words ? g_strv_length(request->words) : 0;
    if (count > 2 && g_str_equal(request->words[0], "scan"))
        return scan(request, origins, error);
    if (count == 2 && g_str_equal(request->words[0], "read"))
        return read_file(request, origins, error);
    if (count == 2 && g_str_equal(request->words[0], "binary") && request->names)
        return read_binary(request, origins, error);
    (void)FAIL(error, "this is a helper of kabicheck, which runs it as needed");
    return NULL;
}

int main(int argc, char **argv)
{
    static Request request;
    const GOptionEntry entries[] = {
        {"system", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.system, "A folder of system headers", "DIR"},
        {"own", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.own, "The project's, even inside those", "PATH"},
        {"type", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.wanted, "scan: system types to list", "GLOB"},
        {"bodies", 0, 0, G_OPTION_ARG_NONE, &request.bodies, "scan: read function bodies", NULL},
        {"structs", 0, 0, G_OPTION_ARG_NONE, &request.structs, "scan: lay out every struct", NULL},
        {"flow", 0, 0, G_OPTION_ARG_NONE, &request.flow, "scan: give the flow of handles and arguments", NULL},
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &request.save, "scan: write a precompiled header", "FILE"},
        {"after", 0, 0, G_OPTION_ARG_FILENAME, &request.after, "scan: the inventory of -include-pch", "FILE"},
        {"stubs", 0, 0, G_OPTION_ARG_FILENAME, &request.stubs, "read: nvcc's stub source", "FILE"},
        {"discover", 0, 0, G_OPTION_ARG_NONE, &request.discover, "read: list the project's types", NULL},
        {"functors", 0, 0, G_OPTION_ARG_NONE, &request.functors, "read: list possible SYCL kernels", NULL},
        {"variables", 0, 0, G_OPTION_ARG_NONE, &request.variables, "read: list every variable", NULL},
        {"names", 0, 0, G_OPTION_ARG_FILENAME, &request.names, "binary: the types to list, one a line", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.words, NULL, "scan|read|binary FILE"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *reply = g_option_context_parse(context, &argc, &argv, &error) ? answer(&request, &error) : NULL;
    if (!reply) {
        (void)fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    return fputs(reply, stdout) == EOF || fflush(stdout) != 0;
}

#include "project/build/learn.h"

#include "base/path.h"
#include "base/redirect.h"
#include "base/scratch.h"
#include "jobs/store.h"
#include "project/build/database.h"
#include "project/build/tool.h"
#include "project/build/words.h"
#include "project/build/work_copy.h"

#include <errno.h>
#include <glib/gstdio.h>

#define RECORD_NAME "record.json"

static const struct {
    const char *program;
    bool (*list_commands)(DryRun *run, GError **error);
} tools[] = {
    {"\\Ag?make\\z", make_list_commands},
    {"\\Acmake3?\\z", cmake_list_commands},
    {"\\Ameson\\z", meson_list_commands},
    {"\\Aninja(-build)?\\z", ninja_list_commands},
    {"\\Apython[\\d.]*\\z", setup_py_list_commands},
};

/* NULL if there is no cache. */
static const char *folder_for(const char *root)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, "learnt build", redirect_undo(root), NULL);
    return store_path(store_key(parts), "build");
}

static const char *checksum_of(const char *path)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    file_watch(path);
    if (!path_is_file(path) || !g_file_get_contents(path, &text, &length, NULL))
        return intern("");
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const unsigned char *)text, length);
    return intern(sum);
}

static Learnt *read_record(const char *folder)
{
    const char *path = path_join(folder, RECORD_NAME);
    file_watch(path);
    g_autoptr(json_t) record = path_is_file(path) ? json_load_file(path, 0, NULL) : NULL;
    const char *option = json_get_text(record, "option"), *run_in = json_get_text(record, "run_in");
    if (!option || !run_in)
        return NULL;
    Learnt *learnt = g_new(Learnt, 1);
    *learnt = (Learnt){.folder = folder,
                       .option = option,
                       .run_in = redirect_path(run_in),
                       .incomplete = json_get_text(record, "incomplete"),
                       .lists_all = json_is_true(json_object_get(record, "lists_all")),
                       .gained = json_bytes_list_value(json_object_get(record, "gained")),
                       .sources = g_hash_table_new(NULL, NULL),
                       .changed = g_ptr_array_new()};
    g_autoptr(GPtrArray) sources = json_bytes_list_value(json_object_get(record, "sources"));
    FOR_EACH (const char, source, sources)
        g_hash_table_add(learnt->sources, (void *)redirect_path(source));
    size_t index = 0;
    const json_t *file = NULL;
    json_array_foreach (json_object_get(record, "build_files"), index, file) {
        const char *name = json_bytes_value(json_object_get(file, "path"));
        if (name && checksum_of(redirect_path(name)) != json_get_text(file, "checksum"))
            strings_add(learnt->changed, redirect_path(name), NULL);
    }
    return learnt;
}

Learnt *learnt_recall(const char *root)
{
    return folder_for(root) ? read_record(folder_for(root)) : NULL;
}

bool learnt_is_older_than(const Learnt *learnt, const char *file)
{
    return learnt && path_is_source(file) && !g_hash_table_contains(learnt->sources, file);
}

const char *learnt_generated(const Learnt *learnt, const char *path)
{
    return path_join(path_join(learnt->folder, "generated"), redirect_undo(path));
}

void learnt_free(Learnt *learnt)
{
    g_ptr_array_unref(learnt->gained);
    g_hash_table_unref(learnt->sources);
    g_ptr_array_unref(learnt->changed);
    g_free(learnt);
}

static bool ask_tool(DryRun *run, const char *command, const WorkCopy *copy, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (!words_split(all, command, error))
        return false;
    FOR_EACH (const char, word, all) {
        if (text_matches(word, "\\A(&&|\\|\\|?|;)\\z"))
            return FAIL(error, "no shell runs it, so give only the command that configures or builds");
        /* An absolute path must not lead the tool back into the work tree. */
        const char *path = text_capture(word, "\\A(?:-[CSf])?(/.*)");
        if (words->len && path && path_is_within(path_real(path), copy->top))
            word = intern_format("%.*s%s%s", (int)(strlen(word) - strlen(path)), word, copy->prefix, path_real(path));
        strings_add(!words->len && text_matches(word, "\\A\\w+=") ? variables : words, word, NULL);
    }
    run->variables = variables;
    run->words = words;
    for (size_t i = 0; words->len && i < G_N_ELEMENTS(tools); i++) {
        const char *program = words->pdata[0];
        if (!text_matches(path_name(program), tools[i].program))
            continue;
        if (!variables->len && !path_find_program(program))
            return FAIL(error, "%s is not installed", program);
        return tools[i].list_commands(run, error) &&
               (json_array_size(run->entries) || FAIL(error, "that build compiles no C, C++ or GPU source"));
    }
    return FAIL(error, "it takes make, cmake, meson, ninja or 'python3 setup.py', with their options; for another "
                       "tool, make a compile database and name it with -p");
}

static char *record_text(const Settings *settings, const Tree *tree, const DryRun *run, const GPtrArray *gained)
{
    json_t *files = json_array();
    g_autoptr(GPtrArray) watched = g_ptr_array_copy(tree->build_files, NULL, NULL);
    strings_extend(watched, tree->templates);
    FOR_EACH (const char, path, watched)
        json_array_append_new(files, json_pack("{so ss}", "path", json_bytes(path), "checksum", checksum_of(path)));
    g_autofree char *quoted = g_shell_quote(settings->build);
    const char *option =
        intern_format("--build %s", text_matches(settings->build, "\\A\\w+\\z") ? settings->build : quoted);
    g_autoptr(json_t) record =
        json_pack("{sb so so so so so}", "lists_all", run->lists_all && !run->incomplete, "option", json_text(option),
                  "run_in", json_text(path_real(".")), "incomplete", json_text(run->incomplete), "gained",
                  json_bytes_list(gained), "build_files", files);
    json_object_set_new(record, "sources", json_bytes_list(tree->files));
    return json_dumps(record, JSON_INDENT(1));
}

static bool write_restored(const WorkCopy *copy, const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *restored = work_copy_restore_paths(copy, text);
    return scratch_write(folder, name, restored, error) != NULL;
}

/* What an earlier run learnt stays until all of this is written. */
static bool keep(const Settings *settings, const Tree *tree, const WorkCopy *copy, const DryRun *run, GError **error)
{
    g_autofree char *draft = g_strconcat(copy->kept, "-XXXXXX", NULL);
    if (!g_mkdtemp(draft))
        return FAIL(error, "cannot make %s: %s", draft, g_strerror(errno));
    g_autoptr(GPtrArray) gained = g_ptr_array_new();
    bool saved = work_copy_save(copy, draft, gained, error);
    g_autofree char *database = json_dumps(run->entries, JSON_INDENT(1));
    g_autofree char *record = record_text(settings, tree, run, gained);
    saved = saved && write_restored(copy, draft, DATABASE_NAME, database, error) &&
            write_restored(copy, draft, RECORD_NAME, record, error);
    if (saved) {
        folder_remove(copy->kept);
        saved = g_rename(draft, copy->kept) == 0 || FAIL(error, "cannot write %s: %s", copy->kept, g_strerror(errno));
    }
    folder_remove(draft);
    return saved;
}

Learnt *learn_build(const Settings *settings, const Tree *tree, GError **error)
{
    const char *here = path_real("."), *root = settings->config->root, *top = path_find_above(here, ".git");
    if (!top)
        top = path_is_within(here, root) ? root : here;
    const char *kept = folder_for(root) ? folder_for(root) : scratch_folder(error);
    WorkCopy copy;
    if (!kept || !work_copy_make(&copy, top, kept, error))
        return NULL;
    g_autoptr(json_t) entries = json_array();
    DryRun run = {.folder = path_join(copy.prefix, here), .build_folder = copy.build, .entries = entries};
    g_autoptr(GError) fault = NULL;
    bool learnt = ask_tool(&run, settings->build, &copy, &fault) && keep(settings, tree, &copy, &run, &fault);
    scratch_release(path_folder(copy.prefix));
    if (learnt)
        return read_record(kept);
    g_autofree char *message = work_copy_restore_paths(&copy, fault->message);
    (void)FAIL(error, "--build '%s': %s", settings->build, message);
    return NULL;
}

#include "cli/replay.h"

#include "base/path.h"
#include "cli/output.h"
#include "jobs/cache.h"
#include "jobs/run_record.h"
#include "jobs/store.h"
#include "project/build/database.h"

#include <unistd.h>

/* It writes no file, asks no device, and reads nothing but the project. */
static bool only_prints(const Settings *settings)
{
    bool writes = settings->output || settings->write_baseline || settings->probe_bundle;
    bool whole_project = !settings->files->len && !settings->changed && !settings->build;
    return settings->task == TASK_CHECK && whole_project && !writes && !settings->probe && !settings->against->len;
}

static void add_environment(GPtrArray *parts)
{
    g_auto(GStrv) environment = g_get_environ();
    for (char **entry = environment; *entry; entry++)
        if (!text_matches(*entry, "\\A(_|OLDPWD|SHLVL)="))
            strings_add(parts, *entry, NULL);
    strings_sort(parts);
    /* A folder's stamp changes with a program that is added to it. */
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        strings_add(parts, file_stamp(**folder ? *folder : "."), NULL);
    strings_add(parts, path_real("."), intern_format("%d %d", isatty(STDOUT_FILENO), isatty(STDERR_FILENO)), NULL);
}

static void add_file(GPtrArray *parts, const char *path)
{
    if (path)
        strings_add(parts, path, file_stamp(path), NULL);
}

/* Which files there are is git's word and the folders'. Those are asked again. */
static void add_project(GPtrArray *parts, const Settings *settings, const Tree *tree)
{
    const Config *config = settings->config;
    add_file(parts, config->path);
    add_file(parts, settings->baseline);
    if (!settings->database && !config->no_database)
        add_file(parts, database_find(config->root));
    FOR_EACH (const char, path, tree->files)
        strings_add(parts, path, tree_place(tree, path), NULL);
    FOR_EACH_VALUE (const Unread, unread, tree->unread)
        add_file(parts, unread->path);
    g_autoptr(GPtrArray) names = strings_of_set(tree->by_name);
    FOR_EACH (const char, name, names)
        strings_extend(parts, g_hash_table_lookup(tree->by_name, name));
    strings_extend(parts, tree->build_files);
    strings_extend(parts, tree->borrowed);
    strings_extend(parts, tree->notes);
}

Replay replay_begin(const Settings *settings, char **words, int64_t started)
{
    Replay replay = {.started = started};
    if (!only_prints(settings) || settings->verbose || !store_folder())
        return replay;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    add_environment(parts);
    for (char **word = words; *word; word++)
        strings_add(parts, *word, NULL);
    replay.tree = tree_read(settings->config->root, settings->config->excluded);
    add_project(parts, settings, replay.tree);
    replay.key = cache_key(parts);
    output_transcript();
    return replay;
}

/* What is kept is the exit status in one byte, and then the transcript. */
bool replay_earlier(const Replay *replay, Verdict *verdict)
{
    g_autoptr(GBytes) kept = replay->key ? run_record_load(replay->key) : NULL;
    if (!kept)
        return false;
    size_t size = 0;
    const char *data = g_bytes_get_data(kept, &size);
    g_autoptr(GError) error = NULL;
    *verdict = (Verdict)data[0];
    if (!output_repeat(data + 1, size - 1, &error)) {
        output_error(error->message);
        *verdict = VERDICT_ERROR;
    }
    return true;
}

/* A compiler that was missing, crashed or hung may do better next time. */
static bool had_mishap(const Run *run)
{
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status == SIDE_FAILED && !side->diagnostics)
                return true;
    return false;
}

void replay_keep(const Replay *replay, const Run *run)
{
    if (!replay->key || had_mishap(run))
        return;
    const GString *transcript = output_transcript();
    g_autoptr(GString) kept = g_string_append_c(g_string_new(""), (char)run_summarize(run).verdict);
    g_string_append_len(kept, transcript->str, (gssize)transcript->len);
    run_record_save(replay->key, replay->started, kept);
}

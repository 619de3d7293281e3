#include "fix/mirror.h"

#include "base/path.h"
#include "base/scratch.h"
#include "check/check.h"
#include "side/flags.h"

static bool copy_file(const char *mirror, const char *path, const GPtrArray *rewrites, GError **error)
{
    const Source *source = source_get(path);
    const char *copy = path_join(mirror, path), *text = source ? source->text : "";
    size_t length = source ? source->length : 0;
    FOR_EACH (const Rewrite, rewrite, rewrites) {
        if (rewrite->source->path == path) {
            text = rewrite->text->str;
            length = rewrite->text->len;
        }
    }
    g_mkdir_with_parents(path_folder(copy), 0700);
    /* The top of a repository is where the search for includes ends. */
    for (const char *folder = path_folder(path); strlen(folder) > 1; folder = path_folder(folder))
        if (path_exists(path_join(folder, ".git")))
            g_mkdir_with_parents(path_join(mirror, path_join(folder, ".git")), 0700);
    return file_write(copy, text, (gssize)length, 0600, error);
}

static const char *mirrored(const char *mirror, const char *path)
{
    return g_path_is_absolute(path) && path_exists(path_join(mirror, path)) ? path_join(mirror, path) : path;
}

static gboolean mirror_match(const GMatchInfo *match, GString *result, void *mirror)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    g_string_append(result, mirrored(mirror, path));
    return false;
}

static Side *mirror_side(const Side *original, const char *mirror)
{
    Side *side = side_copy(original);
    for (unsigned i = side->found_folders->len; i-- > 0;)
        g_ptr_array_insert(side->found_folders, 0, (void *)mirrored(mirror, original->found_folders->pdata[i]));
    g_ptr_array_set_size(side->flags, 0);
    FOR_EACH (const char, flag, original->flags) {
        const char *option = text_capture(flag, "\\A(-(?:I|iquote|include|imacros))/");
        const char *moved = option ? intern_format("%s%s", option, mirrored(mirror, flag + strlen(option))) : flag;
        strings_add(side->flags, moved, NULL);
        /* The copy has only the files that were read. */
        if (moved != flag && flag_folder(flag))
            strings_add(side->flags, flag, NULL);
    }
    return side;
}

static View *moved_view(const View *original, const char *mirror)
{
    View *view = view_new(mirror_side(original->side, mirror), mirrored(mirror, original->file), NULL);
    if (original->text) {
        g_autofree char *text = g_regex_replace_eval(pattern("(?<=[\"<])/[^\"\n>]+"), original->text, -1, 0, 0,
                                                     mirror_match, (void *)mirror, NULL);
        view->text = intern(text);
    }
    if (original->files) {
        g_autoptr(GPtrArray) files = strings_of_set(original->files);
        view->files = g_hash_table_new(NULL, NULL);
        FOR_EACH (const char, file, files)
            g_hash_table_add(view->files, (void *)mirrored(mirror, file));
    }
    return view;
}

/* It shares all else with the original. */
static Unit *mirror_unit(const Unit *original, const char *mirror)
{
    Unit *unit = g_memdup2(original, sizeof *original);
    unit->file = path_join(mirror, original->file);
    unit->warnings = warnings_new();
    unit->views = g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
    FOR_EACH (const View, view, original->views)
        g_ptr_array_add(unit->views, moved_view(view, mirror));
    unit->peers = g_array_new(false, false, sizeof(Peer));
    FOR_EACH_VALUE (const Peer, peer, original->peers) {
        Peer moved = *peer;
        moved.view = moved_view(peer->view, mirror);
        g_array_append_val(unit->peers, moved);
    }
    return unit;
}

static void mirror_unit_free(void *data)
{
    Unit *unit = data;
    FOR_EACH_VALUE (const Peer, peer, unit->peers)
        view_free((View *)peer->view);
    g_array_unref(unit->peers);
    g_array_unref(unit->warnings);
    g_ptr_array_unref(unit->views);
    g_free(unit);
}

/* What its sides read, and the other sources that it was held against. */
static void add_files_read(const FileResult *file, GHashTable *read)
{
    FOR_EACH (const SideResult, side, file->sides)
        FOR_EACH (char, path, side->sources)
            g_hash_table_add(read, path);
    FOR_EACH (const FileResult, annex, file->annexes)
        add_files_read(annex, read);
}

static bool is_any_rewritten(GHashTable *files, const GPtrArray *rewrites)
{
    FOR_EACH (const Rewrite, rewrite, rewrites)
        if (g_hash_table_contains(files, rewrite->source->path))
            return true;
    return false;
}

/* A baseline names files from its own folder, so the copy needs one in the same place. NULL if there is none. */
static const char *mirror_baseline(const Settings *settings, const char *mirror)
{
    const char *path = settings->write_baseline ? settings->write_baseline : settings->baseline;
    if (!path)
        return NULL;
    const char *absolute = path_join(path_real(path_folder(path)), path_name(path));
    return copy_file(mirror, absolute, NULL, NULL) ? path_join(mirror, absolute) : NULL;
}

/* The policy goes by paths: those of the configuration's overrides, of the baseline, and of other people's code. */
static Run *check_in_mirror(const Settings *settings, const Plan *plan, const GPtrArray *units, const char *mirror)
{
    Config config = *settings->config;
    config.root = path_real(path_join(mirror, config.root));
    Settings moved_settings = *settings;
    moved_settings.config = &config;
    moved_settings.baseline = mirror_baseline(settings, mirror);
    moved_settings.write_baseline = NULL;

    g_autoptr(GPtrArray) borrowed = g_ptr_array_new();
    FOR_EACH (const char, folder, plan->borrowed)
        strings_add(borrowed, folder, path_join(mirror, folder), NULL);
    Plan moved_plan = *plan;
    moved_plan.borrowed = borrowed;
    return check_units(&moved_settings, &moved_plan, units);
}

Mirror *mirror_new(const GPtrArray *rewrites, GError **error)
{
    const char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    Mirror *mirror = g_new(Mirror, 1);
    *mirror = (Mirror){.folder = folder, .rewrites = rewrites, .copied = g_hash_table_new(NULL, NULL)};
    return mirror;
}

void mirror_free(Mirror *mirror)
{
    g_hash_table_unref(mirror->copied);
    g_free(mirror);
}

bool mirror_copy(Mirror *mirror, const GPtrArray *files, GError **error)
{
    FOR_EACH (char, path, files)
        if (g_hash_table_add(mirror->copied, path) && !copy_file(mirror->folder, path, mirror->rewrites, error))
            return false;
    return true;
}

View *mirror_view(const Mirror *mirror, const View *view)
{
    return moved_view(view, mirror->folder);
}

Run *mirror_check(Mirror *mirror, const Settings *settings, const Plan *plan, const Run *run, GError **error)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(mirror_unit_free);
    FOR_EACH (const FileResult, file, run->files) {
        g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
        add_files_read(file, read);
        if (!file->unit || !is_any_rewritten(read, mirror->rewrites))
            continue;
        g_autoptr(GPtrArray) paths = strings_of_set(read);
        if (!mirror_copy(mirror, paths, error))
            return NULL;
        g_ptr_array_add(units, mirror_unit(file->unit, mirror->folder));
    }
    return check_in_mirror(settings, plan, units, mirror->folder);
}

#include "project/remarks.h"

#include "base/path.h"
#include "side/c/toolchain/toolchain.h"

/* A run that is about some files only does not fail for the others. */
static bool is_asked_for(const Settings *settings, const char *path)
{
    if (!settings->changed)
        return !settings->files->len;
    FOR_EACH (const char, edited, settings->files)
        if (path_is_within(edited, path_real(path)))
            return true;
    return false;
}

static void report_unread(Project *project)
{
    enum { MOST_NOTES = 5 };
    unsigned noted = 0;
    FOR_EACH_VALUE (const Unread, unread, project->tree->unread) {
        const char *message = intern_format("'%s' was not read: %s", path_relative(unread->path), unread->reason);
        if (unread->may_hold_gpu_code && is_asked_for(project->settings, unread->path))
            strings_add(project->errors,
                        intern_format("%s. If it has no part in the GPU code, list it under 'exclude' in " CONFIG_NAME,
                                      message),
                        NULL);
        else if (++noted <= MOST_NOTES)
            strings_add(project->notes, message, NULL);
    }
    if (noted > MOST_NOTES)
        strings_add(project->notes, intern_format("%u more could not be read", noted - MOST_NOTES), NULL);
}

static const char *first_and_more(const GPtrArray *paths)
{
    const char *first = path_relative(paths->pdata[0]);
    return paths->len == 1 ? intern_format("'%s'", first) : intern_format("'%s' and %u more", first, paths->len - 1);
}

static void note_origin(Project *project)
{
    const Learnt *learnt = project->learnt;
    if (!learnt && project->database && !project->settings->database)
        strings_add(project->notes, intern_format("the flags are those of %s", path_relative(project->database)), NULL);
    if (!learnt)
        return;
    const char *place =
        learnt->run_in == path_real(".") ? "" : intern_format(" in '%s'", path_relative(learnt->run_in));
    if (learnt->changed->len)
        strings_add(project->notes,
                    intern_format("the flags are those that %s learnt%s, and %s changed since; run it again",
                                  learnt->option, place, first_and_more(learnt->changed)),
                    NULL);
    else if (!project->settings->build)
        strings_add(project->notes, intern_format("the flags are those that %s learnt%s", learnt->option, place), NULL);
    if (learnt->incomplete)
        strings_add(project->notes, intern_format("--build may have missed commands, as %s", learnt->incomplete), NULL);
}

/* A baseline holds the place, so it must not lie in the cache. */
static void add_gap(const Project *project, GArray *gaps, const char *source, const char *message)
{
    warnings_add(gaps, project->learnt ? source : project->database, 1, message);
}

void project_add_gaps_of(const Project *project, const Compilation *source, GArray *gaps)
{
    FOR_EACH (const char, message, source->warnings)
        add_gap(project, gaps, source->file, message);
    if (source->for_windows && !is_microsoft_target(project->settings->host_target))
        add_gap(project, gaps, source->file,
                "the build is for Windows, and was checked with this machine's layouts; give --host-target "
                "x86_64-pc-windows-msvc");
}

static GHashTable *files_of_devices(const Project *project)
{
    GHashTable *files = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, device, project->devices)
        FOR_EACH (char, file, compilation_reach(device)->files)
            g_hash_table_add(files, file);
    return files;
}

/* It may never be one of a unit's views: a flag that was left out can make it look like another source. */
static bool meets_a_device(const Compilation *host, GHashTable *device_files)
{
    FOR_EACH (const Include, include, compilation_reach(host)->includes)
        if (g_hash_table_contains(device_files, include->path) || header_vendor(include->name) ||
            text_matches(include->name, "\\A(CL|OpenCL|vulkan|GL)/"))
            return true;
    return false;
}

static void report_entries(Project *project, const Database *database)
{
    g_autoptr(GHashTable) device_files = files_of_devices(project);
    FOR_EACH (const Compilation, device, project->devices)
        FOR_EACH (const char, note, device->notes)
            strings_add_once(project->notes, note);
    FOR_EACH (const Compilation, host, project->hosts) {
        if (!host->listed || !meets_a_device(host, device_files))
            continue;
        project_add_gaps_of(project, host, project->gaps);
        FOR_EACH (const char, note, host->notes)
            strings_add_once(project->notes, note);
    }
    FOR_EACH (const char, file, database->foreign)
        if (!project_excludes(project, file))
            add_gap(project, project->gaps, file,
                    intern_format("'%s' was not read: its command names a language that is not known",
                                  path_relative(file)));
    /* One that is not there is either deleted, or is made during the build. */
    FOR_EACH (const char, file, database->absent) {
        bool is_generated = project->learnt ? learnt_is_older_than(project->learnt, file)
                                            : path_folder(database->path) != project->tree->root &&
                                                  path_is_within(file, path_folder(database->path));
        if (is_generated && path_is_device_source(file) && !project_excludes(project, file))
            add_gap(project, project->gaps, file,
                    intern_format("'%s' was not read: the build has yet to generate it; build once, and name that "
                                  "build's compile database with -p",
                                  path_name(file)));
    }
    if (database->absent->len)
        strings_add(project->notes,
                    intern_format("the build compiles what does not exist yet or any more: %s",
                                  first_and_more(database->absent)),
                    NULL);
}

static void note_omitted(Project *project)
{
    g_autoptr(GPtrArray) omitted = g_ptr_array_new();
    FOR_EACH (const Compilation, device, project->devices)
        if (device->is_omitted)
            strings_add(omitted, device->file, NULL);
    if (omitted->len)
        strings_add(project->notes,
                    intern_format("the compile commands lack %s, so the flags of the nearest source stood in",
                                  first_and_more(omitted)),
                    NULL);
    if (project->learnt && !project->devices->len && project->unbuilt->len && is_asked_for(project->settings, "/"))
        strings_add(project->errors,
                    intern_format("%s compiles no device source; give it the options or the target that build the GPU "
                                  "code",
                                  project->learnt->option),
                    NULL);
}

static void report_layout_flags(Project *project)
{
    FOR_EACH (const char, file, project->tree->build_files) {
        const char *flag = source_get(file) ? build_file_layout_flag(source_get(file)->text) : NULL;
        if (!flag || tree_vendored_part(project->tree, file))
            continue;
        bool bears = false, is_given = false;
        FOR_EACH (const Compilation, source, project->devices) {
            bears |= build_file_reaches(file, source->file);
            is_given |= strings_contain(source->given, flag);
        }
        FOR_EACH (const Compilation, source, project->hosts)
            is_given |= strings_contain(source->given, flag);
        if (bears && !is_given)
            warnings_add(
                project->gaps, file, 1,
                intern_format("the build may give %s, which changes layouts, and no side had it; run `kabicheck %s`",
                              flag, project->build_option ? project->build_option : "-p BUILD-FOLDER"));
    }
}

void project_add_remarks(Project *project, const Database *database)
{
    strings_extend(project->notes, project->tree->notes);
    report_unread(project);
    note_origin(project);
    if (!project->database) {
        report_layout_flags(project);
        return;
    }
    report_entries(project, database);
    note_omitted(project);
}

#include "check/shaders.h"

#include "base/path.h"
#include "compare/blocks.h"
#include "compare/pair_comments.h"
#include "model/block.h"
#include "settings/config.h"

/* It is a gap that the user can accept, unless the user has just asked for the shader. */
static void skip_failed_shader(FileResult *file, SideResult *side)
{
    Crossing crossing = {.kind = CROSSING_SOURCE,
                         .status = CROSSING_UNCHECKED,
                         .location = {.file = side->file, .line = 1, .column = 1},
                         .kernel = path_relative(side->file),
                         .reason = side->reason};
    file_add_gap(file, crossing, RULE_PARTLY_CHECKED, side->advice)->message = side->reason;
    side->status = SIDE_SKIPPED;
    side->skip_is_plain = true;
}

/* Where a header is missing, the structs that do not depend on it are still worth checking. */
static void weigh_host_errors(const Check *check, SideResult *side)
{
    if (check->unit->shaders->is_named && !side->missing_header) {
        side->status = SIDE_FAILED;
        side->reason = intern_format("the file does not compile: %s", side->diagnostics);
        return;
    }
    Finding *note = file_add_finding(
        check->file, RULE_PARTLY_CHECKED, NULL,
        intern_format("the host's structs were read despite errors, and those without one were checked: %s",
                      side->diagnostics));
    note->location = (Location){.file = side->file, .line = 1, .column = 1};
    note->topic = intern("host with errors");
    note->severity = SEVERITY_NOTE;
}

/* What the user asked for, and could not have, is no pass. */
static void require_crossing(FileResult *file, const SideResult *shader)
{
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (crossing->kernel == path_relative(shader->file))
            return;
    const char *reason = shader->model->blocks->len ? "no struct of the host has the members of one of its blocks"
                                                    : "it has no uniform block, storage block or push constants";
    file_add_finding(file, RULE_UNCHECKED, NULL,
                     intern_format("nothing of '%s' was compared: %s", path_relative(shader->file), reason))
        ->location = (Location){.file = shader->file};
}

void check_shaders(const Check *check)
{
    const ShaderPlan *plan = check->unit->shaders;
    FileResult *file = check->file;
    if (!plan)
        return;
    FOR_EACH_VALUE (const MissingShader, missing, plan->missing) {
        Crossing crossing = {.kind = CROSSING_SOURCE,
                             .location = missing->location,
                             .kernel = missing->name,
                             .reason = "the project has no shader of that name"};
        file_add_gap(file, crossing, RULE_NOT_PAIRED, "name its source under 'shaders' in " CONFIG_NAME);
    }
    FOR_EACH (SideResult, side, file->sides) {
        if (side->status == SIDE_FAILED && side->role == ROLE_DEVICE && !plan->is_named)
            skip_failed_shader(file, side);
        else if (side->status == SIDE_OK && side->role == ROLE_HOST && side->diagnostics)
            weigh_host_errors(check, side);
    }
    if (!file->sides->len || file_side(file, 0)->status != SIDE_OK)
        return;
    compare_blocks(file, &check->unit->selection, plan, check->uploads);
    FOR_EACH (const SideResult, side, plan->is_named ? file->sides : NULL)
        if (side->role == ROLE_DEVICE && side->status == SIDE_OK)
            require_crossing(file, side);
}

/* Adds the names of the subjects that the user has paired, on either side. */
static void add_paired_names(const FileResult *file, GHashTable *names)
{
    FOR_EACH (const Subject, subject, file->subjects) {
        if (subject->paired)
            g_hash_table_add(names, (void *)name_last_word(subject->name));
        FOR_EACH (const char, alias, subject->paired ? subject->aliases : NULL)
            g_hash_table_add(names, (void *)name_last_word(alias));
    }
    FOR_EACH (const FileResult, annex, file->annexes)
        add_paired_names(annex, names);
}

static void report_unused_pair(GPtrArray *files, Location place, const char *name)
{
    FileResult *file = file_result_new(path_relative(place.file));
    Crossing crossing = {.kind = CROSSING_BLOCK,
                         .location = place,
                         .variable = name,
                         .reason = "a pair names it, and no shader that was checked has it"};
    file_add_gap(file, crossing, RULE_NOT_PAIRED,
                 "correct or remove the pair, or name its shader under 'shaders' in " CONFIG_NAME);
    g_ptr_array_add(files, file);
}

void check_pairs_of_shaders(const Settings *settings, const Run *run, GPtrArray *files)
{
    const Config *config = settings->config;
    /* A run in a folder, or of some files, leaves out the shaders that a pair may be for. */
    if (config->files->len || (!config->path && path_real(".") != config->root))
        return;
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        add_paired_names(file, paired);
        FOR_EACH (const SideResult, side, file->unit && file->unit->shaders ? file->sides : NULL)
            FOR_EACH (char, path, side->role == ROLE_HOST ? side->sources : NULL)
                g_hash_table_add(read, path);
    }
    g_autoptr(GPtrArray) paths = strings_of_set(read);
    FOR_EACH (const char, path, paths) {
        g_autoptr(GArray) comments = pair_comments_in(path);
        FOR_EACH_VALUE (const PairComment, comment, comments)
            if (!g_hash_table_contains(paired, name_last_word(comment->name)))
                report_unused_pair(files, comment->location, comment->name);
    }
    FOR_EACH (const PathSettings, given, paths->len && config->path ? config->settings : NULL)
        FOR_EACH_VALUE (const TypePair, pair, given->selection.pairs)
            if (!g_hash_table_contains(paired, name_last_word(pair->device)))
                report_unused_pair(files, (Location){.file = path_real(config->path), .line = 1, .column = 1},
                                   intern(pair->device));
}

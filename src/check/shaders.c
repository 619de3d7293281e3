#include "check/shaders.h"

#include "base/path.h"
#include "compare/blocks.h"
#include "model/block.h"
#include "side/shader/files.h"

static Finding *add_remark(const Check *check, const SideResult *side, const char *topic, const char *message)
{
    Finding *finding = file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL, message);
    finding->location = (Location){.file = side->file, .line = 1, .column = 1};
    finding->topic = intern(topic);
    return finding;
}

static void skip_failed_side(const Check *check, SideResult *side)
{
    bool is_damaged = side->role == ROLE_DEVICE && shader_is_binary(side->file);
    if (check->unit->shaders == SHADERS_NAMED || (check->unit->shaders == SHADERS_FOUND && is_damaged))
        return;
    const char *message = side->advice ? intern_format("%s; %s", side->reason, side->advice) : side->reason;
    add_remark(check, side, "unread shader", message);
    side->status = SIDE_SKIPPED;
    side->reason = intern_format("not all files could be read (%s)", side->reason);
    side->skip_is_plain = true;
}

/* Where a header is missing, the structs that do not depend on it are still worth checking. */
static void weigh_host_errors(const Check *check, SideResult *side)
{
    if (check->unit->shaders == SHADERS_NAMED && !side->missing_header) {
        side->status = SIDE_FAILED;
        side->reason = intern_format("the file does not compile: %s", side->diagnostics);
        return;
    }
    const char *message = intern_format(
        "the host's structs were read despite errors, and those without one were checked: %s", side->diagnostics);
    add_remark(check, side, "host with errors", message)->severity = SEVERITY_NOTE;
}

static bool was_compared(const FileResult *file, const char *shader)
{
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (crossing->status >= CROSSING_MATCH && (!shader || crossing->kernel == path_relative(shader)))
            return true;
    return false;
}

static const char *why_not_compared(const SideResult *shader)
{
    if (!shader->model->blocks->len)
        return "it has no uniform block, storage block or push constants";
    const Block *block = &g_array_index(shader->model->blocks, Block, 0);
    const Member *member = type_member_at(block->type, 0);
    const char *reason = member && !member->name ? "the binary has no names"
                                                 : "no struct of the host has the members of one of its blocks";
    return intern_format("%s; name the struct, as in --pair STRUCT=%s", reason, block->name);
}

/* What the user asked for, and could not have, is no pass. */
static void require_named_shaders(FileResult *file)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, file->findings) {
        if (finding->rule == RULE_PARTLY_CHECKED && finding->subject) {
            finding->rule = RULE_UNCHECKED;
            finding->severity = SEVERITY_ERROR;
            g_hash_table_add(explained, (void *)finding->subject->block->shader);
        }
    }
    FOR_EACH (const SideResult, side, file->sides) {
        if (side->role != ROLE_DEVICE || side->status != SIDE_OK || was_compared(file, side->file) ||
            g_hash_table_contains(explained, side->file))
            continue;
        const char *message =
            intern_format("nothing of '%s' was compared: %s", path_relative(side->file), why_not_compared(side));
        file_add_finding(file, RULE_UNCHECKED, NULL, message)->location = (Location){.file = side->file};
    }
}

void check_shaders(const Check *check)
{
    FileResult *file = check->file;
    bool host_failed = false;
    FOR_EACH (SideResult, side, file->sides) {
        if (side->status == SIDE_FAILED)
            skip_failed_side(check, side);
        else if (side->diagnostics)
            weigh_host_errors(check, side);
        host_failed |= side->role == ROLE_HOST && side->status != SIDE_OK;
    }
    if (!host_failed)
        compare_blocks(file, &check->unit->selection, check->unit->guessed_shaders);
    if (!host_failed && check->unit->shaders == SHADERS_NAMED)
        require_named_shaders(file);
    /* In a project of kernels, a shader that cannot be checked is no reason to fail, even under --strict. */
    FOR_EACH (Finding, finding, file->findings)
        if (check->unit->shaders == SHADERS_BESIDE_KERNELS && finding->rule == RULE_PARTLY_CHECKED)
            finding->severity = SEVERITY_NOTE;
}

void check_shaders_finish(Run *run, const GPtrArray *units)
{
    FOR_EACH (const Unit, unit, units)
        if (unit->shaders != SHADERS_FOUND)
            return;
    FOR_EACH (const FileResult, file, run->files)
        if (was_compared(file, NULL))
            return;
    if (units->len)
        strings_add(run->errors,
                    "nothing was compared: the project has no device source, and no block of its shaders could be held "
                    "against a struct of the host",
                    NULL);
}

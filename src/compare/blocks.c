#include "compare/blocks.h"

#include "base/path.h"
#include "compare/block_check.h"
#include "compare/block_members.h"
#include "text/source.h"

#include <inttypes.h>

static ShaderStruct shader_struct(const BlockCheck *check, const Member *holder)
{
    const Type *type = holder ? type_element(holder->type) : check->block->type;
    return (ShaderStruct){.side = check->side, .block = check->block, .type = type, .holder = holder};
}

static Subject *add_pair(BlockCheck *check, const HostStruct *host, const Type *shader)
{
    Subject *subject = block_add_subject(check, shader);
    subject->paired = host->certainty == PAIRED_BY_USER;
    for (Role role = ROLE_HOST; subject->paired && role <= ROLE_DEVICE; role++)
        if (intern(host->user_names[role]) != subject->name)
            strings_add_once(subject->aliases, host->user_names[role]);
    block_add_host(check, subject, host->side, host->record.problem ? NULL : host->record.type, host->record.name);
    return subject;
}

/* The structs inside a pair are listed. What differs in them is reported on the pair. */
static void list_inner_pairs(BlockCheck *check, unsigned side, const GArray *inner)
{
    FOR_EACH_VALUE (const InnerPair, pair, inner) {
        if (g_hash_table_contains(check->listed, pair->shader))
            continue;
        Member holder = {.type = (Type *)pair->shader};
        g_autoptr(GArray) hosts = host_structs_find(check->structs, shader_struct(check, &holder));
        const HostStruct *named = NULL;
        FOR_EACH_VALUE (const HostStruct, host, hosts)
            if (host->record.type == pair->host)
                named = host;
        Subject *subject = named ? add_pair(check, named, pair->shader) : block_add_subject(check, pair->shader);
        block_add_host(check, subject, side, pair->host, NULL);
        subject->status = pair->differs ? STATUS_MISMATCH : STATUS_MATCH;
    }
}

/* The one offset to which the host sends this struct, or NULL. */
static const Upload *only_send(const BlockCheck *check, const Type *host)
{
    const Upload *found = NULL;
    FOR_EACH (const Upload, upload, block_uploads_of(check->uploads, STEP_SEND)) {
        if (!host_types_are_one(upload->type, host) ||
            !block_uploads_tie(check->uploads, upload, check->side, check->block))
            continue;
        if (upload->offset == NOT_CONSTANT || (found && found->offset != upload->offset))
            return NULL;
        found = upload;
    }
    return found;
}

static uint64_t start_of(const BlockCheck *check, const Type *host, ShaderStruct shader)
{
    const Upload *push = check->block->kind == BLOCK_PUSH_CONSTANT && !shader.holder ? only_send(check, host) : NULL;
    if (push && push->kind == UPLOAD_PUSH_CONSTANT)
        return (uint64_t)push->offset;
    return block_host_start(check->block, host, shader.type);
}

static BlockDifferences differences_of(const BlockCheck *check, const HostStruct *host, ShaderStruct shader)
{
    BlockDifferences found = block_compare(check->block, host->record.type, shader.type, shader.holder,
                                           start_of(check, host->record.type, shader));
    /* The host only makes room for the elements, and shaders may keep in them what they like. */
    bool is_room = host->only_gives_size && shader.holder && shader.holder->type->resizable;
    for (unsigned i = is_room ? found.differences->len : 0; i-- > 0;) {
        Rule rule = g_array_index(found.differences, BlockDifference, i).rule;
        if (rule != RULE_STRIDE && rule != RULE_OFFSET)
            g_array_remove_index(found.differences, i);
    }
    return found;
}

static bool differs(const BlockCheck *check, const HostStruct *host, ShaderStruct shader)
{
    g_auto(BlockDifferences) found = differences_of(check, host, shader);
    return found.differences->len > 0;
}

/* Whether there is a verdict that rests on no guess. Where several structs fit equally well, all must give it. */
static bool is_certain(BlockCheck *check, const GArray *hosts, ShaderStruct shader)
{
    const HostStruct *first = &g_array_index(hosts, HostStruct, 0);
    const char *name = shader.holder ? shader.type->name : check->block->name;
    bool is_divided = false;
    FOR_EACH_VALUE (const HostStruct, host, hosts->len > 1 && first->certainty != PAIRED_BY_USER ? hosts : NULL)
        is_divided |= host->record.problem || differs(check, host, shader) != differs(check, first, shader);
    /* One name says little, so another upload that has it and fits may be the one that is meant. */
    if ((first->certainty == PAIRED_BY_NAMES || first->certainty == PAIRED_BY_UPLOAD) && !first->record.problem &&
        type_member_count(shader.type) == 1 && differs(check, first, shader)) {
        g_autoptr(GArray) others = host_structs_with_same_members(check->structs, shader);
        FOR_EACH_VALUE (const HostStruct, other, others)
            is_divided |= !other->record.problem && !differs(check, other, shader);
    }
    if (first->certainty != PAIRED_BY_GUESS && !is_divided)
        return true;
    if (shader.holder ? shader.holder->used : block_is_used(check->block))
        block_note_gap(check, RULE_NOT_PAIRED,
                       is_divided ? "several structs fit it by their names, and only some by their layouts"
                                  : "only a few names suggest which struct fills it",
                       intern_format("if '%s' fills it, write '// kabicheck: pair %s' above that struct",
                                     first->record.name, name));
    return false;
}

static void compare_pair(BlockCheck *check, const HostStruct *host, ShaderStruct shader)
{
    const Entity *record = &host->record;
    Subject *subject = add_pair(check, host, shader.type);
    subject->holder = shader.holder;
    if (record->problem) {
        subject->status = STATUS_UNCHECKED;
        if (!subject->excluded)
            block_note_gap(check, RULE_PARTLY_CHECKED, intern_format("in the host's struct, %s", record->problem),
                           intern_format("give the folders of the headers that '%s' needs with -I", record->name));
        return;
    }
    subject->host_start = start_of(check, record->type, shader);
    g_auto(BlockDifferences) found = differences_of(check, host, shader);
    subject->status = found.differences->len && !subject->excluded ? STATUS_MISMATCH : STATUS_MATCH;
    block_note_verdict(check, CROSSING_MATCH, record->location);
    if (subject->status == STATUS_MISMATCH)
        block_report_differences(check, subject, host->side, found.differences);
    list_inner_pairs(check, host->side, found.inner);
}

/* `uniform Push { Scene scene; }` has no struct on the host, and the one that is sent must go where `scene` is. */
static void check_holder_offset(BlockCheck *check, const HostStruct *host, const Member *holder)
{
    const Upload *send = only_send(check, host->record.type);
    uint64_t offset = holder->bit_offset / 8;
    bool follows_data = false;
    FOR_EACH_VALUE (const Member, member, check->block->type->members)
        follows_data |= member < holder && member->used;
    if (!holder->used || (send ? (uint64_t)send->offset == offset : !offset || follows_data))
        return;
    /* In a buffer, the block itself may start anywhere. */
    if (send && send->kind != UPLOAD_PUSH_CONSTANT && (send->offset || (follows_data && !send->objects.count)))
        return;
    if (!send) {
        /* A stage may see only the later push constants. */
        if (holder != type_member_at(check->block->type, 0))
            block_note_gap(check, RULE_NOT_PAIRED,
                           "its struct does not start the block, and where the host puts it is not known",
                           intern_format(PAIR_HELP, check->block->name));
        return;
    }
    const char *side = file_side(check->file, host->side)->name;
    Finding *finding = block_new_finding(
        check, RULE_OFFSET, NULL,
        intern_format("'%s' is sent to offset %" PRId64 " on %s, and is at %" PRIu64 " as '%s::%s' in '%s'",
                      name_last_word(host->record.name), send->offset, side, offset, check->block->name, holder->name,
                      path_relative(check->block->shader)));
    finding->member = holder->name;
    finding->location = send->location;
    finding->other_location = holder->location;
    finding->digest = intern_format("%" PRId64 "-%" PRIu64, send->offset, offset);
    finding_add_value(finding, side, (uint64_t)send->offset);
    finding_add_value(finding, file_side(check->file, check->side)->name, offset);
    block_report(check, finding);
}

/* An array that is tied to the block fills the block's one array of structs, whatever its names. */
static void add_sent_elements(const BlockCheck *check, const Member *holder, GArray *hosts)
{
    if (type_member_count(check->block->type) != 1 || holder->type->kind != TYPE_ARRAY)
        return;
    g_autoptr(GPtrArray) sent = host_structs_sent_to(check->structs, check->side, check->block);
    FOR_EACH (const Upload, upload, sent) {
        const Type *element = upload->type ? type_element(upload->type) : NULL;
        if (!element || !type_is_record(element) || element->location.system || block_host_array(element) ||
            (upload->is_whole && type_resolve(upload->type)->kind != TYPE_ARRAY))
            continue;
        if (hosts->len && g_array_index(hosts, HostStruct, 0).certainty == PAIRED_BY_GUESS)
            g_array_set_size(hosts, 0);
        HostStruct host = {
            .side = upload->source,
            .record = {.name = type_spelling(element), .type = (Type *)element, .location = element->location},
            .certainty = PAIRED_BY_UPLOAD};
        g_array_append_val(hosts, host);
    }
}

static bool is_proven(const GArray *hosts)
{
    return hosts->len && g_array_index(hosts, HostStruct, 0).certainty != PAIRED_BY_GUESS;
}

/* A block such as `buffer Sparks { Spark sparks[]; }` has no struct on the host, but its elements do. `is_covered` says
 * that the record has a partner. Gives whether any of the structs in it has one. */
static bool compare_held_structs(BlockCheck *check, const Type *record, bool is_covered)
{
    bool has_pair = false;
    FOR_EACH_VALUE (const Member, member, record->members) {
        ShaderStruct shader = shader_struct(check, member);
        if (shader.type->kind != TYPE_STRUCT || g_hash_table_contains(check->listed, shader.type))
            continue;
        g_autoptr(GArray) hosts = host_structs_find(check->structs, shader);
        bool is_compared = is_covered && !member->type->resizable, is_direct = record == check->block->type;
        /* Its bytes were compared with those of the record's partner, which a likeness of names does not overrule. */
        if (is_compared && hosts->len && g_array_index(hosts, HostStruct, 0).certainty < PAIRED_BY_USER)
            g_array_set_size(hosts, 0);
        if (!is_covered && is_direct && !is_proven(hosts))
            add_sent_elements(check, member, hosts);
        bool is_paired = hosts->len && is_certain(check, hosts, shader);
        FOR_EACH_VALUE (const HostStruct, host, is_paired ? hosts : NULL) {
            compare_pair(check, host, shader);
            if (!is_covered && is_direct && !host->record.problem)
                check_holder_offset(check, host, member);
        }
        if (is_paired && !is_covered && is_direct && member->type->kind == TYPE_STRUCT && !member->bit_offset)
            block_check_sizes(check, g_array_index(hosts, HostStruct, 0).record.type);
        if (!is_paired && !block_add_subject(check, shader.type)->excluded && !is_compared && member->used)
            block_note_gap(check, RULE_NOT_PAIRED, "no struct of the host was paired with it",
                           intern_format(PAIR_HELP, shader.type->name ? shader.type->name : check->block->name));
        has_pair |= compare_held_structs(check, shader.type, is_compared || is_paired) | is_paired;
    }
    return has_pair;
}

/* Such a buffer is a counter or a list, which the host seldom has a type for. */
static bool holds_only_numbers(const Block *block)
{
    const Type *number = NULL;
    FOR_EACH_VALUE (const Member, member, block->type->members) {
        const Type *own = type_element(member->type);
        if (own->kind == TYPE_STRUCT)
            continue;
        if (number &&
            (own->kind != TYPE_SCALAR || (own->encoding == ENCODING_FLOAT) != (number->encoding == ENCODING_FLOAT)) &&
            !member->type->resizable)
            return false;
        number = own;
    }
    return block->kind == BLOCK_STORAGE || block->kind == BLOCK_REFERENCE;
}

static bool uses_loose_members(const Block *block)
{
    FOR_EACH_VALUE (const Member, member, block->type->members)
        if (member->used && type_element(member->type)->kind != TYPE_STRUCT)
            return true;
    return false;
}

static bool holds_proven_struct(const BlockCheck *check)
{
    FOR_EACH_VALUE (const Member, member, check->block->type->members) {
        g_autoptr(GArray) hosts = type_element(member->type)->kind == TYPE_STRUCT
                                      ? host_structs_find(check->structs, shader_struct(check, member))
                                      : NULL;
        if (hosts && (is_proven(hosts) || member->type->resizable))
            return true;
    }
    return false;
}

static bool is_sent_in_pieces(const GPtrArray *sent)
{
    FOR_EACH (const Upload, upload, sent) {
        const Upload *first = sent->pdata[0];
        if (upload->offset != first->offset && upload->type != first->type)
            return true;
    }
    return false;
}

static void compare_without_struct(BlockCheck *check, const GArray *guesses)
{
    const Block *block = check->block;
    Subject *wrapper = block_add_subject(check, block->type);
    if (uses_loose_members(block) && !holds_only_numbers(block) && !wrapper->excluded) {
        if (guesses->len)
            is_certain(check, guesses, shader_struct(check, NULL));
        bool has_names = type_member_at(block->type, 0)->name != NULL;
        block_note_gap(check, RULE_NOT_PAIRED,
                       has_names ? "no struct of the host was paired with it" : "the binary has no names",
                       has_names ? intern_format(PAIR_HELP, block->name)
                                 : intern_format("name the struct, as in --pair STRUCT=%s", block->name));
    }
    if (compare_held_structs(check, block->type, false))
        wrapper->status = check->errors->len ? STATUS_MISMATCH : STATUS_MATCH;
    block_check_sizes(check, NULL);
}

static void compare_memory(BlockCheck *check)
{
    ShaderStruct whole = shader_struct(check, NULL);
    g_autoptr(GArray) hosts = host_structs_find(check->structs, whole);
    g_autoptr(GPtrArray) sent = host_structs_sent_to(check->structs, check->side, check->block);
    Certainty certainty = hosts->len ? g_array_index(hosts, HostStruct, 0).certainty : PAIRED_BY_GUESS;
    bool has_better = certainty >= PAIRED_BY_UPLOAD ||
                      (certainty > PAIRED_BY_GUESS && check->block->kind != BLOCK_PUSH_CONSTANT) ||
                      (certainty == PAIRED_BY_GUESS && holds_proven_struct(check) && !uses_loose_members(check->block));
    if (certainty != PAIRED_BY_USER && sent->len && (!has_better || is_sent_in_pieces(sent)) &&
        block_compare_pieces(check, sent))
        return;
    if (!is_proven(hosts) || !is_certain(check, hosts, whole)) {
        compare_without_struct(check, hosts);
        return;
    }
    FOR_EACH_VALUE (const HostStruct, host, hosts)
        compare_pair(check, host, whole);
    compare_held_structs(check, check->block->type, true);
    block_check_sizes(check, g_array_index(hosts, HostStruct, 0).record.type);
}

/* Such a host has no layout of its own, like one that sets loose uniforms. */
static bool asks_driver_for_offsets(const BlockCheck *check)
{
    const Source *host = source_get(file_side(check->file, 0)->file);
    if (!host || !check->block->type || !text_matches(host->code, "\\bGL_(UNIFORM_)?OFFSET\\b"))
        return false;
    FOR_EACH_VALUE (const Member, member, check->block->type->members)
        if (member->used && !text_matches(host->code, intern_format("[\".]\\Q%s\\E[\".[]", member->name)))
            return false;
    return true;
}

static void compare_block(BlockCheck *check)
{
    const Block *block = check->block;
    if (block->is_drivers && asks_driver_for_offsets(check))
        return;
    if (block->problem) {
        Subject *subject = block_is_memory(block) ? block_add_subject(check, block->type) : NULL;
        if (subject)
            subject->status = STATUS_UNCHECKED;
        if (block_is_used(block) && !(subject && subject->excluded))
            block_note_gap(check, RULE_PARTLY_CHECKED, block->problem, block->remedy);
    } else if (block_is_memory(block)) {
        compare_memory(check);
    } else if (selection_takes(check->selection, block->name, NULL)) {
        (block->kind == BLOCK_VERTEX_INPUT ? block_check_input : block_check_constant)(check);
    }
    block_settle(check);
}

void compare_blocks(FileResult *file, const Selection *selection, const ShaderPlan *plan, const GArray *all)
{
    g_autoptr(BlockUploads) uploads = block_uploads_new(file, plan, all);
    g_autoptr(HostStructs) structs = host_structs_new(file, selection, uploads);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < file->sides->len; i++) {
        const SideResult *side = file_side(file, i);
        if (side->role != ROLE_DEVICE || side->status != SIDE_OK)
            continue;
        for (unsigned host = 0; host < file->sides->len; host++)
            if (file_side(file, host)->role == ROLE_HOST)
                g_array_append_vals(file->pairs, &(SidePair){host, i}, 1);
        FOR_EACH_VALUE (const Block, block, side->model->blocks) {
            g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
            g_autoptr(GPtrArray) errors = g_ptr_array_new();
            g_autoptr(GPtrArray) warnings = g_ptr_array_new();
            /* One source may hold several shaders. */
            Crossing crossing = {.kind = block->kind == BLOCK_VERTEX_INPUT ? CROSSING_VERTEX_INPUT : CROSSING_BLOCK,
                                 .location = block_location(block),
                                 .kernel = path_relative(block->shader),
                                 .variable = block->name,
                                 .symbol = intern_format("%u", block_location(block).line)};
            compare_block(&(BlockCheck){.file = file,
                                        .selection = selection,
                                        .uploads = uploads,
                                        .structs = structs,
                                        .reported = reported,
                                        .plan = plan,
                                        .side = i,
                                        .block = block,
                                        .listed = listed,
                                        .errors = errors,
                                        .warnings = warnings,
                                        .crossing = crossing});
        }
    }
}

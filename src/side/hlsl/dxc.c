#include "side/hlsl/dxc.h"

#include "base/path.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "model/block.h"
#include "side/shader/spirv.h"

/* The first byte of a cached result. */
enum { ACCEPTED = '+', REFUSED = '-' };

typedef struct {
    const GPtrArray *arguments;
    const char *text;
} DxcJob;

/* A member as dxc lists it: after the members that it holds, and with its offset in the whole block. */
typedef struct {
    const char *name;
    uint64_t offset;
} Listed;

const char *dxc_find(const Side *side)
{
    return path_find_program(side->program ? side->program : "dxc");
}

static GBytes *run_in(const DxcJob *job, const char *folder, GError **error)
{
    g_auto(Command) command = {.arguments = g_ptr_array_copy((GPtrArray *)job->arguments, NULL, NULL),
                               .folder = folder};
    g_auto(Output) output = {0};
    if (!scratch_write(folder, "shader.hlsl", job->text, error) || !process_run(&command, &output, error))
        return NULL;
    g_autofree char *product = NULL;
    size_t size = 0;
    if (output.status || !g_file_get_contents(path_join(folder, "product"), &product, &size, NULL))
        return g_string_free_to_bytes(g_string_prepend_c(g_steal_pointer(&output.err), REFUSED));
    return g_string_free_to_bytes(g_string_prepend_c(g_string_new_len(product, (gssize)size), ACCEPTED));
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Inputs inputs = {.own = none, .system = none, .folders = none, .started = g_get_real_time()};
    const char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    GBytes *result = run_in(context, folder, error);
    scratch_release(folder);
    if (result)
        *dependencies = dependencies_collect(&inputs);
    return result;
}

/* As a library, a shader needs no entry point and no stage. */
static GBytes *compile(const Side *side, const char *text, bool has_16_bit_types, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    strings_add(arguments, dxc_find(side), "shader.hlsl", "-T", "lib_6_6", "-default-linkage", "external", "-Vd", NULL);
    if (side->architecture == intern("spirv"))
        strings_add(arguments, "-spirv", "-fspv-preserve-bindings", "-Fo", "product", NULL);
    else
        strings_add(arguments, "-Fc", "product", NULL);
    if (has_16_bit_types)
        strings_add(arguments, "-enable-16bit-types", NULL);
    FOR_EACH (const char, flag, side->flags)
        if (text_matches(flag, "\\A-(Zp[rc]|fvk-use-\\w+-layout)\\z"))
            strings_add(arguments, flag, NULL);
    g_autofree char *unmarked = g_regex_replace_literal(pattern("^# \\d.*"), text, -1, 0, "", 0, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_copy(arguments, NULL, NULL);
    strings_add(parts, file_stamp(dxc_find(side)), NULL);
    g_ptr_array_add(parts, unmarked);
    return cache_get(parts, work, &(DxcJob){.arguments = arguments, .text = unmarked}, error);
}

/*     ; cbuffer Scene
 *     ; {
 *     ;       float4 tints[2];;            ; Offset:   64
 *     ; }                                                       */
static void list_from_assembly(const char *assembly, const char *name, GArray *listed)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    const char *section = text_capture(
        assembly, intern_format("(?s)^; (?:[ct]buffer|Resource bind info for) %s(?:\\[\\w*\\])?\\s(.*?)^; }", escaped));
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    text_capture_all(section, "(\\w+(?:\\[\\d+\\])*;+\\s*; Offset:\\s*\\d+)", lines);
    FOR_EACH (const char, line, lines) {
        Listed member = {text_capture(line, "\\A(\\w+)"), g_ascii_strtoull(strrchr(line, ':') + 1, NULL, 10)};
        g_array_append_val(listed, member);
    }
}

static void list_members(const Type *record, uint64_t start, GArray *listed)
{
    FOR_EACH_VALUE (const Member, member, type_element(record)->members) {
        Listed own = {member->name, start + member->bit_offset / 8};
        list_members(member->type, own.offset, listed);
        g_array_append_val(listed, own);
    }
}

static void list_from_binary(const Model *binary, const Block *block, GArray *listed)
{
    FOR_EACH_VALUE (const Block, other, binary->blocks)
        if (other->type && !listed->len && other->variable == (block->variable ? block->variable : block->name))
            list_members(other->type, 0, listed);
}

/* False at the first member that is not the next in the list. A nested struct starts where its first member does. */
static bool take_offsets(Type *record, bool is_nested, const GArray *listed, unsigned *at)
{
    uint64_t start = 0;
    FOR_EACH_VALUE (Member, member, record->members) {
        if (member->bit_size || !take_offsets((Type *)type_element(member->type), true, listed, at))
            return false;
        /* dxc has no name of ours for a base, or for the array that is a structured buffer. */
        if (*at >= listed->len || !member->name || member->name != g_array_index(listed, Listed, *at).name)
            return false;
        uint64_t offset = g_array_index(listed, Listed, (*at)++).offset;
        if (is_nested && member == type_member_at(record, 0))
            start = offset - member->bit_offset / 8;
        member->bit_offset = 8 * (offset - start);
        record->size = MAX(record->size, offset - start + member->type->size);
    }
    return true;
}

bool dxc_give_offsets(const Side *side, const char *text, bool has_16_bit_types, Model *model, GError **error)
{
    g_autoptr(GBytes) result = compile(side, text, has_16_bit_types, error);
    if (!result)
        return false;
    size_t size = 0;
    const char *data = g_bytes_get_data(result, &size);
    if (*data == REFUSED) {
        const char *first = text_capture(data + 1, "error\\s*: (.*)");
        return FAIL(error, "%s", first ? first : "it wrote nothing");
    }
    g_autoptr(Model) binary = side->architecture == intern("spirv") ? model_new() : NULL;
    if (binary && !spirv_read_blocks(data + 1, size - 1, binary, error))
        return false;
    FOR_EACH_VALUE (const Block, block, model->blocks) {
        g_autoptr(GArray) listed = g_array_new(false, false, sizeof(Listed));
        unsigned at = 0;
        if (binary)
            list_from_binary(binary, block, listed);
        else
            list_from_assembly(data + 1, block->variable ? block->variable : block->name, listed);
        if (block->type)
            take_offsets(block->type, false, listed, &at);
    }
    return true;
}

#include "link/block_records.h"

#include "base/path.h"
#include "compare/pair_comments.h"
#include "text/source.h"

static void candidate_free(void *data)
{
    HostRecord *candidate = data;
    g_ptr_array_unref(candidate->names);
    g_ptr_array_unref(candidate->uploads);
    g_free(candidate);
}

static void add_candidate(HostStructs *structs, const SideResult *side, unsigned index, const Entity *record)
{
    HostRecord *candidate = g_new(HostRecord, 1);
    *candidate = (HostRecord){.side = index,
                              .record = record,
                              .source_text = source_get(side->file) ? source_get(side->file)->code : "",
                              .names = g_ptr_array_new(),
                              .uploads = g_ptr_array_new(),
                              .is_private = record->location.file == side->file &&
                                            block_uploads_has_own_shaders(structs->uploads, index),
                              .marked = pair_comment_of(record->type).name,
                              .in_own_file = path_stem(record->location.file) == path_stem(side->file)};
    strings_add(candidate->names, record->name, NULL);
    g_autoptr(GArray) fields = type_fields(record->type, NULL);
    FOR_EACH_VALUE (const Field, field, fields)
        table_add_under(structs->by_key, name_key(field->name), candidate);
    table_add_under(structs->by_name, name_key(name_last_word(record->name)), candidate);
    g_hash_table_insert(structs->by_place, (void *)host_type_key(record->type), candidate);
    g_ptr_array_add(structs->candidates, candidate);
    if (candidate->marked)
        g_ptr_array_add(structs->marked, candidate);
}

HostRecord *host_record_of(const HostStructs *structs, const Type *type)
{
    return type && type_is_record(type_element(type))
               ? g_hash_table_lookup(structs->by_place, host_type_key(type_element(type)))
               : NULL;
}

static void add_side(HostStructs *structs, const SideResult *side, unsigned index)
{
    FOR_EACH (const Entity, entity, side->model->entities) {
        HostRecord *candidate = host_record_of(structs, entity->type);
        if (candidate)
            strings_add_once(candidate->names, entity->name);
        else if (entity->kind == ENTITY_RECORD)
            add_candidate(structs, side, index, entity);
    }
}

static void add_uploads(HostStructs *structs)
{
    for (UploadStep step = 0; step < STEP_COUNT; step++) {
        FOR_EACH (Upload, upload, block_uploads_of(structs->uploads, step)) {
            HostRecord *candidate = host_record_of(structs, upload->type);
            if (!candidate)
                continue;
            candidate->is_exposed = true;
            candidate->is_copied |= step == STEP_EXPOSE || step == STEP_SEND;
            candidate->is_vertex |= upload->kind == UPLOAD_VERTICES;
            if (step > STEP_BIND || (step == STEP_BIND && upload->kind == UPLOAD_VERTICES))
                continue;
            if (!candidate->uploads->len)
                g_ptr_array_add(structs->uploaded, candidate);
            g_ptr_array_add(candidate->uploads, upload);
        }
    }
}

const char *shader_struct_name(ShaderStruct wanted)
{
    return wanted.holder ? wanted.type->name : wanted.block->name;
}

Likeness host_record_likeness(const HostRecord *candidate, ShaderStruct wanted)
{
    Likeness names =
        likeness_of(candidate->record->type, candidate->record->name, wanted.type, shader_struct_name(wanted));
    /* A struct that is called as a cbuffer is, and has as many members, was written for it. */
    if (wanted.block->api == GRAPHICS_DIRECT3D && !wanted.holder && names.has_same_name && names.shared >= 2 &&
        likeness_is_whole(names))
        names.abbreviated = false;
    return names;
}

bool host_record_shares_a_key(const HostStructs *structs, const HostRecord *candidate, const Type *shader)
{
    FOR_EACH_VALUE (const Member, member, shader->members) {
        GPtrArray *others = g_hash_table_lookup(structs->by_key, name_key(member->name));
        if (others && g_ptr_array_find(others, candidate, NULL))
            return true;
    }
    return false;
}

/* Whether the names prove that some uploaded struct is for it, or for a struct that it holds. */
static bool claim(HostStructs *structs, ShaderStruct wanted)
{
    bool is_proven = false;
    FOR_EACH (HostRecord, candidate, structs->uploaded) {
        Likeness names = host_record_shares_a_key(structs, candidate, wanted.type)
                             ? host_record_likeness(candidate, wanted)
                             : (Likeness){0};
        if (likeness_proves_pair(names) || (names.telling && likeness_is_whole(names)))
            is_proven = candidate->is_claimed = true;
        if (wanted.holder && !candidate->element && likeness_is_whole(host_record_likeness(candidate, wanted)))
            candidate->element = wanted.type;
    }
    FOR_EACH_VALUE (const Member, member, wanted.holder ? NULL : wanted.type->members)
        if (type_element(member->type)->kind == TYPE_STRUCT)
            is_proven |= claim(structs, (ShaderStruct){wanted.side, wanted.block, type_element(member->type), member});
    return is_proven;
}

const char *member_names(const Type *record)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH_VALUE (const Member, member, record->members)
        if (!name_is_padding(member->name))
            strings_add(keys, name_key(member->name), NULL);
    return strings_join(keys, " ");
}

static void claim_or_note(HostStructs *structs, ShaderStruct wanted)
{
    g_hash_table_add(structs->member_lists, (void *)member_names(wanted.type));
    if (claim(structs, wanted))
        return;
    if (wanted.block->kind == BLOCK_PUSH_CONSTANT)
        strings_add_once(table_list(structs->loose_pushes, file_side(structs->file, wanted.side)->name),
                         block_signature(wanted.block));
    else if (wanted.block->kind == BLOCK_UNIFORM && wanted.block->api == GRAPHICS_DIRECT3D &&
             block_is_used(wanted.block))
        g_array_append_val(structs->loose_cbuffers, wanted);
}

HostStructs *host_structs_new(const FileResult *file, const Selection *selection, const BlockUploads *uploads)
{
    HostStructs *structs = g_new(HostStructs, 1);
    *structs = (HostStructs){.file = file,
                             .selection = selection,
                             .uploads = uploads,
                             .candidates = g_ptr_array_new_with_free_func(candidate_free),
                             .uploaded = g_ptr_array_new(),
                             .marked = g_ptr_array_new(),
                             .by_place = g_hash_table_new(NULL, NULL),
                             .by_key = table_of_lists(),
                             .by_name = table_of_lists(),
                             .plain = g_hash_table_new(NULL, NULL),
                             .member_lists = g_hash_table_new(NULL, NULL),
                             .loose_cbuffers = g_array_new(false, false, sizeof(ShaderStruct)),
                             .loose_pushes = table_of_lists()};
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->role == ROLE_HOST && file_side(file, i)->status == SIDE_OK)
            add_side(structs, file_side(file, i), i);
    add_uploads(structs);
    for (unsigned i = 0; i < file->sides->len; i++)
        FOR_EACH_VALUE (const Block, block, file_side(file, i)->model ? file_side(file, i)->model->blocks : NULL)
            if (block->type && block_is_memory(block))
                claim_or_note(structs, (ShaderStruct){i, block, block->type, NULL});
    return structs;
}

void host_structs_free(HostStructs *structs)
{
    g_ptr_array_unref(structs->candidates);
    g_ptr_array_unref(structs->uploaded);
    g_ptr_array_unref(structs->marked);
    g_hash_table_unref(structs->by_place);
    g_hash_table_unref(structs->by_key);
    g_hash_table_unref(structs->by_name);
    g_hash_table_unref(structs->plain);
    g_hash_table_unref(structs->member_lists);
    g_array_unref(structs->loose_cbuffers);
    g_hash_table_unref(structs->loose_pushes);
    g_free(structs);
}

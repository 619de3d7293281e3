#include "link/block_pairs.h"

#include "base/path.h"
#include "compare/pair_comments.h"
#include "link/block_names.h"

/* If more structs fit equally well, none is worth comparing. */
enum { MOST_EQUALS = 16 };

typedef struct {
    unsigned side;
    const Entity *record;
    GPtrArray *names;   /* its own, and those of the typedefs, variables and members that have it as their type */
    GPtrArray *uploads; /* Upload: those that send it, or that have its size */
    const char *marked; /* the name in its `kabicheck: pair` comment, or NULL */
    bool in_own_file;   /* the host's source, or the header of its name */
    bool is_exposed;    /* its address loses its type, or its size is taken */
    bool is_copied;     /* its bytes may be: a pointer to it loses or gains its type */
    bool is_vertex;
    bool is_claimed;     /* its names prove it to be some block's */
    const Type *element; /* a shader's struct whose members are its own, or NULL */
} HostRecord;

struct HostStructs {
    const Selection *selection;
    const BlockUploads *uploads;
    GPtrArray *candidates;
    GPtrArray *uploaded, *marked; /* those of them that have uploads, and a comment */
    GHashTable *by_place;         /* host_type_key() -> HostRecord */
    GHashTable *by_key;           /* the key of a member's name -> HostRecords */
    GHashTable *by_name;          /* the key of its own name -> HostRecords */
    GHashTable *plain;            /* a type -> whether it is plain data */
    GHashTable *member_lists;     /* the member_list() of each block */
    GArray *loose_cbuffers;       /* ShaderStruct: those of Direct3D for which no names prove a struct */
    GHashTable *loose_pushes;     /* the signatures of the push constants for which no names prove a struct */
};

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
                              .names = g_ptr_array_new(),
                              .uploads = g_ptr_array_new(),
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

static HostRecord *candidate_of(const HostStructs *structs, const Type *type)
{
    return type && type_is_record(type_element(type))
               ? g_hash_table_lookup(structs->by_place, host_type_key(type_element(type)))
               : NULL;
}

static void add_side(HostStructs *structs, const SideResult *side, unsigned index)
{
    FOR_EACH (const Entity, entity, side->model->entities) {
        HostRecord *candidate = candidate_of(structs, entity->type);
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
            HostRecord *candidate = candidate_of(structs, upload->type);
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

static const char *name_of(ShaderStruct wanted)
{
    return wanted.holder ? wanted.type->name : wanted.block->name;
}

static Likeness names_of(const HostRecord *candidate, ShaderStruct wanted)
{
    Likeness names = likeness_of(candidate->record->type, candidate->record->name, wanted.type, name_of(wanted));
    /* A struct that is called as a cbuffer is, and has as many members, was written for it. */
    if (wanted.block->api == GRAPHICS_DIRECT3D && !wanted.holder && names.has_same_name && names.shared >= 2 &&
        likeness_is_whole(names))
        names.abbreviated = false;
    return names;
}

static bool shares_a_key(const HostStructs *structs, const HostRecord *candidate, const Type *shader)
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
        Likeness names = shares_a_key(structs, candidate, wanted.type) ? names_of(candidate, wanted) : (Likeness){0};
        if (likeness_proves_pair(names) || (names.telling && likeness_is_whole(names)))
            is_proven = candidate->is_claimed = true;
        if (wanted.holder && !candidate->element && likeness_is_whole(names_of(candidate, wanted)))
            candidate->element = wanted.type;
    }
    FOR_EACH_VALUE (const Member, member, wanted.holder ? NULL : wanted.type->members)
        if (type_element(member->type)->kind == TYPE_STRUCT)
            is_proven |= claim(structs, (ShaderStruct){wanted.side, wanted.block, type_element(member->type), member});
    return is_proven;
}

static const char *member_list(const Type *record)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH_VALUE (const Member, member, record->members)
        if (!name_is_padding(member->name))
            strings_add(keys, name_key(member->name), NULL);
    return strings_join(keys, " ");
}

static void claim_or_note(HostStructs *structs, ShaderStruct wanted)
{
    g_hash_table_add(structs->member_lists, (void *)member_list(wanted.type));
    if (claim(structs, wanted))
        return;
    if (wanted.block->kind == BLOCK_PUSH_CONSTANT)
        g_hash_table_add(structs->loose_pushes, (void *)block_signature(wanted.block));
    else if (wanted.block->kind == BLOCK_UNIFORM && wanted.block->api == GRAPHICS_DIRECT3D &&
             block_is_used(wanted.block))
        g_array_append_val(structs->loose_cbuffers, wanted);
}

HostStructs *host_structs_new(const FileResult *file, const Selection *selection, const BlockUploads *uploads)
{
    HostStructs *structs = g_new(HostStructs, 1);
    *structs = (HostStructs){.selection = selection,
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
                             .loose_pushes = g_hash_table_new(NULL, NULL)};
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

static bool answers_to(ShaderStruct wanted, const char *name)
{
    return name && (intern(name) == name_of(wanted) || (!wanted.holder && intern(name) == wanted.block->variable));
}

static bool is_called(const HostRecord *candidate, const char *name)
{
    FOR_EACH (const char, own, candidate->names)
        if (g_str_equal(own, name) || g_str_has_suffix(own, intern_format("::%s", name)))
            return true;
    return false;
}

static void add_named(GArray *found, const HostRecord *candidate, const char *host, const char *device)
{
    FOR_EACH_VALUE (const HostStruct, known, found)
        if (known->record.type == candidate->record->type)
            return;
    HostStruct named = {.side = candidate->side,
                        .record = *candidate->record,
                        .certainty = PAIRED_BY_USER,
                        .user_names = {[ROLE_HOST] = host, [ROLE_DEVICE] = device}};
    g_array_append_val(found, named);
}

static void find_named_by_user(const HostStructs *structs, ShaderStruct wanted, GArray *found)
{
    FOR_EACH_VALUE (const TypePair, pair, structs->selection->pairs)
        FOR_EACH (const HostRecord, candidate, answers_to(wanted, pair->device) ? structs->candidates : NULL)
            if (is_called(candidate, pair->host))
                add_named(found, candidate, pair->host, pair->device);
    FOR_EACH (const HostRecord, candidate, structs->marked)
        if (answers_to(wanted, candidate->marked))
            add_named(found, candidate, candidate->record->name, candidate->marked);
}

/* The line that names it may be another on each side, under an #ifdef __cplusplus. The members' lines are the same. */
static bool is_same_declaration(const Entity *record, ShaderStruct wanted)
{
    const Member *first = type_member_at(wanted.type, 0), *own = type_member_at(record->type, 0);
    if (first && own && own->name == first->name && location_same_line(own->location, first->location))
        return own->location.column == first->location.column || !own->location.column || !first->location.column;
    /* A host's source may hold a shader in a string, which is no declaration of its own. */
    return record->location.file == wanted.type->location.file && record->location.file != wanted.block->shader &&
           name_last_word(record->name) == name_of(wanted);
}

/* A class with virtual functions, or one that owns a vector or a string, is not copied to a GPU. */
static bool is_plain_data(const HostStructs *structs, const Type *type)
{
    type = type_element(type);
    void *known = NULL;
    if (!type_is_record(type) || g_hash_table_lookup_extended(structs->plain, type, NULL, &known))
        return !type_is_record(type) || known;
    bool is_plain = !text_matches(type->name, "\\Astd::(?!(__\\w+::)?(_*array|pair|_*atomic|complex|byte))");
    FOR_EACH_VALUE (const Member, member, type->members)
        is_plain = is_plain && member->kind != MEMBER_VTABLE && is_plain_data(structs, member->type);
    g_hash_table_insert(structs->plain, (void *)type, GINT_TO_POINTER(is_plain));
    return is_plain;
}

static bool has_name_like(const HostRecord *candidate, const char *name)
{
    FOR_EACH (const char, own, candidate->names)
        if (name && name_key(name_last_word(own)) == name_key(name))
            return true;
    return false;
}

static bool is_element(ShaderStruct wanted)
{
    return wanted.holder && wanted.holder->type->kind == TYPE_ARRAY;
}

/* The best that any of its uploads has. Vertices and other arrays are not what one uniform block reads. */
static Tie tie_of(const HostStructs *structs, const HostRecord *candidate, ShaderStruct wanted, Likeness names)
{
    Tie best = TIE_NONE;
    FOR_EACH (const Upload, upload, candidate->uploads) {
        bool is_one = upload->is_whole && type_resolve(upload->type)->kind != TYPE_ARRAY && !candidate->is_vertex;
        Tie tie = block_uploads_tie(structs->uploads, upload, wanted.side, wanted.block);
        if (tie == TIE_CERTAIN || is_one || is_element(wanted) || names.has_same_name ||
            wanted.block->kind == BLOCK_REFERENCE)
            best = MAX(best, tie);
    }
    return best;
}

static bool is_root_word(const Upload *upload)
{
    return upload->kind == UPLOAD_PUSH_CONSTANT && upload->is_punned && upload->size == sizeof(uint32_t);
}

/* A cbuffer of scalars is what a host fills one root constant at a time. One that has a vector is a struct's. */
static bool takes_root_words(const HostStructs *structs, unsigned side, const Block *block)
{
    FOR_EACH_VALUE (const Member, member, block->type->members)
        if (type_resolve(member->type)->kind != TYPE_SCALAR)
            return false;
    FOR_EACH (const Upload, upload, block_uploads_of(structs->uploads, STEP_SEND))
        if (is_root_word(upload) && block_uploads_tie(structs->uploads, upload, side, block))
            return true;
    return false;
}

/* Direct3D says that an upload is for some cbuffer, and seldom for which. */
static bool is_only_cbuffer_left(const HostStructs *structs, const Upload *upload, unsigned side, const Block *block)
{
    /* In a program that binds no buffer, root constants are all that can fill the cbuffers at their register. */
    bool feeds_all = upload->kind == UPLOAD_PUSH_CONSTANT && upload->binding != NOT_CONSTANT &&
                     !block_uploads_of(structs->uploads, STEP_BIND)->len;
    bool is_left = false;
    bool is_word = is_root_word(upload), fits = takes_root_words(structs, side, block) == is_word;
    FOR_EACH_VALUE (const ShaderStruct, loose, structs->loose_cbuffers) {
        if (block_signature(loose->block) == block_signature(block))
            is_left = true;
        else if (!feeds_all && block_uploads_tie(structs->uploads, upload, loose->side, loose->block) &&
                 (!fits || takes_root_words(structs, loose->side, loose->block) == is_word))
            return false;
    }
    bool is_for_cbuffer = upload->kind != UPLOAD_ANYWHERE;
    FOR_EACH (const Upload, bind, block_uploads_of(structs->uploads, STEP_BIND))
        is_for_cbuffer |= upload->is_whole && uploads_share_object(bind, upload);
    return is_left && is_for_cbuffer && upload_is_own(structs->uploads, upload);
}

static bool is_left_for(const HostStructs *structs, const HostRecord *candidate, ShaderStruct wanted)
{
    FOR_EACH (const Upload, upload, candidate->is_claimed || wanted.holder ? NULL : candidate->uploads)
        if (upload->is_whole && type_resolve(upload->type)->kind != TYPE_ARRAY &&
            upload->kind != UPLOAD_PUSH_CONSTANT &&
            block_uploads_tie(structs->uploads, upload, wanted.side, wanted.block) &&
            is_only_cbuffer_left(structs, upload, wanted.side, wanted.block))
            return true;
    return false;
}

/* Shaders that share a buffer each declare its element, and one of them may have drifted from the host's names. */
static bool is_copy_of_element(const HostRecord *candidate, ShaderStruct wanted)
{
    const Type *known = candidate->element;
    if (!known || !wanted.holder || known->name != wanted.type->name)
        return false;
    Likeness names = likeness_of(known, known->name, wanted.type, known->name);
    return names.shared >= 2 && names.shared == names.host;
}

/* What speaks for a candidate. Of two, the one that is ahead in an earlier test wins. */
enum {
    TEST_PROVEN,        /* it is more than a guess */
    TEST_TIED,          /* by a pipeline or a binding */
    TEST_USED_NAMESAKE, /* the host has a variable of it, and it is the shader's own struct or has all of its names */
    TEST_UPLOADED,
    TEST_TWIN, /* it has the names of a shared struct, and is none */
    TEST_DECLARED,
    TEST_SAME_MEMBERS,
    TEST_SAME_NAME,
    TEST_SHARED_NAMES,
    TEST_NO_OTHERS, /* no other block has just its members */
    TEST_SHARE,     /* of all members' names, in thousandths */
    TEST_VARIABLE_NAME,
    TEST_EXPOSED,
    TEST_PLAIN,
    TEST_OWN_FILE,
    TEST_COUNT
};

typedef struct {
    unsigned tests[TEST_COUNT];
    Certainty certainty;
    bool is_borrowed; /* it is another block's, and this one has only some of its names */
} PairCase;

static int case_order(const PairCase *a, const PairCase *b)
{
    for (unsigned i = 0; i < TEST_COUNT; i++)
        if (a->tests[i] != b->tests[i])
            return a->tests[i] > b->tests[i] ? 1 : -1;
    return 0;
}

/* False if nothing speaks for it. */
static bool weigh(const HostStructs *structs, const HostRecord *candidate, ShaderStruct wanted, PairCase *result)
{
    Likeness names = names_of(candidate, wanted);
    Tie tie = tie_of(structs, candidate, wanted, names);
    bool is_declared = is_same_declaration(candidate->record, wanted);
    bool is_plain = is_plain_data(structs, candidate->record->type);
    bool is_uploaded = tie && (is_declared || likeness_proves_upload(names, !candidate->is_claimed) ||
                               (tie == TIE_CERTAIN && names.telling &&
                                (!candidate->is_claimed || (names.shared == names.shader && names.shared > 1))));
    is_uploaded |= tie == TIE_BOUND && names.telling && !names.abbreviated && 2 * names.shared >= names.shader;
    bool is_copy = tie && is_copy_of_element(candidate, wanted);
    is_uploaded |= is_copy || is_left_for(structs, candidate, wanted);
    bool is_for_other_kind = candidate->is_vertex && !is_element(wanted) && wanted.block->kind != BLOCK_REFERENCE;
    if (!is_uploaded && !is_declared &&
        (!likeness_suggests_pair(names) || is_for_other_kind ||
         (!is_plain && !likeness_is_whole(names) && !names.has_same_name)))
        return false;
    *result = (PairCase){.certainty = is_uploaded ? PAIRED_BY_UPLOAD : PAIRED_BY_GUESS};
    if (!is_uploaded && is_declared)
        result->certainty = PAIRED_BY_DECLARATION;
    else if (!is_uploaded && likeness_proves_pair(names) && (is_plain || likeness_is_whole(names)))
        result->certainty = PAIRED_BY_NAMES;
    result->is_borrowed = is_uploaded && tie != TIE_CERTAIN && candidate->is_claimed && !is_declared && !is_copy &&
                          !likeness_proves_pair(names) && !likeness_is_whole(names);
    bool is_used = candidate->is_exposed || candidate->names->len > 1;
    bool is_namesake = is_declared || (names.has_same_name && names.shared == names.shader);
    unsigned *tests = result->tests;
    tests[TEST_PROVEN] = result->certainty != PAIRED_BY_GUESS;
    tests[TEST_TIED] = is_uploaded && tie == TIE_CERTAIN;
    tests[TEST_USED_NAMESAKE] = is_used && is_namesake;
    tests[TEST_UPLOADED] = is_uploaded;
    tests[TEST_TWIN] = !is_declared && candidate->record->location.file != wanted.type->location.file;
    tests[TEST_DECLARED] = is_declared;
    tests[TEST_SAME_MEMBERS] = likeness_is_whole(names);
    tests[TEST_SAME_NAME] = names.has_same_name;
    tests[TEST_SHARED_NAMES] = names.shared;
    tests[TEST_NO_OTHERS] =
        likeness_is_whole(names) || !g_hash_table_contains(structs->member_lists, member_list(candidate->record->type));
    tests[TEST_SHARE] = 1000 * names.shared / MAX(likeness_all(names), 1);
    tests[TEST_VARIABLE_NAME] = has_name_like(candidate, name_of(wanted)) +
                                has_name_like(candidate, wanted.holder ? wanted.holder->name : wanted.block->variable);
    tests[TEST_EXPOSED] = candidate->is_exposed;
    tests[TEST_PLAIN] = is_plain;
    tests[TEST_OWN_FILE] = candidate->in_own_file;
    return true;
}

typedef struct {
    const HostStructs *structs;
    ShaderStruct wanted;
    GHashTable *weighed;
    GArray *found;
    PairCase best;
} PairSearch;

static void consider(PairSearch *search, const GPtrArray *candidates)
{
    FOR_EACH (HostRecord, candidate, candidates) {
        PairCase own;
        if (!g_hash_table_add(search->weighed, candidate) || !weigh(search->structs, candidate, search->wanted, &own))
            continue;
        int order = search->found->len ? case_order(&own, &search->best) : 1;
        if (order > 0) {
            g_array_set_size(search->found, 0);
            search->best = own;
        }
        HostStruct host = {.side = candidate->side,
                           .record = *candidate->record,
                           .certainty = own.certainty,
                           .only_gives_size =
                               candidate->is_exposed && !candidate->is_copied && candidate->names->len == 1};
        if (order >= 0)
            g_array_append_val(search->found, host);
    }
}

/* Whether the host uploads a struct of the right shape that is no block's by its names, and so may be this one's. */
static bool has_free_upload(const HostStructs *structs, ShaderStruct wanted)
{
    FOR_EACH (const HostRecord, candidate, structs->uploaded) {
        FOR_EACH (const Upload, upload, candidate->is_claimed || candidate->is_vertex ? NULL : candidate->uploads)
            if (upload->is_whole != is_element(wanted) && upload_is_own(structs->uploads, upload) &&
                block_uploads_tie(structs->uploads, upload, wanted.side, wanted.block))
                return true;
    }
    return false;
}

GArray *host_structs_find(const HostStructs *structs, ShaderStruct wanted)
{
    g_autoptr(GHashTable) weighed = g_hash_table_new(NULL, NULL);
    PairSearch search = {.structs = structs,
                         .wanted = wanted,
                         .weighed = weighed,
                         .found = g_array_new(false, false, sizeof(HostStruct))};
    find_named_by_user(structs, wanted, search.found);
    if (search.found->len)
        return search.found;
    consider(&search, g_hash_table_lookup(structs->by_name, name_key(name_of(wanted))));
    const unsigned *best = search.best.tests;
    bool is_settled = best[TEST_SAME_MEMBERS] && !best[TEST_DECLARED];
    if (!is_settled || !best[TEST_UPLOADED])
        consider(&search, structs->uploaded);
    FOR_EACH_VALUE (const Member, member, is_settled ? NULL : wanted.type->members)
        consider(&search, member->name ? g_hash_table_lookup(structs->by_key, name_key(member->name)) : NULL);
    bool rests_on_names = search.best.certainty == PAIRED_BY_NAMES && !best[TEST_SAME_NAME] &&
                          !best[TEST_VARIABLE_NAME] && !best[TEST_EXPOSED];
    bool is_unused = search.best.certainty == PAIRED_BY_DECLARATION && !best[TEST_USED_NAMESAKE];
    /* Where uploads are seen, a struct that has no part in them is likely a library's, unless it has just the block's
     * names and the host has a variable of it. */
    bool is_bystander =
        rests_on_names && structs->uploaded->len &&
        (!best[TEST_SAME_MEMBERS] ||
         candidate_of(structs, g_array_index(search.found, HostStruct, 0).record.type)->names->len == 1);
    if (search.found->len > MOST_EQUALS || is_bystander ||
        ((rests_on_names || is_unused || search.best.is_borrowed) && has_free_upload(structs, wanted))) {
        g_array_set_size(search.found, 1);
        g_array_index(search.found, HostStruct, 0).certainty = PAIRED_BY_GUESS;
    }
    return search.found;
}

GArray *host_structs_with_same_members(const HostStructs *structs, ShaderStruct wanted)
{
    GArray *found = g_array_new(false, false, sizeof(HostStruct));
    FOR_EACH (const HostRecord, candidate, structs->uploaded) {
        HostStruct host = {.side = candidate->side, .record = *candidate->record, .certainty = PAIRED_BY_UPLOAD};
        if (likeness_is_whole(names_of(candidate, wanted)))
            g_array_append_val(found, host);
    }
    return found;
}

/* The block's range has the size of its type, its variable is called as a member, or no other block is left for it. */
static bool is_meant_for(const HostStructs *structs, const Upload *push, unsigned side, const Block *block)
{
    bool is_named = block_type_has_member(block->type, push->name);
    bool may_be_all = push->binding != NOT_CONSTANT || (type_member_count(block->type) == 1 && push->offset <= 0 &&
                                                        upload_is_own(structs->uploads, push));
    if (is_named && may_be_all && block->kind == BLOCK_UNIFORM && push->kind != UPLOAD_PUSH_CONSTANT)
        return true;
    if (block->api == GRAPHICS_DIRECT3D)
        return is_only_cbuffer_left(structs, push, side, block);
    if (push->kind != UPLOAD_PUSH_CONSTANT || !upload_is_own(structs->uploads, push))
        return false;
    FOR_EACH (const Upload, range, block_uploads_of(structs->uploads, STEP_RANGE))
        if (range->type && block_uploads_tie(structs->uploads, range, side, block) == TIE_CERTAIN)
            return host_types_are_one(range->type, push->type);
    if (is_named)
        return true;
    return g_hash_table_size(structs->loose_pushes) == 1 &&
           g_hash_table_contains(structs->loose_pushes, block_signature(block));
}

GPtrArray *host_structs_sent_to(const HostStructs *structs, unsigned side, const Block *block)
{
    GPtrArray *sent = g_ptr_array_new();
    for (Tie wanted = TIE_CERTAIN; wanted > TIE_NONE && !sent->len; wanted--) {
        FOR_EACH (Upload, upload, block_uploads_of(structs->uploads, STEP_SEND)) {
            if (block_uploads_tie(structs->uploads, upload, side, block) != wanted)
                continue;
            /* Pipelines share layouts and bindings. What another block's names claim is for that one. */
            const HostRecord *candidate = candidate_of(structs, upload->type);
            if (candidate && candidate->is_claimed && !shares_a_key(structs, candidate, block->type))
                continue;
            /* Another root signature may have a buffer at the register of these root constants. */
            bool is_root =
                block->api == GRAPHICS_DIRECT3D && upload->kind == UPLOAD_PUSH_CONSTANT && !block->root_constants;
            if ((wanted == TIE_CERTAIN && !is_root) ||
                (!(candidate && candidate->is_claimed) && is_meant_for(structs, upload, side, block)))
                g_ptr_array_add(sent, upload);
        }
    }
    return sent;
}

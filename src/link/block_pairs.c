#include "link/block_pairs.h"

#include "link/block_records.h"

/* If more structs fit equally well, none is worth comparing. */
enum { MOST_EQUALS = 16 };

static bool answers_to(ShaderStruct wanted, const char *name)
{
    return name &&
           (intern(name) == shader_struct_name(wanted) || (!wanted.holder && intern(name) == wanted.block->variable));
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
           name_last_word(record->name) == shader_struct_name(wanted);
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
    TEST_NOT_PRIVATE,
    TEST_NO_OTHERS, /* no other block has just its members */
    TEST_SHARE,     /* of all members' names, in thousandths */
    TEST_VARIABLE_NAME,
    TEST_EXPOSED,
    TEST_PLAIN,
    TEST_OWN_FILE,
    TEST_MENTIONED, /* the host has a variable of it, or its source names it */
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
    Likeness names = host_record_likeness(candidate, wanted);
    Tie tie = tie_of(structs, candidate, wanted, names);
    bool is_declared = is_same_declaration(candidate->record, wanted);
    bool is_plain = is_plain_data(structs, candidate->record->type);
    bool is_uploaded = tie && (is_declared || likeness_proves_upload(names, !candidate->is_claimed) ||
                               (tie == TIE_CERTAIN && names.telling &&
                                (!candidate->is_claimed || (names.shared == names.shader && names.shared > 1))));
    is_uploaded |= tie == TIE_BOUND && names.telling && !names.abbreviated && 2 * names.shared >= names.shader;
    bool is_copy = tie && is_copy_of_element(candidate, wanted);
    is_uploaded |= is_copy || host_record_is_left_for(structs, candidate, wanted);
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
    tests[TEST_USED_NAMESAKE] = is_used && is_namesake && !candidate->is_private;
    tests[TEST_UPLOADED] = is_uploaded && !candidate->is_private;
    tests[TEST_TWIN] = !is_declared && candidate->record->location.file != wanted.type->location.file;
    tests[TEST_DECLARED] = is_declared;
    tests[TEST_SAME_MEMBERS] = likeness_is_whole(names);
    tests[TEST_SAME_NAME] = names.has_same_name && !candidate->is_private;
    tests[TEST_SHARED_NAMES] = names.shared;
    tests[TEST_NOT_PRIVATE] = !candidate->is_private;
    tests[TEST_NO_OTHERS] = likeness_is_whole(names) ||
                            !g_hash_table_contains(structs->member_lists, member_names(candidate->record->type));
    tests[TEST_SHARE] = 1000 * names.shared / MAX(likeness_all(names), 1);
    tests[TEST_VARIABLE_NAME] = has_name_like(candidate, shader_struct_name(wanted)) +
                                has_name_like(candidate, wanted.holder ? wanted.holder->name : wanted.block->variable);
    tests[TEST_EXPOSED] = candidate->is_exposed;
    tests[TEST_PLAIN] = is_plain;
    tests[TEST_OWN_FILE] = candidate->in_own_file;
    tests[TEST_MENTIONED] =
        is_used || candidate->in_own_file || strstr(candidate->source_text, name_last_word(candidate->record->name));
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
    consider(&search, g_hash_table_lookup(structs->by_name, name_key(shader_struct_name(wanted))));
    const unsigned *best = search.best.tests;
    bool is_settled = best[TEST_SAME_MEMBERS] && !best[TEST_DECLARED] && best[TEST_NOT_PRIVATE];
    if (!is_settled || !best[TEST_UPLOADED])
        consider(&search, structs->uploaded);
    FOR_EACH_VALUE (const Member, member, is_settled ? NULL : wanted.type->members)
        consider(&search, member->name ? g_hash_table_lookup(structs->by_key, name_key(member->name)) : NULL);
    bool rests_on_names = search.best.certainty == PAIRED_BY_NAMES && !best[TEST_SAME_NAME] &&
                          !best[TEST_VARIABLE_NAME] && !best[TEST_EXPOSED];
    bool is_unused = search.best.certainty == PAIRED_BY_DECLARATION && !best[TEST_USED_NAMESAKE];
    /* Where uploads are seen, a struct that has no part in them is likely a library's, unless it has just the block's
     * names and the host has a use for it. */
    bool is_bystander = rests_on_names && structs->uploaded->len && !(best[TEST_SAME_MEMBERS] && best[TEST_MENTIONED]);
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
        if (likeness_is_whole(host_record_likeness(candidate, wanted)))
            g_array_append_val(found, host);
    }
    return found;
}

/* The comparison, on models that are built here by the rules of x86-64. */
#include "compare/compare.h"
#include "compare/bytes.h"
#include "compare/copies.h"
#include "compare/peers.h"

static Model *types;

static Type *scalar(const char *name, uint64_t size, Encoding encoding)
{
    Type *type = model_add_type(types, TYPE_SCALAR);
    type->name = intern(name);
    type->size = type->align = size;
    type->encoding = encoding;
    return type;
}

#define BYTE scalar("char", 1, ENCODING_SIGNED)
#define INT scalar("int", 4, ENCODING_SIGNED)
#define UNSIGNED scalar("unsigned", 4, ENCODING_UNSIGNED)
#define LONG scalar("long", 8, ENCODING_SIGNED)
#define FLOAT scalar("float", 4, ENCODING_FLOAT)
#define DOUBLE scalar("double", 8, ENCODING_FLOAT)

static Type *array(Type *element, uint64_t count)
{
    Type *type = model_add_type(types, TYPE_ARRAY);
    type->target = element;
    type->count = count;
    type->size = count * element->size;
    type->align = element->align;
    return type;
}

static Type *pointer(Type *target)
{
    Type *type = model_add_type(types, TYPE_POINTER);
    type->target = target;
    type->size = type->align = 8;
    return type;
}

/* The members are given as a name and a type each, and end with NULL. */
static G_GNUC_NULL_TERMINATED Type *record(const char *name, ...)
{
    Type *type = model_add_type(types, TYPE_STRUCT);
    type->name = intern(name);
    va_list members;
    va_start(members, name);
    for (const char *member; (member = va_arg(members, const char *));)
        type_add_member(type, (Member){.name = intern(member), .type = va_arg(members, Type *)});
    va_end(members);
    type_pack_in_order(type);
    type->align = type_likely_align(type);
    type->size = round_up(type->size, type->align);
    return type;
}

static Type *choice(int64_t first, int64_t second)
{
    Type *type = model_add_type(types, TYPE_ENUM);
    type->size = type->align = 4;
    type_add_enumerator(type, intern("FIRST"), first);
    type_add_enumerator(type, intern("SECOND"), second);
    return type;
}

static const char *mismatch(const Type *host, const Type *device)
{
    return mismatch_find(host, device, "host", "gpu").text;
}

static void types_are_compared_by_bytes_whatever_their_names(void)
{
    g_assert_null(mismatch(record("A", "n", INT, "x", DOUBLE, NULL), record("B", "n", UNSIGNED, "x", DOUBLE, NULL)));
    g_assert_null(mismatch(record("A", "v", array(FLOAT, 2), NULL), record("B", "x", FLOAT, "y", FLOAT, NULL)));
    g_assert_cmpstr(mismatch(record("A", "n", INT, "x", DOUBLE, NULL), record("A", "n", INT, "x", FLOAT, NULL)), ==,
                    "'x' is at offset 8 on host, 4 on gpu");
    g_assert_nonnull(mismatch(record("A", "x", INT, NULL), record("A", "x", FLOAT, NULL)));
}

static void pointers_are_followed_even_in_a_cycle(void)
{
    Type *nodes[2];
    for (int i = 0; i < 2; i++) {
        Type *next = pointer(NULL);
        nodes[i] = next->target = record("Node", "next", next, "id", INT, NULL);
    }
    g_assert_null(mismatch(pointer(nodes[0]), pointer(nodes[1])));
    g_assert_cmpstr(
        mismatch(pointer(record("P", "a", INT, "b", INT, NULL)), pointer(record("P", "b", INT, "a", INT, NULL))), ==,
        "'P::a' is at offset 0 on host, 4 on gpu");
    g_assert_null(mismatch(pointer(BYTE), pointer(nodes[0])));
}

static void an_enumerator_is_compared_by_its_bits(void)
{
    g_assert_cmpstr(mismatch(choice(0, 1), choice(0, 2)), ==, "'SECOND' is 1 on host, 2 on gpu");
    g_assert_null(mismatch(choice(-1, 1), choice(UINT32_MAX, 1)));
}

static const char *copy_fault(const Type *value, int64_t size, int64_t offset, const Type *variable)
{
    Copy copy = {.value = value, .whole = true, .size = size, .offset = offset};
    return copy_find_fault(&copy, variable, "host", "gpu").text;
}

static void a_copy_must_lie_within_both_ends(void)
{
    g_assert_null(copy_fault(array(FLOAT, 4), 8, 8, array(FLOAT, 4)));
    g_assert_cmpstr(copy_fault(array(FLOAT, 4), 8, 12, array(FLOAT, 4)), ==,
                    "it copies 8 bytes at offset 12, and the variable has 16");
    g_assert_cmpstr(copy_fault(array(FLOAT, 2), COPY_ALL, 0, array(FLOAT, 4)), ==,
                    "it copies 16 bytes, and the host's value has 8");
    g_assert_null(copy_fault(array(FLOAT, 64), COPY_UNKNOWN, COPY_UNKNOWN, array(FLOAT, 4)));
}

static void a_copy_is_judged_by_the_numbers_that_meet(void)
{
    Type *params = record("Params", "gain", FLOAT, "steps", INT, NULL);
    g_assert_null(copy_fault(INT, 4, 4, params));
    g_assert_null(copy_fault(params, 8, 0, array(BYTE, 8)));
    g_assert_null(copy_fault(array(FLOAT, 2), 8, 0, record("float2", "x", FLOAT, "y", FLOAT, NULL)));
    g_assert_cmpstr(copy_fault(INT, 4, 0, params), ==, "the host's value holds 'int' where the variable holds 'float'");
    g_assert_nonnull(copy_fault(DOUBLE, 4, 0, FLOAT));
    g_assert_nonnull(copy_fault(LONG, 4, 0, INT));
}

static void unsigned_words_regroup_unless_one_is_meant_for_one(void)
{
    Type *wide = scalar("unsigned long", 8, ENCODING_UNSIGNED), *count = model_add_type(types, TYPE_TYPEDEF);
    *count = (Type){.kind = TYPE_TYPEDEF, .name = intern("std::size_t"), .size = 8, .target = wide};
    g_assert_null(copy_fault(array(wide, 4), 32, 0, array(UNSIGNED, 8)));
    g_assert_null(copy_fault(array(UNSIGNED, 4), 16, 0, array(wide, 8)));
    g_assert_nonnull(copy_fault(array(count, 4), 32, 0, array(UNSIGNED, 8)));
    g_assert_nonnull(copy_fault(array(wide, 3), 24, 0, array(UNSIGNED, 8)));
    g_assert_nonnull(copy_fault(array(UNSIGNED, 4), 16, 0, array(wide, 4)));
}

static BytesVerdict walk_over(CrossingKind kind, const Type *walked, const Type *whole)
{
    g_autoptr(ByteWalk) walk = byte_walk_new(tolerance_of(kind), whole);
    return byte_walk_type(walk, walked, 0, USED_WHOLE);
}

static void each_kind_of_crossing_has_its_tolerances(void)
{
    Type *padded = record("Padded", "x", FLOAT, "pad", INT, NULL), *pair = array(FLOAT, 2);
    g_assert_cmpint(walk_over(CROSSING_TYPE, pair, padded).outcome, ==, BYTES_AGREE);
    g_assert_cmpint(walk_over(CROSSING_BLOCK, pair, padded).outcome, ==, BYTES_ABSENT);
    g_assert_cmpint(walk_over(CROSSING_TYPE, pair, FLOAT).outcome, ==, BYTES_ABSENT);
    g_assert_cmpint(walk_over(CROSSING_COPY, pair, FLOAT).outcome, ==, BYTES_AGREE);
    g_assert_cmpint(walk_over(CROSSING_TYPE, LONG, array(INT, 2)).outcome, ==, BYTES_AGREE);
    g_assert_cmpint(walk_over(CROSSING_COPY, LONG, array(INT, 2)).outcome, ==, BYTES_OTHER_WIDTH);
    g_assert_cmpint(walk_over(CROSSING_TYPE, DOUBLE, pair).outcome, ==, BYTES_OTHER_WIDTH);
    g_assert_cmpint(walk_over(CROSSING_BLOCK, FLOAT, INT).outcome, ==, BYTES_OTHER_KIND);
}

static void long_arrays_are_walked_to_their_end_in_few_steps(void)
{
    enum { COUNT = 100000000 };
    Type *points = array(record("Point", "x", FLOAT, "y", FLOAT, "z", FLOAT, NULL), COUNT);
    Type *flat = array(FLOAT, 3UL * COUNT);
    Type *broken = record("Broken", "a", array(FLOAT, COUNT), "n", INT, "b", array(FLOAT, 2UL * COUNT - 1), NULL);
    g_assert_cmpint(walk_over(CROSSING_TYPE, points, flat).outcome, ==, BYTES_AGREE);
    g_assert_cmpint(walk_over(CROSSING_TYPE, flat, points).outcome, ==, BYTES_AGREE);
    g_assert_cmpuint(walk_over(CROSSING_TYPE, points, broken).walked.start, ==, 32UL * COUNT);
    g_assert_cmpuint(walk_over(CROSSING_TYPE, broken, points).walked.start, ==, 32UL * COUNT);
}

/* The same numbers, grouped at random into structs and arrays. `floats` has a bit for each that is a float. */
static Type *group_numbers(GRand *random, uint64_t floats, unsigned first, unsigned count)
{
    uint64_t all = (UINT64_C(1) << count) - 1, own = floats >> first & all;
    if (count == 1 || ((own == 0 || own == all) && g_rand_boolean(random)))
        return count == 1 ? (own ? FLOAT : INT) : array(own ? FLOAT : INT, count);
    unsigned left = (unsigned)g_rand_int_range(random, 1, (int)count);
    return record("Group", "left", group_numbers(random, floats, first, left), "right",
                  group_numbers(random, floats, first + left, count - left), NULL);
}

static void grouping_hides_no_number_and_invents_no_fault(void)
{
    enum { NUMBERS = 48, TRIALS = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        /* One run of floats, so that long arrays come up. */
        uint64_t floats = ((UINT64_C(1) << g_rand_int_range(random, 0, NUMBERS)) - 1)
                          << g_rand_int_range(random, 0, 16);
        unsigned changed = (unsigned)g_rand_int_range(random, 0, NUMBERS);
        Type *host = group_numbers(random, floats, 0, NUMBERS);
        g_assert_cmpint(walk_over(CROSSING_TYPE, group_numbers(random, floats, 0, NUMBERS), host).outcome, ==,
                        BYTES_AGREE);
        BytesVerdict verdict =
            walk_over(CROSSING_TYPE, group_numbers(random, floats ^ UINT64_C(1) << changed, 0, NUMBERS), host);
        g_assert_cmpint(verdict.outcome, ==, BYTES_OTHER_KIND);
        g_assert_cmpuint(verdict.walked.start, ==, 32UL * changed);
    }
}

static void a_tree_too_large_to_walk_is_no_match(void)
{
    Type *tree = FLOAT;
    for (int level = 0; level < 40; level++)
        tree = record("Node", "left", tree, "right", tree, NULL);
    g_assert_cmpint(walk_over(CROSSING_TYPE, tree, array(FLOAT, tree->size / 4)).outcome, ==, BYTES_TOO_MANY);
}

static void only_what_the_device_reads_from_padding_is_a_mismatch(void)
{
    Type *longer = record("Ray", "t", DOUBLE, "id", INT, "lane", INT, NULL),
         *shorter = record("Ray", "t", DOUBLE, "id", INT, NULL);
    g_assert_cmpstr(mismatch(shorter, longer), ==, "'lane' holds data on gpu, where host has padding");
    g_assert_null(mismatch(longer, shorter));
}

static FileResult *file_with_two_sides(void)
{
    FileResult *file = file_result_new("k.cu");
    file_add_side(file, "host", ROLE_HOST)->model = model_new();
    file_add_side(file, "gpu", ROLE_DEVICE)->model = model_new();
    return file;
}

static void define(const FileResult *file, unsigned side, Type *type)
{
    Entity *entity = model_add_entity(file_side(file, side)->model, ENTITY_RECORD, type->name);
    entity->type = type;
    entity->align = type->align;
}

static const char *messages_of(const FileResult *file)
{
    g_autoptr(GPtrArray) messages = g_ptr_array_new();
    FOR_EACH (const Finding, finding, file->findings)
        if (finding->severity == SEVERITY_ERROR)
            strings_add(messages, finding->message, NULL);
    return strings_join(messages, "; ");
}

static void a_holder_is_listed_under_the_type_that_differs(void)
{
    g_autoptr(FileResult) file = file_with_two_sides();
    Type *inner[] = {record("Inner", "a", INT, "b", FLOAT, NULL), record("Inner", "b", FLOAT, "a", INT, NULL)};
    for (unsigned side = 0; side < 2; side++) {
        define(file, side, inner[side]);
        define(file, side, record("Outer", "inner", inner[side], NULL));
    }
    compare_file(file, &(Selection){0});
    g_assert_cmpstr(messages_of(file), ==, "'Inner::a' is at offset 0 on host, 4 on gpu");
    g_assert_cmpstr(strings_join(((const Finding *)file->findings->pdata[0])->holders, " "), ==, "Outer");
}

static void a_named_pair_is_one_subject(void)
{
    g_autoptr(FileResult) file = file_with_two_sides();
    define(file, ROLE_HOST, record("app::Settings", "gain", DOUBLE, NULL));
    define(file, ROLE_DEVICE, record("settings_t", "gain", LONG, "mode", INT, NULL));
    Selection selection = selection_new();
    g_array_append_vals(selection.pairs, &(TypePair){intern("Settings"), intern("settings_t")}, 1);
    compare_file(file, &selection);
    selection_clear(&selection);
    g_assert_cmpuint(file->subjects->len, ==, 1);
    g_assert_nonnull(strstr(messages_of(file), "'app::Settings' has size 8 on host, 16 on gpu"));
}

static void declare_launcher(Model *model, Type *parameter, bool defined)
{
    Declared declared = {.name = intern("launch"),
                         .key = intern("launch"),
                         .used = true,
                         .defined = defined,
                         .type = record(NULL, "count", parameter, NULL),
                         .result = INT};
    g_array_append_val(model->exchange->declared, declared);
}

static const char *declaration_fault(Type *declared, Type *defined, Type *by_rival)
{
    g_autoptr(FileResult) between = file_with_two_sides();
    g_autoptr(Model) rival = model_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    strings_add(names, "launch", NULL);
    g_ptr_array_add(rivals, rival);
    declare_launcher(file_side(between, SIDE_OF_PEER)->model, declared, false);
    declare_launcher(file_side(between, SIDE_OF_DEVICE_SOURCE)->model, defined, true);
    declare_launcher(rival, by_rival, true);
    PeerModels peer = {between, file_side(between, SIDE_OF_DEVICE_SOURCE)->model, names, .rivals = rivals};
    compare_declarations(between, &peer, &(Selection){0});
    return messages_of(between);
}

static void a_declaration_is_wrong_if_no_definition_agrees(void)
{
    g_assert_cmpstr(
        declaration_fault(INT, LONG, LONG), ==,
        "two sources declare function 'launch' differently: parameter 'count' is 'int' in host, 'long' in gpu");
    g_assert_cmpstr(declaration_fault(INT, LONG, INT), ==, "");
    g_assert_cmpstr(declaration_fault(INT, UNSIGNED, LONG), ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    types = model_new();
    g_test_add_func("/compare/bytes", types_are_compared_by_bytes_whatever_their_names);
    g_test_add_func("/compare/pointers", pointers_are_followed_even_in_a_cycle);
    g_test_add_func("/compare/enumerators", an_enumerator_is_compared_by_its_bits);
    g_test_add_func("/compare/copy-sizes", a_copy_must_lie_within_both_ends);
    g_test_add_func("/compare/copy-numbers", a_copy_is_judged_by_the_numbers_that_meet);
    g_test_add_func("/compare/copy-words", unsigned_words_regroup_unless_one_is_meant_for_one);
    g_test_add_func("/compare/tolerances", each_kind_of_crossing_has_its_tolerances);
    g_test_add_func("/compare/long-arrays", long_arrays_are_walked_to_their_end_in_few_steps);
    g_test_add_func("/compare/groupings", grouping_hides_no_number_and_invents_no_fault);
    g_test_add_func("/compare/large-tree", a_tree_too_large_to_walk_is_no_match);
    g_test_add_func("/compare/padding", only_what_the_device_reads_from_padding_is_a_mismatch);
    g_test_add_func("/compare/holders", a_holder_is_listed_under_the_type_that_differs);
    g_test_add_func("/compare/named-pair", a_named_pair_is_one_subject);
    g_test_add_func("/compare/declarations", a_declaration_is_wrong_if_no_definition_agrees);
    return g_test_run();
}

#include "probe/probed_type.h"

#include "probe/protocol.h"

static void probed_type_free(void *data)
{
    ProbedType *probed = data;
    g_array_unref(probed->parts);
    if (probed->samples)
        g_array_unref(probed->samples);
    g_free(probed);
}

void collection_free(Collection *collection)
{
    g_ptr_array_unref(collection->probed_types);
    g_array_unref(collection->roots);
    g_hash_table_unref(collection->by_type);
    g_free(collection);
}

/* The fields outside virtual bases, which type_fields() lists first. */
static unsigned count_fixed_fields(const Type *record)
{
    unsigned count = 0;
    FOR_EACH_VALUE (const Member, member, record->members) {
        if (member->kind == MEMBER_VIRTUAL_BASE)
            continue;
        bool flattened = !member->name && type_is_record(member->type);
        count += flattened ? count_fixed_fields(type_resolve(member->type)) : 1;
    }
    return count;
}

/* nvcc gives a class without its tail padding a mangled name of its own. */
static bool is_nvcc_base(const Type *record)
{
    return record->name && g_str_has_prefix(name_last_word(record->name), "__SO__");
}

static unsigned count_classes_named(const Type *record, const char *word)
{
    unsigned count = is_nvcc_base(record) ? strstr(record->name, word) != NULL
                                          : record->name && name_last_word(record->name) == word;
    FOR_EACH_VALUE (const Member, member, record->members)
        if (member->kind == MEMBER_BASE || member->kind == MEMBER_VIRTUAL_BASE)
            count += count_classes_named(type_resolve(member->type), word);
    return count;
}

/* Inside a class, a base is known by its bare name. Two instances of one template share theirs. */
static const char *qualified_name(const Type *record, const Field *field)
{
    const char *word = field->inherited && field->owner->name ? name_last_word(field->owner->name) : NULL;
    return word && !is_nvcc_base(field->owner) && count_classes_named(record, word) == 1
               ? intern_format("%s::%s", word, field->name)
               : NULL;
}

static void choose_access(ProbedPart *part, const ProbedType *probed, bool repeated)
{
    const char *name = qualified_name(probed->type, &part->field);
    const char *qualified = name ? intern_format(PROBED_TYPE "%u::%s", probed->slot, name) : NULL;
    bool hidden = part->field.inherited && repeated;
    part->access = hidden ? qualified : part->field.name;
    /* Debug information does not show the static members and methods that may hide it too. */
    part->alternative = hidden ? NULL : qualified;
    if (hidden && name)
        part->name = name;
    if (type_resolve(part->field.member->type)->kind == TYPE_REFERENCE)
        part->problem = "a reference has no address of its own";
    else if (!part->access)
        part->problem = "another member has its name";
}

/* A small scalar has one size everywhere. A union's scalar may be there only for its alignment, as in max_align_t. */
static bool size_is_in_doubt(const Field *field)
{
    const Type *type = type_resolve(field->member->type);
    if (field->member->bit_size || type->size == 0 || type_is_empty(type))
        return false;
    return type->kind == TYPE_ARRAY || type_is_record(type) || (type->size > sizeof(uint64_t) && !field->view_of);
}

static void add_parts(Collection *collection, ProbedType *probed)
{
    g_autoptr(GArray) fields = type_fields(probed->type, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) repeated = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Field, field, fields)
        if (!g_hash_table_add(names, (void *)field->name))
            g_hash_table_add(repeated, (void *)field->name);
    unsigned fixed = count_fixed_fields(probed->type);
    for (unsigned i = 0; i < fields->len; i++) {
        ProbedPart part = {.field = g_array_index(fields, Field, i)};
        if (!part.field.name)
            continue;
        part.name = part.field.name;
        part.bits = (unsigned)part.field.member->bit_size;
        part.slot = collection->slots++;
        part.size_slot = size_is_in_doubt(&part.field) ? collection->slots++ : 0;
        if (i < fixed)
            choose_access(&part, probed, g_hash_table_contains(repeated, part.field.name));
        else
            part.problem = "a virtual base has no fixed place";
        g_array_append_val(probed->parts, part);
    }
}

static ProbedType *add_probed_type(Collection *collection, const Type *record, const char *name)
{
    ProbedType *probed = g_new(ProbedType, 1);
    *probed = (ProbedType){.type = record,
                           .name = name,
                           .slot = collection->slots++,
                           .parts = g_array_new(false, false, sizeof(ProbedPart))};
    add_parts(collection, probed);
    if (record->closure)
        probed->problem = "a lambda's captures cannot be named";
    else if (record->size >= VALUE_UNKNOWN / 16 || collection->slots > MOST_SLOTS)
        probed->problem = "it is too large";
    g_ptr_array_add(collection->probed_types, probed);
    g_hash_table_insert(collection->by_type, (void *)record, probed);
    return probed;
}

/* A library's wrapper around one small scalar, or an array of them, has nothing to measure but its size, which its
 * holder does. The scalar often cannot be named: nvcc hides std::tuple's empty members, and makes up a struct for a
 * complex number. It also makes up {f, d} for a pointer to a method. */
static bool is_one_value(const Type *record)
{
    g_autoptr(GArray) fields = type_fields(record, NULL);
    const Field *field = array_element(fields, 0, false);
    if (!field)
        return false;
    const Type *first = type_element(field->member->type);
    if (fields->len == 2)
        return !record->name && field[0].name == intern("f") && field[1].name == intern("d") &&
               first->kind == TYPE_POINTER;
    return fields->len == 1 && (record->location.system || !record->location.file) && !type_is_record(first) &&
           first->size <= sizeof(uint64_t) && field->bit_size == 8 * record->size;
}

/* nvcc gives an unnamed type its mangled name. */
static const char *name_for_people(const Type *record)
{
    return text_matches(record->name, "(\\A|::)_Z") ? intern("(unnamed struct)") : type_spelling(record);
}

static void add_held(Collection *collection, const ProbedType *holder)
{
    if (holder->problem)
        return;
    FOR_EACH_VALUE (ProbedPart, part, holder->parts) {
        const Type *record = type_element(part->field.member->type);
        if (part->problem || !type_is_record(record) || type_is_empty(record) || is_one_value(record))
            continue;
        part->inner = g_hash_table_lookup(collection->by_type, record);
        if (part->inner)
            continue;
        part->inner = add_probed_type(collection, record, name_for_people(record));
        part->inner->holder = holder;
        part->inner->held_as = part;
    }
}

/* What only a kernel leads to has no spelling, but its name may serve as one. */
typedef struct {
    Root root;
    const Type *type;
    const char *name;
    const char *spelling; /* or NULL */
} WantedType;

static void want(GArray *list, WantedType wanted)
{
    if (type_is_record(type_element(wanted.type)))
        g_array_append_val(list, wanted);
}

/* nvcc leaves the namespace out of a template's instance. Its host pass does not. */
static const char *parameter_type_name(const FileResult *file, unsigned side, const Subject *kernel, unsigned index)
{
    const GArray *parameters = kernel->layouts[side].type->members;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        const Type *host = pair->device == side ? kernel->layouts[pair->host].type : NULL;
        if (host && host->members && host->members->len == parameters->len &&
            file_side(file, pair->host)->family == file_side(file, side)->family)
            parameters = host->members;
    }
    const Type *type = g_array_index(parameters, Member, index).type;
    return type_spelling(type_resolve(type)->name || type_resolve(type)->closure ? type_resolve(type) : type);
}

static void want_parameters(GArray *list, const FileResult *file, unsigned side, Subject *kernel)
{
    unsigned index = 0;
    FOR_EACH_VALUE (const Member, parameter, kernel->layouts[side].type->members) {
        const char *name = parameter_type_name(file, side, kernel, index++);
        want(list, (WantedType){.root = {kernel, parameter->name, NULL}, .type = parameter->type, .name = name});
    }
}

static GArray *list_wanted(const FileResult *file, unsigned side)
{
    GArray *list = g_array_new(false, false, sizeof(WantedType));
    for (SubjectKind kind = SUBJECT_TYPE; kind <= SUBJECT_GLOBAL; kind++) {
        FOR_EACH (Subject, subject, file->subjects) {
            const Layout *layout = &subject->layouts[side];
            bool compared = subject->status == STATUS_MATCH || subject->status == STATUS_MISMATCH;
            if (subject->kind != kind || subject->excluded || !compared || !layout->type)
                continue;
            if (kind == SUBJECT_KERNEL) {
                want_parameters(list, file, side, subject);
                continue;
            }
            const char *name = kind == SUBJECT_TYPE ? subject->name : name_for_people(type_element(layout->type));
            want(list, (WantedType){
                           .root.subject = subject, .type = layout->type, .name = name, .spelling = layout->spelling});
        }
    }
    return list;
}

/* A name from debug information as C++ accepts it, or NULL: "glm::vec<3, float, (glm::qualifier)0>" is one, and
 * "launch()::Local" is not. */
static const char *spelling_of_name(const char *name)
{
    g_autoptr(GString) spelling = g_string_new(name);
    g_string_replace(spelling, "(anonymous namespace)::", "", 0);
    bool is_cxx =
        text_matches(spelling->str, "\\A([-\\w:<>,*&\\[\\] ]|'(\\\\\\w+|[^'\\\\])'|\\([\\w: ]+\\)(?=[-\\d']))+\\z");
    return is_cxx ? intern(spelling->str) : NULL;
}

static void add_wanted(Collection *collection, const WantedType *wanted, GHashTable *taken_names)
{
    const Type *record = type_element(wanted->type);
    if (g_hash_table_contains(collection->by_type, record))
        return;
    ProbedType *probed = add_probed_type(collection, record, wanted->name);
    probed->guessed = !wanted->spelling;
    probed->spelling = wanted->spelling ? wanted->spelling : spelling_of_name(wanted->name);
    probed->spelled = wanted->spelling ? wanted->type : record;
    if (!probed->guessed || probed->problem)
        return;
    /* A function's own type may have the name of another. */
    if (g_hash_table_contains(taken_names, wanted->name))
        probed->problem = "it cannot be named outside its function";
    else if (!probed->spelling)
        probed->problem = "it has no name that other code can use";
}

/* Whether a kernel or variable leads to a type that the user left out. */
static bool is_ignored(const FileResult *file, unsigned side, const WantedType *wanted, GHashTable *left_out)
{
    if (g_hash_table_contains(left_out, wanted->root.subject))
        return true;
    if (wanted->root.subject->kind == SUBJECT_TYPE)
        return false;
    FOR_EACH (const Subject, subject, file->subjects)
        if ((subject->excluded || g_hash_table_contains(left_out, subject)) && subject->layouts[side].type &&
            type_resolve(subject->layouts[side].type) == type_element(wanted->type))
            return true;
    return false;
}

Collection *collection_new(const FileResult *file, unsigned side, GHashTable *left_out)
{
    Collection *collection = g_new(Collection, 1);
    *collection = (Collection){side, g_ptr_array_new_with_free_func(probed_type_free),
                               g_array_new(false, false, sizeof(Root)), g_hash_table_new(NULL, NULL), 1};
    g_autoptr(GArray) list = list_wanted(file, side);
    g_autoptr(GHashTable) taken_names = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, entity, file_side(file, side)->model->entities)
        if (entity_is_type(entity) && entity->spelling)
            g_hash_table_add(taken_names, (void *)entity->name);
    /* A spelling is surest, then a way through a holder, and a guess comes last. */
    unsigned opened = 0;
    for (int guessing = 0; guessing <= 1; guessing++) {
        FOR_EACH_VALUE (const WantedType, wanted, list)
            if (guessing == !wanted->spelling && !is_ignored(file, side, wanted, left_out))
                add_wanted(collection, wanted, taken_names);
        while (opened < collection->probed_types->len)
            add_held(collection, collection->probed_types->pdata[opened++]);
    }
    FOR_EACH_VALUE (WantedType, wanted, list) {
        wanted->root.probed = g_hash_table_lookup(collection->by_type, type_element(wanted->type));
        if (wanted->root.probed && !is_ignored(file, side, wanted, left_out))
            g_array_append_val(collection->roots, wanted->root);
    }
    return collection;
}

bool collection_has_work(const Collection *collection)
{
    FOR_EACH (const ProbedType, probed, collection->probed_types)
        if (!probed->problem)
            return true;
    return false;
}

void part_retreat(ProbedPart *part, const char *problem)
{
    /* nvcc's debug information shows a bit-field of its type's full width as a plain member, at the byte in which
     * it starts. */
    if (!part->bits && !part->size_slot && text_matches(problem, "bit[- ]field"))
        part->bits = (unsigned)part->field.bit_size;
    else if (part->alternative)
        part->access = g_steal_pointer(&part->alternative);
    else
        part->problem = problem;
}

void collection_spread_problems(Collection *collection)
{
    FOR_EACH (ProbedType, probed, collection->probed_types)
        if (probed->holder && !probed->problem)
            probed->problem = probed->holder->problem ? probed->holder->problem : probed->held_as->problem;
}

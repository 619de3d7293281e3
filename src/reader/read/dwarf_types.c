#include "reader/read/dwarf_types.h"

#include "reader/read/die.h"

struct DwarfTypes {
    Dwarf *dwarf;
    GHashTable *files;
    Origins *origins;
    Model *model;
    GHashTable *read;    /* entry -> Type */
    GHashTable *heights; /* Type -> how deep it nests */
    GArray *pending;     /* Pointee */
    unsigned depth;
    bool too_deep;
    Type *nothing;
};

/* Pointees wait, so that a long chain of pointers is no deep recursion, and a cycle no cycle by value. */
typedef struct {
    Type *pointer;
    Die target;
} Pointee;

static Type *convert(DwarfTypes *types, Die die);

DwarfTypes *dwarf_types_new(Dwarf *dwarf, GHashTable *files, Origins *origins, Model *model)
{
    DwarfTypes *types = g_new(DwarfTypes, 1);
    *types = (DwarfTypes){dwarf,
                          files,
                          origins,
                          model,
                          g_hash_table_new(NULL, NULL),
                          g_hash_table_new(NULL, NULL),
                          g_array_new(false, false, sizeof(Pointee)),
                          .nothing = model_add_type(model, TYPE_OPAQUE)};
    return types;
}

void dwarf_types_free(DwarfTypes *types)
{
    g_hash_table_unref(types->read);
    g_hash_table_unref(types->heights);
    g_array_unref(types->pending);
    g_free(types);
}

Location dwarf_location(DwarfTypes *types, Die die)
{
    uint64_t file = die_number_or(die, DW_AT_decl_file, 0);
    const char *path =
        types->files ? g_hash_table_lookup(types->files, GSIZE_TO_POINTER(file)) : die_file(types->dwarf, die);
    return origins_locate(types->origins, path, (unsigned)die_number_or(die, DW_AT_decl_line, 0), 0);
}

/* A definition that stands apart from its declaration takes its name and scope from that. */
static Die declaration_of(Die die)
{
    Die declaration = die_reference(die, DW_AT_specification);
    return declaration.entry ? declaration : die;
}

const char *dwarf_qualified_name(Die die)
{
    die = declaration_of(die);
    const char *name = die_string(die, DW_AT_name);
    if (!name || !*name)
        return NULL;
    g_autoptr(GString) qualified = g_string_new(name);
    Die scope = die_parent(die);
    for (int depth = 0; depth < NESTING_LIMIT && (die_is_record(scope) || die_tag(scope) == DW_TAG_namespace);
         depth++) {
        scope = declaration_of(scope);
        const char *part = die_string(scope, DW_AT_name);
        if (part && !g_str_has_prefix(part, "_GLOBAL__N"))
            g_string_prepend(g_string_prepend(qualified, "::"), part);
        scope = die_parent(scope);
    }
    return intern(qualified->str);
}

/* nvcc's host pass stands a wrapper in for an extended lambda. */
static bool is_lambda_wrapper(const char *name)
{
    return name && (g_str_has_prefix(name, "__nv_dl_wrapper_t<") || g_str_has_prefix(name, "__nv_hdl_wrapper_t<"));
}

/* g++ gives a closure "<lambda>" constructors, nvcc gives it a mangled name, and clang makes it an unnamed
 * class, which people hardly write. */
bool dwarf_is_closure(Die die)
{
    const char *name = die_string(die, DW_AT_name);
    if (name)
        return is_lambda_wrapper(name) || g_str_has_prefix(name, "<lambda") ||
               (g_str_has_prefix(name, "_Z") && text_matches(name, "Ul.*E\\d*_E?$"));
    FOR_EACH_CHILD (child, die) {
        const char *method = die_tag(child) == DW_TAG_subprogram ? die_string(child, DW_AT_name) : NULL;
        if (method && (strstr(method, "<lambda>") || g_str_has_prefix(method, "operator()")))
            return true;
    }
    return die_tag(die) == DW_TAG_class_type && !die_is_record(die_parent(die));
}

/* Without the attribute, what a class declares is private. */
static bool is_hidden(Die die)
{
    enum { PUBLIC = 1, PRIVATE = 3 };
    Die scope = die_parent(die);
    return die_is_record(scope) &&
           die_number_or(die, DW_AT_accessibility, die_tag(scope) == DW_TAG_class_type ? PRIVATE : PUBLIC) != PUBLIC;
}

static bool has_hidden_name(Die die)
{
    for (int depth = 0; depth < NESTING_LIMIT && die_is_record(die_parent(declaration_of(die))); depth++) {
        if (is_hidden(declaration_of(die)))
            return true;
        die = die_parent(declaration_of(die));
    }
    return false;
}

static void note_height(DwarfTypes *types, const Type *outer, const Type *inner)
{
    size_t height = GPOINTER_TO_SIZE(g_hash_table_lookup(types->heights, inner)) + 1;
    types->too_deep |= height > NESTING_LIMIT;
    if (height > GPOINTER_TO_SIZE(g_hash_table_lookup(types->heights, outer)))
        g_hash_table_insert(types->heights, (void *)outer, GSIZE_TO_POINTER(height));
}

static Type *convert_part(DwarfTypes *types, const Type *whole, Die die)
{
    Type *part = convert(types, die_reference(die, DW_AT_type));
    note_height(types, whole, part);
    return part;
}

static uint64_t member_bit_offset(Die die, const Member *member)
{
    uint64_t value = 0, bytes = 0;
    if (die_number(die, DW_AT_data_bit_offset, &value))
        return value;
    if (die_has(die, DW_AT_data_member_location) && !die_number(die, DW_AT_data_member_location, &bytes) &&
        !die_added_constant(die, DW_AT_data_member_location, &bytes))
        return OFFSET_UNKNOWN;
    if (!die_number(die, DW_AT_bit_offset, &value))
        return 8 * bytes;
    /* The old form counts from the top bit of a storage unit, and is negative in some packed structs. */
    uint64_t unit = die_number_or(die, DW_AT_byte_size, member->type->size);
    return 8 * (bytes + unit) - (uint64_t)(int64_t)(int32_t)value - member->bit_size;
}

/* nvcc writes bases as members named __b_4Base and __v_4Base. No compiler agrees on the name of the table pointer. */
static MemberKind member_kind(Die die, const char *name)
{
    if (die_tag(die) == DW_TAG_inheritance)
        return die_number_or(die, DW_AT_virtuality, 0) ? MEMBER_VIRTUAL_BASE : MEMBER_BASE;
    if (!name || name[0] != '_')
        return MEMBER_FIELD;
    if (text_matches(name, "^(_vptr[.$]|__vptr$)"))
        return MEMBER_VTABLE;
    if (text_matches(name, "^__[bv]_(\\d|N|S|Z|_)"))
        return name[2] == 'b' ? MEMBER_BASE : MEMBER_VIRTUAL_BASE;
    return MEMBER_FIELD;
}

static const char *capture_name(Die closure, const char *name, bool prefixed)
{
    if (!name || is_lambda_wrapper(die_string(closure, DW_AT_name)))
        return NULL;
    return (prefixed && g_str_has_prefix(name, "__")) || g_str_equal(name, "__this") ? name + 2 : name;
}

/* g++ calls the capture of `a` "__a". */
static bool captures_are_prefixed(Die closure)
{
    FOR_EACH_CHILD (child, closure) {
        const char *name = die_tag(child) == DW_TAG_member ? die_string(child, DW_AT_name) : NULL;
        if (name && !g_str_has_prefix(name, "__"))
            return false;
    }
    return true;
}

static void read_members(DwarfTypes *types, Type *record, Die die)
{
    uint64_t bits_end = 0; /* of the member before, if it is a bit-field */
    bool prefixed = record->closure && captures_are_prefixed(die);
    FOR_EACH_CHILD (child, die) {
        bool is_static = die_has(child, DW_AT_declaration) || die_has(child, DW_AT_external);
        if (die_tag(child) != DW_TAG_inheritance && (die_tag(child) != DW_TAG_member || is_static))
            continue;
        const char *name = die_string(child, DW_AT_name);
        Member member = {
            .kind = member_kind(child, name),
            .type = convert_part(types, record, child),
            .bit_size = die_number_or(child, DW_AT_bit_size, 0),
            .declared_align = die_number_or(child, DW_AT_alignment, 0),
            .hidden = is_hidden(child),
            .location = dwarf_location(types, child),
        };
        if (member.kind == MEMBER_FIELD && name && *name)
            member.name = intern(record->closure ? capture_name(die, name, prefixed) : name);
        member.bit_offset = member_bit_offset(child, &member);
        /* nvcc's wrapper has each capture's type through a trait. */
        if (record->closure && member.type->kind == TYPE_TYPEDEF &&
            text_matches(member.type->name, "^__nv_lambda_field"))
            member.type = member.type->target;
        /* nvcc writes a bit-field as wide as its type as a plain member, at the byte in which it starts. */
        if (!member.bit_size && member.bit_offset < bits_end && bits_end - member.bit_offset < 8 &&
            record->kind == TYPE_STRUCT && !type_is_record(type_element(member.type))) {
            member.bit_offset = bits_end;
            member.bit_size = 8 * member.type->size;
        }
        bits_end = member.bit_size ? member.bit_offset + member.bit_size : type_is_empty(member.type) ? bits_end : 0;
        if (!member.name && die_has(child, DW_AT_bit_size))
            continue; /* an unnamed bit-field is padding */
        type_add_member(record, member);
    }
}

/* SYCL's runtime takes these apart and builds them again on the device, so only their size must agree. */
static bool is_sycl_handle(const char *name)
{
    return name && g_str_has_prefix(name, "sycl::") &&
           text_matches(name, "^sycl::[\\w:]*(accessor|sampler|stream|work_group_memory|kernel_handler)(<.*>)?$");
}

static void read_record(DwarfTypes *types, Type *type, Die die)
{
    if (die_has(die, DW_AT_declaration))
        return;
    if (is_sycl_handle(type->name)) {
        type->kind = TYPE_SCALAR;
        return;
    }
    type->kind = die_tag(die) == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT;
    type->closure = dwarf_is_closure(die);
    if (type->closure)
        type->name = NULL;
    read_members(types, type, die);
    /* nvcc writes size 0 and no members for a record that its code only points to. In C that is an empty struct. */
    if (type->size == 0 && !type->members && types->files && die_string(die, DW_AT_name))
        type->kind = TYPE_OPAQUE;
}

static uint64_t element_count(Die range)
{
    uint64_t value = 0;
    if (die_number(range, DW_AT_count, &value))
        return value == UINT64_MAX ? 0 : value;
    /* g++ gives x[0] a bound of -1, which wraps to the right count. */
    return die_number(range, DW_AT_upper_bound, &value) ? value + 1 : 0;
}

static void read_array(DwarfTypes *types, Type *type, Die die)
{
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(uint64_t));
    FOR_EACH_CHILD (range, die) {
        uint64_t count = element_count(range);
        if (die_tag(range) == DW_TAG_subrange_type)
            g_array_append_val(counts, count);
    }
    g_array_set_size(counts, MAX(counts->len, 1));
    Type *element = convert_part(types, type, die);
    for (unsigned i = counts->len; i-- > 0;) {
        Type *array = i == 0 ? type : model_add_type(types->model, TYPE_ARRAY);
        array->target = element;
        array->count = g_array_index(counts, uint64_t, i);
        array->size = array->size ? array->size : array->count * element->size;
        note_height(types, array, element);
        element = array;
    }
    type->kind = die_has(die, DW_AT_GNU_vector) ? TYPE_VECTOR : TYPE_ARRAY;
    type->name = NULL;
}

static void read_pointer(DwarfTypes *types, Type *type, Die die)
{
    Die target = die_reference(die, DW_AT_type);
    bool to_member = die_tag(die) == DW_TAG_ptr_to_member_type;
    const char *name = die_string(die, DW_AT_name);
    if (name && g_str_has_prefix(name, POINTER_SIZE_PREFIX))
        type->size = g_ascii_strtoull(name + strlen(POINTER_SIZE_PREFIX), NULL, 10);
    else if (!type->size)
        type->size = (uint64_t)die_address_size(die) * (to_member && die_tag(target) == DW_TAG_subroutine_type ? 2 : 1);
    if (to_member) {
        type->kind = TYPE_SCALAR;
        type->name = intern("pointer to member");
        return;
    }
    type->kind = die_tag(die) == DW_TAG_pointer_type ? TYPE_POINTER : TYPE_REFERENCE;
    type->name = NULL;
    type->target = types->nothing;
    Pointee pointee = {type, target};
    g_array_append_val(types->pending, pointee);
}

/* g++'s names for the integers, as people write them. */
static const char *scalar_name(const char *name)
{
    static const char *const usual[][2] = {
        {"long int", "long"},           {"long unsigned int", "unsigned long"},
        {"long long int", "long long"}, {"long long unsigned int", "unsigned long long"},
        {"short int", "short"},         {"short unsigned int", "unsigned short"},
    };
    for (size_t i = 0; name && i < G_N_ELEMENTS(usual); i++)
        if (g_str_equal(name, usual[i][0]))
            return intern(usual[i][1]);
    return name;
}

static void read_scalar(DwarfTypes *types, Type *type, Die die)
{
    uint64_t encoding = die_number_or(die, DW_AT_encoding, 0);
    type->kind = TYPE_SCALAR;
    type->name = scalar_name(type->name);
    if (encoding == DW_ATE_complex_float) {
        type->kind = TYPE_VECTOR;
        type->count = 2;
        type->target = model_add_type(types->model, TYPE_SCALAR);
        type->target->encoding = ENCODING_FLOAT;
        type->align = type->target->size = type->size / 2;
    } else if (encoding == DW_ATE_float) {
        type->encoding = ENCODING_FLOAT;
    } else {
        type->encoding =
            encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? ENCODING_SIGNED : ENCODING_UNSIGNED;
    }
}

static void read_enum(DwarfTypes *types, Type *type, Die die)
{
    if (!type->size)
        type->size = convert_part(types, type, die)->size;
    type->kind = type->size ? TYPE_ENUM : TYPE_OPAQUE;
    type->encoding = ENCODING_UNSIGNED;
    if (!type->size || (type->location.file && type->location.system))
        return;
    FOR_EACH_CHILD (child, die) {
        uint64_t value = 0;
        const char *name = die_string(child, DW_AT_name);
        /* nvcc gives the symbol of one that lies in a scope: _ZN4Mode4FastE. */
        if (name && die_number(child, DW_AT_const_value, &value))
            type_add_enumerator(type, name_last_word(symbol_name(name)), (int64_t)value);
    }
}

static void read_type(DwarfTypes *types, Type *type, Die die)
{
    switch (die_tag(die)) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        read_record(types, type, die);
        break;
    case DW_TAG_array_type:
        read_array(types, type, die);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_ptr_to_member_type:
        read_pointer(types, type, die);
        break;
    case DW_TAG_base_type:
        read_scalar(types, type, die);
        break;
    case DW_TAG_enumeration_type:
        read_enum(types, type, die);
        break;
    case DW_TAG_typedef:
    case DW_TAG_template_alias:
        type->target = convert_part(types, type, die);
        type->size = type->target->size;
        type->kind = TYPE_TYPEDEF;
        break;
    case DW_TAG_unspecified_type:
        if (type->name && strstr(type->name, "nullptr")) {
            type->kind = TYPE_SCALAR;
            type->size = die_address_size(die);
        }
        break;
    default:
        break;
    }
}

static bool is_qualifier(Die die)
{
    unsigned tag = die_tag(die);
    return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type ||
           tag == DW_TAG_atomic_type;
}

static Type *convert(DwarfTypes *types, Die die)
{
    for (int i = 0; i < NESTING_LIMIT && is_qualifier(die); i++)
        die = die_reference(die, DW_AT_type);
    Type *type = die.entry ? g_hash_table_lookup(types->read, die.entry) : types->nothing;
    if (type)
        return type;
    types->too_deep |= types->depth > NESTING_LIMIT;
    if (types->too_deep)
        return types->nothing;
    type = model_add_type(types->model, TYPE_OPAQUE);
    type->name = dwarf_qualified_name(die);
    type->hidden = has_hidden_name(die);
    type->size = die_number_or(die, DW_AT_byte_size, 0);
    type->declared_align = die_number_or(die, DW_AT_alignment, 0);
    type->location = dwarf_location(types, die);
    types->depth++;
    read_type(types, type, die);
    types->depth--;
    /* Only now, so that a damaged file's type that holds itself runs into the limit. */
    g_hash_table_insert(types->read, (void *)die.entry, type);
    return type;
}

Type *dwarf_type(DwarfTypes *types, Die die)
{
    Type *type = convert(types, die);
    while (types->pending->len) {
        Pointee pointee = g_array_index(types->pending, Pointee, types->pending->len - 1);
        g_array_set_size(types->pending, types->pending->len - 1);
        pointee.pointer->target = convert(types, pointee.target);
    }
    return type;
}

bool dwarf_types_check(const DwarfTypes *types, GError **error)
{
    return !types->too_deep || FAIL(error, "a type nests more than %d levels deep, which is the limit", NESTING_LIMIT);
}

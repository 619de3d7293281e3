#include "reader/read/image.h"

#include "reader/read/die.h"
#include "reader/read/dwarf_types.h"

enum { AT_PRODUCER = 0x25 };

typedef struct {
    const Image *image;
    GHashTable *wanted;
    Model *model;
    DwarfTypes *types;
    GHashTable *entries; /* symbol -> Die of a function or variable */
    GHashTable *listed;  /* the names of the types that have an entity */
    bool unscoped;       /* the unit gives 'a::Node' and 'b::Tree::Node' both as 'Node', as nvcc's do */
} ImageReader;

/* nvcc writes size 0 and no members for a record that its code only points to. */
static bool is_described(const Type *type)
{
    return type_is_record(type) && type->size;
}

static void add_type(ImageReader *reader, const char *name, Type *type)
{
    Entity *entity = model_add_entity(reader->model, ENTITY_RECORD, name);
    entity->type = type;
    entity->location = type->location;
    entity->unscoped = reader->unscoped;
    g_hash_table_add(reader->listed, (void *)name);
}

static void read_named_type(ImageReader *reader, Die die)
{
    const char *name = dwarf_qualified_name(die);
    Type *type =
        name && g_hash_table_contains(reader->wanted, name_last_word(name)) ? dwarf_type(reader->types, die) : NULL;
    if (type && is_described(type))
        add_type(reader, name, type);
}

static void note_entry(ImageReader *reader, Die die)
{
    const char *symbol = die_string(die, DW_AT_linkage_name);
    if (!symbol)
        symbol = die_string(die, DW_AT_MIPS_linkage_name);
    if (!symbol)
        symbol = die_string(die, DW_AT_name);
    if (symbol && (die_reference(die, DW_AT_specification).entry || !die_has(die, DW_AT_declaration)))
        g_hash_table_insert(reader->entries, (void *)symbol, g_memdup2(&die, sizeof die));
}

static void walk(ImageReader *reader, Die scope, unsigned depth)
{
    FOR_EACH_CHILD (die, scope) {
        unsigned tag = die_tag(die);
        if (die_is_record(die) || (tag == DW_TAG_typedef && !reader->unscoped))
            read_named_type(reader, die);
        else if (tag == DW_TAG_subprogram || tag == DW_TAG_variable)
            note_entry(reader, die);
        if (depth < NESTING_LIMIT && (tag == DW_TAG_namespace || (die_is_record(die) && die_has(die, DW_AT_name))))
            walk(reader, die, depth + 1);
    }
}

static Type *opaque_type(ImageReader *reader, const char *name, uint64_t size)
{
    Type *type = model_add_type(reader->model, TYPE_OPAQUE);
    type->name = name;
    type->size = size;
    return type;
}

/* Without what nvcc and clang add to the symbol of a static function when its code is relocatable. */
static Entity *add_symbol(ImageReader *reader, EntityKind kind, const char *symbol)
{
    const Die *die = g_hash_table_lookup(reader->entries, symbol);
    const char *bare =
        text_capture(symbol, "\\A(?:__nv_static_\\d+_.*?_(?=_Z))?(.+?)(?:(?:\\.|__)(?:intern|static)[._].*)?\\z");
    symbol = symbol_normalize(bare ? bare : symbol);
    Entity *entity = model_add_entity(reader->model, kind, symbol_name(symbol));
    entity->symbol = symbol;
    if (die)
        entity->location = dwarf_location(reader->types, *die);
    return entity;
}

/* A C++ symbol names its parameters' types, which lets a header that declares no kernel be held against it. */
static void add_parameter_types(ImageReader *reader, const char *symbol, const GArray *slots)
{
    g_autoptr(GPtrArray) spellings = symbol_parameter_types(symbol);
    for (unsigned i = 0; slots && slots->len == spellings->len && i < slots->len; i++) {
        const char *spelling = spellings->pdata[i];
        const char *name =
            text_capture(spelling, "\\A(?:\\(anonymous namespace\\)::)?(.*?)(?: const| volatile| restrict|[*&])*\\z");
        bool by_value = !text_matches(spelling, "[*&][\\w ]*\\z");
        if (name && g_hash_table_contains(reader->wanted, name_last_word(name)) &&
            !g_hash_table_contains(reader->listed, name)) {
            Entity *entity = model_add_entity(reader->model, ENTITY_RECORD, name);
            entity->type = opaque_type(reader, name, by_value ? g_array_index(slots, Slot, i).size : 0);
        }
    }
}

static void add_parameter_entries(Die function, GArray *parameters, bool outermost)
{
    FOR_EACH_CHILD (die, function) {
        if (die_tag(die) == DW_TAG_GNU_formal_parameter_pack && outermost)
            add_parameter_entries(die, parameters, false);
        if (die_tag(die) == DW_TAG_formal_parameter)
            g_array_append_val(parameters, die);
    }
}

static void add_kernel(ImageReader *reader, const KernelTable *table)
{
    const Die *function = g_hash_table_lookup(reader->entries, table->symbol);
    g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(Die));
    add_parameter_entries(function ? *function : (Die){0}, parameters, true);
    Entity *kernel = add_symbol(reader, ENTITY_KERNEL, table->symbol);
    kernel->type = model_add_type(reader->model, TYPE_STRUCT);
    for (unsigned i = 0; table->slots && i < table->slots->len; i++) {
        Slot slot = g_array_index(table->slots, Slot, i);
        Die die = parameters->len == table->slots->len ? g_array_index(parameters, Die, i) : (Die){0};
        Type *type = dwarf_type(reader->types, die_reference(die, DW_AT_type));
        bool known = type_resolve(type)->kind == TYPE_POINTER ? type->size == slot.size : type->size > 0;
        type_add_member(kernel->type, (Member){.name = intern(die_string(die, DW_AT_name)),
                                               .type = known ? type : opaque_type(reader, NULL, slot.size),
                                               .bit_offset = 8 * slot.offset,
                                               .slot_size = slot.size});
    }
    add_parameter_types(reader, kernel->symbol, table->slots);
}

static void add_variables(ImageReader *reader)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, reader->image->variables);
    for (void *symbol, *size; g_hash_table_iter_next(&each, &symbol, &size);)
        if (size && !g_str_has_suffix(symbol, ".kd")) /* that is a kernel's descriptor */
            strings_add(symbols, symbol, NULL);
    strings_sort(symbols);
    FOR_EACH (const char, symbol, symbols) {
        const Die *die = g_hash_table_lookup(reader->entries, symbol);
        uint64_t size = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->image->variables, symbol));
        Type *type = dwarf_type(reader->types, die ? die_reference(*die, DW_AT_type) : (Die){0});
        add_symbol(reader, ENTITY_GLOBAL, symbol)->type = type->size == size ? type : opaque_type(reader, NULL, size);
    }
}

Model *image_read(const Image *image, GHashTable *wanted, Origins *origins, GError **error)
{
    g_autoptr(Model) model = model_new();
    g_autoptr(DwarfTypes) types = dwarf_types_new(image->dwarf, image->ptx.files, origins, model);
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    ImageReader reader = {image, wanted, model, types, entries, listed, false};
    for (unsigned i = 0; dwarf_unit(image->dwarf, i).entry; i++) {
        reader.unscoped = text_matches(die_string(dwarf_unit(image->dwarf, i), AT_PRODUCER), "\\bEDG\\b");
        walk(&reader, dwarf_unit(image->dwarf, i), 0);
    }
    FOR_EACH (const KernelTable, table, image->tables)
        add_kernel(&reader, table);
    if (image->variables)
        add_variables(&reader);
    if (dwarf_damage(image->dwarf)) {
        (void)FAIL(error, "the debug information is damaged: %s", dwarf_damage(image->dwarf));
        return NULL;
    }
    return dwarf_types_check(types, error) ? g_steal_pointer(&model) : NULL;
}

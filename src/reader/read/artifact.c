#include "reader/read/artifact.h"

#include "model/harness_names.h"
#include "reader/read/clang_stubs.h"
#include "reader/read/die.h"
#include "reader/read/dwarf_types.h"
#include "reader/read/left_out_parameters.h"
#include "reader/read/nvcc_lambdas.h"
#include "reader/read/nvcc_stubs.h"
#include "reader/read/ptx.h"
#include "reader/read/regions.h"

#define NVCC_WRAPPER "__wrapper__device_stub_"

typedef struct {
    const ReadOptions *options;
    Model *model;
    DwarfTypes *types;
    GHashTable *variables;     /* of PTX, or NULL */
    GHashTable *functions;     /* symbol or name -> Die */
    GHashTable *tags;          /* nvcc's wrapper of a lambda -> its tag */
    GPtrArray *lone_instances; /* Entity: see read_lone_instance() */
    GHashTable *functors;      /* the SYCL function objects that are listed already */
    GArray *records;           /* the Die of each that is defined */
    const NvccLambdas *lambdas;
} Reader;

static const char *linkage_name(Die die)
{
    const char *name = die_string(die, DW_AT_linkage_name);
    return name ? name : die_string(die, DW_AT_MIPS_linkage_name);
}

static void read_entry(Reader *reader, Die die)
{
    Type *entry = dwarf_type(reader->types, die);
    model_add_entity(reader->model, ENTITY_INSTANCE, entry->name)->type = entry;
}

/* Only a name that source could spell: not a template's instance, nor one of the compiler's own. */
static void discover(Reader *reader, Die die, EntityKind kind)
{
    Location location = dwarf_location(reader->types, die);
    const char *name = location.system ? NULL : dwarf_qualified_name(die);
    if (!name || !text_matches(name, "^(?!_Z|__va_list|__gnuc|__builtin|kabicheck_)[\\w:]+$"))
        return;
    if (kind == ENTITY_ALIAS && !type_is_record(dwarf_type(reader->types, die)))
        return;
    Entity *entity = model_add_entity(reader->model, kind, name);
    entity->location = location;
    entity->spelling = kind == ENTITY_ALIAS
                           ? name
                           : intern_format("%s %s", die_tag(die) == DW_TAG_union_type ? "union" : "struct", name);
}

/* NULL if the variable is not the device's. */
static const char *device_symbol(const Reader *reader, Die variable)
{
    const char *symbol = intern(linkage_name(variable));
    if (!reader->options->variables)
        return reader->variables && g_hash_table_contains(reader->variables, symbol) ? symbol : NULL;
    if (die_has(variable, DW_AT_declaration) || die_has(variable, DW_AT_const_value))
        return NULL;
    return symbol ? symbol : intern(die_string(variable, DW_AT_name));
}

static void read_variable(Reader *reader, Die die)
{
    const char *symbol = device_symbol(reader, die);
    if (!symbol)
        return;
    Location location = dwarf_location(reader->types, die);
    if (location.system)
        return;
    const char *name = symbol_name(symbol_normalize(symbol));
    if (!text_matches(name, "^(?!kabicheck_|__)[\\w:]+$"))
        return;
    Entity *entity = model_add_entity(reader->model, ENTITY_GLOBAL, name);
    entity->location = location;
    entity->symbol = symbol_normalize(symbol);
    entity->spelling = intern_format("__typeof__(%s)", name);
}

/* A SYCL kernel has one parameter: its function object. */
static void add_functor(Reader *reader, EntityKind kind, Type *object)
{
    if (!g_hash_table_add(reader->functors, object))
        return;
    Entity *entity = model_add_entity(reader->model, kind, type_spelling(object));
    entity->location = object->location;
    entity->type = model_add_type(reader->model, TYPE_STRUCT);
    type_add_member(entity->type, (Member){.name = intern("object"), .type = object, .location = object->location});
    type_pack_in_order(entity->type);
}

/* The library may wrap the user's function object in one of its own. */
static void add_sycl_kernels(Reader *reader, const Type *type)
{
    type = type_element(type);
    if (type_is_record(type) && !type->location.system)
        add_functor(reader, ENTITY_KERNEL, (Type *)type);
    else
        FOR_EACH_VALUE (const Member, member, type->members)
            add_sycl_kernels(reader, member->type);
}

static void read_record(Reader *reader, Die die, bool nameable)
{
    const char *name = die_string(die, DW_AT_name);
    const char *tag = nvcc_lambda_tag(name);
    g_array_append_val(reader->records, die);
    if (name && g_str_has_prefix(name, HARNESS_ENTRY)) {
        read_entry(reader, die);
    } else if (tag) {
        Type *wrapper = dwarf_type(reader->types, die);
        wrapper->captures = nvcc_lambdas_captures(reader->lambdas, tag);
        g_hash_table_insert(reader->tags, wrapper, (void *)tag);
    } else {
        if (reader->options->discover && nameable)
            discover(reader, die, ENTITY_RECORD);
        if (reader->options->functors && !dwarf_location(reader->types, die).system)
            add_functor(reader, ENTITY_FUNCTOR, dwarf_type(reader->types, die));
    }
}

static void note_function(Reader *reader, Die die)
{
    const char *name = die_string(die, DW_AT_name), *symbol = linkage_name(die);
    if (!symbol || (name && g_str_has_prefix(name, "__device_stub__")))
        symbol = name;
    const Die *known = symbol ? g_hash_table_lookup(reader->functions, symbol) : NULL;
    /* A definition, which names the parameters, wins over a declaration. */
    if (symbol && (!known || die_reference(die, DW_AT_specification).entry || !die_has(die, DW_AT_declaration)))
        g_hash_table_insert(reader->functions, (void *)symbol, g_memdup2(&die, sizeof die));
}

/* nvcc names a lambda by its symbol on the device, and so a typedef of what holds one in the host's stubs. */
static void note_lambda_holder(Reader *reader, Die die)
{
    const char *name = die_string(die, DW_AT_name);
    if (!name || !g_str_has_prefix(name, "_Z") || !strstr(name, "Ul") || die_has(die, DW_AT_declaration))
        return;
    Entity *functor = model_add_entity(reader->model, ENTITY_FUNCTOR, symbol_name(name));
    functor->symbol = intern(name);
    functor->type = dwarf_type(reader->types, die);
}

static void walk(Reader *reader, Die scope, bool nameable, unsigned depth)
{
    FOR_EACH_CHILD (die, scope) {
        unsigned tag = die_tag(die);
        bool record = die_is_record(die);
        if (record || tag == DW_TAG_typedef)
            note_lambda_holder(reader, die);
        if (record && !die_has(die, DW_AT_declaration))
            read_record(reader, die, nameable);
        else if (tag == DW_TAG_typedef && nameable && reader->options->discover)
            discover(reader, die, ENTITY_ALIAS);
        else if (tag == DW_TAG_variable && nameable)
            read_variable(reader, die);
        else if (tag == DW_TAG_subprogram)
            note_function(reader, die);
        bool local = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
        if (depth < NESTING_LIMIT && (record || tag == DW_TAG_namespace || (local && reader->options->functors)))
            walk(reader, die, nameable && (tag == DW_TAG_namespace || (record && die_has(die, DW_AT_name))), depth + 1);
    }
}

static void read_parameters(Reader *reader, Die function, Type *buffer)
{
    FOR_EACH_CHILD (die, function) {
        if (die_tag(die) == DW_TAG_GNU_formal_parameter_pack)
            read_parameters(reader, die, buffer);
        if (die_tag(die) == DW_TAG_formal_parameter)
            type_add_member(buffer, (Member){.name = intern(die_string(die, DW_AT_name)),
                                             .type = dwarf_type(reader->types, die_reference(die, DW_AT_type)),
                                             .location = dwarf_location(reader->types, die)});
    }
}

static Entity *add_kernel(Reader *reader, const char *symbol, const Die *function)
{
    symbol = symbol_normalize(symbol);
    Entity *kernel = model_add_entity(reader->model, ENTITY_KERNEL, symbol_name(symbol));
    kernel->symbol = symbol;
    if (function) {
        kernel->location = dwarf_location(reader->types, *function);
        kernel->type = model_add_type(reader->model, TYPE_STRUCT);
        read_parameters(reader, *function, kernel->type);
        type_pack_in_order(kernel->type);
    }
    return kernel;
}

static void read_device_kernel(Reader *reader, const KernelTable *table)
{
    /* A region's kernel takes its captures as bare words. read_regions() has their types. */
    if (symbol_is_regions(table->symbol))
        return;
    const Die *function = g_hash_table_lookup(reader->functions, table->symbol);
    FOR_EACH_CHILD (die, function ? *function : (Die){0}) {
        if (g_strcmp0(die_string(die, DW_AT_name), "__SYCLKernel") == 0) {
            add_sycl_kernels(reader, dwarf_type(reader->types, die_reference(die, DW_AT_type)));
            return;
        }
    }
    Entity *kernel = add_kernel(reader, table->symbol, function);
    bool is_ptx = reader->variables != NULL;
    if (is_ptx && kernel->type && table->slots && table->slots->len > type_member_count(kernel->type))
        left_out_parameters_restore(kernel->type, table, reader->records, reader->types, reader->model);
    unsigned count = kernel->type && kernel->type->members ? kernel->type->members->len : 0;
    if (!kernel->type || (table->slots && table->slots->len != count)) {
        kernel->type = NULL;
        kernel->problem = intern("the debug information does not describe its parameters (is it marked 'nodebug'?)");
        return;
    }
    for (unsigned i = 0; table->slots && i < count; i++) {
        Member *parameter = &g_array_index(kernel->type->members, Member, i);
        Slot slot = g_array_index(table->slots, Slot, i);
        parameter->bit_offset = 8 * slot.offset;
        parameter->slot_size = slot.size;
        kernel->type->size = slot.offset + MAX(slot.size, parameter->type->size);
    }
}

/* The stub was generated from the device pass. If the host pass launches another wrapper for the same lambda, for which
 * there is no stub, that one is what a launch passes. */
static Type *wrapper_built_by_host(const Reader *reader, Type *type)
{
    const char *tag = g_hash_table_lookup(reader->tags, type_resolve(type));
    FOR_EACH (const Entity, kernel, reader->lone_instances) {
        FOR_EACH_VALUE (const Member, parameter, kernel->type->members) {
            Type *other = (Type *)type_resolve(parameter->type);
            if (tag && other != type_resolve(type) && g_hash_table_lookup(reader->tags, other) == tag) {
                other->rebuilt = true;
                return other;
            }
        }
    }
    return type;
}

static int order_symbols(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void read_host_kernels(Reader *reader, GHashTable *stubs, bool described)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(stubs), order_symbols);
    for (const GList *name = names; name; name = name->next) {
        const Die *function = described ? g_hash_table_lookup(reader->functions, name->data) : NULL;
        Entity *kernel = add_kernel(reader, g_hash_table_lookup(stubs, name->data), function);
        kernel->spelling = name->data;
        kernel->location = (Location){.system = true};
        if (!kernel->type)
            continue;
        /* A stub takes records by reference, and numbers its parameters. */
        FOR_EACH_VALUE (Member, parameter, kernel->type->members) {
            if (parameter->type->kind == TYPE_REFERENCE)
                parameter->type = wrapper_built_by_host(reader, parameter->type->target);
            *parameter = (Member){.type = parameter->type, .location.system = true};
        }
        type_pack_in_order(kernel->type);
    }
}

static const char *instance_of_wrapper(const char *wrapper)
{
    g_autofree char *name =
        g_regex_replace_literal(pattern(" (?=>)"), wrapper + strlen(NVCC_WRAPPER), -1, 0, "", 0, NULL);
    return intern(name);
}

/* nvcc's host pass launches a template's instance through a wrapper. The stub source, which comes from the device pass,
 * specializes that for each instance that the device has. Any other wrapper launches nothing. */
static void read_lone_instance(Reader *reader, const char *wrapper, Die function)
{
    Location location = dwarf_location(reader->types, function);
    if (!location.file || g_str_has_suffix(location.file, ".stub.c") || !strchr(wrapper, '<'))
        return;
    Type *parameters = model_add_type(reader->model, TYPE_STRUCT);
    read_parameters(reader, function, parameters);
    FOR_EACH_VALUE (Member, parameter, parameters->members)
        if (parameter->type->kind == TYPE_REFERENCE)
            parameter->type = parameter->type->target;
    type_pack_in_order(parameters);
    Entity *kernel = model_add_entity(reader->model, ENTITY_KERNEL, instance_of_wrapper(wrapper));
    kernel->symbol = kernel->name;
    kernel->location = location;
    kernel->type = parameters;
    g_ptr_array_add(reader->lone_instances, kernel);
}

/* One whose lambda was rebuilt stands for the device's instance already. */
static void drop_rebuilt_instances(Reader *reader)
{
    FOR_EACH (Entity, kernel, reader->lone_instances) {
        bool is_rebuilt = false;
        FOR_EACH_VALUE (const Member, parameter, kernel->type->members)
            is_rebuilt |= type_resolve(parameter->type)->rebuilt;
        if (is_rebuilt)
            g_ptr_array_remove(reader->model->entities, kernel);
    }
}

static void read_lone_instances(Reader *reader)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(reader->functions), order_symbols);
    for (const GList *name = names; name; name = name->next) {
        Die function = *(const Die *)g_hash_table_lookup(reader->functions, name->data);
        const char *own = die_string(function, DW_AT_name);
        if (own && g_str_has_prefix(own, NVCC_WRAPPER) && die_has(function, DW_AT_low_pc))
            read_lone_instance(reader, own, function);
    }
}

/* The stub source may specialize a wrapper by a typedef's name. Where that means another type to the host, the wrapper
 * of the device's own instance is the one that is left alone, and the host launches the one that was specialized. */
static void name_crossed_instances(Reader *reader)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    FOR_EACH (Entity, kernel, reader->model->entities)
        if (kernel->kind == ENTITY_KERNEL && !g_ptr_array_find(reader->lone_instances, kernel, NULL))
            strings_add(known, kernel->name, NULL);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(reader->functions), order_symbols);
    FOR_EACH (Entity, lone, reader->lone_instances) {
        for (const GList *name = names; name && strings_contain(known, lone->name); name = name->next) {
            const char *wrapper =
                die_string(*(const Die *)g_hash_table_lookup(reader->functions, name->data), DW_AT_name);
            if (!wrapper || !g_str_has_prefix(wrapper, NVCC_WRAPPER))
                continue;
            const char *instance = instance_of_wrapper(wrapper);
            if (name_last_word(instance) == name_last_word(lone->name) && !strings_contain(known, instance))
                lone->name = lone->symbol = instance;
        }
    }
}

static Type *parameters_of(Reader *reader, const Die *function)
{
    Type *parameters = model_add_type(reader->model, TYPE_STRUCT);
    read_parameters(reader, *function, parameters);
    return parameters;
}

static void read_regions(Reader *reader)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(reader->functions), order_symbols);
    for (const GList *name = names; name; name = name->next) {
        const char *entry = region_entry_of_body(name->data);
        const Die *body = g_hash_table_lookup(reader->functions, name->data);
        if (entry && g_hash_table_contains(reader->functions, entry))
            region_add(reader->model, entry, dwarf_location(reader->types, *body), parameters_of(reader, body),
                       parameters_of(reader, g_hash_table_lookup(reader->functions, entry)));
    }
}

typedef struct {
    Bitcode bitcode;
    Ptx ptx;
    GPtrArray *tables;
    GHashTable *stubs; /* of clang's host pass, as clang_stubs_read() gives them; or NULL */
    Dwarf *dwarf;
} Contents;

static void contents_clear(Contents *contents)
{
    dwarf_close(contents->dwarf);
    bitcode_clear(&contents->bitcode);
    ptx_clear(&contents->ptx);
    g_ptr_array_unref(contents->tables);
    g_clear_pointer(&contents->stubs, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

static bool read_bitcode_tables(Contents *contents, GError **error)
{
    GBytes *code = contents->bitcode.kernel_code;
    g_auto(Ptx) ptx = {0};
    if (code)
        return ptx_matches(code) ? ptx_parse(code, &ptx, contents->tables, error)
                                 : kernel_tables_from_amdgpu(contents->tables, code, error);
    FOR_EACH (const char, symbol, contents->bitcode.kernels)
        kernel_tables_add(contents->tables, symbol);
    return true;
}

static Dwarf *open_contents(GBytes *bytes, bool from_nvcc, Contents *contents, GError **error)
{
    if (bitcode_matches(bytes)) {
        if (!bitcode_split(bytes, &contents->bitcode, error) || !read_bitcode_tables(contents, error))
            return NULL;
        contents->stubs = g_hash_table_ref(contents->bitcode.registered);
        return dwarf_open_object(contents->bitcode.debug_object, error);
    }
    if (ptx_matches(bytes)) {
        if (!ptx_parse(bytes, &contents->ptx, contents->tables, error))
            return NULL;
        return dwarf_open_sections(contents->ptx.sections);
    }
    if (!kernel_tables_from_amdgpu(contents->tables, bytes, error))
        return NULL;
    if (!from_nvcc && !(contents->stubs = clang_stubs_read(bytes, error)))
        return NULL;
    return dwarf_open_object(bytes, error);
}

Model *artifact_read(GBytes *bytes, const ReadOptions *options, GError **error)
{
    g_auto(Contents) contents = {.tables = kernel_tables_new()};
    contents.dwarf = open_contents(bytes, options->stubs != NULL, &contents, error);
    if (!contents.dwarf)
        return NULL;
    g_autoptr(Model) model = model_new();
    g_autoptr(DwarfTypes) types = dwarf_types_new(contents.dwarf, contents.ptx.files, options->origins, model);
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) tags = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lone_instances = g_ptr_array_new();
    g_autoptr(GHashTable) functors = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(Die));
    g_autoptr(NvccLambdas) lambdas = nvcc_lambdas_parse(options->host_source ? options->host_source : "");
    Reader reader = {.options = options,
                     .model = model,
                     .types = types,
                     .variables = contents.ptx.variables,
                     .functions = functions,
                     .tags = tags,
                     .lone_instances = lone_instances,
                     .functors = functors,
                     .records = records,
                     .lambdas = lambdas};

    for (unsigned i = 0; dwarf_unit(contents.dwarf, i).entry; i++)
        walk(&reader, dwarf_unit(contents.dwarf, i), true, 0);
    FOR_EACH (const KernelTable, table, contents.tables)
        read_device_kernel(&reader, table);
    read_regions(&reader);
    if (contents.stubs)
        read_host_kernels(&reader, contents.stubs, false);
    if (options->stubs) {
        g_autoptr(GHashTable) stubs = nvcc_stubs_parse(options->stubs);
        read_lone_instances(&reader);
        read_host_kernels(&reader, stubs, true);
        name_crossed_instances(&reader);
        drop_rebuilt_instances(&reader);
    }
    if (dwarf_damage(contents.dwarf)) {
        (void)FAIL(error, "the debug information is damaged: %s", dwarf_damage(contents.dwarf));
        return NULL;
    }
    return dwarf_types_check(types, error) ? g_steal_pointer(&model) : NULL;
}

/* Kernels and device variables. Instances of templates stand nowhere among the declarations, so they are found by
 * following what the project's functions refer to, through libraries too. */
#include "reader/scan/scanner.h"

#include "text/source.h"

static bool is_kernel(CXCursor function)
{
    return function.kind != CXCursor_FunctionTemplate && clang_Cursor_hasAttrs(function) &&
           cursor_has_child(function, CXCursor_CUDAGlobalAttr);
}

/* An array parameter is passed as a pointer, which only the function's canonical type shows. */
static CXType parameter_type(CXCursor function, unsigned index)
{
    CXType written = clang_getCursorType(clang_Cursor_getArgument(function, index));
    CXType passed = clang_getArgType(clang_getCanonicalType(clang_getCursorType(function)), index);
    return clang_getCanonicalType(written).kind == passed.kind ? written : passed;
}

void scan_parameters(Scanner *scanner, CXCursor function, Type *parameters)
{
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        const char *name = cursor_name(parameter);
        type_add_member(parameters, (Member){.name = *name ? name : NULL,
                                             .type = scan_layout(scanner, parameter_type(function, i)),
                                             .location = cursor_location(scanner, parameter)});
    }
}

static void add_kernel(Scanner *scanner, CXCursor function)
{
    Model *model = scanner->inventory->model;
    Entity *kernel = model_add_entity(model, ENTITY_KERNEL, cursor_name(function));
    kernel->symbol = take_string(clang_Cursor_getMangling(function));
    kernel->location = cursor_location(scanner, function);
    kernel->type = model_add_type(model, TYPE_STRUCT);
    scan_parameters(scanner, function, kernel->type);
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(function); i++)
        scan_instances(scanner, clang_getCursorType(clang_Cursor_getArgument(function, i)));
    type_pack_in_order(kernel->type);
}

void scan_function(Scanner *scanner, CXCursor function)
{
    CXCursor definition = clang_getCursorDefinition(function);
    if (!clang_Cursor_isNull(definition))
        function = definition;
    if (!cursor_set_add(scanner->visited, function))
        return;
    if (is_kernel(function))
        add_kernel(scanner, function);
    if (scanner->inventory->bodies)
        g_array_append_val(scanner->functions, function);
}

/* clang's CUDA mode ignores __managed__, and a texture reference has no qualifier. */
bool variable_is_on_device(Scanner *scanner, CXCursor variable)
{
    if (cursor_has_child(variable, CXCursor_CUDASharedAttr))
        return false;
    Location location = cursor_location(scanner, variable);
    const Source *source = source_get(location.file);
    if (source && source_find_word(source, location.line, "__managed__"))
        return true;
    CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    if (text_matches(take_string(clang_getTypeSpelling(type)), "^(texture|surface)<"))
        return true;
    /* The device pass makes every constexpr variable __constant__ unasked, but such attributes are not visited. */
    return cursor_has_child(variable, CXCursor_CUDADeviceAttr) || cursor_has_child(variable, CXCursor_CUDAConstantAttr);
}

bool variable_may_be_symbol(Scanner *scanner, CXCursor variable)
{
    return variable_is_on_device(scanner, variable) ||
           (clang_Cursor_hasVarDeclExternalStorage(variable) == 1 &&
            clang_getCanonicalType(clang_getCursorType(variable)).kind != CXType_Pointer);
}

static Entity *add_global(Scanner *scanner, CXCursor variable, const char *name)
{
    Entity *global = model_add_entity(scanner->inventory->model, ENTITY_GLOBAL, name);
    global->symbol = take_string(clang_Cursor_getMangling(variable));
    global->location = cursor_location(scanner, variable);
    return global;
}

void scan_variable(Scanner *scanner, CXCursor variable)
{
    const char *name = cursor_qualified_name(variable);
    if (!name || !cursor_set_add(scanner->visited, clang_getCanonicalCursor(variable)))
        return;
    scan_instances(scanner, clang_getCursorType(variable));
    if (scanner->inventory->bodies)
        g_array_append_val(scanner->functions, variable);
    if (variable_is_on_device(scanner, variable))
        add_global(scanner, variable, name)->spelling = intern_format("__typeof__(%s)", name);
}

/* An instance of a variable template cannot be named from its cursor, so it is laid out here. */
static void scan_variable_instance(Scanner *scanner, CXCursor variable)
{
    const char *name = cursor_qualified_name(variable);
    if (!name || cursor_location(scanner, variable).system || !clang_Cursor_hasAttrs(variable) ||
        !cursor_set_add(scanner->visited, clang_getCanonicalCursor(variable)) ||
        !variable_is_on_device(scanner, variable))
        return;
    Entity *global = add_global(scanner, variable, name);
    global->type = scan_layout(scanner, clang_getCursorType(variable));
    global->align = global->type->align;
}

static enum CXChildVisitResult visit_body(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData scanner)
{
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_CallExpr) {
        CXCursor target = clang_getCursorReferenced(cursor);
        if (cursor_is_function(target))
            scan_function(scanner, target);
        else if (target.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(target) == 1)
            scan_variable_instance(scanner, target);
    }
    return CXChildVisit_Recurse;
}

void scan_bodies(Scanner *scanner)
{
    for (unsigned i = 0; i < scanner->functions->len; i++) {
        CXCursor function = g_array_index(scanner->functions, CXCursor, i);
        if (function.kind != CXCursor_FunctionTemplate)
            clang_visitChildren(function, visit_body, scanner);
        if (!cursor_location(scanner, function).system)
            scan_local_marked_structs(scanner, function);
    }
}

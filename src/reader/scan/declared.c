/* What a source declares for the linker, and which types its host code and its device code use. */
#include "reader/scan/scanner.h"

#include "base/path.h"

typedef struct {
    Scanner *scanner;
    GHashTable *referenced;   /* canonical cursors: what the project's code uses */
    GHashTable *followed;     /* cursors: what host code leads to */
    GArray *pending;          /* CXCursor: those that are still to be read */
    GHashTable *cast_targets; /* cursors: the structs that device code casts an address to */
    GHashTable *host_types;
    bool on_device; /* the function at hand may run there */
} CodeUses;

static void add_type_names(Scanner *scanner, CXType type, GHashTable *names, GHashTable *seen)
{
    type = type_innermost(type);
    CXCursor declaration = clang_getTypeDeclaration(type);
    if ((type.kind != CXType_Record && type.kind != CXType_Enum) || !cursor_set_add(seen, declaration))
        return;
    if (!cursor_location(scanner, declaration).system)
        g_hash_table_add(names, (void *)cursor_name(declaration));
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
        CXType argument = clang_Type_getTemplateArgumentAsType(type, (unsigned)i);
        if (argument.kind != CXType_Invalid)
            add_type_names(scanner, argument, names, seen);
    }
}

static void follow_on_host(CodeUses *uses, CXCursor declaration)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(definition) && cursor_set_add(uses->followed, definition) &&
        !cursor_location(uses->scanner, definition).system && !cursor_is_device_only(definition))
        g_array_append_val(uses->pending, definition);
}

/* A constant counts as host code once host code uses it: `constexpr size_t bytes = sizeof(Storage);`. */
static enum CXChildVisitResult visit_host_code(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    CodeUses *uses = data;
    CXType type = clang_getCursorType(cursor);
    if (type.kind != CXType_Invalid)
        add_type_names(uses->scanner, type, uses->host_types, uses->followed);
    if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_TemplateRef)
        g_hash_table_add(uses->host_types, (void *)cursor_name(clang_getCursorReferenced(cursor)));
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_CallExpr)
        follow_on_host(uses, clang_getCursorReferenced(cursor));
    return CXChildVisit_Recurse;
}

/* What may run on both sides, and constants, wait until host code is seen to use them. */
static bool starts_host_code(CXCursor cursor)
{
    if (cursor.kind == CXCursor_VarDecl)
        return !clang_isConstQualifiedType(clang_getCursorType(cursor));
    /* A member that the compiler writes, and a lambda, are for whichever side uses them. */
    if (!cursor_is_function(cursor) || clang_CXXMethod_isDefaulted(cursor) ||
        cursor_is_closure(clang_getCursorSemanticParent(cursor)))
        return false;
    bool is_local = clang_Cursor_isFunctionInlined(cursor) || clang_getCursorLinkage(cursor) != CXLinkage_External;
    return !is_local || !cursor_has_child(cursor, CXCursor_CUDADeviceAttr);
}

static void note_cast(CodeUses *uses, CXType target)
{
    CXCursor declaration = clang_getTypeDeclaration(target);
    if (target.kind != CXType_Record || !cursor_set_add(uses->cast_targets, declaration))
        return;
    Scanner *scanner = uses->scanner;
    Exchange *exchange = scanner->inventory->model->exchange;
    const char *name = cursor_qualified_name(declaration);
    if (name)
        strings_add_once(exchange->cast_types, name);
    if (!name || cursor_location(scanner, declaration).system)
        g_ptr_array_add(exchange->unlisted_cast_types, scan_layout(scanner, target));
}

static enum CXChildVisitResult visit_any_code(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    CodeUses *uses = data;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_CallExpr) {
        cursor_set_add(uses->referenced, clang_getCanonicalCursor(clang_getCursorReferenced(cursor)));
    } else if (uses->on_device && cursor_is_written_cast(cursor)) {
        note_cast(uses, type_pointee(clang_getCanonicalType(clang_getCursorType(cursor))));
    }
    return CXChildVisit_Recurse;
}

/* A symbol of C++ spells the parameters' types by name, as a USR does. A host pass puts its own word into a kernel's.
 */
static const char *linker_key(CXCursor declaration)
{
    if (clang_isInvalidDeclaration(declaration) ||
        !g_str_has_prefix(take_string(clang_Cursor_getMangling(declaration)), "_Z"))
        return cursor_name(declaration);
    g_autoptr(GString) key = g_string_new(take_string(clang_getCursorUSR(declaration)));
    g_string_replace(key, "@SA@", "@S@", 0);
    g_string_replace(key, "@EA@", "@E@", 0);
    return intern(key->str);
}

static void add_this(Scanner *scanner, CXCursor method, Type *parameters)
{
    Type *pointer = model_add_type(scanner->inventory->model, TYPE_POINTER);
    pointer->target = scan_layout(scanner, clang_getCursorType(clang_getCursorSemanticParent(method)));
    type_add_member(parameters, (Member){.name = intern("this"), .type = pointer});
}

static void describe_function(Scanner *scanner, CXCursor function, Declared *declared)
{
    Type *parameters = model_add_type(scanner->inventory->model, TYPE_STRUCT);
    if (function.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(function))
        add_this(scanner, function, parameters);
    scan_parameters(scanner, function, parameters);
    declared->kind = cursor_has_child(function, CXCursor_CUDAGlobalAttr) ? DECLARED_KERNEL : DECLARED_FUNCTION;
    declared->type = parameters;
    declared->result = scan_layout(scanner, clang_getCursorResultType(function));
}

static bool is_for_the_linker(CXCursor cursor)
{
    if (clang_getCursorLinkage(cursor) != CXLinkage_External ||
        !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor)))
        return false;
    if (cursor.kind == CXCursor_VarDecl)
        return !cursor_has_child(cursor, CXCursor_CUDASharedAttr);
    /* `void launch();` in C says nothing of the parameters. */
    return cursor_is_function(cursor) && !clang_Cursor_isFunctionInlined(cursor) && !clang_Cursor_isVariadic(cursor) &&
           clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_FunctionProto;
}

/* A header declares much that one source has no use for. */
static void add_declared(const CodeUses *uses, CXCursor cursor)
{
    Scanner *scanner = uses->scanner;
    CXCursor definition = clang_getCursorDefinition(cursor), canonical = clang_getCanonicalCursor(cursor);
    bool defined = !clang_Cursor_isNull(definition);
    if (defined)
        cursor = definition;
    Declared declared = {.location = cursor_location(scanner, cursor), .defined = defined};
    declared.used = g_hash_table_contains(uses->referenced, &canonical);
    bool matters = defined || declared.used || path_is_source(declared.location.file);
    if (!matters || !is_for_the_linker(cursor) || !cursor_qualified_name(cursor))
        return;
    declared.name = cursor_qualified_name(cursor);
    declared.key = linker_key(cursor);
    if (clang_isInvalidDeclaration(cursor)) {
        declared.type = model_add_type(scanner->inventory->model, TYPE_OPAQUE);
    } else if (cursor.kind == CXCursor_VarDecl) {
        declared.kind = variable_is_on_device(scanner, cursor) ? DECLARED_DEVICE_VARIABLE : DECLARED_VARIABLE;
        declared.type = scan_layout(scanner, clang_getCursorType(cursor));
    } else {
        describe_function(scanner, cursor, &declared);
    }
    g_array_append_val(scanner->inventory->model->exchange->declared, declared);
}

static bool has_errors_of_its_own(Scanner *scanner)
{
    g_autoptr(GArray) errors = error_locations(scanner);
    FOR_EACH_VALUE (const CXSourceLocation, error, errors) {
        CXFile file = NULL;
        clang_getExpansionLocation(*error, &file, NULL, NULL, NULL);
        if (file && !origins_locate(scanner->options->origins, take_string(clang_getFileName(file)), 0, 0).system)
            return true;
    }
    return false;
}

void scan_exchange(Scanner *scanner)
{
    g_autoptr(GHashTable) referenced = cursor_set_new();
    g_autoptr(GHashTable) followed = cursor_set_new();
    g_autoptr(GHashTable) host_types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) cast_targets = cursor_set_new();
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(CXCursor));
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(CXCursor));
    CodeUses uses = {.scanner = scanner,
                     .referenced = referenced,
                     .followed = followed,
                     .pending = pending,
                     .cast_targets = cast_targets,
                     .host_types = host_types};
    FOR_EACH_VALUE (const CXCursor, cursor, scanner->functions)
        if (cursor->kind != CXCursor_FunctionTemplate && !cursor_location(scanner, *cursor).system)
            g_array_append_val(own, *cursor);
    FOR_EACH_VALUE (const CXCursor, cursor, own) {
        uses.on_device = cursor_has_child(*cursor, CXCursor_CUDADeviceAttr) ||
                         cursor_has_child(*cursor, CXCursor_CUDAGlobalAttr) ||
                         path_has_extension(cursor_location(scanner, *cursor).file, "cl");
        clang_visitChildren(*cursor, visit_any_code, &uses);
        if (starts_host_code(*cursor))
            follow_on_host(&uses, *cursor);
    }
    for (unsigned i = 0; i < pending->len; i++)
        clang_visitChildren(g_array_index(pending, CXCursor, i), visit_host_code, &uses);
    FOR_EACH_VALUE (const CXCursor, cursor, own)
        add_declared(&uses, *cursor);

    Exchange *exchange = scanner->inventory->model->exchange;
    g_autoptr(GPtrArray) names = strings_of_set(host_types);
    strings_extend(exchange->host_types, names);
    exchange->complete = scanner->inventory->bodies && !has_errors_of_its_own(scanner);
}

/* Every struct of the project that may fill a shader's block. Most are nested, local or unnamed, so that no generated
 * source could name them, and their layouts are libclang's. Each is an ENTITY_RECORD. Each typedef, variable and member
 * that has such a type is an ENTITY_ALIAS. */
#include "reader/scan/scanner.h"

#include "base/path.h"

typedef struct {
    CXFile file;
    unsigned offset;
} ErrorPosition;

typedef struct {
    Scanner *scanner;
    GArray *errors;      /* ErrorPosition */
    GHashTable *records; /* canonical type -> Entity */
    GHashTable *sound;   /* canonical type -> whether it is */
} Structs;

static ErrorPosition position_of(CXSourceLocation location)
{
    ErrorPosition position = {0};
    clang_getExpansionLocation(location, &position.file, NULL, NULL, &position.offset);
    return position;
}

static unsigned count_errors_in(const Structs *structs, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    ErrorPosition start = position_of(clang_getRangeStart(extent)), end = position_of(clang_getRangeEnd(extent));
    unsigned count = 0;
    FOR_EACH_VALUE (const ErrorPosition, error, structs->errors)
        count +=
            start.offset <= error->offset && error->offset <= end.offset && clang_File_isEqual(start.file, error->file);
    return count;
}

/* A member that does not parse leaves no trace but its error. One in a function or a nested type changes no layout. */
static bool has_error_among_members(const Structs *structs, CXCursor record)
{
    unsigned errors = count_errors_in(structs, record), harmless = 0;
    if (!errors)
        return false;
    g_autoptr(GArray) children = cursor_children(record);
    FOR_EACH_VALUE (const CXCursor, child, children)
        if (cursor_is_function(*child) || cursor_is_record(*child) || child->kind == CXCursor_VarDecl)
            harmless += count_errors_in(structs, *child);
    return errors > harmless;
}

static bool is_sound(Structs *structs, CXType type);

typedef struct {
    Structs *structs;
    bool sound;
} MemberVisit;

static enum CXVisitorResult visit_member(CXCursor member, CXClientData data)
{
    MemberVisit *visit = data;
    visit->sound &= !clang_isInvalidDeclaration(member) && is_sound(visit->structs, clang_getCursorType(member));
    return visit->sound ? CXVisit_Continue : CXVisit_Break;
}

/* After an error, libclang takes an unknown type for `int`, and goes on. */
static bool is_sound(Structs *structs, CXType type)
{
    if (type.kind == CXType_Pointer)
        return !g_str_equal(cursor_name(clang_getTypeDeclaration(type_pointee(type))), UNKNOWN_TYPE);
    if (type.kind == CXType_Elaborated)
        return is_sound(structs, clang_Type_getNamedType(type));
    if (clang_getArrayElementType(type).kind != CXType_Invalid)
        return is_sound(structs, clang_getArrayElementType(type));
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (clang_isInvalidDeclaration(declaration))
        return false;
    if (type.kind == CXType_Typedef)
        return is_sound(structs, clang_getTypedefDeclUnderlyingType(declaration));
    type = clang_getCanonicalType(type);
    void *known = NULL;
    if (type.kind != CXType_Record)
        return true;
    if (g_hash_table_lookup_extended(structs->sound, type.data[0], NULL, &known))
        return known != NULL;
    MemberVisit visit = {structs, clang_Type_getSizeOf(type) >= 0 &&
                                      !has_error_among_members(structs, clang_getTypeDeclaration(type))};
    clang_visitCXXBaseClasses(type, visit_member, &visit);
    clang_Type_visitFields(type, visit_member, &visit);
    g_hash_table_insert(structs->sound, type.data[0], GINT_TO_POINTER(visit.sound));
    return visit.sound;
}

/* "Renderer::draw::Push". Scopes with no name are left out. */
static const char *scoped_name(CXCursor cursor)
{
    g_autoptr(GString) name = g_string_new(cursor_name(cursor));
    for (CXCursor scope = clang_getCursorSemanticParent(cursor); clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (text_matches(cursor_name(scope), "\\A\\w+\\z"))
            g_string_prepend(g_string_prepend(name, "::"), cursor_name(scope));
    return intern(name->str);
}

/* It has only its members' names, by which it can still be paired. */
static Type *outline_of(Scanner *scanner, CXCursor record)
{
    Type *type = model_add_type(scanner->inventory->model, TYPE_STRUCT);
    Type *unknown = model_add_type(scanner->inventory->model, TYPE_OPAQUE);
    type->location = cursor_location(scanner, record);
    g_autoptr(GArray) children = cursor_children(record);
    FOR_EACH_VALUE (const CXCursor, child, children)
        if (child->kind == CXCursor_FieldDecl)
            type_add_member(type, (Member){.name = cursor_name(*child), .type = unknown});
    return type;
}

/* Many projects carry a copy of Vulkan's or Direct3D's headers, with a thousand structs that are none of theirs. */
static bool is_projects(Location location)
{
    if (text_matches(location.file, "/vulkan/(vulkan|vk_)\\w*\\.h(pp)?\\z"))
        return !location.system && !path_exists(path_join(path_folder(location.file), "vulkan_core.h"));
    return !location.system &&
           !text_matches(location.file, "/(vk_video/\\w+|d3d1[012](_\\d|sdklayers|shader|video)?|dxgi[_\\d]*)\\.h\\z");
}

/* An unnamed struct is known by the first thing that has it as its type. */
static const Entity *list_record(Structs *structs, CXType type, CXCursor namer)
{
    Scanner *scanner = structs->scanner;
    CXCursor record = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    Entity *entity = g_hash_table_lookup(structs->records, type.data[0]);
    if (entity || !cursor_is_record(record) || !is_projects(cursor_location(scanner, record)) ||
        cursor_is_closure(record))
        return entity;
    entity = model_add_entity(scanner->inventory->model, ENTITY_RECORD,
                              scoped_name(cursor_is_unnamed(record) ? namer : record));
    entity->location = cursor_location(scanner, record);
    if (is_sound(structs, type)) {
        entity->type = scan_layout(scanner, type);
    } else {
        entity->type = outline_of(scanner, record);
        entity->problem = intern("a member of it does not compile");
    }
    g_hash_table_insert(structs->records, type.data[0], entity);
    return entity;
}

static void list_alias(Structs *structs, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getArrayElementType(type);
    const Entity *record =
        type.kind == CXType_Record ? list_record(structs, clang_getUnqualifiedType(type), cursor) : NULL;
    if (!record)
        return;
    Entity *alias = model_add_entity(structs->scanner->inventory->model, ENTITY_ALIAS, scoped_name(cursor));
    alias->type = record->type;
    alias->location = cursor_location(structs->scanner, cursor);
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Structs *structs = data;
    if (cursor.kind == CXCursor_InclusionDirective && !clang_getIncludedFile(cursor))
        strings_add_once(structs->scanner->inventory->missing, cursor_name(cursor));
    /* A template has no layout. Its instances are found through what has them as its type. */
    if (clang_isPreprocessing(cursor.kind) || cursor.kind == CXCursor_ClassTemplate ||
        cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        return CXChildVisit_Continue;
    if (clang_isDeclaration(cursor.kind) && cursor_location(structs->scanner, cursor).system)
        return CXChildVisit_Continue;
    if (cursor_is_function(cursor) && cursor_is_in_template(cursor))
        return CXChildVisit_Continue;
    if (cursor_is_record(cursor) && clang_isCursorDefinition(cursor) && !cursor_is_unnamed(cursor))
        list_record(structs, clang_getCanonicalType(clang_getCursorType(cursor)), cursor);
    else if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl ||
             cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl)
        list_alias(structs, cursor);
    return CXChildVisit_Recurse;
}

void scan_structs(Scanner *scanner)
{
    g_autoptr(GArray) errors = g_array_new(false, false, sizeof(ErrorPosition));
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sound = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) locations = error_locations(scanner);
    FOR_EACH_VALUE (const CXSourceLocation, location, locations) {
        ErrorPosition position = position_of(*location);
        g_array_append_val(errors, position);
    }
    clang_visitChildren(clang_getTranslationUnitCursor(scanner->unit), visit,
                        &(Structs){scanner, errors, records, sound});
}

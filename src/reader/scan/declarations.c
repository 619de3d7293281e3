/* The types of a translation unit, by name. */
#include "reader/scan/scanner.h"

#include "base/path.h"

/* NULL if it has no name, or is listed already. */
static Entity *add(Scanner *scanner, EntityKind kind, const char *name, const char *spelling, CXCursor place)
{
    if (!name || !g_hash_table_add(scanner->listed, (void *)name))
        return NULL;
    Entity *entity = model_add_entity(scanner->inventory->model, kind, name);
    entity->spelling = spelling;
    entity->location = cursor_location(scanner, place);
    return entity;
}

static bool is_wanted(const Scanner *scanner, CXCursor cursor)
{
    const char *name = scanner->options->wanted->len ? cursor_qualified_name(cursor) : NULL;
    FOR_EACH (const char, glob, scanner->options->wanted)
        if (name && name_matches(name, glob))
            return true;
    return false;
}

static bool is_defined(CXCursor declaration)
{
    if (!clang_Cursor_isNull(clang_getCursorDefinition(declaration)))
        return true;
    CXCursor template = clang_getSpecializedCursorTemplate(declaration);
    return !clang_Cursor_isNull(template) && !clang_Cursor_isNull(clang_getCursorDefinition(template));
}

static bool is_instance(CXType canonical)
{
    return canonical.kind == CXType_Record && strchr(take_string(clang_getTypeSpelling(canonical)), '<');
}

/* NULL if source cannot spell it, or if each compiler would read the spelling in its own way. */
static const char *instance_name(CXType canonical)
{
    g_autoptr(GString) name = g_string_new(take_string(clang_getTypeSpelling(canonical)));
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    /* No header need have declared the name by which libclang prints this type. */
    g_autofree char *plain = g_regex_replace_literal(pattern("(?<![\\w:])(std::)?nullptr_t\\b"), name->str, -1, 0,
                                                     "decltype(nullptr)", 0, NULL);
    return text_matches(name->str, "\\((lambda|unnamed|anonymous)|__attribute__") ? NULL : intern(plain);
}

static void scan_field_instances(Scanner *scanner, CXType record);

/* An instance's nested types exist only once they are used, and its bases and members once it is. */
static void scan_pattern(Scanner *scanner, CXType instance, const char *name, const char *spelling)
{
    CXCursor template = clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(instance));
    bool implicit = clang_equalLocations(clang_getCursorLocation(clang_getTypeDeclaration(instance)),
                                         clang_getCursorLocation(clang_getCursorDefinition(template))) ||
                    clang_equalLocations(clang_getCursorLocation(clang_getTypeDeclaration(instance)),
                                         clang_getCursorLocation(template));
    g_autoptr(GArray) children = implicit ? cursor_children(clang_getCursorDefinition(template)) : NULL;
    bool complete = clang_Type_getSizeOf(instance) >= 0, leads_on = false;
    FOR_EACH_VALUE (const CXCursor, child, children) {
        bool nested = cursor_is_record(*child) && clang_isCursorDefinition(*child) && !cursor_is_unnamed(*child);
        if (nested && complete)
            add(scanner, ENTITY_INSTANCE, intern_format("%s::%s", name, cursor_name(*child)),
                intern_format("%s::%s", spelling, cursor_name(*child)), *child);
        leads_on |= nested || child->kind == CXCursor_CXXBaseSpecifier ||
                    (child->kind == CXCursor_FieldDecl &&
                     strchr(take_string(clang_getTypeSpelling(clang_getCursorType(*child))), '<'));
    }
    if (leads_on && !complete)
        g_string_append_printf(scanner->completions, "typedef char kabicheck_size_%zu[sizeof(%s)];\n",
                               scanner->completions->len, spelling);
}

void scan_instances(Scanner *scanner, CXType type)
{
    if (type.kind == CXType_Invalid) /* a template's argument that is a value */
        return;
    type = type_innermost(type);
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (!is_instance(type) || !cursor_set_add(scanner->visited, declaration))
        return;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        scan_instances(scanner, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    if (cursor_location(scanner, declaration).system || !is_defined(declaration))
        return;
    const char *name = instance_name(type), *spelling = spelling_at_file_scope(name, type);
    Entity *entity = add(scanner, ENTITY_INSTANCE, name, spelling, declaration);
    if (entity)
        entity->specialized =
            cursor_is_specialization(declaration) && cursor_has_child(declaration, CXCursor_FieldDecl);
    if (name)
        scan_pattern(scanner, type, name, spelling);
    scan_field_instances(scanner, type);
}

static enum CXVisitorResult visit_field(CXCursor field, CXClientData scanner)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    /* Following pointers inside instances need never end: struct L<N> { L<N + 1> *next; }. */
    if (type_pointee(type).kind == CXType_Invalid)
        scan_instances(scanner, type);
    return CXVisit_Continue;
}

static void scan_field_instances(Scanner *scanner, CXType record)
{
    clang_visitCXXBaseClasses(record, visit_field, scanner);
    clang_Type_visitFields(record, visit_field, scanner);
}

static const char *tag_of(CXCursor cursor)
{
    return cursor.kind == CXCursor_UnionDecl ? "union" : cursor.kind == CXCursor_EnumDecl ? "enum" : "struct";
}

static void scan_tag(Scanner *scanner, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (is_instance(type)) {
        scan_instances(scanner, type);
        return;
    }
    if (!clang_isCursorDefinition(cursor) || cursor_is_unnamed(cursor))
        return;
    const char *name = cursor_qualified_name(cursor);
    add(scanner, cursor.kind == CXCursor_EnumDecl ? ENTITY_ENUM : ENTITY_RECORD, name,
        spelling_at_file_scope(
            intern_format("%s %s", tag_of(cursor), name ? spelling_in_short_steps(name, cursor) : ""), type),
        cursor);
    if (cursor.kind != CXCursor_EnumDecl)
        scan_marked_struct(scanner, cursor, type);
}

/* A typedef of a scalar or a pointer has no layout of its own to check. */
static void scan_alias(Scanner *scanner, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(cursor));
    if (type.kind == CXType_Record)
        scan_marked_struct(scanner, cursor, clang_getCursorType(cursor));
    scan_instances(scanner, type);
    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    CXCursor declaration = clang_getTypeDeclaration(type);
    bool aggregate = type.kind == CXType_Vector || type.kind == CXType_ExtVector ||
                     (type.kind == CXType_Record && is_defined(declaration));
    bool unnamed_enum = type.kind == CXType_Enum && cursor_is_unnamed(declaration);
    const char *name = cursor_qualified_name(cursor);
    /* A trait's typedef picks a type for the code of each side, as Eigen's packets do, and is no data. */
    if (name && strchr(name, '<') && !is_wanted(scanner, cursor))
        return;
    if (aggregate || unnamed_enum || clang_isInvalidDeclaration(cursor) || is_wanted(scanner, cursor))
        add(scanner, unnamed_enum ? ENTITY_ENUM : ENTITY_ALIAS, name, spelling_in_short_steps(name, cursor), cursor);
}

static void scan_part(Scanner *scanner, CXType type)
{
    scan_instances(scanner, type);
    for (type = clang_getCanonicalType(type); type.kind == CXType_ConstantArray;)
        type = clang_getArrayElementType(type);
    CXCursor declaration = clang_getTypeDeclaration(type);
    const char *name = type.kind == CXType_Record && cursor_location(scanner, declaration).system
                           ? instance_name(clang_getUnqualifiedType(type))
                           : NULL;
    if (name && g_hash_table_add(scanner->listed, (void *)intern_format("part %s", name)))
        model_add_entity(scanner->inventory->model, ENTITY_PART, name);
}

static bool declares_type_name(CXCursor cursor)
{
    return cursor_is_record(cursor) || cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_TypedefDecl ||
           cursor.kind == CXCursor_TypeAliasDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_UsingDeclaration || cursor.kind == CXCursor_TypeAliasTemplateDecl;
}

static void note_include(Inventory *inventory, CXCursor directive)
{
    CXFile file = clang_getIncludedFile(directive);
    if (!file) {
        strings_add_once(inventory->missing, cursor_name(directive));
        return;
    }
    const char *opened = take_string(clang_getFileName(file));
    if (!g_path_is_absolute(opened))
        opened = path_join(path_real("."), opened);
    g_autofree char *without_dots = g_canonicalize_filename(opened, NULL);
    if (!g_str_equal(without_dots, path_real(opened)))
        strings_add_once(inventory->linked, opened);
}

/* After `class Tree;` alone, there is nothing to lay out. */
static void note_word(Scanner *scanner, CXCursor cursor)
{
    if (cursor.kind == CXCursor_MacroDefinition && !clang_Cursor_isMacroFunctionLike(cursor))
        g_hash_table_add(scanner->words, (void *)intern_format("#%s", cursor_name(cursor)));
    bool is_only_declared = (cursor_is_record(cursor) || cursor.kind == CXCursor_ClassTemplate) &&
                            !is_defined(cursor) && !cursor_location(scanner, cursor).system;
    bool is_namespace = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_NamespaceAlias;
    if ((declares_type_name(cursor) && !is_only_declared) || is_namespace)
        g_hash_table_add(scanner->words, (void *)cursor_name(cursor));
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Scanner *scanner = data;
    note_word(scanner, cursor);
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_InclusionDirective)
        note_include(scanner->inventory, cursor);
    if (clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Continue;
    if (cursor_location(scanner, cursor).system && !(declares_type_name(cursor) && is_wanted(scanner, cursor)))
        return CXChildVisit_Continue;

    if (cursor_is_record(cursor) || cursor.kind == CXCursor_EnumDecl) {
        scan_tag(scanner, cursor);
        return cursor_is_record(cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl)
        scan_alias(scanner, cursor);
    else if (cursor.kind == CXCursor_TypeAliasTemplateDecl)
        strings_add(scanner->inventory->alias_templates, cursor_qualified_name(cursor), NULL);
    else if (cursor.kind == CXCursor_FieldDecl || cursor.kind == CXCursor_CXXBaseSpecifier)
        scan_part(scanner, clang_getCursorType(cursor));
    else if (cursor.kind == CXCursor_VarDecl)
        scan_variable(scanner, cursor);
    else if (cursor_is_function(cursor) || cursor.kind == CXCursor_FunctionTemplate)
        scan_function(scanner, cursor);
    return CXChildVisit_Continue;
}

typedef struct {
    Inventory *inventory;
    GHashTable *own; /* the macros that the source itself has defined so far */
} MacroOrder;

/* The text that follows a precompiled header defines its own macros again, and would undo a header's redefinition. */
static enum CXChildVisitResult find_redefinition(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    MacroOrder *order = data;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXFile file = NULL;
    CXSourceLocation place = clang_getCursorLocation(cursor);
    clang_getExpansionLocation(place, &file, NULL, NULL, NULL);
    if (clang_Location_isFromMainFile(place))
        g_hash_table_add(order->own, (void *)cursor_name(cursor));
    else if (file && g_hash_table_contains(order->own, cursor_name(cursor)))
        order->inventory->errors = intern_format("a header redefines the macro '%s'", cursor_name(cursor));
    return CXChildVisit_Continue;
}

void scan_declarations(Scanner *scanner)
{
    CXCursor top = clang_getTranslationUnitCursor(scanner->unit);
    clang_visitChildren(top, visit, scanner);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    if (scanner->options->save)
        clang_visitChildren(top, find_redefinition, &(MacroOrder){.inventory = scanner->inventory, .own = own});
}

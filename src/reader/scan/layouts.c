#include "reader/scan/scanner.h"

typedef struct {
    Type *pointer;
    CXType target;
} PendingPointer;

typedef struct {
    Scanner *scanner;
    Type *record;
    CXCursor declaration;
} RecordVisit;

static Type *convert(Scanner *scanner, CXType written);

static uint64_t or_zero(long long number)
{
    return number > 0 ? (uint64_t)number : 0;
}

/* A closure's field has no name, and is located at the first use of what it captures. */
static const char *capture_name(Scanner *scanner, CXCursor field)
{
    CXFile file = NULL;
    unsigned offset = 0;
    size_t size = 0;
    clang_getSpellingLocation(clang_getCursorLocation(field), &file, NULL, NULL, &offset);
    const char *text = file ? clang_getFileContents(scanner->unit, file, &size) : NULL;
    if (!text || offset >= size)
        return NULL;
    enum CXCursorKind use = clang_getCursor(scanner->unit, clang_getCursorLocation(field)).kind;
    if (use == CXCursor_MemberRefExpr || use == CXCursor_CXXThisExpr || text[offset] == '*')
        return intern("this");
    g_autofree char *start = g_strndup(text + offset, MIN(size - offset, 256));
    return text_capture(start, "\\A&?\\s*(\\w+)");
}

static enum CXVisitorResult add_base(CXCursor base, CXClientData data)
{
    RecordVisit *visit = data;
    long long offset = clang_getOffsetOfBase(visit->declaration, base);
    type_add_member(visit->record, (Member){.kind = clang_isVirtualBase(base) ? MEMBER_VIRTUAL_BASE : MEMBER_BASE,
                                            .type = convert(visit->scanner, clang_getCursorType(base)),
                                            .bit_offset = offset >= 0 ? (uint64_t)offset : OFFSET_UNKNOWN,
                                            .location = cursor_location(visit->scanner, base)});
    return CXVisit_Continue;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    RecordVisit *visit = data;
    const char *name = cursor_name(field);
    if (!text_matches(name, "^[^ (]+$"))
        name = visit->record->closure ? capture_name(visit->scanner, field) : NULL;
    if (name || !clang_Cursor_isBitField(field))
        type_add_member(visit->record, (Member){.name = name,
                                                .type = convert(visit->scanner, clang_getCursorType(field)),
                                                .bit_offset = or_zero(clang_Cursor_getOffsetOfField(field)),
                                                .bit_size = or_zero(clang_getFieldDeclBitWidth(field)),
                                                .location = cursor_location(visit->scanner, field)});
    return CXVisit_Continue;
}

static enum CXVisitorResult stop_at_virtual(CXCursor cursor, CXClientData found)
{
    *(bool *)found = clang_CXXMethod_isVirtual(cursor) || clang_isVirtualBase(cursor);
    return *(bool *)found ? CXVisit_Break : CXVisit_Continue;
}

/* libclang does not list a table pointer. A class has its own unless a base at its start has one. */
static void add_table_pointer(Scanner *scanner, Type *record, CXType canonical)
{
    bool dynamic = false;
    clang_visitCXXMethods(canonical, stop_at_virtual, &dynamic);
    if (!dynamic)
        clang_visitCXXBaseClasses(canonical, stop_at_virtual, &dynamic);
    FOR_EACH_VALUE (const Member, base, record->members)
        dynamic &= base->bit_offset != 0 || type_is_empty(base->type);
    if (!dynamic)
        return;
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(scanner->unit);
    Type *pointer = model_add_type(scanner->inventory->model, TYPE_POINTER);
    pointer->size = pointer->align = or_zero(clang_TargetInfo_getPointerWidth(target)) / 8;
    pointer->target = model_add_type(scanner->inventory->model, TYPE_OPAQUE);
    clang_TargetInfo_dispose(target);
    type_add_member(record, (Member){.kind = MEMBER_VTABLE, .type = pointer});
}

static void read_record(Scanner *scanner, Type *type, CXType canonical)
{
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    type->location = cursor_location(scanner, declaration);
    type->closure = cursor_is_closure(declaration);
    if (type->closure || cursor_is_unnamed(declaration))
        type->name = NULL;
    if (clang_Type_getSizeOf(canonical) < 0)
        return;
    type->kind = declaration.kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT;
    RecordVisit visit = {scanner, type, declaration};
    clang_visitCXXBaseClasses(canonical, add_base, &visit);
    add_table_pointer(scanner, type, canonical);
    clang_Type_visitFields(canonical, add_field, &visit);
}

static Encoding encoding_of(enum CXTypeKind kind)
{
    if (kind >= CXType_Bool && kind <= CXType_UInt128)
        return ENCODING_UNSIGNED;
    if (kind >= CXType_Char_S && kind <= CXType_Int128)
        return ENCODING_SIGNED;
    bool real = (kind >= CXType_Float && kind <= CXType_LongDouble) ||
                (kind >= CXType_Float128 && kind <= CXType_Float16) || kind == CXType_BFloat16;
    return real ? ENCODING_FLOAT : ENCODING_RAW;
}

static void read_pointer(Scanner *scanner, Type *type, CXType canonical)
{
    type->kind = canonical.kind == CXType_Pointer ? TYPE_POINTER : TYPE_REFERENCE;
    type->name = NULL;
    if (type->kind == TYPE_REFERENCE) {
        /* sizeof gives the referent's size. */
        CXTargetInfo target = clang_getTranslationUnitTargetInfo(scanner->unit);
        type->size = type->align = or_zero(clang_TargetInfo_getPointerWidth(target)) / 8;
        clang_TargetInfo_dispose(target);
    }
    PendingPointer pointee = {type, type_pointee(canonical)};
    g_array_append_val(scanner->pointees, pointee);
}

/* A library's enum may have hundreds of enumerators, and is not the project's to mend. */
static void read_enum(Scanner *scanner, Type *type, CXCursor declaration)
{
    type->kind = TYPE_ENUM;
    type->encoding = ENCODING_UNSIGNED;
    type->location = cursor_location(scanner, declaration);
    if (type->location.system)
        return;
    bool is_unsigned =
        encoding_of(clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)).kind) == ENCODING_UNSIGNED;
    g_autoptr(GArray) children = cursor_children(declaration);
    FOR_EACH_VALUE (const CXCursor, child, children)
        if (child->kind == CXCursor_EnumConstantDecl)
            type_add_enumerator(type, cursor_name(*child),
                                is_unsigned ? (int64_t)clang_getEnumConstantDeclUnsignedValue(*child)
                                            : clang_getEnumConstantDeclValue(*child));
}

static void read_type(Scanner *scanner, Type *type, CXType canonical, CXType written)
{
    switch (canonical.kind) {
    case CXType_Record:
        read_record(scanner, type, canonical);
        break;
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        read_pointer(scanner, type, canonical);
        break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_Vector:
    case CXType_ExtVector:
    case CXType_Complex: {
        bool array = clang_getArrayElementType(canonical).kind != CXType_Invalid;
        CXType element = clang_getElementType(written);
        type->kind = array ? TYPE_ARRAY : TYPE_VECTOR;
        type->name = NULL;
        type->count = canonical.kind == CXType_Complex ? 2 : or_zero(clang_getNumElements(canonical));
        type->target = convert(scanner, element.kind != CXType_Invalid ? element : clang_getElementType(canonical));
        break;
    }
    case CXType_Enum:
        read_enum(scanner, type, clang_getTypeDeclaration(canonical));
        break;
    case CXType_Void:
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        type->size = 0;
        break;
    default:
        type->kind = type->size ? TYPE_SCALAR : TYPE_OPAQUE;
        type->encoding = encoding_of(canonical.kind);
    }
}

static Type *convert(Scanner *scanner, CXType written)
{
    if (written.kind == CXType_Elaborated)
        written = clang_Type_getNamedType(written);
    bool alias = written.kind == CXType_Typedef;
    CXType canonical = clang_getUnqualifiedType(clang_getCanonicalType(written));
    void *identity = alias ? written.data[0] : canonical.data[0];
    Type *type = g_hash_table_lookup(scanner->layouts, identity);
    if (type)
        return type;
    type = model_add_type(scanner->inventory->model, TYPE_OPAQUE);
    g_hash_table_insert(scanner->layouts, identity, type);
    if (alias) {
        CXCursor declaration = clang_getTypeDeclaration(written);
        type->name = cursor_qualified_name(declaration);
        type->location = cursor_location(scanner, declaration);
        /* After an error, libclang takes a type that it does not know for `int`. */
        type->target = clang_isInvalidDeclaration(declaration)
                           ? model_add_type(scanner->inventory->model, TYPE_OPAQUE)
                           : convert(scanner, clang_getTypedefDeclUnderlyingType(declaration));
        type->size = type->target->size;
        type->align = type_resolve(type->target)->kind == TYPE_REFERENCE ? 0 : or_zero(clang_Type_getAlignOf(written));
        type->kind = TYPE_TYPEDEF;
        return type;
    }
    g_autoptr(GString) name = g_string_new(take_string(clang_getTypeSpelling(canonical)));
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    type->name = intern(name->str);
    type->location.system = true;
    if (canonical.kind != CXType_Invalid) {
        type->size = or_zero(clang_Type_getSizeOf(canonical));
        type->align = or_zero(clang_Type_getAlignOf(canonical));
        read_type(scanner, type, canonical, written);
    }
    return type;
}

Type *scan_layout(Scanner *scanner, CXType written)
{
    if (!scanner->pointees)
        scanner->pointees = g_array_new(false, false, sizeof(PendingPointer));
    Type *type = convert(scanner, written);
    while (scanner->pointees->len) {
        PendingPointer pointee = g_array_index(scanner->pointees, PendingPointer, scanner->pointees->len - 1);
        g_array_set_size(scanner->pointees, scanner->pointees->len - 1);
        /* No shader follows a host's pointer. */
        pointee.pointer->target = scanner->options->structs ? model_add_type(scanner->inventory->model, TYPE_OPAQUE)
                                                            : convert(scanner, pointee.target);
    }
    return type;
}

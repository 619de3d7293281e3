/* Untyped launches: arrays of pointers to arguments, and structs that serve as an argument buffer. */
#include "reader/scan/scanner.h"

#include "base/source.h"

#define MARK "(?://|/\\*)\\s*kabicheck:\\s*launch\\b[ \\t]*(.*?)\\s*(?:\\*/|$)"
#define VOID_POINTER "(?:const )?void \\*(?:const)?"

enum { MOST_ARGUMENTS = 4096 };

bool launches_need_bodies(const char *path)
{
    const Source *source = source_get(path);
    return source && (text_matches(source->code, "\\bvoid\\s*\\*\\s*(const\\s+)?(\\w+\\s*\\[|>|,\\s*\\d+\\s*>)") ||
                      text_matches(source->text, MARK));
}

/* The line of the launch comment on a declaration's first line or among the comments right above it, or 0. */
static unsigned find_mark(Scanner *scanner, CXCursor declaration)
{
    const Source *source = source_get(cursor_location(scanner, declaration).file);
    unsigned first = 0;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(declaration)), NULL, &first, NULL, NULL);
    for (unsigned line = first; source && line > 0; line--) {
        if (line < first && text_matches(source_code_line(source, line), "\\S"))
            break;
        const char *text = source_line(source, line);
        if (strstr(text, "kabicheck") && text_matches(text, MARK))
            return line;
    }
    return 0;
}

static const char *mark_key(const char *file, unsigned line)
{
    return intern_format("mark %s:%u", file, line);
}

static Entity *add_launch(Scanner *scanner, EntityKind kind, CXCursor declaration, unsigned mark)
{
    Entity *launch = model_add_entity(scanner->inventory->model, kind, cursor_name(declaration));
    launch->location = cursor_location(scanner, declaration);
    launch->kernels = g_ptr_array_new();
    launch->marked = mark != 0;
    if (mark) {
        g_hash_table_add(scanner->listed, (void *)mark_key(launch->location.file, mark));
        text_capture_all(source_line(source_get(launch->location.file), mark), MARK, launch->kernels);
    }
    return launch;
}

void scan_marked_struct(Scanner *scanner, CXCursor declaration, CXType type)
{
    unsigned mark = find_mark(scanner, declaration);
    if (mark && !g_hash_table_contains(scanner->listed, mark_key(cursor_location(scanner, declaration).file, mark)))
        add_launch(scanner, ENTITY_BUFFER, declaration, mark)->type = scan_layout(scanner, type);
}

/* One array, as far as it has been followed. */
typedef struct {
    CXCursor variable;
    GArray *elements; /* CXCursor; a null cursor where nothing was stored */
    const char *problem;
} Array;

typedef struct {
    Scanner *scanner;
    GArray *arrays; /* Array */
    GPtrArray *literals;
} Search;

static bool is_argument_array(CXCursor variable)
{
    const char *type = take_string(clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorType(variable))));
    return text_matches(type, "^(const )?(" VOID_POINTER " ?\\[\\w*\\]|std::(vector|array)<" VOID_POINTER "[,>].*)$");
}

static enum CXChildVisitResult find_list(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData found)
{
    if (cursor.kind != CXCursor_InitListExpr)
        return CXChildVisit_Recurse;
    /* std::array's list may be in a second pair of braces. */
    CXCursor inner = cursor_last_child(cursor);
    *(CXCursor *)found = inner.kind == CXCursor_InitListExpr ? inner : cursor;
    return CXChildVisit_Break;
}

static void add_array(Search *search, CXCursor variable)
{
    CXCursor list = clang_getNullCursor();
    clang_visitChildren(variable, find_list, &list);
    Array array = {variable,
                   clang_Cursor_isNull(list) ? g_array_new(false, false, sizeof(CXCursor)) : cursor_children(list),
                   NULL};
    g_array_append_val(search->arrays, array);
}

static Array *array_named_by(const Search *search, CXCursor expression)
{
    expression = cursor_without_casts(expression);
    FOR_EACH_VALUE (Array, array, search->arrays)
        if (expression.kind == CXCursor_DeclRefExpr &&
            clang_equalCursors(clang_getCursorReferenced(expression), array->variable))
            return array;
    return NULL;
}

static void store(Array *array, long long index, CXCursor value)
{
    CXCursor nothing = clang_getNullCursor();
    if (index < 0 || index >= MOST_ARGUMENTS) {
        array->problem = "an element is stored at an index that is not a constant";
        return;
    }
    while (array->elements->len <= index)
        g_array_append_val(array->elements, nothing);
    CXCursor *element = &g_array_index(array->elements, CXCursor, index);
    if (!clang_Cursor_isNull(*element) && cursor_constant(*element) != 0 &&
        !clang_equalTypes(clang_getCursorType(cursor_without_casts(*element)),
                          clang_getCursorType(cursor_without_casts(value))))
        array->problem = "an element is stored twice, with different types";
    *element = value;
}

/* args[2] = &count */
static void follow_assignment(Search *search, CXCursor assignment)
{
    g_autoptr(GArray) sides = cursor_children(assignment);
    g_autoptr(GArray) parts = cursor_children(cursor_without_casts(g_array_index(sides, CXCursor, 0)));
    Array *array = parts->len >= 2 ? array_named_by(search, g_array_index(parts, CXCursor, 0)) : NULL;
    if (array)
        store(array, cursor_constant(g_array_index(parts, CXCursor, parts->len - 1)), cursor_last_child(assignment));
}

static enum CXChildVisitResult search_body(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Search *search = data;
    if (cursor.kind == CXCursor_VarDecl && is_argument_array(cursor)) {
        add_array(search, cursor);
    } else if (cursor_is_record(cursor) && clang_isCursorDefinition(cursor)) {
        scan_marked_struct(search->scanner, cursor, clang_getCursorType(cursor));
    } else if (cursor.kind == CXCursor_StringLiteral) {
        const char *name = text_capture(cursor_name(cursor), "^\"([A-Za-z_][\\w:<>, ]*)\"$");
        if (name)
            strings_add_once(search->literals, name);
    } else if (clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign) {
        follow_assignment(search, cursor);
    } else if (cursor.kind == CXCursor_MemberRefExpr && text_matches(cursor_name(cursor), "push_|emplace|insert")) {
        Array *array = array_named_by(search, cursor_last_child(cursor));
        if (array)
            array->problem = "it grows at run time";
    }
    return CXChildVisit_Recurse;
}

/* What an element points to, or an invalid type. */
static CXType argument_type(CXCursor element)
{
    CXType type = clang_getCursorType(cursor_without_casts(element));
    if (clang_getArrayElementType(clang_getCanonicalType(type)).kind != CXType_Invalid)
        return type;
    CXType pointee = clang_getPointeeType(type.kind == CXType_Pointer ? type : clang_getCanonicalType(type));
    return clang_Type_getSizeOf(pointee) < 0 || clang_getCanonicalType(pointee).kind == CXType_Void ? (CXType){0}
                                                                                                    : pointee;
}

static const char *argument_name(CXCursor element)
{
    element = cursor_without_casts(element);
    const char *name = cursor_name(
        element.kind == CXCursor_UnaryOperator ? cursor_without_casts(cursor_last_child(element)) : element);
    return *name ? name : NULL;
}

static void describe_arguments(Scanner *scanner, Entity *launch, const Array *array)
{
    const CXCursor *elements = (const CXCursor *)(void *)array->elements->data;
    unsigned count = array->elements->len;
    while (count && !clang_Cursor_isNull(elements[count - 1]) && cursor_constant(elements[count - 1]) == 0)
        count--;
    /* { HIP_LAUNCH_PARAM_BUFFER_POINTER, &buffer, ... }: the first is 1, also in CUDA. */
    if (count > 1 && cursor_constant(elements[0]) == 1 &&
        clang_getCanonicalType(argument_type(elements[1])).kind == CXType_Record) {
        launch->kind = ENTITY_BUFFER;
        launch->type = scan_layout(scanner, argument_type(elements[1]));
        return;
    }
    Type *arguments = model_add_type(scanner->inventory->model, TYPE_STRUCT);
    for (unsigned i = 0; i < count; i++) {
        CXType type = clang_Cursor_isNull(elements[i]) ? (CXType){0} : argument_type(elements[i]);
        if (type.kind == CXType_Invalid) {
            launch->problem = intern_format("element %u does not point to something of a known type", i + 1);
            return;
        }
        type_add_member(arguments, (Member){.name = argument_name(elements[i]),
                                            .type = scan_layout(scanner, type),
                                            .location = cursor_location(scanner, elements[i])});
    }
    type_pack_in_order(arguments);
    launch->type = count ? arguments : NULL;
    launch->problem = count ? NULL : intern("it is not filled where it is declared");
}

void scan_argument_arrays(Scanner *scanner, CXCursor scope)
{
    g_autoptr(GArray) arrays = g_array_new(false, false, sizeof(Array));
    g_autoptr(GPtrArray) literals = g_ptr_array_new();
    Search search = {scanner, arrays, literals};
    if (scope.kind == CXCursor_VarDecl && is_argument_array(scope))
        add_array(&search, scope);
    clang_visitChildren(scope, search_body, &search);
    FOR_EACH_VALUE (Array, array, arrays) {
        unsigned mark = find_mark(scanner, array->variable);
        if (mark || array->elements->len || array->problem) {
            Entity *launch = add_launch(scanner, ENTITY_ARGUMENTS, array->variable, mark);
            if (!mark && arrays->len == 1)
                strings_extend(launch->kernels, literals);
            launch->problem = intern(array->problem);
            if (!array->problem)
                describe_arguments(scanner, launch, array);
        }
        g_array_unref(array->elements);
    }
}

static bool is_skipped(Scanner *scanner, const char *path, unsigned line)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(scanner->unit, clang_getFile(scanner->unit, path));
    bool found = false;
    for (unsigned i = 0; i < skipped->count && !found; i++) {
        unsigned first = 0, last = 0;
        clang_getExpansionLocation(clang_getRangeStart(skipped->ranges[i]), NULL, &first, NULL, NULL);
        clang_getExpansionLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, &last, NULL, NULL);
        found = first <= line && line <= last;
    }
    clang_disposeSourceRangeList(skipped);
    return found;
}

void scan_stray_marks(Scanner *scanner)
{
    FOR_EACH (const char, path, scanner->inventory->own) {
        const Source *source = source_get(path);
        if (!source || !strstr(source->text, "kabicheck:"))
            continue;
        for (unsigned line = 1; line <= source_line_count(source); line++) {
            const char *kernel = text_capture(source_line(source, line), MARK);
            if (!kernel || strstr(source_code_line(source, line), "kabicheck:") ||
                g_hash_table_contains(scanner->listed, mark_key(path, line)) || is_skipped(scanner, path, line))
                continue;
            Entity *launch = model_add_entity(scanner->inventory->model, ENTITY_ARGUMENTS, "launch comment");
            launch->location = (Location){.file = path, .line = line, .column = 1};
            launch->kernels = g_ptr_array_new();
            strings_add(launch->kernels, kernel, NULL);
            launch->marked = true;
            launch->problem = intern("neither a struct nor an array of 'void *' is declared below the comment");
        }
    }
}

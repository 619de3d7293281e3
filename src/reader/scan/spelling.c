/* libclang prints a specialization with its arguments as they were written:
 *
 *     namespace n { typedef signed char byte; template <> struct Box<byte> {}; }      is      n::Box<byte>
 *
 * That is a good name, but outside the namespace it means nothing, or another type. A harness needs n::Box<signed
 * char>. */
#include "reader/scan/scanner.h"

static const char *printed(CXType type)
{
    g_autoptr(GString) name = g_string_new(take_string(clang_getTypeSpelling(clang_getCanonicalType(type))));
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    return intern(name->str);
}

bool cursor_is_specialization(CXCursor record)
{
    CXCursor template = clang_getSpecializedCursorTemplate(record);
    CXSourceLocation place = clang_getCursorLocation(record);
    return cursor_is_record(record) && clang_Cursor_getNumTemplateArguments(record) > 0 &&
           !clang_equalLocations(place, clang_getCursorLocation(template)) &&
           !clang_equalLocations(place, clang_getCursorLocation(clang_getCursorDefinition(template)));
}

/* "(n::Color)" if the template's Nth parameter is an enum, which takes no plain number. */
static const char *cast_for(CXCursor record, unsigned index)
{
    CXCursor template = clang_getSpecializedCursorTemplate(record);
    if (template.kind == CXCursor_ClassTemplatePartialSpecialization)
        template = clang_getSpecializedCursorTemplate(template);
    g_autoptr(GArray) parameters = cursor_children(template);
    if (index >= parameters->len)
        return "";
    CXType type = clang_getCanonicalType(clang_getCursorType(g_array_index(parameters, CXCursor, index)));
    return type.kind == CXType_Enum ? intern_format("(%s)", printed(type)) : "";
}

/* NULL unless each is a type or a number. */
static const char *arguments_of(CXCursor record, CXType type)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (unsigned i = 0; (int)i < clang_Type_getNumTemplateArguments(type); i++) {
        CXType argument = clang_Type_getTemplateArgumentAsType(type, i);
        if (argument.kind != CXType_Invalid)
            strings_add(arguments, printed(argument), NULL);
        else if (clang_Cursor_getTemplateArgumentKind(record, i) == CXTemplateArgumentKind_Integral)
            strings_add(arguments,
                        intern_format("%s%lld", cast_for(record, i), clang_Cursor_getTemplateArgumentValue(record, i)),
                        NULL);
        else
            return NULL;
    }
    return strings_join(arguments, ", ");
}

/* "a::B<int>::C" for "a::B<int>::C<x, D<y>>". */
static const char *without_arguments(const char *name)
{
    return text_capture(name, "\\A(.*?)(<(?:[^<>]++|(?2))*+>)\\z");
}

/* Each step brings in the arguments' names as they are printed, which the later steps mend in turn. */
static void respell(GString *spelling, CXType type)
{
    if (type.kind == CXType_Invalid || !strchr(printed(type), '<'))
        return;
    CXCursor declaration = clang_getTypeDeclaration(type_innermost(type));
    type = clang_getCanonicalType(clang_getCursorType(declaration));
    const char *arguments = cursor_is_specialization(declaration) ? arguments_of(declaration, type) : NULL;
    const char *template = arguments ? without_arguments(printed(type)) : NULL;
    if (template)
        g_string_replace(spelling, printed(type), intern_format("%s<%s>", template, arguments), 0);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        respell(spelling, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (cursor_is_record(scope))
        respell(spelling, clang_getCursorType(scope));
}

const char *spelling_at_file_scope(const char *name, CXType type)
{
    if (!name || !strchr(name, '<'))
        return name;
    g_autoptr(GString) spelling = g_string_new(name);
    respell(spelling, type);
    return intern(spelling->str);
}

/* clang 22 takes twice as long for each class in a qualified name, and starts afresh at a decltype. */
enum { MOST_CLASSES_IN_A_ROW = 8 };

const char *spelling_in_short_steps(const char *name, CXCursor declaration)
{
    unsigned classes = 0;
    for (CXCursor scope = clang_getCursorSemanticParent(declaration); cursor_is_record(scope);
         scope = clang_getCursorSemanticParent(scope))
        classes++;
    if (!name || classes < MOST_CLASSES_IN_A_ROW)
        return name;
    /* From the end, so that the namespaces at its start need not be told from classes. */
    g_autoptr(GString) spelling = g_string_new(name);
    unsigned passed = 0, steps = 0;
    int depth = 0;
    for (size_t i = spelling->len; i-- > 1 && passed < classes;) {
        depth += (name[i] == '>') - (name[i] == '<');
        if (depth || name[i] != ':' || name[i - 1] != ':' || ++passed % MOST_CLASSES_IN_A_ROW)
            continue;
        g_string_insert(spelling, (gssize)i - 1, " (*)())0)())");
        steps++;
    }
    while (steps--)
        g_string_prepend(spelling, "decltype(((");
    return intern(spelling->str);
}

/* What the runtimes' functions, and above all OpenCL's C++ bindings, take from the types of their arguments. */
#include "reader/flow/translator.h"

#include "model/runtime/kernels.h"

/* libclang crashes if it is asked to take the qualifiers off a type that is not valid. */
bool are_same_type(CXType a, CXType b)
{
    if (a.kind == CXType_Invalid || b.kind == CXType_Invalid)
        return false;
    return clang_equalTypes(clang_getUnqualifiedType(clang_getCanonicalType(a)),
                            clang_getUnqualifiedType(clang_getCanonicalType(b)));
}

static CXType without_reference(CXType type)
{
    return type_is_reference(type) ? type_pointee(type) : type;
}

static const char *declared_name(CXType type)
{
    return cursor_name(clang_getTypeDeclaration(clang_getCanonicalType(type)));
}

static CXType template_argument(CXType type)
{
    return clang_Type_getTemplateArgumentAsType(clang_getCanonicalType(type), 0);
}

bool type_is_text(CXType type)
{
    type = clang_getCanonicalType(without_reference(type));
    CXType element = type.kind == CXType_Pointer ? type_pointee(type) : clang_getArrayElementType(type);
    if (element.kind == CXType_Char_S || element.kind == CXType_Char_U)
        return true;
    return type.kind == CXType_Record && g_str_has_prefix(declared_name(type), "basic_string");
}

static bool is_list_of_texts(CXType type)
{
    if (type.kind != CXType_Record || !g_str_equal(declared_name(type), "vector"))
        return false;
    CXType element = template_argument(type);
    return type_is_text(g_str_equal(declared_name(element), "pair") ? template_argument(element) : element);
}

unsigned traits_of_type(CXType type)
{
    static const char *const kernels[] = {"_cl_kernel", "CUfunc_st", "CUkern_st", "ihipModuleSymbol_t", NULL};
    type = clang_getCanonicalType(without_reference(type));
    if (type.kind == CXType_Record && text_matches(declared_name(type), "\\Abasic_(o|o?string)stream\\z"))
        return TRAIT_STREAM;
    if (type_is_text(type) || is_list_of_texts(type))
        return TRAIT_TEXT_ARGUMENT;
    if (type.kind == CXType_Char_S || type.kind == CXType_Char_U)
        return TRAIT_CHARACTER;
    CXType record = type.kind == CXType_Pointer ? type_pointee(type) : type;
    if (record.kind != CXType_Record)
        return 0;
    if (g_strv_contains(kernels, declared_name(record)))
        return TRAIT_KERNEL_HANDLE;
    return g_str_equal(declared_name(record), "_cl_mem") || g_str_equal(declared_name(type), "Buffer")
               ? TRAIT_BUFFER_HANDLE
               : 0;
}

static enum CXVisitorResult find_shared_memory(CXCursor method, CXClientData found)
{
    *(bool *)found |= g_str_equal(cursor_name(method), "setSVMPointers");
    return CXVisit_Continue;
}

/* From OpenCL 2.0 on, the bindings take any pointer for one to shared virtual memory, and so a cl_mem too. */
static bool has_shared_memory(CXCursor method)
{
    bool found = false;
    clang_visitCXXMethods(clang_getCursorType(clang_getCursorSemanticParent(method)), find_shared_memory, &found);
    return found;
}

static CXCursor argument_of(const Node *node, CXCursor call, unsigned child)
{
    return clang_Cursor_getArgument(call, (unsigned)clang_Cursor_getNumArguments(call) - (node_count(node) - child));
}

static CXType parameter_of(const Node *node, CXCursor function, unsigned child)
{
    return clang_getArgType(canonical_type_of(function), child - (node->traits & TRAIT_METHOD ? 1 : 0));
}

/* An argument's size is that of its type. */
static void add_value_types(Translator *translator, Node *node, CXCursor call, CXCursor function, unsigned first)
{
    for (unsigned i = first; i < node_count(node); i++) {
        CXCursor argument = argument_of(node, call, i);
        CXType type = clang_getCursorType(expression_core(argument));
        CXType declared = without_reference(parameter_of(node, function, i));
        if (!are_same_type(type, declared))
            type = declared;
        node->children->pdata[i] = with_type(translator, node_child(node, i), argument, type);
        if (clang_getCanonicalType(type).kind == CXType_Pointer && (node->traits & TRAIT_METHOD) &&
            has_shared_memory(function))
            node_child(node, i)->traits |= TRAIT_SHARED_POINTER;
    }
}

/* cl::Buffer(context, v.begin(), v.end(), true) and cl::copy(queue, buffer, v.begin(), v.end()) */
static void add_iterator_type(Translator *translator, Node *node, CXCursor call, CXCursor function)
{
    for (unsigned i = 0; i + 1 < node_count(node) && !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function));
         i++) {
        CXType type = parameter_of(node, function, i);
        if (!are_same_type(type, parameter_of(node, function, i + 1)))
            continue;
        if (type.kind != CXType_Pointer)
            type = clang_getCanonicalType(template_argument(type));
        if (type.kind == CXType_Pointer)
            node->children->pdata[i] =
                with_type(translator, node_child(node, i), argument_of(node, call, i), type_pointee(type));
        return;
    }
}

/* KernelFunctor<A, B> has an operator that takes a status after its A and B. */
static void drop_status(Node *node, CXCursor function)
{
    int last = clang_Cursor_getNumArguments(function) - 1;
    if (g_str_equal(cursor_name(clang_Cursor_getArgument(function, (unsigned)last)), "error"))
        g_ptr_array_remove_index(node->children, node_count(node) - 1);
}

void add_runtime_types(Translator *translator, Node *node, CXCursor call, CXCursor function)
{
    const RuntimeFunction *row = runtime_function(API_KERNELS, node->text);
    if (!row)
        return;
    node->traits |= translator->is_for_opencl_3_1 ? TRAIT_OPENCL_3_1 : 0;
    translator->holds_programs |= row->action == ACTION_CREATE_PROGRAM;
    if (row->action == ACTION_SET_VALUE || row->action == ACTION_LAUNCH_VALUES ||
        (row->action == ACTION_SET_BYTES && !row->size))
        add_value_types(translator, node, call, function, (unsigned)row->value - 1);
    if (row->action == ACTION_LAUNCH_VALUES)
        drop_status(node, function);
    if ((row->action == ACTION_CREATE_BUFFER || row->action == ACTION_COPY_BUFFER) && !row->value)
        add_iterator_type(translator, node, call, function);
}

/* Calls, of the project's functions, of the runtimes' and of the C and C++ libraries'. */
#include "reader/flow/translator.h"

#include "model/runtime.h"

const char *library_name(CXCursor function)
{
    const char *name = text_capture(cursor_name(function), "\\A(operator.*|[^<]*)"), *space = NULL;
    CXCursor owner = clang_getCursorSemanticParent(function);
    if (function.kind == CXCursor_ConversionFunction)
        name = "get";
    if (cursor_is_record(owner))
        name = intern_format("%s::%s", cursor_name(owner), name);
    for (; clang_isDeclaration(owner.kind); owner = clang_getCursorSemanticParent(owner))
        if (owner.kind == CXCursor_Namespace)
            space = cursor_name(owner);
    if (!space)
        return intern(name);
    return intern_format("%s::%s", g_str_equal(space, "__gnu_cxx") ? "std" : space, name);
}

static bool is_pointer_to_pointers(CXType type)
{
    const char *spelling = take_string(clang_getTypeSpelling(clang_getCanonicalType(type)));
    return text_matches(spelling, "\\A(const )?void \\*(const )?\\*(const)?\\z");
}

static Node *translate_argument(Translator *translator, CXCursor argument, CXType parameter)
{
    if (parameter.kind == CXType_Invalid)
        parameter = clang_getCursorType(argument);
    Node *node = translate_as(translator, argument, parameter);
    CXType target = type_pointee(clang_getCanonicalType(parameter));
    /* Nothing that is followed lies behind a handle such as a VkDevice. */
    bool is_opaque = target.kind == CXType_Record && clang_Type_getSizeOf(target) == CXTypeLayoutError_Incomplete;
    if (target.kind == CXType_Invalid || clang_isConstQualifiedType(target) || is_opaque)
        node->traits |= TRAIT_READ_ONLY;
    if (target.kind == CXType_Pointer && is_pointer_to_pointers(parameter))
        node->traits |= TRAIT_POINTERS;
    node->traits |= traits_of_type(parameter);
    return node;
}

static CXType parameter_type(CXCursor function, unsigned index)
{
    return clang_getArgType(canonical_type_of(function), index);
}

/* The C++ libraries take most things by reference, and only read them. */
static Node *translate_library_argument(Translator *translator, CXCursor argument, CXType parameter)
{
    if (type_is_reference(parameter))
        parameter = type_pointee(parameter);
    if (type_is_array(parameter) && expression_core(argument).kind != CXCursor_StringLiteral)
        return wrap(translator, NODE_DECAY, translate_expression(translator, argument));
    return translate_argument(translator, argument, parameter);
}

typedef struct {
    unsigned arguments;
    CXCursor found;
} Overload;

static enum CXVisitorResult find_constructor(CXCursor method, CXClientData data)
{
    Overload *overload = data;
    if (method.kind != CXCursor_Constructor || clang_CXXConstructor_isCopyConstructor(method) ||
        clang_CXXConstructor_isMoveConstructor(method))
        return CXVisit_Continue;
    int count = clang_Cursor_getNumArguments(method);
    if (count >= (int)overload->arguments &&
        (clang_Cursor_isNull(overload->found) || count < clang_Cursor_getNumArguments(overload->found)))
        overload->found = method;
    return CXVisit_Continue;
}

static Node *new_call(Translator *translator, CXCursor call, CXCursor function)
{
    Node *node = new_node(translator, NODE_CALL);
    node->key = queue_function(translator, function);
    node->text = node->key ? cursor_name(function) : library_name(function);
    node->location = written_location(translator, call);
    if (function.kind == CXCursor_Constructor)
        node->traits |= TRAIT_CONSTRUCTOR;
    if (node->key && type_is_text(clang_getCursorResultType(function)))
        node->traits |= TRAIT_GIVES_TEXT;
    account_for_call(translator, node->location, node->text);
    return node;
}

static void add_arguments(Translator *translator, Node *node, CXCursor call, CXCursor function, unsigned first)
{
    bool is_library = !node->key && strstr(node->text, "::");
    /* The object of an operator is among its parameters only if that is no method. */
    unsigned objects = function.kind == CXCursor_FunctionDecl ? 0 : first;
    for (unsigned i = first; (int)i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        CXCursor usual = clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(function, i - objects));
        g_autoptr(GArray) parts = cursor_children(argument);
        /* An argument that is left out has no children, and its parameter has the value. */
        if (argument.kind == CXCursor_UnexposedExpr && !parts->len && !clang_Cursor_isNull(usual))
            argument = usual;
        CXType type = parameter_type(function, i - objects);
        node_add(node, is_library ? translate_library_argument(translator, argument, type)
                                  : translate_argument(translator, argument, type));
        /* What `...` takes has lost its type, as a `void *` has. */
        if (type.kind == CXType_Invalid && node->key && !type_is_text(clang_getCursorType(argument)))
            node->children->pdata[node_count(node) - 1] = without_type(translator, node_last(node), argument);
        /* printf("%s", name) leaves the name as it is. */
        if (type.kind == CXType_Invalid && type_is_text(clang_getCursorType(argument)) && !strstr(node->text, "scan"))
            node_last(node)->traits |= TRAIT_READ_ONLY;
    }
}

static bool makes_pair(CXCursor call, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
    return clang_Cursor_getNumArguments(call) == 2 && g_str_equal(cursor_name(declaration), "pair");
}

/* Its constructors are templates, which do not show what a pointer is converted to. */
static Node *translate_pair(Translator *translator, CXCursor call, CXType type)
{
    static const char *const members[] = {"first", "second"};
    Node *list = new_node(translator, NODE_LIST);
    for (unsigned i = 0; i < G_N_ELEMENTS(members); i++) {
        CXType member = clang_Type_getTemplateArgumentAsType(clang_getCanonicalType(type), i);
        node_add(list,
                 wrap(translator, NODE_ITEM, translate_as(translator, clang_Cursor_getArgument(call, i), member)));
        node_last(list)->text = intern(members[i]);
    }
    return list;
}

/* What make_unique<T>(...) and emplace_back(...) make of their arguments. */
static Node *translate_construction(Translator *translator, CXCursor call, CXType type)
{
    if (makes_pair(call, type))
        return translate_pair(translator, call, type);
    Overload overload = {(unsigned)clang_Cursor_getNumArguments(call), clang_getNullCursor()};
    CXCursor first = clang_Cursor_getArgument(call, 0);
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Record && (overload.arguments != 1 || !are_same_type(clang_getCursorType(first), type)))
        clang_visitCXXMethods(type, find_constructor, &overload);
    if (clang_Cursor_isNull(overload.found))
        return overload.arguments == 1 ? translate_as(translator, first, type) : new_node(translator, NODE_UNKNOWN);
    Node *node = new_call(translator, call, overload.found);
    add_arguments(translator, node, call, overload.found, 0);
    return node;
}

Node *translate_braced_construction(Translator *translator, CXCursor list, const GArray *values, CXType type)
{
    Overload overload = {.arguments = values->len, .found = clang_getNullCursor()};
    if (values->len && type.kind == CXType_Record)
        clang_visitCXXMethods(type, find_constructor, &overload);
    if (clang_Cursor_isNull(overload.found) || !queue_function(translator, overload.found))
        return NULL;
    Node *node = new_call(translator, list, overload.found);
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(overload.found); i++) {
        CXCursor usual = clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(overload.found, i));
        if (i < values->len || !clang_Cursor_isNull(usual))
            node_add(node, translate_argument(translator, i < values->len ? cursor_at(values, i) : usual,
                                              parameter_type(overload.found, i)));
    }
    return node;
}

static void note_runtime_call(Translator *translator, Node *node, CXCursor call, CXCursor function)
{
    /* setArg(index, size, pointer) is clSetKernelArg. */
    if (g_str_equal(node->text, "cl::Kernel::setArg") && node_count(node) == 4)
        node->text = intern("clSetKernelArg");
    if (!runtime_has_function(node->text))
        return;
    account_for(translator, node->location);
    /* A macro that is given the call may begin on an earlier line. */
    account_for(translator, cursor_location(translator->scanner, call));
    add_runtime_types(translator, node, call, function);
    if (!node->type)
        node->type = copied_as_written(translator, node, call);
}

/* A runtime that is loaded while the program runs is called through pointers that have its functions' names, such as
 * "glad_glBufferData" and "clSetKernelArg_ptr". Any other name stays as it is. */
static const char *function_behind(const char *pointer)
{
    const char *stem = text_capture(pointer, "\\A(.*?)(?:_[a-z]*)?\\z");
    for (const char *end = stem; end && *end; end++)
        if (runtime_has_function(end))
            return intern(end);
    /* A loader's table may leave the prefix out, as in procs.gl.BufferData. */
    const char *prefixed = intern_format("gl%s", pointer);
    return runtime_has_function(prefixed) ? prefixed : pointer;
}

/* The runtime's function that has this type, or NULL. */
static const char *function_of_type(CXType type)
{
    static const struct {
        const char *name, *parameters;
    } functions[] = {
        {"clSetKernelArg",
         "\\((struct )?_cl_kernel \\*, unsigned int, unsigned (long|long long|int), const void \\*\\)"},
        {"cuLaunchKernel",
         "\\((struct )?CUfunc_st \\*, (unsigned int, ){7}(struct )?CUstream_st \\*(, void \\*\\*){2}\\)"},
        {"hipModuleLaunchKernel",
         "\\((struct )?ihipModuleSymbol_t \\*, (unsigned int, ){7}(struct )?ihipStream_t \\*(, void \\*\\*){2}\\)"},
    };
    const char *spelling = take_string(clang_getTypeSpelling(type));
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (text_matches(spelling, functions[i].parameters))
            return intern(functions[i].name);
    return NULL;
}

static Node *translate_indirect_call(Translator *translator, CXCursor call, CXCursor pointer)
{
    Node *node = new_node(translator, NODE_CALL);
    CXType type = clang_getCanonicalType(type_pointee(canonical_type_of(pointer)));
    node->text = function_behind(cursor_name(expression_core(pointer)));
    /* Only one other function of OpenCL has the type of its setter. */
    if (!strstr(node->text, "ExecInfo") && function_of_type(type))
        node->text = function_of_type(type);
    node->location = written_location(translator, call);
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(call); i++)
        node_add(node, translate_argument(translator, clang_Cursor_getArgument(call, i), clang_getArgType(type, i)));
    if (runtime_has_function(node->text)) {
        note_runtime_call(translator, node, call, pointer);
        return node;
    }
    node->traits = TRAIT_INDIRECT;
    return node_add(node, translate_expression(translator, pointer));
}

/* Where a type is not known, as after an error, clang leaves `a + b` as a call whose first child is `a`. */
static bool has_callee(CXCursor call, const GArray *children)
{
    return children->len && !clang_equalCursors(cursor_at(children, 0), clang_Cursor_getArgument(call, 0));
}

static bool copies_object(CXCursor call, CXCursor function)
{
    return clang_Cursor_getNumArguments(call) == 1 &&
           (clang_CXXConstructor_isCopyConstructor(function) || clang_CXXConstructor_isMoveConstructor(function));
}

static bool never_returns(CXCursor function)
{
    static const char *const names[] = {"abort", "exit", "_exit", "_Exit", "terminate", "__assert_fail", NULL};
    return g_strv_contains(names, cursor_name(function));
}

static CXType first_template_argument(CXType type)
{
    return clang_Type_getTemplateArgumentAsType(clang_getCanonicalType(type), 0);
}

static bool is_library_sum(CXCursor call)
{
    return call.kind == CXCursor_CallExpr && clang_Cursor_getNumArguments(call) == 2 &&
           g_str_equal(cursor_name(call), "operator+") && type_is_text(clang_getCursorType(call)) &&
           clang_Location_isInSystemHeader(clang_getCursorLocation(clang_getCursorReferenced(call)));
}

/* A program may be the sum of a thousand strings, which become the arguments of one call. */
static Node *translate_sum(Translator *translator, Node *node, CXCursor call)
{
    g_autoptr(GArray) sums = g_array_new(false, false, sizeof(CXCursor));
    for (; is_library_sum(call); call = expression_core(clang_Cursor_getArgument(call, 0)))
        g_array_append_val(sums, call);
    for (unsigned i = sums->len; i-- > 0;) {
        CXCursor sum = cursor_at(sums, i);
        for (unsigned j = i + 1 == sums->len ? 0 : 1; j < 2; j++)
            node_add(node, translate_library_argument(translator, clang_Cursor_getArgument(sum, j),
                                                      parameter_type(clang_getCursorReferenced(sum), j)));
    }
    return node;
}

static Node *translate_direct_call(Translator *translator, CXCursor call, CXCursor function, CXCursor callee)
{
    Node *node = new_call(translator, call, function);
    if (g_str_equal(node->text, "std::make_unique") || g_str_equal(node->text, "std::make_shared"))
        return wrap(translator, NODE_NEW,
                    translate_construction(translator, call, first_template_argument(clang_getCursorType(call))));
    Node *in_c =
        g_str_has_prefix(node->text, "vk::") ? translate_vulkan_call(translator, call, function, callee) : NULL;
    if (in_c)
        return in_c;
    if (is_library_sum(call))
        return translate_sum(translator, node, call);
    if (g_str_equal(node->text, "std::addressof"))
        return wrap(translator, NODE_ADDRESS, translate_expression(translator, clang_Cursor_getArgument(call, 0)));

    bool has_object = function.kind != CXCursor_FunctionDecl && function.kind != CXCursor_Constructor &&
                      !clang_CXXMethod_isStatic(function);
    /* An operator's object is its first argument. */
    bool is_operator =
        (has_object && callee.kind != CXCursor_MemberRefExpr) || g_str_equal(node->text, "std::operator<<");
    if (is_operator)
        node_add(node,
                 wrap(translator, NODE_ADDRESS, translate_expression(translator, clang_Cursor_getArgument(call, 0))));
    else if (has_object)
        node_add(node, translate_object(translator, callee));
    if (node_count(node))
        node->traits |= TRAIT_METHOD;
    if (node->key && clang_CXXMethod_isVirtual(function) && clang_Cursor_isDynamicCall(call))
        node->traits |= TRAIT_VIRTUAL;

    CXType owner = clang_getCursorType(clang_getCursorSemanticParent(function));
    if (text_matches(node->text, "\\Astd::((vector|deque|list)::emplace_back|optional::emplace)\\z"))
        node_add(node, translate_construction(translator, call, first_template_argument(owner)));
    else
        add_arguments(translator, node, call, function, is_operator);
    note_runtime_call(translator, node, call, function);
    if (clang_CXXMethod_isCopyAssignmentOperator(function) || clang_CXXMethod_isMoveAssignmentOperator(function)) {
        Node *assignment = wrap(translator, NODE_ASSIGN, wrap(translator, NODE_DEREF, node_child(node, 0)));
        bool by_address = node->key && type_is_reference(parameter_type(function, 0));
        return node_add(assignment, by_address ? wrap(translator, NODE_DEREF, node_last(node)) : node_last(node));
    }
    bool gives_reference = type_is_reference(clang_getCursorResultType(function));
    if (gives_reference || g_str_has_suffix(node->text, "operator->"))
        node->traits |= TRAIT_GIVES_ADDRESS;
    return gives_reference ? wrap(translator, NODE_DEREF, node) : node;
}

Node *translate_call(Translator *translator, CXCursor call)
{
    CXCursor function = clang_getCursorReferenced(call);
    g_autoptr(GArray) children = cursor_children(call);
    CXCursor callee = cursor_at(children, 0);
    if (!cursor_is_function(function) && !has_callee(call, children))
        return translate_children(translator, NODE_UNKNOWN, children);
    if (!cursor_is_function(function))
        return translate_indirect_call(translator, call, callee);
    if (copies_object(call, function))
        return translate_expression(translator, clang_Cursor_getArgument(call, 0));
    if ((function.kind == CXCursor_Constructor || g_str_equal(cursor_name(function), "make_pair")) &&
        makes_pair(call, clang_getCursorType(call)))
        return translate_pair(translator, call, clang_getCursorType(call));
    if (never_returns(function))
        return new_node(translator, NODE_STOP);
    /* A compiler checks a launch with <<<>>> itself. */
    if (clang_Cursor_hasAttrs(function) && cursor_has_child(function, CXCursor_CUDAGlobalAttr))
        return new_node(translator, NODE_UNKNOWN);
    bool names_method =
        callee.kind == CXCursor_MemberRefExpr && clang_equalCursors(clang_getCursorReferenced(callee), function);
    return translate_direct_call(translator, call, function, names_method ? callee : clang_getNullCursor());
}

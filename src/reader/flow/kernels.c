/* A kernel's parameters, and the kernels that the preprocessor left out. */
#include "reader/flow/translator.h"

#include "text/source.h"

#define ATTRIBUTES "(?:__\\w+__\\s*\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)\\s*)*"
/* The word that makes it a kernel may be a macro, or have conditionals of its own. */
#define KERNEL_NAME "\\bvoid\\s+" ATTRIBUTES "(\\w+)\\s*\\("

static ParameterKind parameter_kind(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_OCLSampler)
        return PARAMETER_SAMPLER;
    if ((type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW) || type.kind == CXType_Pipe)
        return PARAMETER_IMAGE;
    if (type.kind != CXType_Pointer)
        return PARAMETER_VALUE;
    const char *target = take_string(clang_getTypeSpelling(type_pointee(type)));
    if (text_matches(target, "\\b__local\\b"))
        return PARAMETER_LOCAL;
    return text_matches(target, "\\b__(global|constant)\\b") ? PARAMETER_BUFFER : PARAMETER_VALUE;
}

static bool is_broken(Translator *translator, CXCursor parameter)
{
    return clang_isInvalidDeclaration(parameter) || !valid_layout(translator, clang_getCursorType(parameter));
}

static Node *describe_parameter(Translator *translator, CXCursor function, unsigned index)
{
    CXCursor parameter = clang_Cursor_getArgument(function, index);
    CXType target = type_pointee(clang_getCursorType(parameter));
    Node *node = new_node(translator, NODE_PARAMETER);
    node->number = parameter_kind(clang_getArgType(canonical_type_of(function), index));
    if (is_broken(translator, parameter))
        node->traits |= TRAIT_BROKEN;
    if (translator->scanner->inventory->bodies)
        return node;
    node_add(node, macros_of_parameter(translator, function, index, false));
    node_add(node, macros_of_parameter(translator, function, index, true));
    if (target.kind != CXType_Invalid && !valid_layout(translator, target))
        node_last(node)->traits |= TRAIT_BROKEN;
    return node;
}

Node *describe_kernel(Translator *translator, CXCursor function)
{
    Node *kernel = new_node(translator, NODE_KERNEL);
    Type *parameters = model_add_type(translator->flow->model, TYPE_STRUCT);
    const char *name = cursor_qualified_name(function);
    kernel->text = name ? name : cursor_name(function);
    kernel->key = take_string(clang_Cursor_getMangling(function));
    kernel->location = cursor_location(translator->scanner, function);
    kernel->type = parameters;
    if (clang_isInvalidDeclaration(function))
        kernel->traits |= TRAIT_BROKEN;
    scan_parameters(translator->scanner, function, parameters);
    bool is_lost = false;
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(function); i++) {
        Node *parameter = describe_parameter(translator, function, i);
        /* An unknown word that stands alone may be a macro for several parameters. */
        is_lost |= (parameter->traits & TRAIT_BROKEN) && !*cursor_name(clang_Cursor_getArgument(function, i));
        parameter->traits |= is_lost ? TRAIT_BROKEN : 0;
        kernel->traits |= parameter->traits & TRAIT_BROKEN;
        node_add(kernel, parameter);
    }
    type_pack_in_order(parameters);
    return kernel;
}

/* Adds "NAME=1" or "NAME=3" for each macro that a condition wants to be defined, or to have a value. */
static void add_wanted(GPtrArray *definitions, const Source *source, const Branch *branch)
{
    bool is_negated = strstr(source_code_line(source, branch->first->line), "ifndef") != NULL;
    if (branch == branch->first && is_negated)
        return;
    const char *condition = *branch->condition || !is_negated ? branch->condition : branch->first->condition;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    text_capture_all(condition, "((?:!\\s*)?(?:defined[\\s(]*)?\\b[A-Za-z_]\\w*(?:\\s*[=>]=\\s*\\d+)?)", tests);
    FOR_EACH (const char, test, tests) {
        const char *value = text_capture(test, "=\\s*(\\d+)");
        if (*test != '!')
            strings_add_once(definitions, intern_format("%s=%s", text_capture(test, "\\A(?:defined[\\s(]+)?(\\w+)"),
                                                        value ? value : "1"));
    }
}

/* `name` is NULL if it is not known which kernels the line brings. */
static void add_hidden(Translator *translator, const Source *source, unsigned line, const char *name)
{
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    for (const Branch *branch = source_branch_at(source, line); branch; branch = branch->parent) {
        if (flow_compiles_line(translator->flow, source->path, branch->last_line + 1))
            continue;
        add_wanted(definitions, source, branch);
        for (const Branch *arm = branch->first; arm != branch->next; arm = arm->next)
            text_capture_all(arm->condition, "\\b([A-Za-z_]\\w*)", tested);
    }
    if (!tested->len)
        return;
    Node *hidden = wrap(translator, NODE_HIDDEN, new_node(translator, NODE_MACROS));
    node_last(hidden)->text = strings_join(tested, " ");
    hidden->text = name;
    hidden->key = strings_join(definitions, " ");
    node_add(translator->flow->top, hidden);
}

void list_hidden_kernels(Translator *translator, const Source *source)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern(KERNEL_NAME), source->code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        const char *name = intern_span(source->code + start, (size_t)(end - start));
        bool is_made = g_hash_table_contains(translator->macros, name);
        add_hidden(translator, source, source_line_of(source, (size_t)start), is_made ? NULL : name);
    }
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (directive_includes(directive) && *directive->rest == '"')
            add_hidden(translator, source, directive->line, NULL);
}

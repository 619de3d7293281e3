/* The macros that a kernel's parameter may depend on. It is read from the text of the declarations that its type leads
 * to, and so is a superset. */
#include "reader/flow/translator.h"

#include "model/runtime.h"
#include "text/outline.h"

#define WORD "\\b([A-Za-z_]\\w*)"

typedef struct {
    const Source *source;
    const Directive *directive;
} MacroUse;

typedef struct {
    Translator *translator;
    const Branch *kernels; /* the branch that the kernel itself stands in, or NULL */
    GHashTable *used, *tested;
    GHashTable *declarations; /* cursors */
} MacroSearch;

GHashTable *macros_index(const GPtrArray *sources)
{
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    FOR_EACH (const Source, source, sources) {
        FOR_EACH_VALUE (const Directive, directive, source->directives) {
            const char *name = g_str_equal(directive->name, "define") ? directive_macro(directive) : NULL;
            if (name && !g_hash_table_contains(index, name))
                g_hash_table_insert(index, (void *)name, g_array_new(false, false, sizeof(MacroUse)));
            if (name)
                g_array_append_vals(g_hash_table_lookup(index, name), &(MacroUse){source, directive}, 1);
        }
    }
    return index;
}

const char *macro_crossing(Translator *translator, const char *word)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    strings_add(words, word, NULL);
    FOR_EACH (const char, next, words) {
        if (runtime_function_crosses(next))
            return next;
        g_autoptr(GPtrArray) more = g_ptr_array_new();
        FOR_EACH_VALUE (const MacroUse, macro, g_hash_table_lookup(translator->macros, next))
            text_capture_all(macro->directive->rest, WORD, more);
        FOR_EACH (const char, found, more)
            strings_add_once(words, found);
    }
    return NULL;
}

static void add_word(MacroSearch *search, const char *word, bool is_tested);

/* A parameter or a member may be called as such a macro is, and is then no use of it. */
static bool takes_arguments(const MacroSearch *search, const char *word)
{
    const GArray *macros = g_hash_table_lookup(search->translator->macros, word);
    FOR_EACH_VALUE (const MacroUse, macro, macros)
        if (macro->directive->rest[strlen(word)] != '(')
            return false;
    return macros != NULL;
}

static void add_words(MacroSearch *search, const char *text, bool are_tested)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(text, WORD, words);
    FOR_EACH (const char, word, words)
        add_word(search, word, are_tested);
}

static bool holds_kernel(const MacroSearch *search, const Branch *branch)
{
    for (const Branch *around = search->kernels; around; around = around->parent)
        if (around == branch)
            return true;
    return false;
}

/* `#ifndef X` and `#define X`, in one of several texts that were joined. */
static bool is_include_guard(const Source *source, const Branch *branch)
{
    const char *defined = text_capture(source_code_line(source, branch->last_line + 1), "#\\s*define\\s+(\\w+)\\s*$");
    return defined && !branch->next && text_capture(branch->condition, "(\\w+)\\W*\\z") == defined;
}

static void add_conditions(MacroSearch *search, const Source *source, const Branch *branch)
{
    for (; branch && !holds_kernel(search, branch); branch = branch->parent)
        for (const Branch *arm = branch->first; arm && arm != branch->next; arm = arm->next)
            if (!is_include_guard(source, arm))
                add_words(search, arm->condition, true);
}

static void add_macro(MacroSearch *search, const MacroUse *macro, bool is_tested)
{
    add_conditions(search, macro->source, macro->directive->branch);
    add_words(search, macro->directive->rest + strlen(directive_macro(macro->directive)), is_tested);
}

/* A file's only conditional is taken for its include guard, and so is no branch. */
static bool gives_default(const MacroUse *macro, const char *name)
{
    const Directive *directive = macro->directive;
    if (directive->branch)
        return strstr(directive->branch->condition, name) != NULL;
    bool is_first = directive == &g_array_index(macro->source->directives, Directive, 0);
    return !is_first && g_str_has_prefix(directive[-1].name, "if") && strstr(directive[-1].rest, name);
}

/* A macro that the text defines is not the host's to give, unless that is only a default: `#ifndef N` and `#define N
 * 4`. */
static void add_word(MacroSearch *search, const char *word, bool is_tested)
{
    const GArray *macros = g_hash_table_lookup(search->translator->macros, word);
    const MacroUse *settled = NULL;
    bool is_defined = false, has_default = false;
    FOR_EACH_VALUE (const MacroUse, macro, macros) {
        bool is_default = gives_default(macro, word);
        if (!macro->directive->branch && !is_default)
            settled = macro;
        bool is_compiled = flow_compiles_line(search->translator->flow, macro->source->path, macro->directive->line);
        has_default |= is_default && is_compiled;
        is_defined |= !is_default;
    }
    if (((is_tested && !is_defined) || (has_default && !settled)) && word != intern("defined"))
        g_hash_table_add(search->tested, (void *)word);
    if (!g_hash_table_add(search->used, (void *)word))
        return;
    FOR_EACH_VALUE (const MacroUse, macro, macros)
        if (!settled || macro == settled)
            add_macro(search, macro, is_tested);
}

static void add_directives(MacroSearch *search, const Source *source, unsigned start, unsigned end)
{
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (start <= directive->start && directive->start < end && strstr(directive->name, "if"))
            add_words(search, directive->rest, true);
}

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static const Source *source_of(const MacroSearch *search, CXCursor cursor)
{
    Location location = cursor_location(search->translator->scanner, cursor);
    return location.system && location.file != search->translator->own_file ? NULL : source_get(location.file);
}

static void add_text_of(MacroSearch *search, CXCursor declaration)
{
    const Source *source = source_of(search, declaration);
    CXSourceRange extent = clang_getCursorExtent(declaration);
    unsigned start = offset_of(clang_getRangeStart(extent)), end = offset_of(clang_getRangeEnd(extent));
    if (!source || start > end || end > source->length)
        return;
    g_autofree char *text = g_strndup(source->code + start, end - start);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(text, WORD, words);
    FOR_EACH (const char, word, words)
        if (strchr(text, '(') || !takes_arguments(search, word))
            add_word(search, word, false);
    add_directives(search, source, start, end);
    add_conditions(search, source, source_branch_at(source, source_line_of(source, start)));
}

static void add_type(MacroSearch *search, CXType type);

static enum CXVisitorResult add_field(CXCursor field, CXClientData search)
{
    add_type(search, clang_getCursorType(field));
    return CXVisit_Continue;
}

/* What a pointer points to has no part in its own bytes. */
static void add_type(MacroSearch *search, CXType type)
{
    if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        add_type(search, clang_getArrayElementType(type));
        return;
    }
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (!clang_isDeclaration(declaration.kind) || !source_of(search, declaration) ||
        !cursor_set_add(search->declarations, declaration))
        return;
    add_text_of(search, declaration);
    if (cursor_is_record(declaration))
        clang_Type_visitFields(clang_getCursorType(declaration), add_field, search);
    else if (declaration.kind != CXCursor_EnumDecl)
        add_type(search, clang_getTypedefDeclUnderlyingType(declaration));
}

static const char *list_of(GHashTable *words)
{
    g_autoptr(GPtrArray) sorted = strings_of_set(words);
    return strings_join(sorted, " ");
}

/* A conditional before a parameter decides its index, and one after the last their number. */
static void add_list(MacroSearch *search, CXCursor function, unsigned index)
{
    const Source *source = source_of(search, function);
    if (!source)
        return;
    unsigned start = MIN(offset_of(clang_getCursorLocation(function)), source->length);
    unsigned end = offset_of(clang_getCursorLocation(clang_Cursor_getArgument(function, index)));
    if ((int)index + 1 == clang_Cursor_getNumArguments(function))
        end = start + (unsigned)strcspn(source->code + start, "{;");
    search->kernels = source_branch_at(source, source_line_of(source, start));
    add_directives(search, source, start, end);
}

Node *macros_of_parameter(Translator *translator, CXCursor function, unsigned index, bool of_target)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declarations = cursor_set_new();
    MacroSearch search = {.translator = translator, .used = used, .tested = tested, .declarations = declarations};
    CXCursor parameter = clang_Cursor_getArgument(function, index);
    CXType type = clang_getCursorType(parameter);
    add_list(&search, function, index);
    if (of_target || type.kind != CXType_Pointer)
        add_text_of(&search, parameter);
    add_type(&search, of_target && type.kind == CXType_Pointer ? type_pointee(type) : type);
    Node *node = new_node(translator, NODE_MACROS);
    node->text = list_of(used);
    node->key = list_of(tested);
    return node;
}

/* A source's functions, variables, kernels and launch comments. */
#include "reader/flow/flow.h"

#include "base/path.h"
#include "model/runtime.h"
#include "reader/flow/translator.h"
#include "text/source.h"

Location written_location(Translator *translator, CXCursor cursor)
{
    Location location = cursor_location(translator->scanner, cursor);
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, &location.line, &location.column, NULL);
    return location;
}

/* After an error, clang takes a typedef of an unknown type for `int`. */
const Type *valid_layout(Translator *translator, CXType type)
{
    for (CXType step = type;;) {
        CXCursor declaration = clang_getTypeDeclaration(step);
        if (clang_isInvalidDeclaration(declaration))
            return NULL;
        if (declaration.kind != CXCursor_TypedefDecl && declaration.kind != CXCursor_TypeAliasDecl)
            break;
        step = clang_getTypedefDeclUnderlyingType(declaration);
    }
    return type.kind == CXType_Invalid ? NULL : scan_layout(translator->scanner, type);
}

/* OpenCL's C++ bindings are a library even where a project keeps a copy of them. */
static bool is_opencl_bindings(const char *path)
{
    if (!path || !(g_str_has_suffix(path, "/cl.hpp") || g_str_has_suffix(path, "/cl2.hpp") ||
                   g_str_has_suffix(path, "/opencl.hpp")))
        return false;
    return source_get(path) && strstr(source_get(path)->code, "struct KernelArgumentHandler");
}

/* So are Vulkan's headers, its allocator and GLM, whose many thousands of functions would each be walked. */
static bool is_of_graphics_library(const char *path)
{
    if (path && strstr(path, "/vulkan/vulkan"))
        return path_exists(path_join(path_folder(path), "vulkan_core.h"));
    return path && (strstr(path, "/glm/detail/") || strstr(path, "/glm/ext/") || strstr(path, "/glm/gt") ||
                    g_str_has_suffix(path, "/vk_mem_alloc.h"));
}

static bool is_projects(Translator *translator, CXCursor declaration)
{
    Location location = cursor_location(translator->scanner, declaration);
    /* The text of a kernel in a string is in the generated source itself. */
    if (location.file == translator->own_file)
        return true;
    return !location.system && !is_of_graphics_library(location.file) && !is_opencl_bindings(location.file);
}

static bool is_kernel(CXCursor function)
{
    return clang_Cursor_hasAttrs(function) && cursor_has_child(function, CXCursor_CUDAGlobalAttr);
}

static bool runs_on_host(CXCursor function)
{
    if (!clang_Cursor_hasAttrs(function) || cursor_has_child(function, CXCursor_CUDAHostAttr))
        return true;
    return !is_kernel(function) && !cursor_has_child(function, CXCursor_CUDADeviceAttr);
}

/* A project may keep a copy of a runtime's headers. */
static bool is_runtimes(CXCursor function)
{
    return runtime_has_function(cursor_name(function)) || runtime_has_function(library_name(function));
}

const char *queue_function(Translator *translator, CXCursor function)
{
    CXCursor definition = clang_getCursorDefinition(function);
    bool defined = !clang_Cursor_isNull(definition);
    /* clang declares a built-in function where it is first used. */
    if (!is_projects(translator, defined ? definition : function) || is_runtimes(function) ||
        g_str_has_prefix(cursor_name(function), "__builtin_"))
        return NULL;
    if (defined && runs_on_host(definition) && cursor_set_add(translator->queued, definition))
        g_array_append_val(translator->functions, definition);
    return take_string(clang_getCursorUSR(function));
}

Node *translate_kernel(Translator *translator, CXCursor function)
{
    CXCursor definition = clang_getCursorDefinition(function);
    if (!clang_Cursor_isNull(definition))
        function = definition;
    return is_kernel(function) ? describe_kernel(translator, function) : NULL;
}

Node *translate_variable(Translator *translator, CXCursor variable)
{
    bool is_global = clang_Cursor_hasVarDeclGlobalStorage(variable) == 1;
    Node *node = new_node(translator, is_global ? NODE_GLOBAL : NODE_LOCAL);
    node->text = cursor_name(variable);
    if (is_global) {
        node->key = take_string(clang_getCursorUSR(variable));
        if (is_projects(translator, variable) && variable_may_be_symbol(translator->scanner, variable)) {
            node->text = cursor_qualified_name(variable) ? cursor_qualified_name(variable) : node->text;
            node->type = valid_layout(translator, clang_getCursorType(variable));
            node->location = cursor_location(translator->scanner, variable);
        }
        node->traits = type_is_text(clang_getCursorType(variable)) ? TRAIT_GIVES_TEXT : 0;
        return node;
    }
    if (!g_hash_table_contains(translator->locals, &variable))
        g_hash_table_insert(translator->locals, g_memdup2(&variable, sizeof variable),
                            GUINT_TO_POINTER(g_hash_table_size(translator->locals)));
    node->number = GPOINTER_TO_UINT(g_hash_table_lookup(translator->locals, &variable));
    return node;
}

/* The declaration of a global goes to the top of the flow, wherever it stands, and NULL is given for it. */
Node *translate_declaration(Translator *translator, CXCursor variable)
{
    Node *name = translate_variable(translator, variable), *declaration = wrap(translator, NODE_DECLARE, name);
    CXCursor value = clang_Cursor_getVarDeclInitializer(variable);
    CXType type = clang_getCursorType(variable);
    if (!clang_Cursor_isNull(value))
        node_add(declaration, translate_as(translator, value, type));
    if (declares_bindings(variable))
        note_bindings(translator, variable);
    if (name->kind == NODE_LOCAL)
        return declaration;
    declaration->location = cursor_location(translator->scanner, variable);
    if (clang_isConstQualifiedType(clang_getCanonicalType(type)))
        declaration->traits |= TRAIT_READ_ONLY;
    /* `extern "C" int count;` has no storage class, and yet defines nothing. */
    bool is_elsewhere =
        clang_Cursor_hasVarDeclExternalStorage(variable) == 1 ||
        (clang_getCursorLexicalParent(variable).kind == CXCursor_LinkageSpec && !clang_isCursorDefinition(variable));
    if (node_count(declaration) > 1 || !is_elsewhere)
        node_add(translator->flow->top, declaration);
    return NULL;
}

void name_member(Translator *translator, Node *node, CXCursor field)
{
    Location location = cursor_location(translator->scanner, field);
    node->text = cursor_name(field);
    /* A project may keep a copy of a runtime's headers. */
    const char *holder = cursor_name(clang_getCursorSemanticParent(field));
    if (!location.system && !is_of_graphics_library(location.file) &&
        !text_matches(
            holder, "\\A(Optix|CUDA_|CUgraph|cuda|hip)\\w*(Params|PARAMS|Options)|\\A(Vk|D3D1[12]_|SDL_GPU|WGPU)[A-Z]"))
        node->key = intern_format("%s@%s:%u", node->text, location.file, location.line);
}

static Location comment_above(Translator *translator, CXCursor cursor)
{
    Location location = cursor_location(translator->scanner, cursor);
    if (!g_hash_table_contains(translator->commented, location.file))
        return (Location){0};
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), NULL, &location.line, NULL, NULL);
    return (Location){.file = location.file, .line = launch_comment_find(location.file, location.line), .column = 1};
}

static Node *comment_node(Translator *translator, Location location)
{
    Node *comment = new_node(translator, NODE_COMMENT);
    comment->text = launch_comment_kernel(location.file, location.line);
    comment->location = location;
    return comment;
}

Node *translate_comment(Translator *translator, CXCursor statement)
{
    Location location = comment_above(translator, statement);
    return location.line ? comment_node(translator, location) : NULL;
}

void pass_over_comment(Translator *translator, CXCursor declaration)
{
    Location location = comment_above(translator, declaration);
    if (location.line)
        account_for(translator, location);
}

static void add_typed(Translator *translator, NodeKind kind, CXCursor declaration)
{
    Node *node = new_node(translator, kind);
    node->text = cursor_name(declaration);
    node->key = kind == NODE_VARIABLE ? take_string(clang_Cursor_getMangling(declaration)) : NULL;
    node->type = valid_layout(translator, clang_getCursorType(declaration));
    node->location = cursor_location(translator->scanner, declaration);
    /* A pointer leads to the struct itself, which then goes by its typedef's name. */
    if (kind == NODE_RECORD && node->type && !type_resolve(node->type)->name)
        ((Type *)type_resolve(node->type))->name = node->text;
    if (node->type && node->type->size)
        node_add(translator->flow->top, node);
}

static void add_variable(Translator *translator, CXCursor variable)
{
    if (variable_is_on_device(translator->scanner, variable))
        add_typed(translator, NODE_VARIABLE, variable);
    translate_declaration(translator, variable);
    /* The planner asks for the instance of a kernel template by taking its address. */
    Node *value = node_last(translator->flow->top);
    if (g_str_has_prefix(cursor_name(variable), INSTANCE_PREFIX) && node_count(value) > 1) {
        node_last(value)->key = cursor_name(variable);
        node_add(translator->flow->top, node_last(value));
    }
    Node *comment = translate_comment(translator, variable);
    if (comment)
        node_add(translator->flow->top, node_add(comment, translate_variable(translator, variable)));
}

/* libclang shows of an OpenCL kernel only that it has an attribute. */
static void add_function(Translator *translator, CXCursor function)
{
    bool is_opencl = g_str_has_suffix(translator->scanner->options->source, ".cl");
    if (is_kernel(function) ||
        (is_opencl && clang_Cursor_hasAttrs(function) && clang_getCursorLinkage(function) != CXLinkage_Internal))
        node_add(translator->flow->top, describe_kernel(translator, function));
    /* A lambda has to wait for the function whose variables it captures. */
    else if (translator->scanner->inventory->bodies && !is_lambda(function))
        queue_function(translator, function);
}

static bool names_record(CXCursor cursor)
{
    return cursor_is_record(cursor) ||
           (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_FieldDecl &&
            canonical_type_of(cursor).kind == CXType_Record);
}

static void note_declared(Translator *translator, CXCursor function)
{
    const char *name = cursor_name(function);
    bool is_template = function.kind == CXCursor_FunctionTemplate || cursor_is_in_template(function);
    if (is_template || !g_hash_table_contains(translator->declared, name))
        g_hash_table_insert(translator->declared, (void *)name, GINT_TO_POINTER(is_template));
}

static enum CXChildVisitResult note_method(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData translator)
{
    if (cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_FunctionTemplate)
        note_declared(translator, cursor);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData translator)
{
    if (clang_isPreprocessing(cursor.kind) || !is_projects(translator, cursor))
        return CXChildVisit_Continue;
    if (names_record(cursor))
        pass_over_comment(translator, cursor);
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec || cursor_is_record(cursor))
        return CXChildVisit_Recurse;
    if (cursor_is_function(cursor) || cursor.kind == CXCursor_FunctionTemplate)
        note_declared(translator, cursor);
    if (cursor.kind == CXCursor_ClassTemplate)
        clang_visitChildren(cursor, note_method, translator);
    if (cursor.kind == CXCursor_VarDecl)
        add_variable(translator, cursor);
    else if (cursor_is_function(cursor) && !cursor_is_in_template(cursor))
        add_function(translator, cursor);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult list_record(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData translator)
{
    if (clang_isPreprocessing(cursor.kind) || !is_projects(translator, cursor))
        return CXChildVisit_Continue;
    if (names_record(cursor) && clang_isCursorDefinition(cursor))
        add_typed(translator, NODE_RECORD, cursor);
    return clang_isDeclaration(cursor.kind) && !cursor_is_function(cursor) ? CXChildVisit_Recurse
                                                                           : CXChildVisit_Continue;
}

/* A header that is included twice is left out as a whole the second time, so only its first inclusion counts. */
static void list_file(Translator *translator, const char *path)
{
    CXTranslationUnit unit = translator->scanner->unit;
    CXSourceRangeList *ranges = clang_getSkippedRanges(unit, clang_getFile(unit, path));
    Node *file = new_node(translator, NODE_FILE);
    file->location.file = path;
    for (unsigned i = 0; i < ranges->count; i++) {
        Node *skipped = new_node(translator, NODE_SKIPPED);
        unsigned last = 0;
        skipped->location.file = path;
        clang_getExpansionLocation(clang_getRangeStart(ranges->ranges[i]), NULL, &skipped->location.line, NULL, NULL);
        clang_getExpansionLocation(clang_getRangeEnd(ranges->ranges[i]), NULL, &last, NULL, NULL);
        skipped->number = last;
        node_add(file, skipped);
    }
    clang_disposeSourceRangeList(ranges);
    node_add(translator->flow->top, file);
}

/* Each is listed, so that one that no call takes up can be reported. */
static void list_comments(Translator *translator, const Source *source)
{
    FOR_EACH_VALUE (const Token, comment, source->comments) {
        Location location = {source->path, source_line_of(source, (size_t)(comment->start - source->text)), 1, false};
        if (launch_comment_kernel(location.file, location.line) && is_unaccounted(translator, location))
            node_add(translator->flow->top, comment_node(translator, location));
    }
}

/* The text of a kernel in a string is in the generated source itself. */
static GPtrArray *own_sources(const Translator *translator)
{
    GPtrArray *sources = g_ptr_array_new();
    const Inventory *inventory = translator->scanner->inventory;
    FOR_EACH (const char, path, inventory->own)
        if (source_get(path) && path != translator->own_file && !is_opencl_bindings(path))
            g_ptr_array_add(sources, (void *)source_get(path));
    if (!inventory->bodies && source_get(translator->own_file))
        g_ptr_array_add(sources, (void *)source_get(translator->own_file));
    return sources;
}

static bool includes_opencl(const GPtrArray *files)
{
    FOR_EACH (const char, file, files)
        if (g_str_has_suffix(file, "/cl.h"))
            return true;
    return false;
}

/* Older headers would take that version for a mistake, and define it anew. */
static bool targets_opencl_3_1(const Scanner *scanner, const GPtrArray *sources)
{
    const char *target = "TARGET_OPENCL_VERSION[= \\t]+(3[1-9]|[4-9]\\d)\\d";
    FOR_EACH (const Source, source, sources)
        if (!strstr(source->path, "/CL/") && text_matches(source->code, target))
            return true;
    return text_matches(strings_join(scanner->options->arguments, " "), target);
}

char *scan_flow(Scanner *scanner)
{
    const Inventory *inventory = scanner->inventory;
    g_autoptr(Flow) flow = flow_new(inventory->model);
    g_autoptr(GHashTable) locals = cursor_set_new();
    g_autoptr(GHashTable) bindings = cursor_set_new();
    g_autoptr(GHashTable) queued = cursor_set_new();
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) body_lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) commented = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(CXCursor));
    Translator translator = {.scanner = scanner,
                             .flow = flow,
                             .function = clang_getNullCursor(),
                             .locals = locals,
                             .bindings = bindings,
                             .queued = queued,
                             .functions = functions,
                             .lines = lines,
                             .commented = commented,
                             .declared = declared,
                             .body_lines = body_lines,
                             .own_file = path_real(scanner->options->source),
                             .holds_programs = includes_opencl(inventory->own) || includes_opencl(inventory->system)};
    g_autoptr(GPtrArray) sources = own_sources(&translator);
    g_autoptr(GHashTable) macros = macros_index(inventory->bodies && !inventory->errors ? NULL : sources);
    translator.macros = macros;
    translator.is_for_opencl_3_1 = translator.holds_programs && targets_opencl_3_1(scanner, sources);
    FOR_EACH (const Source, source, sources) {
        list_file(&translator, source->path);
        if (strstr(source->text, "kabicheck:"))
            g_hash_table_add(commented, (void *)source->path);
    }
    CXCursor top = clang_getTranslationUnitCursor(scanner->unit);
    clang_visitChildren(top, visit, &translator);
    for (unsigned i = 0; i < functions->len; i++)
        translate_function(&translator, cursor_at(functions, i));
    if (translator.holds_programs || !inventory->bodies)
        clang_visitChildren(top, list_record, &translator);
    FOR_EACH (const Source, source, sources) {
        if (!inventory->bodies)
            list_hidden_kernels(&translator, source);
        if (inventory->bodies && g_hash_table_contains(commented, source->path))
            list_comments(&translator, source);
    }
    if (inventory->bodies && inventory->errors)
        list_lost_calls(&translator, sources);
    g_clear_pointer(&translator.lambda_calls, g_array_unref);
    char *nodes = flow_to_line(flow);
    flow->model = NULL;
    return nodes;
}

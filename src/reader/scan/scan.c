#include "reader/scan/scanner.h"

#include "reader/flow/flow.h"
#include "reader/scan/nesting.h"
#include "text/source.h"

enum { MOST_ERRORS = 8 };

static CXTranslationUnit parse(CXIndex index, const ScanOptions *options, bool bodies, const char *start,
                               const char *ending, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(options->arguments, NULL, NULL);
    strings_add(arguments, "-ferror-limit=0", "-fno-spell-checking", options->source, NULL);
    unsigned flags = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord |
                     (bodies ? 0 : CXTranslationUnit_SkipFunctionBodies);
    if (options->save) {
        flags |= CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
        /* Or each source that starts from it would make the headers' instances again. */
        strings_add(arguments, "-fpch-instantiate-templates", NULL);
    }
    const Source *source = source_get(options->source);
    const char *text = intern_format("%s%s\n%s", start, source ? source->text : "", ending);
    struct CXUnsavedFile longer = {options->source, text, strlen(text)};
    CXTranslationUnit unit = NULL;
    enum CXErrorCode status =
        clang_parseTranslationUnit2FullArgv(index, NULL, (const char *const *)arguments->pdata, (int)arguments->len,
                                            &longer, *start || *ending, flags, &unit);
    if (status != CXError_Success)
        (void)FAIL(error, "libclang %s", status == CXError_Crashed ? "crashed" : "did not accept the flags");
    return unit;
}

static void note_file(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, G_GNUC_UNUSED unsigned depth,
                      CXClientData data)
{
    Scanner *scanner = data;
    Location place = origins_locate(scanner->options->origins, take_string(clang_getFileName(file)), 0, 0);
    if (g_hash_table_add(scanner->listed, (void *)place.file))
        strings_add(place.system ? scanner->inventory->system : scanner->inventory->own, place.file, NULL);
}

static const char *first_errors(CXTranslationUnit unit)
{
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit) && errors->len < MOST_ERRORS; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            strings_add(errors, take_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation)),
                        NULL);
        clang_disposeDiagnostic(diagnostic);
    }
    return errors->len ? strings_join(errors, "\n") : NULL;
}

static bool tests_for_compiler(const char *path)
{
    const Source *source = source_get(path);
    if (!source)
        return false;
    FOR_EACH (const Branch, branch, source->branches)
        if (text_matches(branch->condition, "__clang|__llvm|__GNUC|__NVCC|__CUDA__|__CUDACC_|__has_|__INTEL|__cpp_"))
            return true;
    return false;
}

static const char *join_words(GHashTable *words, const char *earlier)
{
    g_autofree const char **list = (const char **)g_hash_table_get_keys_as_array(words, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)list);
    return intern_format("%s%s ", earlier, joined);
}

/* NULL if bodies were skipped but are needed. */
static Inventory *take_inventory(CXTranslationUnit unit, const ScanOptions *options, bool bodies, GString *completions)
{
    g_autoptr(Inventory) inventory = inventory_new();
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visited = cursor_set_new();
    g_autoptr(GHashTable) layouts = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(CXCursor));
    Scanner scanner = {options, unit, inventory, files, listed, words, visited, layouts, functions, NULL, completions};
    inventory->bodies = bodies;
    /* libclang shows nothing of a precompiled header. */
    FOR_EACH (char, path, options->precompiled ? options->precompiled->system : NULL)
        if (g_hash_table_add(listed, path))
            g_ptr_array_add(inventory->system, path);
    clang_getInclusions(unit, note_file, &scanner);
    FOR_EACH (const char, path, inventory->own) {
        if (!bodies && !options->structs && !options->flow && named_buffers_need_bodies(path))
            return NULL;
        inventory->compiler_tests |= tests_for_compiler(path);
    }
    inventory->errors = first_errors(unit);
    if (options->structs) {
        scan_structs(&scanner);
        inventory->flow = options->flow ? scan_flow(&scanner) : NULL;
    } else if (options->flow) {
        inventory->flow = scan_flow(&scanner);
    } else {
        scan_declarations(&scanner);
        scan_bodies(&scanner);
        scan_exchange(&scanner);
        scan_host_code(&scanner);
    }
    inventory->words = join_words(words, options->precompiled ? options->precompiled->words : " ");
    if (scanner.pointees)
        g_array_unref(scanner.pointees);
    return g_steal_pointer(&inventory);
}

static Inventory *parse_and_list(const ScanOptions *options, bool bodies, const char *ending, GString *completions,
                                 GError **error)
{
    /* The reader ends after one scan, so the index and the last unit are left to the system, which is quicker. */
    static CXIndex index;
    static CXTranslationUnit unit;
    index = index ? index : clang_createIndex(true, false);
    clang_disposeTranslationUnit(unit);
    unit = parse(index, options, bodies, "", ending, error);
    const char *declarations = unit && options->structs ? declarations_of_unknown_types(unit) : NULL;
    if (declarations) {
        clang_disposeTranslationUnit(unit);
        unit = parse(index, options, bodies, intern_format("%s\n", declarations), ending, error);
    }
    if (!unit || !scan_nesting(unit, error))
        return NULL;
    if (options->save && clang_saveTranslationUnit(unit, options->save, 0) != CXSaveError_None) {
        (void)FAIL(error, "cannot write %s", options->save);
        return NULL;
    }
    Inventory *inventory = take_inventory(unit, options, bodies, completions);
    return inventory ? inventory : parse_and_list(options, true, ending, completions, error);
}

Inventory *scan_file(const ScanOptions *options, GError **error)
{
    if (!scan_nesting_in_text(options->source, error))
        return NULL;
    g_autoptr(GString) completions = g_string_new("");
    g_autoptr(Inventory) first = parse_and_list(options, options->bodies, "", completions, error);
    if (!first || !completions->len || first->errors)
        return g_steal_pointer(&first);
    Inventory *whole = parse_and_list(options, first->bodies, intern(completions->str), completions, error);
    /* An instance that does not compile is no fault of the file. */
    if (whole)
        whole->errors = NULL;
    return whole;
}

/* The host of a shader is only scanned. An error outside a struct does not keep it from being laid out, so a source
 * can be checked where its SDK or its generated headers are absent. */
#include "side/shader/provider.h"

#include "base/path.h"
#include "side/c/harness.h"
#include "side/c/jobs.h"
#include "side/flags.h"
#include "text/source.h"

/* Bodies take most of a scan's time. This errs towards yes: any brace after a parenthesis may open a function. */
static bool may_define_local_struct(const char *path)
{
    const Source *source = source_get(path);
    if (!source)
        return false;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    bool after_parenthesis = false, after_keyword = false;
    unsigned depth_in_function = 0;
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token_is(token, "{") && depth_in_function && after_keyword)
            return true;
        if (token_is(token, "{") && (depth_in_function || after_parenthesis))
            depth_in_function++;
        else if (token_is(token, "}") && depth_in_function)
            depth_in_function--;
        if (token.kind == TOKEN_PUNCTUATION && strchr(";{}", *token.start))
            after_parenthesis = after_keyword = false;
        after_parenthesis |= token_is(token, ")") || token_is(token, "]");
        after_keyword |= token_is(token, "struct") || token_is(token, "class") || token_is(token, "union");
    }
    return false;
}

static Inventory *scan(const View *view, Side *side, GError **error)
{
    if (!side_locate(side, error))
        return NULL;
    side_search_around(side, view->file);
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (flag_included_file(flag))
            strings_add(includes, flag_included_file(flag), NULL);
    strings_add(includes, view->file, NULL);
    ScanJob job = {.text = harness_includes(includes, error), .structs = true};
    job.bodies = may_define_local_struct(view->file);
    g_autoptr(GPtrArray) naming = strings_of_set(view->files);
    FOR_EACH (const char, file, naming)
        job.bodies |= may_define_local_struct(file);
    return job.text ? job_scan(side, &job, error) : NULL;
}

static const char *first_error(const Inventory *inventory)
{
    const char *line = text_capture(inventory->errors, "\\A(.*)"), *path = text_capture(line, "\\A(/.+?):\\d+:");
    return path ? intern_format("%s%s", path_relative(path_real(path)), line + strlen(path)) : line;
}

static void read_host(const View *view, SideResult *result)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(GError) error = NULL;
    g_autoptr(Inventory) inventory = scan(view, side, &error);
    if (!inventory) {
        result->status = SIDE_FAILED;
        result->reason = intern(error->message);
        return;
    }
    result->compiler = "libclang";
    result->target = side->target;
    result->c_language = !side_is_cxx(side);
    result->model = g_steal_pointer(&inventory->model);
    strings_extend(result->sources, inventory->own);
    if (inventory->errors)
        result->diagnostics = first_error(inventory);
    if (inventory->missing->len)
        result->missing_header = inventory->missing->pdata[0];
}

static void lay_out(Check *check)
{
    for (unsigned i = 0; i < check->unit->views->len; i++)
        if (file_side(check->file, i)->role == ROLE_HOST)
            read_host(unit_view(check->unit, i), file_side(check->file, i));
}

const Provider struct_provider = {.lay_out = lay_out};

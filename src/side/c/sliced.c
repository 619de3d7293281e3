#include "side/c/sliced.h"

#include "base/path.h"
#include "model/closures.h"
#include "model/harness_names.h"
#include "side/flags.h"

void sliced_clear(Sliced *sliced)
{
    g_clear_pointer(&sliced->side.flags, g_ptr_array_unref);
    g_clear_pointer(&sliced->wholes, g_ptr_array_unref);
    g_clear_pointer(&sliced->read, g_ptr_array_unref);
    if (sliced->text)
        g_string_free(sliced->text, true);
}

/* With fewer system headers, GCC compiles a whole text as soon as it preprocesses it and compiles its slice. */
enum { FEWEST_HEADERS_FOR_GCC = 500 };

bool slice_may_serve(const Side *side, const Inventory *inventory, Goal goal)
{
    const char *refused = g_getenv("KABICHECK_WHOLE_SOURCES");
    if (refused && *refused)
        return false;
    if (side->kind == side_kind_named("nvcc") || side->kind == side_kind_named("nvcc-host"))
        return goal == GOAL_LAYOUTS || goal == GOAL_CODE;
    return side->kind == side_kind_named("host") && side->can.gnu_precompiled && goal == GOAL_LAYOUTS &&
           !inventory->preambles && inventory->system->len >= FEWEST_HEADERS_FOR_GCC;
}

static bool add_pass(Sliced *sliced, const Side *side, const Invocation *request, const char *pass,
                     SlicePurpose purpose)
{
    Side preprocessor = *side;
    preprocessor.kind = side_kind_named(pass);
    Invocation call = {.goal = GOAL_PREPROCESS,
                       .text = request->text,
                       .slice_step = SLICE_PREPROCESS,
                       .extra = request->extra,
                       .folder = request->folder};
    bool ready = side_invoke(&preprocessor, &call, NULL);
    g_auto(Command) command = call.command;
    g_auto(Output) output = {0};
    if (!ready || !process_run(&command, &output, NULL) || output.status != 0)
        return false;
    g_autoptr(Emitted) emitted = emitted_parse(output.out, side, call.folder, call.folder);
    slice_write(sliced->text, output.out, emitted, purpose);
    FOR_EACH (const EmittedFile, file, emitted->files)
        if (file->path)
            strings_add(sliced->read, emitted_file_as_opened(file, call.folder), NULL);
    const char *harness = g_strrstr(output.out->str, HARNESS_START);
    if (harness)
        g_string_truncate(output.out, (size_t)(harness - output.out->str));
    g_ptr_array_add(sliced->wholes, g_string_free(g_steal_pointer(&output.out), false));
    return true;
}

bool sliced_prepare(Sliced *sliced, const Side *side, const Invocation *call, SlicePurpose purpose)
{
    *sliced = (Sliced){.side = *side,
                       .call = *call,
                       .text = g_string_new(""),
                       .wholes = g_ptr_array_new_with_free_func(g_free),
                       .read = g_ptr_array_new()};
    sliced->side.flags = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (!flag_is(flag, FLAG_MACRO | FLAG_FILE))
            strings_add(sliced->side.flags, flag, NULL);
    sliced->call.slice_step = SLICE_COMPILE;
    if (!side->kind->family) {
        bool is_sliced = add_pass(sliced, side, call, side->kind->name, purpose);
        sliced->call.text = sliced->text->str;
        return is_sliced;
    }
    /* nvcc runs its device pass whenever it is asked for the host's. */
    g_string_append(sliced->text, "#ifdef __CUDA_ARCH__\n");
    if (!add_pass(sliced, side, call, "nvcc", purpose))
        return false;
    g_string_append(sliced->text, "\n#else\n");
    if (side->kind->role == ROLE_HOST && !add_pass(sliced, side, call, "nvcc-host", purpose))
        return false;
    sliced->call.text = g_string_append(sliced->text, "\n#endif\n")->str;
    return true;
}

char *sliced_without_places(const Sliced *sliced)
{
    GString *code = g_string_new("");
    g_autoptr(Statements) cut = statements_cut(sliced->text->str, sliced->text->len);
    unsigned next = 0;
    FOR_EACH_VALUE (const Statement, statement, cut->statements) {
        for (; next < cut->directives->len && g_array_index(cut->directives, Token, next).start < statement->end;
             next++) {
            Token directive = g_array_index(cut->directives, Token, next);
            g_autofree char *line = g_strndup(directive.start, directive.length);
            if (line[1] == 'p' && pragma_bears_on_layout(line))
                g_string_append_printf(code, "%s %td\n", line, MAX(directive.start - statement->start, 0));
        }
        for (const Scope *scope = statement->scope; scope; scope = scope->outer)
            g_string_append(code, scope->opening);
        Tokenizer tokenizer = statement_tokens(statement);
        for (Token token; tokenizer_next_code(&tokenizer, &token);)
            g_string_append_c(g_string_append_len(code, token.start, (gssize)token.length),
                              g_ascii_isspace(token.start[token.length]) ? ' ' : '\f');
    }
    return g_string_free(code, false);
}

const char *sliced_certain_errors(const Sliced *sliced, const char *errors)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_autoptr(GPtrArray) certain = g_ptr_array_new();
    text_capture_all(errors, "^(" HARNESS_FILE "\\(\\d+\\): error: identifier \"\\w+\" is undefined)$", lines);
    FOR_EACH (const char, line, lines) {
        const char *word = intern_format("\\b%s\\b", text_capture(line, "\"(\\w+)\""));
        bool is_absent = true;
        FOR_EACH (const char, whole, sliced->wholes)
            is_absent = is_absent && !text_matches(whole, word);
        if (is_absent)
            strings_add(certain, line, NULL);
    }
    return certain->len ? strings_join(certain, "\n") : NULL;
}

bool slice_leaves_doubt(const Model *host_pass)
{
    /* Such an instance has no stub, and so no symbol but its name. */
    FOR_EACH (const Entity, entity, host_pass->entities)
        if (entity->kind == ENTITY_KERNEL && entity->symbol == entity->name && strchr(entity->name, '<'))
            return true;
    /* The device describes such a lambda only where its code reads it. */
    return closures_go_through_memory(host_pass);
}

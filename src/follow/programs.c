/* The programs that a host makes. One is an unknown that says what it was made from. Its options are stored in what it
 * points to, so that they have the conditions and the order of any other store. */
#include "follow/walker.h"

#include "base/path.h"

#define DEVICE_EXTENSIONS \
    "cl|ocl|opencl|clh|cu|cuh|hip|ptx|cubin|fatbin|hsaco|co|code|optixir|spv|glsl|hlsl|vert|frag|comp|geom"
#define ANY_FILE "([\\w./+-]*\\w\\.\\w+)\\z"
#define OPTIONS "build options"

enum { MOST_HEADERS = 256 };
/* More texts or options than this become choices in one, as each would make a handle of its own. */
enum { MOST_APART = 2 };

const Program *program_get(Walker *walker, Program program)
{
    const char *identity =
        intern_format("program %p %p %p %p %p %d %d", (const void *)program.file, (const void *)program.text,
                      (const void *)program.source, (const void *)program.headers, (const void *)program.options,
                      program.runtime, program.is_binary);
    Program *known = g_hash_table_lookup(walker->made, identity);
    if (!known) {
        known = g_memdup2(&program, sizeof program);
        g_hash_table_insert(walker->made, (void *)identity, known);
        g_ptr_array_add(walker->result.programs, known);
    }
    return known;
}

static Program program_of_text(const Value *text)
{
    const char *file = text_capture(text->text, "\\A\\s*" FILE_START "([^" FILE_END "]*)" FILE_END "\\s*\\z");
    if (file || !text_matches(text->text, "[^\\s" HOLE "]"))
        return (Program){.file = file};
    return (Program){.text = text->text, .location = text->node ? text->node->location : (Location){0}};
}

const Program *program_named_by(Walker *walker, const Value *one)
{
    if (one->kind != VALUE_TEXT)
        return one->program;
    if (text_is_code(one->text)) {
        bool has_kernels = strstr(one->text, FILE_START) ||
                           (strchr(one->text, '{') && (strstr(one->text, "kernel") || strstr(one->text, "__global__")));
        return has_kernels ? program_get(walker, program_of_text(one)) : NULL;
    }
    const char *file =
        path_has_extension(one->text, DEVICE_EXTENSIONS) ? text_capture(one->text, "([\\w./+-]+\\.\\w+)\\z") : NULL;
    return file ? program_get(walker, (Program){.file = file}) : NULL;
}

bool is_file_name(Walker *walker, const Value *value)
{
    return value_is_one(value, VALUE_TEXT) && !text_is_code(value->text) && program_named_by(walker, value);
}

const Value *file_contents(Walker *walker, const Node *origin, const Value *names)
{
    const Value *contents = NULL;
    Value read = new_unknown(walker, origin);
    FOR_EACH_ALTERNATIVE (name, text_of(walker, names)) {
        /* The path may have been through a function that is not known. */
        const char *file = NULL;
        if (name->kind == VALUE_TEXT)
            file = text_capture(name->text, strstr(name->text, FILE_END) ? "([^" FILE_START "]*)" FILE_END : ANY_FILE);
        read.program = file ? program_get(walker, (Program){.file = file}) : name->program;
        /* A loop that reads the files of a program has to be unrolled to its end. */
        if (file)
            note_in_turn(walker, file, 0);
        read.guard = name->guard;
        read.is_doubtful = name->is_doubtful;
        contents = value_add(walker->arena, read, contents);
    }
    return contents ? contents : one_value(walker, read);
}

void note_lacking(Walker *walker, const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value) {
        g_auto(GStrv) names = g_strsplit(one->lacking ? one->lacking : "", " ", -1);
        for (char **name = names; *name; name++)
            strings_add_once(walker->result.lacking, *name);
    }
}

static bool holds_text(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (one->kind == VALUE_TEXT || one->program || one->lacking)
            return true;
    return false;
}

/* NULL if an overload of the C++ bindings takes no string and no list of them. */
static const Value *text_given(Walker *walker, const Invoked *call, const RuntimeFunction *function,
                               const char *separator)
{
    if (function->count)
        return texts_of_list(walker, given(call, function->text), given(call, function->count), separator);
    if (function->text)
        return text_of(walker, given(call, function->text));
    for (unsigned i = 0; i < call->values->len; i++) {
        if (!(node_child(call->node, i)->traits & TRAIT_TEXT_ARGUMENT))
            continue;
        const Value *value = text_of(walker, call->values->pdata[i]);
        if (holds_text(value) || !value_is_one(value, VALUE_UNKNOWN) || !value->place || !value->place->has_parts)
            return value ? value : unknown_value(walker, call->node);
        const Value *list = address_value(walker, value->place);
        return texts_of_list(walker, element_of(walker, list, number_value(walker, 0)),
                             load(walker, length_of(walker, list)), separator);
    }
    return NULL;
}

static const char *headers_given(Walker *walker, const Invoked *call, int number)
{
    const Value *count = given(call, number);
    g_autoptr(GString) headers = g_string_new("");
    for (int64_t i = 0; value_is_one(count, VALUE_NUMBER) && i < MIN(count->number, MOST_HEADERS); i++) {
        const Value *index = number_value(walker, i);
        const Value *text = text_of(walker, load(walker, advance(walker, given(call, number + 1), index)));
        const Value *name = text_of(walker, load(walker, advance(walker, given(call, number + 2), index)));
        if (value_is_one(text, VALUE_TEXT) && value_is_one(name, VALUE_TEXT) && !strstr(text->text, FILE_END))
            g_string_append_printf(headers, FILE_END "%s" FILE_END "%s", name->text, text->text);
    }
    return headers->len ? intern(headers->str) : NULL;
}

static const Value *options_of(Walker *walker, const Value *program)
{
    Value alone = *program;
    alone.next = NULL;
    alone.guard = NULL;
    return member_of(walker, targets_of(walker, &alone), OPTIONS, NULL);
}

/* A constructor of the C++ bindings may be told to build the program at once. */
static bool builds_at_once(const Invoked *call)
{
    for (unsigned i = 1; i < call->values->len && (call->node->traits & TRAIT_CONSTRUCTOR); i++)
        if (value_is_one(call->values->pdata[i], VALUE_NUMBER) && given(call, (int)i + 1)->number == 1)
            return true;
    return false;
}

const Value *create_program(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    bool is_constructor = call->node->traits & TRAIT_CONSTRUCTOR;
    const Value *texts = function->action == ACTION_LOAD_BINARY ? NULL : text_given(walker, call, function, "");
    const Value *programs = NULL;
    /* The C++ bindings also make a program of nothing, and of another handle. */
    if (!texts && is_constructor && call->values->len < 3)
        return call->values->len ? given(call, 1) : number_value(walker, 0);
    note_lacking(walker, texts);
    texts = texts_fold(walker, texts, MOST_APART);
    Value made = new_unknown(walker, call->node);
    FOR_EACH_ALTERNATIVE (text, texts ? texts : one_value(walker, made)) {
        if (value_is_null(text) && texts->next)
            continue;
        Program program = text->program ? *text->program : (Program){0};
        if (text->kind == VALUE_TEXT)
            program = program_of_text(text);
        program.source = walker->frame->source->file;
        program.headers = headers_given(walker, call, function->headers);
        program.options = builds_at_once(call) ? intern("") : NULL;
        program.runtime = runtime_of(call->node->text);
        program.is_binary = !texts;
        note_wrappers(walker, text->frame);
        made.program = program_get(walker, program);
        made.guard = text->guard;
        made.is_doubtful = text->is_doubtful;
        programs = value_add(walker->arena, made, programs);
    }
    return programs;
}

void build_program(Walker *walker, const Invoked *call, const RuntimeFunction *function, const Value *programs)
{
    const Value *given_options = text_given(walker, call, function, " "), *options = NULL;
    note_lacking(walker, given_options);
    FOR_EACH_ALTERNATIVE (one, given_options ? given_options : number_value(walker, 0)) {
        Value text = *one;
        text.kind = VALUE_TEXT;
        text.text = one->kind == VALUE_TEXT ? one->text : intern(value_is_null(one) ? "" : HOLE);
        if (function->details)
            text.text = intern_format("%s%s", (const char *)function->details, text.text);
        text.place = NULL;
        note_wrappers(walker, one->frame);
        options = value_add(walker->arena, text, options);
    }
    options = texts_fold(walker, options, MOST_APART);
    FOR_EACH_ALTERNATIVE (program, programs)
        if (program->place)
            store(walker, options_of(walker, program), options);
    /* They are listed for handles whose program is not known. */
    programs_as_built(walker, programs);
}

const Value *programs_as_built(Walker *walker, const Value *programs)
{
    const Value *results = NULL;
    FOR_EACH_ALTERNATIVE (one, programs) {
        const Value *options = one->place ? memory_find(walker, options_of(walker, one)->place) : NULL;
        if (!value_has(options, VALUE_TEXT))
            results = value_prepend(walker->arena, *one, results);
        /* What is recalled has no conditions that could tell its alternatives apart. */
        FOR_EACH_ALTERNATIVE (text, texts_fold(walker, options, options && options->is_recalled ? 1 : MOST_APART)) {
            if (text->kind != VALUE_TEXT || guards_conflict(text->guard, one->guard))
                continue;
            Program program = one->program ? *one->program : (Program){.source = walker->frame->source->file};
            program.options = text->text;
            Value built = *one;
            built.program = program_get(walker, program);
            built.guard =
                value_count(options) > 1 ? guard_join(walker->arena, one->guard, text->guard, NULL) : one->guard;
            results = value_prepend(walker->arena, built, results);
        }
    }
    return results;
}

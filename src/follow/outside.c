/* Calls of functions whose bodies are not known. What comes out of `load("kernels.cl")` or `lookup(module, "scale")`
 * keeps the names that went in. */
#include "follow/walker.h"

#define KERNEL_NAME "\\A[A-Za-z_][\\w:<>, ]*\\z"
/* The runtimes' own functions that the table lacks give a kernel no arguments. */
#define OF_A_RUNTIME "\\A((cl|cu|cuda|hip|oro)[A-Z]|(std|cl)::)"

/* A function that is given a program's text and a word of it may put anything in that word's place. */
static const Value *without_placeholders(Walker *walker, const Invoked *call, const Value *texts)
{
    FOR_EACH (const Value, argument, call->values) {
        const Value *word = passed_value(walker, argument);
        if (value_is_one(word, VALUE_TEXT) && !text_is_code(word->text) && text_matches(word->text, "\\w\\w"))
            texts = texts_replace_all(walker, texts, word->text, NULL);
    }
    return texts;
}

/* An unknown for each program that went in, or else one. */
static const Value *result_of(Walker *walker, const Invoked *call)
{
    Value result = new_unknown(walker, call->node);
    const Value *sources = NULL, *results = NULL;
    if ((call->node->traits & TRAIT_GIVES_TEXT) && call->node->key &&
        !function_find(walker, call->node->key, walker->frame->source))
        result.lacking = call->node->text;
    FOR_EACH (const Value, given_value, call->values) {
        const Value *argument = text_of(walker, passed_value(walker, given_value));
        if (value_is_one(argument, VALUE_TEXT) && text_matches(argument->text, KERNEL_NAME))
            result.text = argument->text;
        FOR_EACH_ALTERNATIVE (one, argument)
            if (program_named_by(walker, one))
                sources = argument;
    }
    /* A kernel's file may have any name. */
    if (!sources && (call->node->traits & TRAIT_GIVES_TEXT) && call->values->len == 1)
        sources = file_contents(walker, call->node, passed_value(walker, given(call, 1)));
    if (sources && sources->kind == VALUE_TEXT && text_is_code(sources->text))
        sources = without_placeholders(walker, call, sources);
    FOR_EACH_ALTERNATIVE (source, sources) {
        result.program = program_named_by(walker, source);
        result.guard = sources->next ? source->guard : NULL;
        result.is_doubtful = source->is_doubtful;
        results = value_add(walker->arena, result, results);
    }
    return results ? results : one_value(walker, result);
}

void store_through(Walker *walker, const Value *pointers, const Value *value)
{
    FOR_EACH_ALTERNATIVE (target, targets_of(walker, pointers)) {
        Place *place = target->place;
        if (place_is_element(place) && (value->program || value_has(memory_stored(walker, place->parent), VALUE_TEXT)))
            memory_store(walker, place->parent, value);
        memory_store(walker, place, value);
    }
}

static void overwrite(Walker *walker, const Node *origin, const Value *argument, const Value *result)
{
    if (!value_has(argument, VALUE_ADDRESS) && !(result->program && value_is_one(argument, VALUE_UNKNOWN)))
        return;
    const Value *written = NULL;
    Place *place = new_unknown(walker, origin).place;
    FOR_EACH_ALTERNATIVE (one, result) {
        Value other = *one;
        other.place = place;
        written = value_add(walker->arena, other, written);
    }
    store_through(walker, argument, written);
}

static void note_handles(Walker *walker, const Invoked *call)
{
    const Value *handles = NULL;
    bool takes_handle = false, takes_bytes = false;
    unsigned skipped = call->node->traits & TRAIT_CONSTRUCTOR ? 1 : 0;
    for (unsigned i = skipped; i < call->values->len; i++) {
        const Node *argument = node_child(call->node, i - skipped);
        const Value *value = passed_value(walker, call->values->pdata[i]);
        if (!argument)
            break;
        takes_bytes |= argument->kind == NODE_TYPED && !(call->node->traits & TRAIT_METHOD && i == 0);
        takes_handle |= (argument->traits & TRAIT_KERNEL_HANDLE) != 0;
        if (value_has(value, VALUE_HANDLE) || (argument->traits & TRAIT_KERNEL_HANDLE))
            handles = value;
    }
    if (!handles || text_matches(call->node->text, OF_A_RUNTIME))
        return;
    FOR_EACH_ALTERNATIVE (one, handles)
        if (one->handle)
            g_hash_table_add(walker->escaped, (void *)one->handle->name);
    if (takes_handle && takes_bytes && !function_find(walker, call->node->key, walker->frame->source))
        record_unknown_setter(walker, call, handles);
}

/* What a function adds to a stream is taken to be the file that it is given; NULL if there is none. */
static const Value *file_among(Walker *walker, const Invoked *call)
{
    FOR_EACH (const Value, argument, call->values)
        if (is_file_name(walker, passed_value(walker, argument)))
            return file_contents(walker, call->node, passed_value(walker, argument));
    return NULL;
}

const Value *call_outside(Walker *walker, const Invoked *call)
{
    const Value *result = result_of(walker, call);
    bool is_made = call->node->traits & TRAIT_CONSTRUCTOR, has_object = is_made || (call->node->traits & TRAIT_METHOD);
    note_handles(walker, call);
    uploads_see_outside(walker, call);
    FOR_EACH (const Value, argument, call->node->key ? call->values : NULL)
        copies_see_shared(walker, argument);
    for (unsigned i = 1; i <= call->values->len; i++)
        run_lambda(walker, call, given(call, (int)i));
    for (unsigned i = has_object ? 2 : 1; i <= call->values->len; i++) {
        const Node *argument = node_child(call->node, i - 1 - is_made);
        const Value *value = given(call, (int)i);
        if (value && !value->next && value->place && !(argument->traits & TRAIT_POINTERS) &&
            !text_matches(call->node->text, OF_A_RUNTIME))
            memory_forget_numbers_behind(walker, value->place);
        if ((argument->traits & TRAIT_POINTERS) && value && value->kind == VALUE_ADDRESS &&
            place_is_element(value->place))
            record_guess(walker, call, (int)i);
        else if ((argument->traits & TRAIT_STREAM) && value_is_one(value, VALUE_ADDRESS))
            store(walker, value, text_append(walker, load(walker, value), file_among(walker, call)));
        else if (!(argument->traits & TRAIT_READ_ONLY))
            overwrite(walker, argument, value, result);
    }
    if (is_made)
        store(walker, given(call, 1), result);
    /* A method that was not visited may have changed its object. */
    else if (has_object && function_find(walker, call->node->key, walker->frame->source))
        FOR_EACH_ALTERNATIVE (object, given(call, 1))
            if (object->kind == VALUE_ADDRESS)
                memory_forget_object(walker, object->place);
    return result;
}

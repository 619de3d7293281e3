/* C++'s strings and string streams. A position that find() gives keeps the text that it looked for, so that replace()
 * knows its place in each version of a string. */
#include "follow/walker.h"

/* NULL unless the value is one string that is wholly known. */
static const char *constant_text(Walker *walker, const Value *value)
{
    value = text_of(walker, value);
    return value_is_one(value, VALUE_TEXT) && !strpbrk(value->text, MARKS) ? value->text : NULL;
}

/* A character is a number here, and so must not be printed as one. */
static const Value *text_given(Walker *walker, const Invoked *call, int number)
{
    const Node *argument = node_child(call->node, (unsigned)number - 1);
    const Value *value = given(call, number);
    if (!argument || !(argument->traits & TRAIT_CHARACTER))
        return value;
    bool is_known = value_is_one(value, VALUE_NUMBER) &&
                    (g_ascii_isprint(value->number) || g_ascii_isspace(value->number) || !value->number);
    return text_value(walker, is_known ? (char[]){(char)value->number, 0} : HOLE);
}

static const Value *with_text(Walker *walker, const Value *one, const char *text)
{
    Value changed = *one;
    changed.text = text;
    return one_value(walker, changed);
}

/* With `most` 0, all are replaced. The search begins at `start`. */
static const Value *replace(Walker *walker, const Value *texts, const char *old, const Value *replacement, size_t start,
                            unsigned most)
{
    const Value *results = NULL;
    replacement = texts_fold(walker, text_append(walker, text_value(walker, ""), replacement), 1);
    const char *added = value_is_one(replacement, VALUE_TEXT) ? replacement->text : HOLE;
    FOR_EACH_ALTERNATIVE (one, texts) {
        if (one->kind != VALUE_TEXT || !*old || start > strlen(one->text)) {
            results = value_add(walker->arena, *one, results);
            continue;
        }
        /* The first may be in a choice that is not taken. */
        int pieces = most && !strstr(one->text, CHOICE_START) ? (int)most + 1 : 0;
        const char **text =
            text_memo(walker, intern_format("replace %zu %d %p", start, pieces, (const void *)old), one->text, added);
        if (!*text) {
            g_auto(GStrv) parts = g_strsplit(one->text + start, old, pieces);
            g_autofree char *end = g_strjoinv(added, parts);
            *text = intern_format("%.*s%s", (int)start, one->text, end);
        }
        results = value_union(walker->arena, with_text(walker, one, *text), results);
    }
    return results;
}

const Value *texts_replace_all(Walker *walker, const Value *texts, const char *old, const Value *replacement)
{
    return replace(walker, texts, old, replacement, 0, 0);
}

static const Value *find(Walker *walker, const Invoked *call, const Value *texts)
{
    const Value *from = given(call, 3);
    Value position = new_unknown(walker, call->node);
    position.text = constant_text(walker, text_given(walker, call, 2));
    if (!position.text || !value_is_one(from, VALUE_NUMBER) || !value_has(texts, VALUE_TEXT))
        return one_value(walker, position);
    bool is_absent = true;
    FOR_EACH_ALTERNATIVE (one, texts) {
        if (one->kind != VALUE_TEXT)
            return one_value(walker, position);
        const char *found = strstr(one->text + MIN((size_t)from->number, strlen(one->text)), position.text);
        if (found && (!texts->next || text_is_code(one->text)))
            return one_value(walker, (Value){.kind = VALUE_NUMBER, .number = found - one->text, .text = position.text});
        /* A placeholder is the host's own word, so only a name or a file may have it where it is not seen. */
        is_absent &= !found && !strpbrk(one->text, text_is_code(one->text) ? FILE_START : MARKS);
    }
    return is_absent ? number_value(walker, (int64_t)SIZE_MAX) : one_value(walker, position);
}

/* What is left of a text after a change that is not followed. */
static const Value *changed_somehow(Walker *walker, const Value *texts)
{
    if (!texts || texts->kind != VALUE_TEXT || !text_is_code(texts->text))
        return text_value(walker, HOLE);
    return text_append(walker, text_value(walker, HOLE "\n"), texts);
}

/* A loop that replaces what it finds goes on until all are replaced, so its first turn does that. */
static const Value *replace_found(Walker *walker, const Invoked *call, const Value *texts)
{
    const Value *position = given(call, 2), *replacement = given(call, 4);
    if (!position || position->next || !position->text)
        return changed_somehow(walker, texts);
    size_t start = position->kind == VALUE_NUMBER && !texts->next ? (size_t)position->number : 0;
    const char *added = constant_text(walker, replacement);
    bool goes_on = walker->at_break && !(added && strstr(added, position->text));
    walker->progress += position->kind == VALUE_NUMBER;
    return replace(walker, texts, position->text, replacement, start, goes_on ? 0 : 1);
}

static const Value *substring(Walker *walker, const Invoked *call, const Value *text)
{
    const Value *start = given(call, 2), *length = given(call, 3);
    if (!value_is_one(text, VALUE_TEXT) || strpbrk(text->text, FILE_START CHOICE_START) ||
        !value_is_one(start, VALUE_NUMBER) || !value_is_one(length, VALUE_NUMBER) ||
        (size_t)start->number > strlen(text->text))
        return NULL;
    g_autofree char *part = g_strndup(text->text + start->number, MIN((size_t)length->number, strlen(text->text)));
    return with_text(walker, text, intern(part));
}

/* The string after a method that changes it; NULL for any other. */
static const Value *changed_by(Walker *walker, const Invoked *call, const Value *text)
{
    const Node *node = call->node;
    if (call_is_named(node, "operator<<") && node_child(node, 1)->kind == NODE_CALLABLE)
        return text_append(walker, text, text_value(walker, node_child(node, 1)->text == intern("endl") ? "\n" : ""));
    if (call_is_named(node, "operator<< operator+= append push_back"))
        return text_append(walker, text, text_given(walker, call, 2));
    if (call_is_named(node, "clear"))
        return text_value(walker, "");
    if (call_is_named(node, "insert") && value_is_one(given(call, 2), VALUE_NUMBER) && !given(call, 2)->number)
        return text_append(walker, given(call, 3), text);
    if (!value_has(text, VALUE_TEXT))
        return NULL;
    if (call_is_named(node, "replace"))
        return replace_found(walker, call, text);
    if (call_is_named(node, "resize"))
        return unknown_value(walker, node);
    return call_is_named(node, "insert erase pop_back") ? changed_somehow(walker, text) : NULL;
}

/* Nothing is read back from there, and all of a program's messages would pile up in it. */
static bool is_terminal(const Walker *walker, const Value *stream)
{
    if (!value_is_one(stream, VALUE_ADDRESS) || stream->place->parent != walker->globals)
        return false;
    return text_matches(stream->place->name, "\\A(std::)?w?c(out|err|log)\\z");
}

const Value *call_string_method(Walker *walker, const Invoked *call, const Value *object)
{
    const Node *node = call->node;
    if (call_is_named(node, "operator<<") && is_terminal(walker, object))
        return object;
    const Value *text = load(walker, object);
    const Value *first = element_of(walker, object, number_value(walker, 0));
    if (call_is_named(node, "c_str data str string") && !given(call, 2))
        return value_has(text, VALUE_TEXT) || (text && (text->program || text->lacking)) ? text : first;
    if (call_is_named(node, "operator[] at begin"))
        return first;
    if (call_is_named(node, "find"))
        return find(walker, call, text);
    if (call_is_named(node, "substr"))
        return substring(walker, call, text);
    if (call_is_named(node, "size length") && constant_text(walker, text))
        return number_value(walker, (int64_t)strlen(constant_text(walker, text)));
    /* A variable that starts empty is mostly filled by code that is not followed, such as a parser of options. */
    if (call_is_named(node, "empty") && place_is_element(object->place) && constant_text(walker, text))
        return number_value(walker, !*constant_text(walker, text));
    const Value *changed = changed_by(walker, call, text);
    if (!changed)
        return NULL;
    /* A loop that joins the files of a program has to be unrolled to its end. */
    const Value *added = given(call, 2);
    if (value_is_one(added, VALUE_TEXT) && added->node && text_is_code(added->text))
        note_in_turn(walker, added->node, 0);
    store(walker, object, changed);
    return object;
}

/* Joining halves keeps the work near to the length of the result. */
static const Value *join(Walker *walker, const Invoked *call, int first, int last)
{
    if (first == last)
        return text_given(walker, call, first);
    int middle = (first + last) / 2;
    const Value *left = join(walker, call, first, middle);
    return text_append(walker, left, join(walker, call, middle + 1, last));
}

static bool takes_text(const Invoked *call)
{
    FOR_EACH (const Value, value, call->values)
        if (value_has(value, VALUE_TEXT) || (value && (value->program || value->lacking)))
            return true;
    return false;
}

/* std::accumulate(options.begin(), options.end(), std::string(" ")) */
static const Value *accumulate(Walker *walker, const Invoked *call)
{
    const Value *start = given(call, 1), *text = given(call, 3);
    if (!value_is_one(start, VALUE_ADDRESS) || start->place->kind != PLACE_ELEMENT || given(call, 4))
        return NULL;
    const Value *list = arrays_of(walker, start);
    return text_append(walker, text, texts_of_list(walker, start, load(walker, length_of(walker, list)), ""));
}

const Value *call_string_function(Walker *walker, const Invoked *call)
{
    const Node *node = call->node;
    const Value *first = given(call, 1), *second = given(call, 2);
    if (call_is_named(node, "to_string"))
        return text_append(walker, text_value(walker, ""), first);
    if (!takes_text(call))
        return NULL;
    if (call_is_named(node, "operator\"\"s operator\"\"sv"))
        return first;
    if (call_is_named(node, "operator+") && call->values->len > 1)
        return join(walker, call, 1, (int)call->values->len);
    if (call_is_named(node, "operator/"))
        return text_append(walker, text_append(walker, first, text_value(walker, "/")), second);
    if (call_is_named(node, "accumulate"))
        return accumulate(walker, call);
    const char *left = constant_text(walker, first), *right = constant_text(walker, second);
    if (call_is_named(node, "regex_replace") && text_matches(right, "\\A[\\w@%#<> -]+\\z"))
        return texts_replace_all(walker, text_of(walker, first), right, given(call, 3));
    if (call_is_named(node, "operator== operator!=") && left && right)
        return number_value(walker, (left == right) == call_is_named(node, "operator=="));
    return NULL;
}

#include "text/packing.h"

#include "text/tokens.h"

/* With a label, all that was pushed after it goes too. */
static void pop(PackingStack *stack, const char *label)
{
    for (unsigned i = stack->pushed->len; i-- > 0;) {
        Packing saved = g_array_index(stack->pushed, Packing, i);
        if (label && saved.label != label)
            continue;
        stack->current = (Packing){saved.value, saved.origin, NULL};
        g_array_set_size(stack->pushed, i);
        return;
    }
}

void packing_apply(PackingStack *stack, const char *arguments, unsigned origin)
{
    const char *action = NULL, *label = NULL, *number = NULL;
    Tokenizer tokenizer = tokenizer_new(arguments, strcspn(arguments, "\r\n"));
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token.kind == TOKEN_NUMBER)
            number = token.start;
        else if (token.kind == TOKEN_WORD && action)
            label = token_text(token);
        else if (token.kind == TOKEN_WORD)
            action = token_text(token);
    }
    if (!stack->pushed)
        stack->pushed = g_array_new(false, false, sizeof(Packing));
    if (action == intern("push")) {
        Packing saved = {stack->current.value, stack->current.origin, label};
        g_array_append_val(stack->pushed, saved);
    } else if (action == intern("pop")) {
        pop(stack, label);
    }
    if (number || !action)
        stack->current = (Packing){number ? (unsigned)g_ascii_strtoull(number, NULL, 0) : 0, origin, NULL};
}

void packing_clear(PackingStack *stack)
{
    g_clear_pointer(&stack->pushed, g_array_unref);
}

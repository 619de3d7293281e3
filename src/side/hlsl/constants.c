/* Constant integer expressions, as in `Light lights[2 * MAX_LIGHTS + 1]`. */
#include "side/hlsl/parser.h"

/* No length or offset comes near it, and no step on two such numbers overflows. */
#define LARGEST_CONSTANT ((int64_t)UINT32_MAX)

enum { WIDEST_SHIFT = 31 };

static const struct {
    const char *text;
    unsigned precedence;
} operators[] = {{"<<", 4}, {">>", 4}, {"*", 6}, {"/", 6}, {"%", 6}, {"+", 5}, {"-", 5}, {"&", 3}, {"^", 2}, {"|", 1}};

static bool take_expression(HlslParser *parser, unsigned lowest, bool in_arguments, int64_t *value);

static bool take_number(HlslParser *parser, int64_t *value)
{
    char *end = NULL;
    uint64_t number = g_ascii_strtoull(hlsl_peek(parser, 0)->text, &end, 0);
    parser->at++;
    *value = (int64_t)MIN(number, LARGEST_CONSTANT + 1);
    return !end[strspn(end, "uUlL")];
}

static bool is_integer_type(const char *word)
{
    return text_matches(word, "\\A(u?int(32_t)?|dword)\\z");
}

static bool take_call(HlslParser *parser, const char *function, int64_t *value)
{
    if (!take_expression(parser, 0, false, value))
        return false;
    if (is_integer_type(function))
        return hlsl_accept(parser, ")");
    int64_t second = 0;
    if (!text_matches(function, "\\A(min|max)\\z") || !hlsl_accept(parser, ",") ||
        !take_expression(parser, 0, false, &second))
        return false;
    *value = g_str_equal(function, "min") ? MIN(*value, second) : MAX(*value, second);
    return hlsl_accept(parser, ")");
}

static bool take_operand(HlslParser *parser, int64_t *value)
{
    if (hlsl_peek(parser, 0)->kind == TOKEN_NUMBER)
        return take_number(parser, value);
    if (hlsl_accept(parser, "-")) {
        bool read = take_expression(parser, G_MAXUINT, false, value);
        *value = -*value;
        return read;
    }
    if (hlsl_accept(parser, "(")) {
        if (!is_integer_type(hlsl_peek(parser, 0)->text) || !g_str_equal(hlsl_peek(parser, 1)->text, ")"))
            return take_expression(parser, 0, false, value) && hlsl_accept(parser, ")");
        parser->at += 2;
        return take_expression(parser, G_MAXUINT, false, value);
    }
    const char *name = hlsl_take_name(parser);
    if (name && hlsl_accept(parser, "("))
        return take_call(parser, name, value);
    const HlslName *constant = name ? hlsl_look_up(parser, name) : NULL;
    *value = constant ? constant->value : 0;
    return constant && constant->has_value;
}

static bool apply(char operation, int64_t *left, int64_t right)
{
    if ((strchr("/%", operation) && !right) || (strchr("<>", operation) && (right < 0 || right > WIDEST_SHIFT)))
        return false;
    switch (operation) {
    case '*':
        return !__builtin_mul_overflow(*left, right, left);
    case '<':
        return !__builtin_mul_overflow(*left, INT64_C(1) << right, left);
    case '>':
        *left >>= right;
        break;
    case '/':
        *left /= right;
        break;
    case '%':
        *left %= right;
        break;
    case '+':
        *left += right;
        break;
    case '-':
        *left -= right;
        break;
    case '&':
        *left &= right;
        break;
    case '^':
        *left ^= right;
        break;
    default:
        *left |= right;
    }
    return true;
}

/* Its index in the table, or -1. Each character is a token. */
static int next_operator(const HlslParser *parser, bool in_arguments)
{
    const char *first = hlsl_peek(parser, 0)->text, *second = hlsl_peek(parser, 1)->text;
    if (!*first || first[1] || (in_arguments && *first == '>'))
        return -1;
    for (int i = 0; i < (int)G_N_ELEMENTS(operators); i++)
        if (*first == *operators[i].text && (!operators[i].text[1] || *second == operators[i].text[1]))
            return i;
    return -1;
}

static bool is_in_range(int64_t value)
{
    return -LARGEST_CONSTANT <= value && value <= LARGEST_CONSTANT;
}

static bool take_expression(HlslParser *parser, unsigned lowest, bool in_arguments, int64_t *value)
{
    *value = 0;
    if (parser->depth >= HLSL_DEEPEST)
        return false;
    parser->depth++;
    bool read = take_operand(parser, value) && is_in_range(*value);
    while (read) {
        int next = next_operator(parser, in_arguments);
        if (next < 0 || operators[next].precedence <= lowest)
            break;
        parser->at += strlen(operators[next].text);
        int64_t right = 0;
        read = take_expression(parser, operators[next].precedence, in_arguments, &right) &&
               apply(*operators[next].text, value, right) && is_in_range(*value);
    }
    parser->depth--;
    if (!read)
        *value = 0;
    return read;
}

bool hlsl_take_constant(HlslParser *parser, bool in_arguments, int64_t *value)
{
    return take_expression(parser, 0, in_arguments, value);
}

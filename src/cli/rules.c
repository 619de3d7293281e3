/* --explain prints a section of the manual's page on rules, which is built into the program. */
#include "cli/feature.h"

extern const char rules_manual[];
__asm__(".pushsection .rodata\n"
        "rules_manual: .incbin \"man/kabicheck-rules.7.md\"\n"
        ".byte 0\n"
        ".popsection");

static const char *rule;

static const Option options[] = {
    {"--explain", OPTION_TEXT, &rule, "RULE", "say what a rule means, and the usual remedy"},
    {0},
};

static bool prepare(Plan *plan, GError **error)
{
    if (!rule)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Rule each = 0; each < RULE_COUNT; each++)
        strings_add(names, rules[each].name, NULL);
    if (!strings_contain(names, rule))
        return FAIL(error, "unknown rule '%s'%s; the rules are %s", rule, text_suggestion(rule, names),
                    strings_join(names, ", "));
    plan->answered = true;
    plan->product = g_string_new(text_capture(rules_manual, intern_format("(?s)^## (%s\\n.*?\\n)\\n#", rule)));
    return true;
}

const Feature rules_feature = {"Rules", options, prepare, NULL};

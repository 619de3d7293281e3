/* --explain prints a section of the manual's page on rules, which is built into the program. */
#include "cli/tasks.h"

extern const char rules_manual[];
__asm__(".pushsection .rodata\n"
        "rules_manual: .incbin \"man/kabicheck-rules.7.md\"\n"
        ".byte 0\n"
        ".popsection");

bool explain_rule(GString *out, const char *rule, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Rule each = 0; each < RULE_COUNT; each++)
        strings_add(names, rules[each].name, NULL);
    if (!strings_contain(names, rule))
        return FAIL(error, "unknown rule '%s'%s; the rules are %s", rule, text_suggestion(rule, names),
                    strings_join(names, ", "));
    g_string_append(out, text_capture(rules_manual, intern_format("(?s)^## (%s\\n.*?\\n)\\n#", rule)));
    return true;
}

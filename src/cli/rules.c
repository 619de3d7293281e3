/* --explain prints a section of the manual's page on rules. */
#include "cli/tasks.h"

#include "report/rules_manual.h"

bool explain_rule(GString *out, const char *rule, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Rule each = 0; each < RULE_COUNT; each++)
        strings_add(names, rules[each].name, NULL);
    unsigned index = 0;
    if (!g_ptr_array_find(names, intern(rule), &index))
        return FAIL(error, "unknown rule '%s'%s; the rules are %s", rule, text_suggestion(rule, names),
                    strings_join(names, ", "));
    g_string_append_printf(out, "%s\n\n%s", rule, rule_manual((Rule)index));
    return true;
}

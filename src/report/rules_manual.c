#include "report/rules_manual.h"

extern const char rules_manual[];
__asm__(".pushsection .rodata\n"
        "rules_manual: .incbin \"man/kabicheck-rules.7.md\"\n"
        ".byte 0\n"
        ".popsection");

const char *rule_manual(Rule rule)
{
    return text_capture(rules_manual, intern_format("(?s)^## %s\\n\\n(.*?\\n)\\n#", rules[rule].name));
}

const char *rule_description(Rule rule)
{
    g_autofree char *paragraph = g_strdup(text_capture(rule_manual(rule), "(?s)\\A.*?\\.\\s(.*?)\\n(?:\\n|\\z)"));
    g_strdelimit(paragraph, "\n", ' ');
    /* A last sentence that ends in a colon introduces the example. */
    const char *sentences = text_capture(paragraph, "\\A(.*\\.)(?: |\\z)");
    return sentences ? sentences : intern(paragraph);
}

const char *rule_summary(Rule rule)
{
    return text_capture(rule_description(rule), "\\A(.*?(?:\\.(?= )|\\z))");
}

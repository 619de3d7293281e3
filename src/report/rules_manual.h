/* The manual's page on rules, which is built into the program. */
#pragma once

#include "model/finding.h"

/* The rule's section below its heading, in Markdown. */
const char *rule_manual(Rule rule);
/* The sentences that open it, on one line: without the severity before them, and the example after them. */
const char *rule_description(Rule rule);
/* The first of those sentences. */
const char *rule_summary(Rule rule);

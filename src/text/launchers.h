/* Which host code can make an instance of a kernel template, or of a device variable's. It is told by names, in a
 * preprocessor's output, and errs towards more. */
#pragma once

#include "text/emitted.h"

/* What a statement's text says before its first brace. */
typedef struct {
    bool is_kernel, on_device, on_host;
    bool is_bound; /* virtual, a friend or an operator: it is used without being named */
} Marks;

Marks statement_marks(const Statement *statement);
bool statement_is_device_template(const Statement *statement);

/* The set of the project's statements that lead to one of the project's such templates. NULL if code that does not name
 * them may make an instance too, as std::make_unique does of a class template, or any caller of a generic lambda. */
GHashTable *launchers_find(const Emitted *emitted);
/* Whether a statement names a project's template, an instance of one, or a template of a library other than std. */
bool statement_names_template(const Emitted *emitted, const Statement *statement);

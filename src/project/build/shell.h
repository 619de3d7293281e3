/* Cuts the lines that a build tool would give to a shell into simple commands. No shell runs them.
 *
 *     cd src && nvcc -DA="1 2" -c *.cu >log    is    [cd] [src]    and    [nvcc] [-DA=1 2] [-c] [*.cu] */
#pragma once

#include "base/text.h"

typedef struct {
    const char *text;
    bool is_pattern;          /* it has a * or a ? outside quotes */
    const char *substitution; /* the command of the last `...` or $(...) in it, which `text` lacks; or NULL */
} ShellWord;

/* Gives a GArray of ShellWord for each command, without its redirections. A parenthesis is a command of one word.
 * Variables are taken from the table, and then from the environment. Their values do not change where the line is cut.
 */
GPtrArray *shell_commands(const char *line, GHashTable *variables);

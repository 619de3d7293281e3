/* What a repository may ask for. Its configuration and its compile database can come from anyone's pull request, so
 * nothing in them may choose a program to run, code to load or a file to write. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *checkouts;       /* the folders whose files are not the user's word */
    const GPtrArray *compilers; /* globs from --trust-compiler, or NULL */
} Trust;

/* Adds the allowed flags of GCC or clang to `flags`, as flags_add() does, and to `refused` those that are left out and
 * may bear on layout. */
bool trust_flags(const Trust *trust, const GPtrArray *words, const char *base, GPtrArray *flags, GPtrArray *refused,
                 GError **error);
/* Adds to `refused` each flag for a feature that the table lacks, whatever its name. It is for the configuration, where
 * a flag stands because its writer takes it to matter. */
void trust_refuse_unknown(const GPtrArray *words, GPtrArray *refused);
/* What the user is told of a refused flag. */
const char *trust_refusal(const char *flag);
/* The compiler's absolute path if it may run. If not, NULL, and `*why` says why. */
const char *trust_compiler(const Trust *trust, const char *program, const char *base, const char **why);
/* Whether the program has a known compiler's name, and is only not installed. */
bool trust_lacks_compiler(const char *program, const char *base);
/* The program's absolute path if it is installed outside the checkouts, or NULL. The caller answers for its name. */
const char *trust_installed(const Trust *trust, const char *program, const char *base);
/* Whether a checkout lies somewhere under the folder. */
bool trust_holds_checkout(const Trust *trust, const char *folder);

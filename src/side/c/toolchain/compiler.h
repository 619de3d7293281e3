/* What a compiler with GCC's command line says of itself. Each is asked once, and stays for the run. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *command;      /* the program's path, and any words that followed it, as in CXX="g++ -m32" */
    const char *description; /* "g++ 12.2.0" */
    const char *target;
    unsigned clang_major; /* 0 if it is not clang */
    GPtrArray *folders;   /* of its system headers */
    const char *stamp;    /* changes with the compiler */
} Compiler;

/* `program` is a path, a name on PATH, or either followed by arguments. */
const Compiler *compiler_identify(const char *program, bool cxx, GError **error);

/* What a program prints when it is asked a quick question. The answer is cached for as long as the program and the
 * environment stay the same. */
const char *program_answer(const GPtrArray *arguments, GError **error);
/* The first error of a compiler that refuses the question, or NULL. `stamp` changes with the files that it reads. */
const char *program_refusal(const GPtrArray *arguments, const char *stamp);

/* The variables of the environment that bear on what compilers do. */
const char *compiler_environment(void);

/* A program of OpenCL, NVRTC or hipRTC, as far as the host's code shows it. */
#pragma once

#include "model/layout.h"
#include "model/runtime.h"

/* A string that the host puts together has marks for what is not a constant:
 *
 *     "#define N " + std::to_string(n) + (wide ? "\n#define WIDE\n" : "\n") + read_file("fill.cl")
 *
 * is "#define N " HOLE CHOICE_START "\n#define WIDE\n" CHOICE_OR "\n" CHOICE_END FILE_START "fill.cl" FILE_END. */
#define HOLE "\x01"
#define FILE_START "\x02"
#define FILE_END "\x03"
#define CHOICE_START "\x04"
#define CHOICE_OR "\x05"
#define CHOICE_END "\x06"
#define MARKS HOLE FILE_START CHOICE_START

/* Equal programs are one object, and none changes. */
typedef struct {
    const char *file;    /* the end of the path from which the host reads all of it, or NULL */
    const char *text;    /* its source, if the host puts that together; else NULL */
    Location location;   /* of the longest literal in that */
    const char *source;  /* the host source that gives it to a runtime, or NULL */
    const char *headers; /* the name and the text of each that is given with it, each after a FILE_END; or NULL */
    const char *options; /* with which it is built; NULL if no build was seen */
    Runtime runtime;
    bool is_binary;
} Program;

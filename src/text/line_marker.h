/* `# 12 "file.h" 1` in a preprocessor's output says that the next line is line 12 of that file. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *name; /* of the file, as the compiler opened it */
    unsigned line;    /* of the marker itself: one less than it says */
    bool enters;      /* the file is included here */
    bool returns;     /* one that it included has ended */
} LineMarker;

/* False if the directive, from its '#' to the end of its line, is no marker. */
bool line_marker_read(const char *directive, size_t length, LineMarker *marker);

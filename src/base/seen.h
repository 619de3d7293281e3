/* What this run has seen of the file system: the first answer to each question about a path. It spares asking again,
 * and it is what the result of a whole run rests on. */
#pragma once

#include "base/text.h"

typedef enum {
    QUESTION_STAMP,   /* file_stamp() */
    QUESTION_EXISTS,  /* path_exists(): "yes" or "no" */
    QUESTION_IS_FILE, /* path_is_file(), likewise */
    QUESTION_TARGET,  /* path_real() */
    QUESTION_REPLY,   /* in the path's place stands a command; see run_record_note_reply() */
    QUESTION_COUNT
} Question;

/* NULL if it has not been asked. */
const char *seen_answer(Question question, const char *path);
/* An earlier answer stays. */
void seen_note(Question question, const char *path, const char *answer);
/* The paths of which it was asked, sorted. */
GPtrArray *seen_paths(Question question);

/* The result of a whole run, with all that the run saw of the file system. Using it again takes a `stat` of each file.
 */
#pragma once

#include "base/text.h"

/* NULL unless all is still as that run saw it. */
GBytes *run_record_load(const char *key);
/* Keeps nothing if a file changed since `started`, a time of g_get_real_time(), or if the run cannot be repeated. */
void run_record_save(const char *key, int64_t started, const GString *result);
/* The run rests on a reply that may change with no file that it saw, as a script's may. Loading asks again. */
void run_record_note_reply(const GPtrArray *arguments, const char *reply);
/* The run rests on something that cannot be asked again, such as a step whose inputs are not known. */
void run_record_forbid(void);

/* Keeps the answers of a function that is asked the same again and again, such as one that searches a file's text. */
#pragma once

#include "base/text.h"

typedef unsigned (*TextQuestion)(const char *text);

/* The answer must not change during a run. Any thread may call this. */
unsigned memo_answer(TextQuestion question, const char *text);

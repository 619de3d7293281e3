/* What a program replies to a quick question, such as --version. */
#pragma once

#include "base/text.h"

/* The first byte of a reply. After it stands what the program printed, or why it did not answer. */
enum { REPLY_ANSWERED = '+', REPLY_REFUSED = '-', REPLY_BROKE_DOWN = '!' };

/* Runs the command. Nothing is cached. */
const char *reply_ask(const GPtrArray *arguments);
/* The same for two replies that differ only in the names of nvcc's temporary files. */
const char *reply_digest(const char *reply);

/* A check of a whole project in which nothing has changed prints what it printed before, and plans nothing. */
#pragma once

#include "model/result.h"
#include "project/tree.h"
#include "settings/settings.h"

typedef struct {
    const char *key; /* NULL if this run is not of a kind that is kept */
    int64_t started;
    const Tree *tree; /* the files that the key lists; it stays for the run */
} Replay;

/* `words` are the program's arguments, and `started` is a time before the settings were read. */
Replay replay_begin(const Settings *settings, char **words, int64_t started);
/* Prints the earlier run's output, if that still holds. */
bool replay_earlier(const Replay *replay, Verdict *verdict);
/* Keeps all that this run has printed. */
void replay_keep(const Replay *replay, const Run *run);

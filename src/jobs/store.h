/* The cache's files, under $XDG_CACHE_HOME/kabicheck. Nothing here fails: what cannot be read is absent, and what
 * cannot be written is not kept. Entries are replaced atomically and carry a checksum. */
#pragma once

#include "base/base.h"

/* Until this is called, the store is empty and keeps nothing. */
void store_open(void);
/* Removes the least recently used entries if the store has outgrown its bound. */
void store_trim(void);

/* NULL if the store is closed. */
const char *store_folder(void);

/* A key for everything in the list. */
const char *store_key(const GPtrArray *parts);
GBytes *store_get(const char *key);
/* Whether there is such an entry, which then counts as used. */
bool store_touch(const char *key);
void store_put(const char *key, const char *data, size_t length);
/* Whether another asker was the first to ask this about the key. With `counts_runs`, it is another in each run. */
bool store_was_asked_by_other(const char *key, const char *asker, bool counts_runs);
/* Where a compiler may keep a large file of its own, or NULL if the store is closed. */
const char *store_path(const char *key, const char *extension);

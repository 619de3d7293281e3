/* Asks a side's own preprocessor what a text does to the headers that it includes. A header that is missing counts as
 * empty, so that the rest is still seen. The answers are cached, and any thread may ask. */
#pragma once

#include "side/view.h"

typedef struct {
    uint64_t name, declarations;
} LibraryName;

typedef struct {
    /* Each of the project's files that was read -> its digest from needs_digests(), as a hash_key(). */
    GHashTable *digests;
    GHashTable *codes; /* the same -> a hash of all its code but the strings, which may name the source */
    GArray *libraries; /* LibraryName: needs_of_libraries() */
    bool incomplete;   /* a header was missing */
} HeaderDigests;

void header_digests_clear(HeaderDigests *preprocessed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeaderDigests, header_digests_clear)

/* False if the preprocessor cannot run. A scan of the view then says why. */
bool view_preprocess(const View *view, HeaderDigests *preprocessed);
/* The view's excerpt for this set of headers, or NULL. */
const char *view_excerpt(const View *view, GHashTable *headers);

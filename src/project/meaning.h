/* Sums up a file's text in parts, so that an edit can be told by the parts that it changes.
 *
 *     struct Params { float dt; int n; };              // members
 *     template <class T> struct Pair { T a, b; };      // templates
 *     __global__ void step(Params p)                   // frame
 *     { p.dt *= 2; }                                   // none: it runs on the device, and no type depends on it
 *
 * Comments and spacing are in no part. Whatever is not plainly one of the others is the frame. */
#pragma once

#include "text/source.h"

/* A word in the members or the templates. */
typedef struct {
    const char *word;
    unsigned region; /* how many directives stand before it */
    bool is_name;    /* it is the name of a member, and refers to nothing unless it is a macro */
} Use;

typedef struct {
    uint64_t frame;
    uint64_t members;   /* the heads and the data members of structs */
    uint64_t templates; /* the same, of struct templates */
    GArray *uses;       /* Use */
} Meaning;

/* `device_words` is what device_words_find() gives, or NULL if every function is the device's. */
Meaning *meaning_new(const char *text, size_t length, GHashTable *device_words);
void meaning_free(Meaning *meaning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meaning, meaning_free)

static inline uint64_t meaning_whole(const Meaning *meaning)
{
    return meaning->frame + 3 * meaning->members + 5 * meaning->templates;
}

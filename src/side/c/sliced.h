/* nvcc parses a source three times, and most of that text is a library's. So it gets only a slice of what its own
 * preprocessor emitted: see text/slice.h. A slice is never the judge of an error. If it does not compile, the whole
 * text is compiled. GCC gets a slice too, where a host includes a library as large as torch. */
#pragma once

#include "model/inventory.h"
#include "text/slice.h"

typedef struct {
    Side side;       /* it has no flag that the preprocessor has obeyed already */
    Invocation call; /* yet to be invoked */
    GString *text;
    GPtrArray *wholes; /* the preprocessor's output for each pass, up to the harness */
    GPtrArray *read;   /* the files, as the preprocessor opened them */
} Sliced;

void sliced_clear(Sliced *sliced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sliced, sliced_clear)

/* False for another compiler or goal, and if KABICHECK_WHOLE_SOURCES is set. */
bool slice_may_serve(const Side *side, const Inventory *inventory, Goal goal);
/* Preprocesses the call's text in its folder, and slices it. False if that fails. */
bool sliced_prepare(Sliced *sliced, const Side *side, const Invocation *call, SlicePurpose purpose);
/* Equal for two slices that have the same statements in the same namespaces, under the same packing. */
char *sliced_without_places(const Sliced *sliced);
/* Those of a slice's errors that the whole text would have too: an entry names a word that the text lacks. NULL if
 * there is none. */
const char *sliced_certain_errors(const Sliced *sliced, const char *errors);
/* Whether a host pass launches an instance that the slice's device pass lacks. Device code that the slice left out may
 * make it, so only the whole text can tell. */
bool slice_leaves_doubt(const Model *host_pass);

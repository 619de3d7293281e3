/* Generated sources. A harness includes the user's file and makes the compiler lay out a list of names. */
#pragma once

#include "model/layout.h"

/* A name that a side is asked to lay out. */
typedef struct {
    EntityKind kind;
    const char *name;
    const char *spelling;
    const char *alternative; /* another spelling to try if that one fails, or NULL */
    const char *symbol;
    Location location;
    bool own;            /* this side's scan found it; otherwise only another side's did */
    bool doubtful;       /* so, but the compiler may take another branch than the scan did */
    bool unlisted;       /* it only completes the debug information, and is no entity */
    bool specialized;    /* as in Entity */
    bool if_defined;     /* the scan knows the name only as a macro, which may have been undefined again */
    const char *base;    /* the name of a virtual base, whose offset is measured instead of the alignment; or NULL */
    bool fatal;          /* the compiler breaks down on it */
    const char *problem; /* the compiler's error, once the entry is dropped */
} Entry;

/* The includes that start every generated source. Each is "<name>" or a path. NULL if a path cannot be written. */
const char *harness_includes(const GPtrArray *includes, GError **error);

/* A #line directive, by which the text that follows counts as that file's. */
const char *harness_line(const char *path, unsigned line);
/* Ends such a text. */
#define HARNESS_OWN_LINES "#line 1 __BASE_FILE__\n"

/* `entries` holds Entry; the Nth is numbered N, from 1. `keep` stands before each variable. */
char *harness_write(const char *includes, const GArray *entries, const char *keep);

/* One source for both passes of nvcc. The device's entries stand on the lines after the host's. */
char *harness_write_both(const char *includes, const GArray *host_entries, const GArray *device_entries);

/* Drops the entries that a compiler's errors blame, or respells them. False if the errors blame none. `lines_before`
 * is the number of the other pass's entries that stand before these. */
bool harness_drop_blamed(GArray *entries, unsigned lines_before, const char *errors);

/* What the compiler made of an entry. */
typedef struct {
    Type *type;      /* NULL if the debug information lacks the entry */
    uint64_t number; /* the type's alignment; or for an entry with a `base`, that one's offset */
} Answer;

/* One Answer for each entry, from what the reader found. */
GArray *harness_answers(const GArray *entries, const Model *artifact);

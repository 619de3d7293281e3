/* Holds each number of a shader's member against what the host has in the same bytes, whatever it is called there. */
#pragma once

#include "model/block.h"

/* From better to worse. */
typedef enum {
    BYTES_AGREE,
    BYTES_OTHER_KIND,  /* an integer for a float, or the reverse */
    BYTES_OTHER_WIDTH, /* a double for a float, a bool for a uint */
    BYTES_ABSENT,      /* padding, or past the end */
} BytesOutcome;

typedef struct {
    BytesOutcome outcome;
    uint64_t host_size, shader_size; /* of the first numbers that differ */
    bool host_is_float;
    Location location; /* of the host's member, if there is one */
} BytesVerdict;

/* The shader's type lies at this offset of the host's record. `components` is as Member.used. If the host has a member
 * of the same name, padding that it declares after that may complete it: a vec3 and a float for a vec4. */
BytesVerdict block_bytes_compare(const Type *host, uint64_t offset, const Type *shader, unsigned components,
                                 bool has_partner);

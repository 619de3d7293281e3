/* Which member of a host's struct stands for which of a shader's. Only names decide. */
#pragma once

#include "model/block.h"

/* The host's fields (Field), as type_fields() gives them. Where the host groups in a struct what the shader lists one
 * by one, that struct's fields stand in its place. */
GArray *block_host_fields(const Type *host, const Type *shader);
bool block_shares_a_name(const GArray *fields, const Type *shader);
/* The field for this member of `shader`, or NULL. In a binary without names, members pair in their order. Records that
 * share no name may pair by abbreviations. */
const Field *block_partner(const GArray *fields, const Type *shader, const Member *member);
/* `proj` and `projectionMatrix`, either way round. Either may be NULL. */
bool name_abbreviates(const char *a, const char *b);
/* The array that a host's type amounts to: a std::array, a matrix class. NULL if it is none. */
const Type *block_host_array(const Type *host);
/* The byte of the block at which the host's struct starts. A stage may see only the later push constants. */
uint64_t block_host_start(const Block *block, const Type *host, const Type *shader);

/* nvcc's host pass stands a wrapper in for each extended lambda. Its members have no names, so what it captures is read
 * from the host's source as nvcc has rewritten it:
 *
 *     __nv_dl_wrapper_t< __nv_dl_tag<void (*)(float *), (&::fill), 1>,
 *                        typename __nvdl_remove_ref<decltype(low)>::type, decltype(this) const>(..., low, this) */
#pragma once

#include "model/layout.h"

/* For the name of a wrapper, what identifies the lambda; else NULL. Two wrappers with one tag may mean that the passes
 * captured different things. */
const char *nvcc_lambda_tag(const char *wrapper);

typedef struct NvccLambdas NvccLambdas;

NvccLambdas *nvcc_lambdas_parse(const char *host_source);
void nvcc_lambdas_free(NvccLambdas *lambdas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NvccLambdas, nvcc_lambdas_free)

/* As Type.captures, for the wrapper that has this tag. */
const char *nvcc_lambdas_captures(const NvccLambdas *lambdas, const char *tag);

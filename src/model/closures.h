/* The lambdas that types hold. */
#pragma once

#include "model/layout.h"

/* The closures (Type) that a type is or holds by value, in order. */
GPtrArray *closures_of(const Type *type);
/* The set of those that the model's kernels take. */
GHashTable *closures_in_parameters(const Model *model);
/* Whether nvcc's host pass has a kernel that is made for a lambda, and does not take it as a parameter. */
bool closures_go_through_memory(const Model *host_pass);

/* What the probe's kernels, kabicheck and the runner agree on. A change here is a new version of the bundle.
 *
 * Every kernel has three parameters: where it writes, an array of two elements, and a value. */
#pragma once

#include "base/base.h"

#define KERNEL_PREFIX "kabicheck_"
#define MEASURE_KERNEL KERNEL_PREFIX "measure_"
#define SEND_KERNEL KERNEL_PREFIX "send_"

/* A measuring kernel stores the word `slot << VALUE_BITS | value` at index `slot`. Since the word says what it is, it
 * can be read from the kernel's code as well as from its output. */
#define VALUE_BITS 40
#define VALUE_UNKNOWN ((UINT64_C(1) << VALUE_BITS) - 1)
enum { MOST_SLOTS = 1 << 22 };

/* A sending kernel first writes one of these bytes. Then come the members of the array's second element, one after the
 * other, and those of the value. */
#define SENT_IN_ARRAY 1
#define SENT_BY_VALUE_TOO 2

/* The array and the value both hold this pattern. Its period is prime, so no shift by a power of two hides in it. */
static inline uint8_t pattern_byte(uint64_t offset)
{
    return (uint8_t)(offset % 251 + 1);
}

/* The values of all slots, each VALUE_UNKNOWN until it is measured. */
static inline uint64_t *values_new(unsigned slots)
{
    uint64_t *values = g_new(uint64_t, slots);
    for (unsigned i = 0; i < slots; i++)
        values[i] = VALUE_UNKNOWN;
    return values;
}

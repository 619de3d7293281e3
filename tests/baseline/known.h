// Differs on purpose, in the ways that version-1.jsonl records.
#ifdef __HIP_DEVICE_COMPILE__
struct alignas(16) Vector { float x, y, z; };
typedef float Weight;
#define BITS 5
#else
struct Vector { float x, y, z; };
typedef int Weight;
#define BITS 3
#endif

struct Ray { char kind; Vector from, to; };
struct Flags { unsigned mode : BITS, on : 1; };
struct Sample { Weight weight; };

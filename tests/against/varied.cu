// Much that compilers describe in their own ways. Held against its own binaries, none of it is stale.
#ifndef __global__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#endif

struct Node { char tag; };
namespace a { struct Node { int value; }; struct Tree { struct Node { double weight[2]; } root; }; }
namespace b { struct Node { long value, next; }; }
namespace { struct Hidden { short s[3]; }; }
template <class T, int N> struct Vec { T v[N]; };
typedef Vec<float, 3> Vec3;
typedef struct { int x, y; } Point;
struct Empty {};
struct Base { int id; };
struct Derived : Empty, Base { bool on; unsigned low : 3, high : 9; union { int i; float f; }; Point at[2]; };
struct alignas(64) Wide { char c; };
struct Large { char bytes[5000]; };
struct Pointed { int a, b; };
enum class Mode : char { off, on };

__device__ Point origin;
__device__ Vec3 axes[2];

__global__ void nodes(Node n, a::Node x, b::Node y, a::Tree t, double *out) { *out = n.tag + x.value + y.next + t.root.weight[1]; }
__global__ void mixed(bool flag, Empty, Mode mode, Derived d, Vec3 v, Pointed *p, float *out) { *out = flag + (int)mode + d.high + v.v[2] + origin.y + axes[1].v[0] + !p; }
__global__ void aligned(char c, Wide w, __int128 big, char *out) { *out = c + w.c + (char)big; }
__global__ void large(int i, Large l, char *out) { *out = l.bytes[i]; }
__global__ void none() {}
__global__ void twice(int *out) { struct Node { int local[7]; } n = {{*out}}; *out = n.local[*out]; }
__global__ void twice(float *out, float by) { *out *= by; }
static __global__ void internal(Hidden h, short *out) { *out = h.s[2]; }
template <class T, class... More> __global__ void generic(T *out, T value, More...) { *out = value; }
template __global__ void generic(Point *, Point, char, Vec<double, 2>);
template __global__ void generic(int *, int);
void *keep() { return (void *)internal; }

// Members that are hard to reach. Every compiler's code has them where the host does.
#ifdef __CUDACC_RTC__
#define DEVICE __device__
#else
#define DEVICE
#endif

struct Base {
    int id;
    char shadowed;
    short hidden_by_static;
    short hidden_by_method;
};

struct Derived : private Base {
    static const int hidden_by_static = 1;
    DEVICE void hidden_by_method();
    double shadowed;
};

class Private {
    char first;
    union {
        float real;
        struct {
            short low, high;
        };
    };
    struct {
        char tag;
        long value;
    } unnamed[3];
};

enum class Colour : unsigned { red, green };

struct __attribute__((packed)) Bits {
    char pad[37];
    unsigned small : 3;
    Colour colour : 2;
    bool flag : 1;
    long long wide : 41;
    int after;
};

struct NoAddress {
    DEVICE void operator&() const = delete;
    int value;
};

struct Abstract {
    DEVICE virtual void run() = 0;
    const NoAddress member;
};

template <class T> struct Box {
    char c;
    T value;
};

struct Holder {
    Box<Box<double>> boxes[2][2];
    int length;
#ifndef __CUDACC_RTC__
    char flexible[];
#endif
};

struct Copied {
    DEVICE Copied(const Copied &other);
    int value;
};

#define length 7
#define Copied 8

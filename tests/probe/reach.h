// Members that are hard to reach. Every compiler's code has them where the host does.
namespace detail {
struct Base {
    int id;
    char shadowed;
    short hidden_by_static;
    short hidden_by_method;
};
}

struct Derived : private detail::Base {
    static const int hidden_by_static = 1;
    void hidden_by_method();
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

struct Whole {
    char first;
    unsigned short whole : 16;
};

struct NoAddress {
    void operator&() const = delete;
    int value;
};

struct Abstract {
    virtual void run() = 0;
    const NoAddress member;
};

template <class T> struct Box {
    char c;
    T value;
};

struct Holder {
    Box<Box<double>> boxes[2][2];
    int length;
    void (Abstract::*method)();
};

struct Restricted {
    char first;
    const float *__restrict__ in;
    Whole *__restrict__ const rows[2];
};

struct Copied {
    Copied(const Copied &other);
    int value;
};

#define length 7
#define Copied 8

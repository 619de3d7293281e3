// What no address arithmetic can measure.
struct Shared {
    int shared;
};

struct Virtual : virtual Shared {
    int own;
};

struct Reference {
    int &target;
    int after;
};

struct Fixed {
    const int bits : 3;
    int after;
};

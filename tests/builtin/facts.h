/* Each fact becomes an array one byte longer than its value, which any compiler's output shows. */
#if defined(__CUDA__) || defined(__HIP__)
#define FACT(name, value) __attribute__((device)) char fact_##name[(value) + 1] = {0};
#else
#define FACT(name, value) char fact_##name[(value) + 1] = {0};
#endif

#define MEMBER(T, name, path)                                      \
    FACT(T##__##name##_offset, __builtin_offsetof(type_##T, path)) \
    FACT(T##__##name##_size, sizeof(((type_##T *)0)->path))

#define TYPE(T)                            \
    FACT(T##_size, sizeof(type_##T))       \
    FACT(T##_align, __alignof__(type_##T)) \
    CLASS_FACTS(T)

#ifdef __cplusplus
/* Whether a type is POD, or is aligned by attribute, shows only in the types built from it. */
template <class T, bool = __is_class(T)> struct Derived { char last; };
template <class T> struct Derived<T, true> : T { char last; };
template <class T> struct __attribute__((packed)) Packed { char first; T value; };
#pragma pack(push, 1)
template <class T> struct PragmaPacked { char first; T value; };
#pragma pack(pop)

#define CLASS_FACTS(T)                                      \
    FACT(T##_derived, sizeof(Derived<type_##T>))            \
    FACT(T##_packed, sizeof(Packed<type_##T>))              \
    FACT(T##_pragma_packed, sizeof(PragmaPacked<type_##T>)) \
    FACT(T##_trivially_copyable, __is_trivially_copyable(type_##T))
#else
#define CLASS_FACTS(T)
#endif

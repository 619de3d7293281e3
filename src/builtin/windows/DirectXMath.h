/* DirectXMath's types, with their layouts, and its commonest functions. */
#pragma once
#include <float.h>
#include <math.h>
#include <sal.h>
#include <stdint.h>

#define DIRECTX_MATH_VERSION 320
#define XM_CALLCONV
#define XMGLOBALCONST extern const __declspec(selectany)

namespace DirectX {

constexpr float XM_PI = 3.141592654f, XM_2PI = 2 * XM_PI, XM_PIDIV2 = XM_PI / 2, XM_PIDIV4 = XM_PI / 4, XM_1DIVPI = 1 / XM_PI;
constexpr float XMConvertToRadians(float degrees) { return degrees * (XM_PI / 180); }
constexpr float XMConvertToDegrees(float radians) { return radians * (180 / XM_PI); }

typedef float XMVECTOR __attribute__((vector_size(16), aligned(16)));
typedef const XMVECTOR FXMVECTOR, GXMVECTOR, HXMVECTOR, &CXMVECTOR;

#define KABICHECK_CONSTANT(name, T, member) \
    struct alignas(16) name { \
        union { T member[4]; XMVECTOR v; }; \
        operator XMVECTOR() const; \
        operator const float *() const; \
    };
KABICHECK_CONSTANT(XMVECTORF32, float, f)
KABICHECK_CONSTANT(XMVECTORI32, int32_t, i)
KABICHECK_CONSTANT(XMVECTORU32, uint32_t, u)

struct alignas(16) XMMATRIX {
    XMVECTOR r[4];
    XMMATRIX() = default;
    XMMATRIX(XMVECTOR, XMVECTOR, XMVECTOR, XMVECTOR);
    template <class... More> XMMATRIX(float, float, float, float, float, More...);
    explicit XMMATRIX(const float *);
    XMMATRIX operator*(const XMMATRIX &) const, operator*(float) const, &operator*=(const XMMATRIX &);
};
typedef const XMMATRIX FXMMATRIX, &CXMMATRIX;

#define KABICHECK_VECTORS(name, T) \
    struct name##2 { \
        T x, y; \
        name##2() = default; \
        constexpr name##2(T a, T b) : x(a), y(b) {} \
        explicit name##2(const T *); \
    }; \
    struct name##3 { \
        T x, y, z; \
        name##3() = default; \
        constexpr name##3(T a, T b, T c) : x(a), y(b), z(c) {} \
        explicit name##3(const T *); \
    }; \
    struct name##4 { \
        T x, y, z, w; \
        name##4() = default; \
        constexpr name##4(T a, T b, T c, T d) : x(a), y(b), z(c), w(d) {} \
        explicit name##4(const T *); \
    };
KABICHECK_VECTORS(XMFLOAT, float)
KABICHECK_VECTORS(XMINT, int32_t)
KABICHECK_VECTORS(XMUINT, uint32_t)

#define KABICHECK_MATRIX(name, rows, columns, ...) \
    struct name { \
        union { \
            struct { float __VA_ARGS__; }; \
            float m[rows][columns]; \
        }; \
        name() = default; \
        template <class... More> constexpr name(float first, float second, More... more) : m{first, second, (float)more...} {} \
        explicit name(const float *); \
        float &operator()(size_t, size_t), operator()(size_t, size_t) const; \
    };
KABICHECK_MATRIX(XMFLOAT3X3, 3, 3, _11, _12, _13, _21, _22, _23, _31, _32, _33)
KABICHECK_MATRIX(XMFLOAT4X3, 4, 3, _11, _12, _13, _21, _22, _23, _31, _32, _33, _41, _42, _43)
KABICHECK_MATRIX(XMFLOAT3X4, 3, 4, _11, _12, _13, _14, _21, _22, _23, _24, _31, _32, _33, _34)
KABICHECK_MATRIX(XMFLOAT4X4, 4, 4, _11, _12, _13, _14, _21, _22, _23, _24, _31, _32, _33, _34, _41, _42, _43, _44)

#define KABICHECK_ALIGNED(name) struct alignas(16) name##A : name { using name::name; };
KABICHECK_ALIGNED(XMFLOAT2) KABICHECK_ALIGNED(XMFLOAT3) KABICHECK_ALIGNED(XMFLOAT4) KABICHECK_ALIGNED(XMFLOAT4X3)
KABICHECK_ALIGNED(XMFLOAT3X4) KABICHECK_ALIGNED(XMFLOAT4X4)

#define KABICHECK_MOVES(Register, suffix, T) Register XMLoad##suffix(const T *); void XMStore##suffix(T *, Register);
KABICHECK_MOVES(XMVECTOR, Float, float)
KABICHECK_MOVES(XMVECTOR, Float2, XMFLOAT2)
KABICHECK_MOVES(XMVECTOR, Float3, XMFLOAT3)
KABICHECK_MOVES(XMVECTOR, Float4, XMFLOAT4)
KABICHECK_MOVES(XMVECTOR, Float3A, XMFLOAT3A)
KABICHECK_MOVES(XMVECTOR, Float4A, XMFLOAT4A)
KABICHECK_MOVES(XMMATRIX, Float3x3, XMFLOAT3X3)
KABICHECK_MOVES(XMMATRIX, Float4x3, XMFLOAT4X3)
KABICHECK_MOVES(XMMATRIX, Float3x4, XMFLOAT3X4)
KABICHECK_MOVES(XMMATRIX, Float4x4, XMFLOAT4X4)
KABICHECK_MOVES(XMMATRIX, Float4x4A, XMFLOAT4X4A)

XMVECTOR XMVectorZero(), XMQuaternionIdentity(), XMVectorSet(float, float, float, float), XMVectorReplicate(float);
float XMVectorGetX(FXMVECTOR), XMVectorGetY(FXMVECTOR), XMVectorGetZ(FXMVECTOR), XMVectorGetW(FXMVECTOR);
XMVECTOR XMVectorNegate(FXMVECTOR), XMVectorAbs(FXMVECTOR), XMVector2Normalize(FXMVECTOR),
    XMVector3Normalize(FXMVECTOR), XMVector4Normalize(FXMVECTOR), XMVector3Length(FXMVECTOR),
    XMVector3LengthSq(FXMVECTOR), XMQuaternionNormalize(FXMVECTOR), XMPlaneNormalize(FXMVECTOR);
XMVECTOR XMVectorAdd(FXMVECTOR, FXMVECTOR), XMVectorSubtract(FXMVECTOR, FXMVECTOR),
    XMVectorMultiply(FXMVECTOR, FXMVECTOR), XMVectorMin(FXMVECTOR, FXMVECTOR), XMVectorMax(FXMVECTOR, FXMVECTOR),
    XMVector3Dot(FXMVECTOR, FXMVECTOR), XMVector3Cross(FXMVECTOR, FXMVECTOR),
    XMQuaternionMultiply(FXMVECTOR, FXMVECTOR);
XMVECTOR XMVectorScale(FXMVECTOR, float), XMVectorSetX(FXMVECTOR, float), XMVectorSetY(FXMVECTOR, float),
    XMVectorSetZ(FXMVECTOR, float), XMVectorSetW(FXMVECTOR, float), XMQuaternionRotationAxis(FXMVECTOR, float);
XMVECTOR XMVector3Transform(FXMVECTOR, FXMMATRIX), XMVector3TransformCoord(FXMVECTOR, FXMMATRIX),
    XMVector3TransformNormal(FXMVECTOR, FXMMATRIX), XMVector4Transform(FXMVECTOR, FXMMATRIX);
XMVECTOR XMMatrixDeterminant(FXMMATRIX);
XMMATRIX XMMatrixIdentity(), XMMatrixTranspose(FXMMATRIX), XMMatrixMultiply(FXMMATRIX, FXMMATRIX),
    XMMatrixInverse(XMVECTOR *, FXMMATRIX), XMMatrixRotationAxis(FXMVECTOR, float);
XMMATRIX XMMatrixRotationX(float), XMMatrixRotationY(float), XMMatrixRotationZ(float);
XMMATRIX XMMatrixTranslation(float, float, float), XMMatrixScaling(float, float, float),
    XMMatrixRotationRollPitchYaw(float, float, float);
XMMATRIX XMMatrixTranslationFromVector(FXMVECTOR), XMMatrixScalingFromVector(FXMVECTOR),
    XMMatrixRotationQuaternion(FXMVECTOR), XMMatrixReflect(FXMVECTOR);
XMMATRIX XMMatrixLookAtLH(FXMVECTOR, FXMVECTOR, FXMVECTOR), XMMatrixLookAtRH(FXMVECTOR, FXMVECTOR, FXMVECTOR),
    XMMatrixLookToLH(FXMVECTOR, FXMVECTOR, FXMVECTOR), XMMatrixLookToRH(FXMVECTOR, FXMVECTOR, FXMVECTOR);
XMMATRIX XMMatrixPerspectiveFovLH(float, float, float, float), XMMatrixPerspectiveFovRH(float, float, float, float),
    XMMatrixPerspectiveLH(float, float, float, float), XMMatrixOrthographicLH(float, float, float, float),
    XMMatrixOrthographicRH(float, float, float, float);

/* DirectXCollision.h */
struct BoundingSphere { XMFLOAT3 Center; float Radius; };
struct BoundingBox { XMFLOAT3 Center, Extents; };
struct BoundingOrientedBox { XMFLOAT3 Center, Extents; XMFLOAT4 Orientation; };
struct BoundingFrustum { XMFLOAT3 Origin; XMFLOAT4 Orientation; float RightSlope, LeftSlope, TopSlope, BottomSlope, Near, Far; };

/* DirectXColors.h */
namespace Colors {
extern const XMVECTORF32 AliceBlue, AntiqueWhite, Aqua, Aquamarine, Azure, Beige, Bisque, Black, BlanchedAlmond, Blue,
    BlueViolet, Brown, BurlyWood, CadetBlue, Chartreuse, Chocolate, Coral, CornflowerBlue, Cornsilk, Crimson, Cyan,
    DarkBlue, DarkCyan, DarkGoldenrod, DarkGray, DarkGreen, DarkKhaki, DarkMagenta, DarkOliveGreen, DarkOrange,
    DarkOrchid, DarkRed, DarkSalmon, DarkSeaGreen, DarkSlateBlue, DarkSlateGray, DarkTurquoise, DarkViolet, DeepPink,
    DeepSkyBlue, DimGray, DodgerBlue, Firebrick, FloralWhite, ForestGreen, Fuchsia, Gainsboro, GhostWhite, Gold,
    Goldenrod, Gray, Green, GreenYellow, Honeydew, HotPink, IndianRed, Indigo, Ivory, Khaki, Lavender, LavenderBlush,
    LawnGreen, LemonChiffon, LightBlue, LightCoral, LightCyan, LightGoldenrodYellow, LightGray, LightGreen, LightPink,
    LightSalmon, LightSeaGreen, LightSkyBlue, LightSlateGray, LightSteelBlue, LightYellow, Lime, LimeGreen, Linen,
    Magenta, Maroon, MediumAquamarine, MediumBlue, MediumOrchid, MediumPurple, MediumSeaGreen, MediumSlateBlue,
    MediumSpringGreen, MediumTurquoise, MediumVioletRed, MidnightBlue, MintCream, MistyRose, Moccasin, NavajoWhite,
    Navy, OldLace, Olive, OliveDrab, Orange, OrangeRed, Orchid, PaleGoldenrod, PaleGreen, PaleTurquoise,
    PaleVioletRed, PapayaWhip, PeachPuff, Peru, Pink, Plum, PowderBlue, Purple, Red, RosyBrown, RoyalBlue,
    SaddleBrown, Salmon, SandyBrown, SeaGreen, SeaShell, Sienna, Silver, SkyBlue, SlateBlue, SlateGray, Snow,
    SpringGreen, SteelBlue, Tan, Teal, Thistle, Tomato, Transparent, Turquoise, Violet, Wheat, White, WhiteSmoke,
    Yellow, YellowGreen;
}

/* DirectXPackedVector.h */
namespace PackedVector {
typedef uint16_t HALF;
HALF XMConvertFloatToHalf(float);
float XMConvertHalfToFloat(HALF);
struct XMHALF2 { union { struct { HALF x, y; }; uint32_t v; }; XMHALF2(...); };
struct XMHALF4 { union { struct { HALF x, y, z, w; }; uint64_t v; }; XMHALF4(...); };
struct XMCOLOR { union { struct { uint8_t b, g, r, a; }; uint32_t c; }; XMCOLOR(...); };
struct XMUBYTE4 { union { struct { uint8_t x, y, z, w; }; uint32_t v; }; XMUBYTE4(...); };
struct XMUBYTEN4 { union { struct { uint8_t x, y, z, w; }; uint32_t v; }; XMUBYTEN4(...); };
} // namespace PackedVector

} // namespace DirectX

/* The DirectX Tool Kit's wrappers of DirectXMath's types, which add no member. */
#pragma once
#include <DirectXMath.h>

namespace DirectX {
namespace SimpleMath {

#define KABICHECK_WRAPPER(name, Base, Register, ...) \
    struct name : Base { \
        template <class... Any> name(const Any &...); \
        operator Register() const; \
        __VA_ARGS__ \
    };
KABICHECK_WRAPPER(Vector2, XMFLOAT2, XMVECTOR, static const Vector2 Zero, One, UnitX, UnitY;)
KABICHECK_WRAPPER(Vector3, XMFLOAT3, XMVECTOR, static const Vector3 Zero, One, UnitX, UnitY, UnitZ, Up, Right, Forward;)
KABICHECK_WRAPPER(Vector4, XMFLOAT4, XMVECTOR, static const Vector4 Zero, One;)
KABICHECK_WRAPPER(Quaternion, XMFLOAT4, XMVECTOR, static const Quaternion Identity;)
KABICHECK_WRAPPER(Plane, XMFLOAT4, XMVECTOR)
KABICHECK_WRAPPER(Color, XMFLOAT4, XMVECTOR)
KABICHECK_WRAPPER(Matrix, XMFLOAT4X4, XMMATRIX, static const Matrix Identity; Matrix Transpose() const, Invert() const;)

} // namespace SimpleMath
} // namespace DirectX

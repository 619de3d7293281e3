/* The mathematics of the older DirectX SDK: XNA Math, which became DirectXMath, and D3DX's types. */
#pragma once
#include <DirectXMath.h>
#include <windows.h>

using namespace DirectX;

#define KABICHECK_D3DX(name, ...) struct name { __VA_ARGS__; template <class... Any> name(const Any &...); operator FLOAT *(); };
KABICHECK_D3DX(D3DXVECTOR2, FLOAT x, y)
KABICHECK_D3DX(D3DXVECTOR3, FLOAT x, y, z)
KABICHECK_D3DX(D3DXVECTOR4, FLOAT x, y, z, w)
KABICHECK_D3DX(D3DXQUATERNION, FLOAT x, y, z, w)
KABICHECK_D3DX(D3DXPLANE, FLOAT a, b, c, d)
KABICHECK_D3DX(D3DXCOLOR, FLOAT r, g, b, a)
KABICHECK_D3DX(D3DXMATRIX, FLOAT m[4][4])
struct alignas(16) D3DXMATRIXA16 : D3DXMATRIX { using D3DXMATRIX::D3DXMATRIX; };

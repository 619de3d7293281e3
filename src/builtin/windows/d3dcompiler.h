#pragma once
#include <dxgi.h>

#define D3DCOMPILE_DEBUG (1 << 0)
#define D3DCOMPILE_SKIP_OPTIMIZATION (1 << 2)
#define D3DCOMPILE_PACK_MATRIX_ROW_MAJOR (1 << 3)
#define D3DCOMPILE_ENABLE_STRICTNESS (1 << 11)

HRESULT D3DCompile(LPCVOID, SIZE_T, LPCSTR, const D3D_SHADER_MACRO *, ID3DInclude *, LPCSTR, LPCSTR, UINT, UINT,
                   ID3DBlob **, ID3DBlob **);
HRESULT D3DCompileFromFile(LPCWSTR, const D3D_SHADER_MACRO *, ID3DInclude *, LPCSTR, LPCSTR, UINT, UINT, ID3DBlob **,
                           ID3DBlob **);
HRESULT D3DReadFileToBlob(LPCWSTR, ID3DBlob **);
HRESULT D3DCreateBlob(SIZE_T, ID3DBlob **);

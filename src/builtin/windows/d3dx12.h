/* Direct3D 12's helpers. Debian's directx-headers-dev has the real header. */
#pragma once
#include <d3d12.h>

#if __has_include(<directx/d3dx12.h>)
#include <directx/d3dx12.h>
#elif defined __cplusplus
struct CD3DX12_RANGE : D3D12_RANGE { CD3DX12_RANGE(SIZE_T = 0, SIZE_T = 0); };
struct CD3DX12_ROOT_PARAMETER { void InitAsConstants(UINT, UINT, ...), InitAsConstantBufferView(UINT, ...); };
struct CD3DX12_ROOT_PARAMETER1 { void InitAsConstants(UINT, UINT, ...), InitAsConstantBufferView(UINT, ...); };
#endif

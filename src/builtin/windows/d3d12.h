/* Debian's directx-headers-dev has the real header. Without it, this has what takes a host's bytes to a shader. */
#pragma once
#include <dxgi.h>

#if __has_include(<directx/d3d12.h>)
#include <directx/d3d12.h>
#else
#define D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT 256
typedef UINT64 D3D12_GPU_VIRTUAL_ADDRESS;
typedef RECT D3D12_RECT;
typedef D3D_PRIMITIVE_TOPOLOGY D3D12_PRIMITIVE_TOPOLOGY;
typedef struct D3D12_RANGE { SIZE_T Begin, End; } D3D12_RANGE;
typedef struct D3D12_VIEWPORT { FLOAT TopLeftX, TopLeftY, Width, Height, MinDepth, MaxDepth; } D3D12_VIEWPORT;
typedef struct D3D12_CPU_DESCRIPTOR_HANDLE { SIZE_T ptr; } D3D12_CPU_DESCRIPTOR_HANDLE;
typedef struct D3D12_GPU_DESCRIPTOR_HANDLE { UINT64 ptr; } D3D12_GPU_DESCRIPTOR_HANDLE;
typedef struct D3D12_SUBRESOURCE_DATA { const void *pData; LONG_PTR RowPitch, SlicePitch; } D3D12_SUBRESOURCE_DATA;
typedef struct D3D12_CONSTANT_BUFFER_VIEW_DESC {
    D3D12_GPU_VIRTUAL_ADDRESS BufferLocation;
    UINT SizeInBytes;
} D3D12_CONSTANT_BUFFER_VIEW_DESC;
typedef struct D3D12_DRAW_ARGUMENTS {
    UINT VertexCountPerInstance, InstanceCount, StartVertexLocation, StartInstanceLocation;
} D3D12_DRAW_ARGUMENTS;
typedef struct D3D12_DRAW_INDEXED_ARGUMENTS {
    UINT IndexCountPerInstance, InstanceCount, StartIndexLocation;
    INT BaseVertexLocation;
    UINT StartInstanceLocation;
} D3D12_DRAW_INDEXED_ARGUMENTS;
typedef struct D3D12_DISPATCH_ARGUMENTS { UINT ThreadGroupCountX, ThreadGroupCountY, ThreadGroupCountZ; } D3D12_DISPATCH_ARGUMENTS;
typedef struct D3D12_VERTEX_BUFFER_VIEW {
    D3D12_GPU_VIRTUAL_ADDRESS BufferLocation;
    UINT SizeInBytes, StrideInBytes;
} D3D12_VERTEX_BUFFER_VIEW;
typedef struct D3D12_INDEX_BUFFER_VIEW {
    D3D12_GPU_VIRTUAL_ADDRESS BufferLocation;
    UINT SizeInBytes;
    DXGI_FORMAT Format;
} D3D12_INDEX_BUFFER_VIEW;

KABICHECK_INTERFACE(ID3D12CommandQueue) KABICHECK_INTERFACE(ID3D12CommandAllocator)
KABICHECK_INTERFACE(ID3D12CommandList) KABICHECK_INTERFACE(ID3D12CommandSignature)
KABICHECK_INTERFACE(ID3D12DescriptorHeap) KABICHECK_INTERFACE(ID3D12Heap) KABICHECK_INTERFACE(ID3D12Fence)
KABICHECK_INTERFACE(ID3D12PipelineState) KABICHECK_INTERFACE(ID3D12RootSignature)
KABICHECK_INTERFACE(ID3D12StateObject) KABICHECK_INTERFACE(ID3D12QueryHeap)

#ifdef __cplusplus
struct ID3D12Device : IUnknown {
    virtual void CreateConstantBufferView(const D3D12_CONSTANT_BUFFER_VIEW_DESC *, D3D12_CPU_DESCRIPTOR_HANDLE) = 0;
};
struct ID3D12Device2 : ID3D12Device {};
struct ID3D12Device5 : ID3D12Device2 {};
struct ID3D12Resource : IUnknown {
    virtual HRESULT Map(UINT, const D3D12_RANGE *, void **) = 0;
    virtual void Unmap(UINT, const D3D12_RANGE *) = 0;
    virtual D3D12_GPU_VIRTUAL_ADDRESS GetGPUVirtualAddress() = 0;
};
struct ID3D12GraphicsCommandList : ID3D12CommandList {
    virtual void SetGraphicsRootConstantBufferView(UINT, D3D12_GPU_VIRTUAL_ADDRESS) = 0;
    virtual void SetComputeRootConstantBufferView(UINT, D3D12_GPU_VIRTUAL_ADDRESS) = 0;
    virtual void SetGraphicsRoot32BitConstants(UINT, UINT, const void *, UINT) = 0;
    virtual void SetComputeRoot32BitConstants(UINT, UINT, const void *, UINT) = 0;
    virtual void SetGraphicsRoot32BitConstant(UINT, UINT, UINT) = 0;
    virtual void SetComputeRoot32BitConstant(UINT, UINT, UINT) = 0;
};
struct ID3D12GraphicsCommandList1 : ID3D12GraphicsCommandList {};
struct ID3D12GraphicsCommandList2 : ID3D12GraphicsCommandList1 {};
struct ID3D12GraphicsCommandList3 : ID3D12GraphicsCommandList2 {};
struct ID3D12GraphicsCommandList4 : ID3D12GraphicsCommandList3 {};
struct ID3D12GraphicsCommandList5 : ID3D12GraphicsCommandList4 {};
struct ID3D12GraphicsCommandList6 : ID3D12GraphicsCommandList5 {};
#else
KABICHECK_INTERFACE(ID3D12Device) KABICHECK_INTERFACE(ID3D12Resource) KABICHECK_INTERFACE(ID3D12GraphicsCommandList)
#endif
#endif

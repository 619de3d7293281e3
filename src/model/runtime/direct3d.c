#include "model/runtime/direct3d.h"

#include "model/upload.h"

#define POINTERS "Microsoft::ComPtr:: winrt::com_ptr:: ATL::CComPtrBase::"
#define CONTEXT "ID3D11DeviceContext::"
#define PARAMETER "CD3DX12_ROOT_PARAMETER:: CD3DX12_ROOT_PARAMETER1::"
#define ROOT "ID3D12GraphicsCommandList::SetGraphics ID3D12GraphicsCommandList::SetCompute"
#define BIND(stage, bit) \
    {CONTEXT, stage "SetConstantBuffers", DIRECT3D_11_BIND, .index = 2, .count = 3, .value = 4, .extra = (bit)}

/* No call is a crossing of its own, since the same ones fill textures. Each block is, and these find what fills it. */
static const RuntimeFunction functions[] = {
    {POINTERS, "Get", DIRECT3D_POINTER_GET, .is_common = true, .result = RETURNED},
    {POINTERS, "get", DIRECT3D_POINTER_GET, .is_common = true, .result = RETURNED},
    {POINTERS, "GetInterfacePtr", DIRECT3D_POINTER_GET, .is_common = true, .result = RETURNED},
    {POINTERS, "operator->", DIRECT3D_POINTER_GET, .is_common = true, .result = RETURNED},
    {POINTERS, "operator&", DIRECT3D_POINTER_ADDRESS, .is_common = true, .result = RETURNED},
    {POINTERS, "GetAddressOf", DIRECT3D_POINTER_ADDRESS, .is_common = true, .result = RETURNED},
    {POINTERS, "ReleaseAndGetAddressOf", DIRECT3D_POINTER_ADDRESS, .is_common = true, .result = RETURNED},
    {POINTERS, "put", DIRECT3D_POINTER_ADDRESS, .is_common = true, .result = RETURNED},

    {"CD3D11_BUFFER_DESC::", "CD3D11_BUFFER_DESC", DIRECT3D_11_DESCRIBE, .result = RETURNED},
    {"ID3D11Device::", "CreateBuffer", DIRECT3D_11_CREATE, .extra = 2, .value = 3, .result = 4},
    {CONTEXT, "Map", DIRECT3D_11_MAP, .handle = 2, .result = 6},
    {CONTEXT, "UpdateSubresource", DIRECT3D_11_UPDATE, .handle = 2, .extra = 4, .value = 5},
    {"ID3D11DeviceContext1::", "UpdateSubresource1", DIRECT3D_11_UPDATE, .handle = 2, .extra = 4, .value = 5},
    BIND("VS", STAGE_VERTEX),
    BIND("HS", STAGE_HULL),
    BIND("DS", STAGE_DOMAIN),
    BIND("GS", STAGE_GEOMETRY),
    BIND("PS", STAGE_FRAGMENT),
    BIND("CS", STAGE_COMPUTE),

    {"ID3D12Device::CreateCommitted ID3D12Device::CreatePlaced", "Resource", DIRECT3D_12_CREATE, .is_common = true},
    {"ID3D12Device10::", "CreateCommittedResource3", DIRECT3D_12_CREATE, .is_common = true},
    {"ID3D12Resource::", "GetGPUVirtualAddress", DIRECT3D_12_ADDRESS, .handle = 1, .result = RETURNED},
    {PARAMETER, "InitAsConstantBufferView", DIRECT3D_12_DECLARE, .handle = 1, .index = 2},
    {ROOT, "RootConstantBufferView", DIRECT3D_12_ROOT_VIEW, .index = 2, .value = 3},
    {"ID3D12Resource::", "Map", DIRECT3D_12_MAP, .handle = 1, .result = 4},
    {"Update", "Subresources", DIRECT3D_12_UPDATE, .handle = 2},
    {"ID3D12Device::", "CreateConstantBufferView", DIRECT3D_12_VIEW, .value = 2},
    {PARAMETER, "InitAsConstants", DIRECT3D_12_DECLARE, .handle = 1, .size = 2, .index = 3},
    {ROOT, "Root32BitConstant", DIRECT3D_12_ROOT_CONSTANTS, .index = 2, .value = 3, .offset = 4},
    {ROOT, "Root32BitConstants", DIRECT3D_12_ROOT_CONSTANTS, .index = 2, .size = 3, .value = 4, .offset = 5},
};

static const char *const words[] = {
    "D3D11_BUFFER_DESC",
    "CD3D11_BUFFER_DESC",
    "D3D11_MAPPED_SUBRESOURCE",
    "UpdateSubresource",
    "UpdateSubresource1",
    "VSSetConstantBuffers",
    "HSSetConstantBuffers",
    "DSSetConstantBuffers",
    "GSSetConstantBuffers",
    "PSSetConstantBuffers",
    "CSSetConstantBuffers",
    "D3D12_HEAP_TYPE_UPLOAD",
    "CreateConstantBufferView",
    "SetGraphicsRootConstantBufferView",
    "SetComputeRootConstantBufferView",
    "InitAsConstants",
    "SetGraphicsRoot32BitConstant",
    "SetGraphicsRoot32BitConstants",
    "SetComputeRoot32BitConstant",
    "SetComputeRoot32BitConstants",
    NULL,
};

const RuntimeTable direct3d_table = {functions, G_N_ELEMENTS(functions), words};

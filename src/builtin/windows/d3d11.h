/* Any version of Direct3D 11's header: what takes a host's bytes to a shader, and the names of the other interfaces. */
#pragma once
#include <dxgi.h>

typedef enum D3D11_USAGE { D3D11_USAGE_DEFAULT, D3D11_USAGE_IMMUTABLE, D3D11_USAGE_DYNAMIC, D3D11_USAGE_STAGING } D3D11_USAGE;
typedef enum D3D11_BIND_FLAG {
    D3D11_BIND_VERTEX_BUFFER = 0x1,
    D3D11_BIND_INDEX_BUFFER = 0x2,
    D3D11_BIND_CONSTANT_BUFFER = 0x4,
    D3D11_BIND_SHADER_RESOURCE = 0x8,
    D3D11_BIND_STREAM_OUTPUT = 0x10,
    D3D11_BIND_RENDER_TARGET = 0x20,
    D3D11_BIND_DEPTH_STENCIL = 0x40,
    D3D11_BIND_UNORDERED_ACCESS = 0x80
} D3D11_BIND_FLAG;
typedef enum D3D11_CPU_ACCESS_FLAG { D3D11_CPU_ACCESS_WRITE = 0x10000, D3D11_CPU_ACCESS_READ = 0x20000 } D3D11_CPU_ACCESS_FLAG;
typedef enum D3D11_RESOURCE_MISC_FLAG {
    D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS = 0x10,
    D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS = 0x20,
    D3D11_RESOURCE_MISC_BUFFER_STRUCTURED = 0x40
} D3D11_RESOURCE_MISC_FLAG;
typedef enum D3D11_MAP {
    D3D11_MAP_READ = 1,
    D3D11_MAP_WRITE,
    D3D11_MAP_READ_WRITE,
    D3D11_MAP_WRITE_DISCARD,
    D3D11_MAP_WRITE_NO_OVERWRITE
} D3D11_MAP;
typedef enum D3D11_COPY_FLAGS { D3D11_COPY_NO_OVERWRITE = 1, D3D11_COPY_DISCARD } D3D11_COPY_FLAGS;
typedef D3D_PRIMITIVE_TOPOLOGY D3D11_PRIMITIVE_TOPOLOGY;

typedef struct D3D11_BUFFER_DESC {
    UINT ByteWidth;
    D3D11_USAGE Usage;
    UINT BindFlags, CPUAccessFlags, MiscFlags, StructureByteStride;
} D3D11_BUFFER_DESC;
typedef struct D3D11_SUBRESOURCE_DATA { const void *pSysMem; UINT SysMemPitch, SysMemSlicePitch; } D3D11_SUBRESOURCE_DATA;
typedef struct D3D11_MAPPED_SUBRESOURCE { void *pData; UINT RowPitch, DepthPitch; } D3D11_MAPPED_SUBRESOURCE;
typedef struct D3D11_BOX { UINT left, top, front, right, bottom, back; } D3D11_BOX;
typedef struct D3D11_VIEWPORT { FLOAT TopLeftX, TopLeftY, Width, Height, MinDepth, MaxDepth; } D3D11_VIEWPORT;
typedef RECT D3D11_RECT;

KABICHECK_INTERFACE(ID3D11Resource) KABICHECK_INTERFACE(ID3D11InputLayout) KABICHECK_INTERFACE(ID3D11SamplerState)
KABICHECK_INTERFACE(ID3D11BlendState) KABICHECK_INTERFACE(ID3D11DepthStencilState)
KABICHECK_INTERFACE(ID3D11RasterizerState) KABICHECK_INTERFACE(ID3D11VertexShader)
KABICHECK_INTERFACE(ID3D11HullShader) KABICHECK_INTERFACE(ID3D11DomainShader)
KABICHECK_INTERFACE(ID3D11GeometryShader) KABICHECK_INTERFACE(ID3D11PixelShader)
KABICHECK_INTERFACE(ID3D11ComputeShader) KABICHECK_INTERFACE(ID3D11ShaderResourceView)
KABICHECK_INTERFACE(ID3D11UnorderedAccessView) KABICHECK_INTERFACE(ID3D11RenderTargetView)
KABICHECK_INTERFACE(ID3D11DepthStencilView) KABICHECK_INTERFACE(ID3D11Query) KABICHECK_INTERFACE(ID3D11Debug)

#ifdef __cplusplus
struct CD3D11_BUFFER_DESC : D3D11_BUFFER_DESC {
    CD3D11_BUFFER_DESC() = default;
    explicit CD3D11_BUFFER_DESC(UINT size, UINT bind, D3D11_USAGE usage = D3D11_USAGE_DEFAULT, UINT access = 0,
                                UINT misc = 0, UINT stride = 0);
};

struct ID3D11Buffer : ID3D11Resource {};
struct ID3D11Texture1D : ID3D11Resource {};
struct ID3D11Texture2D : ID3D11Resource {};
struct ID3D11Texture3D : ID3D11Resource {};

struct ID3D11DeviceContext : IUnknown {
    virtual HRESULT Map(ID3D11Resource *, UINT, D3D11_MAP, UINT, D3D11_MAPPED_SUBRESOURCE *) = 0;
    virtual void Unmap(ID3D11Resource *, UINT) = 0;
    virtual void UpdateSubresource(ID3D11Resource *, UINT, const D3D11_BOX *, const void *, UINT, UINT) = 0;
    virtual void VSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
    virtual void HSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
    virtual void DSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
    virtual void GSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
    virtual void PSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
    virtual void CSSetConstantBuffers(UINT, UINT, ID3D11Buffer *const *) = 0;
};
struct ID3D11DeviceContext1 : ID3D11DeviceContext {
    virtual void UpdateSubresource1(ID3D11Resource *, UINT, const D3D11_BOX *, const void *, UINT, UINT, UINT) = 0;
};
struct ID3D11DeviceContext2 : ID3D11DeviceContext1 {};
struct ID3D11DeviceContext3 : ID3D11DeviceContext2 {};
struct ID3D11DeviceContext4 : ID3D11DeviceContext3 {};

struct ID3D11Device : IUnknown {
    virtual HRESULT CreateBuffer(const D3D11_BUFFER_DESC *, const D3D11_SUBRESOURCE_DATA *, ID3D11Buffer **) = 0;
    virtual void GetImmediateContext(ID3D11DeviceContext **) = 0;
};
struct ID3D11Device1 : ID3D11Device {};
struct ID3D11Device2 : ID3D11Device1 {};
struct ID3D11Device3 : ID3D11Device2 {};
struct ID3D11Device4 : ID3D11Device3 {};
struct ID3D11Device5 : ID3D11Device4 {};
#else
KABICHECK_INTERFACE(ID3D11Buffer) KABICHECK_INTERFACE(ID3D11Texture2D) KABICHECK_INTERFACE(ID3D11DeviceContext)
KABICHECK_INTERFACE(ID3D11Device)
#endif

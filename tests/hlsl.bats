#!/usr/bin/env bats
# HLSL shaders, and hosts that are written for Windows. tests/unit/hlsl.c has the rules of packing.
# shellcheck disable=SC2016

load common

write_shader() {
    printf '%s\n' "cbuffer Scene : register(b0) { $1 };" "float4 main() : SV_Target { return $2; }" >"${3:-scene.hlsl}"
}

write_host() {
    printf '%s\n' '#include <Windows.h>' '#include <D3D11_1.h>' '#include <DirectXMath.h>' 'using namespace DirectX;' \
        'const wchar_t *shader = L"scene.hlsl";' "$@" >app.cpp
}

@test "a Direct3D host has Microsoft's long, bit-fields and alignments, with no SDK" {
    write_shader 'int count; uint unused; uint mode; float4x4 view;' 'view[count + mode]'
    write_host 'struct Scene { long count; char low : 1; short high : 1; BOOL mode; XMMATRIX view; };'
    check_json 0 app.cpp --shader scene.hlsl
    reports '[.files[0].sides[].name]' '["msvc","hlsl"]'
    write_host '#include <vector>' 'struct Scene { long count; char low : 1; int high : 1; BOOL mode; XMMATRIX view; };'
    check 1 app.cpp --shader scene.hlsl
    says "'Scene::mode' is at offset 12 on msvc, 8 in"
}

@test "a host that includes the header which Visual Studio makes of a shader uses that shader" {
    git init -q .
    write_shader 'float3 light; float3 color;' 'float4(light + color, 1)'
    printf '%s\r\n' '<Project><ItemGroup>' '<FxCompile Include="unused.hlsl" />' '<FxCompile Include="scene.hlsl">' \
        '<HeaderFileOutput>$(IntDir)\Bytes.h</HeaderFileOutput>' '</FxCompile></ItemGroup></Project>' >app.vcxproj
    printf '%s\n' '#include <d3d11.h>' '#include "Bytes.h"' 'struct Scene { float light[3], color[3]; };' >app.cpp
    check 1
    says "'Scene::color' is at offset 12 on msvc, 16 in"
}

@test "includes are found with backslashes and in another case, on both sides" {
    mkdir Common
    printf '%s\r\n' '#ifndef __cplusplus' 'typedef float3 XMFLOAT3;' '#endif' \
        'struct Light { XMFLOAT3 from; XMFLOAT3 to; };' >Common/Light.h
    printf '%s\n' '#include "common\light.H"' 'ConstantBuffer<Light> light;' 'float3 f() { return light.to; }' >scene.hlsl
    write_host '#include ".\COMMON\Light.h"'
    check 1 app.cpp --shader scene.hlsl
    says "Common/Light.h:4:40: error: 'Light::to' is at offset 12 on msvc, 16 in 'scene.hlsl'"
    says "cross a multiple of 16"
}

@test "an edit of an included file is seen" {
    echo '#define COUNT 2' >count.hlsli
    write_shader $'\n#include "count.hlsli"\nfloat4 rows[COUNT]; float4 tint;' 'tint'
    write_host 'struct Scene { XMFLOAT4 rows[2], tint; };'
    check 0 app.cpp --shader scene.hlsl
    echo '#define COUNT 3' >count.hlsli
    check 1 app.cpp --shader scene.hlsl
}

@test "a block whose members depend on a macro that nobody gives is not checked" {
    write_shader $'float4 tint;\n#ifdef FOG\nfloat4 fog;\n#endif\nfloat4 light;' 'tint + light'
    write_host 'struct Scene { XMFLOAT4 tint, fog, light; };'
    check 2 app.cpp --shader scene.hlsl
    says FOG
    check 0 app.cpp --shader scene.hlsl --side-flag hlsl=-DFOG
    check 1 app.cpp --shader scene.hlsl --side-flag hlsl=-UFOG
}

@test "a length that the host may define anew is not checked" {
    write_shader $'\n#ifndef COUNT\n#define COUNT 2\n#endif\nfloat4 rows[COUNT]; float4 tint;' 'tint'
    write_host 'struct Scene { XMFLOAT4 rows[3], tint; };' 'D3D_SHADER_MACRO macro = {"COUNT", "3"};'
    check 2 app.cpp --shader scene.hlsl
    check 0 app.cpp --shader scene.hlsl --side-flag hlsl=-DCOUNT=3
}

@test "a buffer that only a variant has is checked" {
    write_shader 'float4 tint;' 'tint'
    printf '%s\n' '#ifdef SKINNED' 'cbuffer Skin { float2 shift; float4 bone; };' 'float4 f() { return bone; }' '#endif' >>scene.hlsl
    write_host 'struct Scene { XMFLOAT4 tint; };' 'struct Skin { XMFLOAT2 shift; XMFLOAT4 bone; };'
    check 1 app.cpp --shader scene.hlsl
    check 0 app.cpp --shader scene.hlsl --side-flag hlsl=-USKINNED
}

@test "DXC's flags may stand in the configuration" {
    write_shader 'float3x4 turn; half a; half b;' 'turn[0] * a * b'
    write_host 'struct Scene { XMFLOAT3X4 turn; uint16_t a, b; };'
    check 1 app.cpp --shader scene.hlsl
    echo 'side-flags: {hlsl: [-Zpr, -enable-16bit-types]}' >.kabicheck.yaml
    check 0 app.cpp --shader scene.hlsl
}

@test "a missing include fails the shader's side" {
    write_shader $'\n#include "absent.hlsli"\n' 0
    write_host 'struct Scene { XMFLOAT4 tint; };'
    check 2 app.cpp --shader scene.hlsl
    says "scene.hlsl:2:10: fatal error: 'absent.hlsli' file not found"
}

@test "dxc's offsets replace those of the rules, which serve where it refuses" {
    write_shader 'float2 shift; float4 tint;' 'tint * shift.x'
    write_host 'struct Scene { XMFLOAT2 shift, pad; XMFLOAT4 tint; };'
    printf '%s\n' '; cbuffer Scene' '; {' ';   struct Scene' ';   {' ';       float2 shift;  ; Offset:    0' \
        ';       float4 tint;   ; Offset:   32' ';   } Scene;  ; Offset:    0 Size:    48' '; }' >listing
    printf '%s\n' '#!/bin/sh' "cp $PWD/listing product" >moving-dxc
    printf '%s\n' '#!/bin/sh' 'echo "shader.hlsl:1:1: error: too old" >&2' 'exit 1' >refusing-dxc
    chmod +x ./*-dxc
    check 1 app.cpp --shader scene.hlsl --side-compiler hlsl="$PWD/moving-dxc"
    says "is at offset 16 on msvc, 32 in"
    check 0 app.cpp --shader scene.hlsl --side-compiler hlsl="$PWD/refusing-dxc"
    says "dxc did not compile 'scene.hlsl' (too old)"
}

@test "--emit-asserts holds a block's struct, even a private one" {
    write_shader 'float4 tint; float time;' 'tint * time'
    printf '%s\n' 'cbuffer Draw { float2 shift; float scale; };' 'cbuffer Pass { float near; float far; };' \
        'float2 f() { return shift * scale * near * far; }' >>scene.hlsl
    printf '%s\n' 'class App { struct Scene { float tint[4]; TIME time; }; struct { float shift[2], scale; } draw; };' \
        'void f() {' 'struct Pass { float near, far; };' '}' >app.cpp
    kabicheck app.cpp --shader scene.hlsl -DTIME=float --emit-asserts >asserts.h
    grep -qF 'static_assert(offsetof(Pass, far) == 4' asserts.h
    grep -qF '<decltype(App::draw)>' asserts.h
    printf '#include "%s"\n' app.cpp asserts.h >both.cpp
    g++ -fsyntax-only -DTIME=float both.cpp
    "$LLVM/clang" --target=x86_64-pc-windows-msvc -fsyntax-only -DTIME=float both.cpp
    run ! g++ -fsyntax-only -DTIME=double both.cpp
    says "size of Scene"
}

# facts COMPILER-ARGUMENT...: the values that facts.cpp defines
facts() {
    "$LLVM/clang" -Wno-everything -S -emit-llvm -o - "$@" facts.cpp | sed -n 's/^@\(fact_\w*\) = .* i64 \(-*[0-9]*\).*/\1 \2/p'
}

@test "the stand-ins have the layouts and constants of the real headers" {
    local mingw=/usr/share/mingw-w64/include ours=$ROOT/src/builtin/windows name
    [[ -d $mingw ]] || skip "mingw-w64-common is not installed"
    # As on a machine that lacks directx-headers-dev
    cp -r "$ours" stand-ins
    sed -i 's/__has_include(<directx[^)]*)/0/' stand-ins/*.h
    printf '#include <%s>\n' d3d11.h d3d12.h >facts.cpp
    for name in BOOL BOOLEAN WORD DWORD LONG ULONG UINT64 SIZE_T WCHAR HRESULT RECT POINT GUID LUID LARGE_INTEGER \
        $(grep -ohP '} \KD3D1\w+(?=;)' "$ours"/d3d1[12].h); do
        echo "extern \"C\" const long long fact_$name = 100 * sizeof($name) + alignof($name);"
    done >>facts.cpp
    grep -ohP 'D3D11_(BIND|MAP|USAGE|CPU_ACCESS|RESOURCE_MISC)_(?!FLAG)\w+' "$ours/d3d11.h" | sort -u |
        sed 's/.*/extern "C" const long long fact_& = &;/' >>facts.cpp
    facts --target=x86_64-w64-windows-gnu -isystem "$mingw" -include d3d11_1.h >real
    facts --target=x86_64-pc-windows-msvc -isystem stand-ins -idirafter /usr/include \
        -idirafter "/usr/include/$(cc -dumpmachine)" >stand-in
    (($(wc -l <real) > 50))
    diff real stand-in
}

@test "Direct3D 11's register pairs a buffer with a struct of other names" {
    git init -q .
    write_shader 'float2 shift; float4 tint;' 'tint * shift.x'
    echo 'cbuffer Other : register(b1) { float4 glow; }; float4 f() { return glow; }' >>scene.hlsl
    write_host '#include <wrl/client.h>' 'struct First { XMFLOAT2 a; PAD XMFLOAT4 b; };' 'struct Second { XMFLOAT4 c; };' \
        'class App { Microsoft::WRL::ComPtr<ID3D11Buffer> first, second; void make(ID3D11Device *); void draw(ID3D11DeviceContext *); };' \
        'void App::make(ID3D11Device *device) {' \
        'D3D11_BUFFER_DESC one = {}; one.ByteWidth = (sizeof(First) + 15) & ~15; one.BindFlags = D3D11_BIND_CONSTANT_BUFFER;' \
        'device->CreateBuffer(&one, nullptr, &first);' \
        'CD3D11_BUFFER_DESC two(16, D3D11_BIND_CONSTANT_BUFFER); device->CreateBuffer(&two, nullptr, second.GetAddressOf()); }' \
        'void App::draw(ID3D11DeviceContext *context) {' \
        'Second value; context->UpdateSubresource(second.Get(), 0, nullptr, &value, 0, 0);' \
        'ID3D11Buffer *both[] = {first.Get(), second.Get()}; context->PSSetConstantBuffers(0, 2, both); }'
    check_json 0 '-DPAD=XMFLOAT2 pad;'
    reports .summary.crossings.matched 2
    check 1 -DPAD=
    says "'Scene::tint'"
}

@test "Direct3D 12's root constants are held against the cbuffer at their register" {
    git init -q .
    write_shader 'float scale; uint count;' 'scale * count'
    mv scene.hlsl effect.hlsl
    printf '%s\n' '#include "d3dx12.h"' 'const wchar_t *shader = L"effect_PSMain.cso";' \
        'void declare() { CD3DX12_ROOT_PARAMETER parameters[2]; parameters[1].InitAsConstants(2, 0); }' \
        'void draw(ID3D12GraphicsCommandList *list, SCALE factor) {' \
        'list->SetGraphicsRoot32BitConstants(1, 1, &factor, 0); list->SetGraphicsRoot32BitConstant(1, 7, 1); }' >app.cpp
    check 0 -DSCALE=float
    check 1 -DSCALE=int
}

@test "a struct that is copied into a root view's buffer fills the one cbuffer that is left" {
    git init -q .
    write_shader 'float2 shift; float4 tint;' 'tint * shift.x'
    printf '%s\n' '#include "d3dx12.h"' 'const wchar_t *shader = L"scene.cso";' 'struct Frame { float a[PAD], b[4]; };' \
        'void make(ID3D12Device *device, ID3D12GraphicsCommandList *list, int index, const Frame &frame) {' \
        'ID3D12Resource *buffer; char *mapped; device->CreateCommittedResource(0, {}, 0, {}, 0, IID_PPV_ARGS(&buffer));' \
        'buffer->Map(0, 0, (void **)&mapped); memcpy(mapped + 256 * index, &frame, sizeof frame);' \
        'list->SetGraphicsRootConstantBufferView(0, buffer->GetGPUVirtualAddress() + 256 * index); }' >app.cpp
    [[ -e /usr/include/directx/d3d12.h ]] || skip "directx-headers-dev is not installed"
    check 0 -DPAD=4
    check 1 -DPAD=2
}

@test "single root constants fill the cbuffer of scalars, and leave the other to a struct" {
    git init -q .
    write_shader 'float2 shift; float4 tint;' 'tint * shift.x'
    echo 'cbuffer Draw : register(b0) { uint index; }; float4 main() : SV_Target { return index; }' >draw.hlsl
    printf '%s\n' '#include <d3d12.h>' 'const wchar_t *shaders[] = {L"scene.cso", L"draw.cso"};' 'struct Frame { float a[PAD], b[4]; };' \
        'void draw(ID3D12Device *device, ID3D12GraphicsCommandList *list) {' \
        'D3D12_CONSTANT_BUFFER_VIEW_DESC view = {}; view.SizeInBytes = (sizeof(Frame) + 255) & ~255;' \
        'device->CreateConstantBufferView(&view, {}); list->SetGraphicsRoot32BitConstant(1, 7, 0); }' >app.cpp
    check_json 0 -DPAD=4
    reports .summary.crossings.matched 2
    check 1 -DPAD=2
}

@test "an element that has drifted in one shader is held against the struct that fits the other" {
    git init -q .
    printf '%s\n' 'struct Body { float4 pos, velo; }; StructuredBuffer<Body> bodies;' \
        'float4 main() : SV_Target { return bodies[0].velo; }' >draw.hlsl
    cp draw.hlsl step.hlsl
    printf '%s\n' '#include <d3d11.h>' 'const wchar_t *shaders[] = {L"draw.cso", L"step.cso"};' \
        'struct Particle { float position[4], velocity[4]; };' \
        'void send(ID3D11DeviceContext *context, ID3D11Buffer *buffer, Particle *all) {' \
        'context->UpdateSubresource(buffer, 0, nullptr, all, 0, 0); }' >app.cpp
    check 0
    sed -i 's/float4 pos/float4 glow, pos/' step.hlsl
    check 1
    says "has stride 32"
}

@test "a member that only a variant reads counts as read" {
    git init -q .
    printf '%s\n' 'cbuffer Scene : register(b0) { float2 shift; float4 tint; };' 'float4 main() : SV_Target {' \
        '#ifdef TINTED' 'return tint;' '#endif' 'return shift.x; }' >scene.hlsl
    write_host 'struct Scene { XMFLOAT2 shift; XMFLOAT4 tint; };'
    check 1
    check 0 --side-flag hlsl=-UTINTED
}

@test "a cbuffer's namesake with as many members is its pair" {
    git init -q .
    write_shader 'float2 shift; float4 tint;' 'tint * shift.x'
    write_host 'struct Scene { XMFLOAT2 where; XMFLOAT4 glow; };'
    check 1
}

# A cbuffer of other names in each of two files, both at b0. Each buffer is a class's, and is filled through a cast.
write_stages() {
    git init -q .
    echo 'cbuffer Move : register(b0) { float4 shift; }; float4 main() : SV_Position { return shift; }' >move.hlsl
    echo "cbuffer Paint : register(b0) { $1 }; float4 main() : SV_Target { return tint; }" >scene.hlsl
    write_host '#include <atlbase.h>' 'const char *other = "move.hlsl";' \
        'struct First { XMFLOAT4 a; };' 'struct Second { XMINT4 b; XMFLOAT4 c; };' \
        'template <class T> struct Buffer { CComPtr<ID3D11Buffer> buffer; IDXGIInfoQueue *log; D3D11_TEXTURE2D_DESC unknown;' \
        'Buffer(ID3D11Device *device) noexcept(QUIET) {' \
        'CD3D11_BUFFER_DESC size(sizeof(T), D3D11_BIND_CONSTANT_BUFFER); device->CreateBuffer(&size, nullptr, &buffer); } };' \
        'void draw(ID3D11Device *device, ID3D11DeviceContext *context) { Buffer<First> first(device); Buffer<Second> second(device);' \
        'context->VSSetConstantBuffers(0, 1, &first.buffer); context->PSSetConstantBuffers(0, 1, &second.buffer); }'
    printf '%s\n' '<ClCompile><PreprocessorDefinitions>_DEBUG;QUIET=true</PreprocessorDefinitions></ClCompile>' \
        '<ClCompile><PreprocessorDefinitions>QUIET=false;%(More)</PreprocessorDefinitions></ClCompile>' \
        '<ClCompile Include="app.cpp" />' >app.vcxproj
}

@test "a template's buffers are told apart by their stages, though it has types that the stand-ins lack" {
    write_stages 'int4 mode; float4 tint;'
    check_json 0
    reports .summary.crossings.matched 2
    write_stages 'float4 tint; int4 mode;'
    check_json 1
    finds representation
}

@test "a struct with a member of an unknown type of the SDK is not checked" {
    write_shader 'uint4 box; float4 tint;' tint
    write_host 'struct Scene { D3D11_QUERY_DESC box; XMFLOAT4 tint; };'
    check 2 app.cpp --shader scene.hlsl
    says "a member of it does not compile"
}

@test "a root signature in the shader ties root constants to their cbuffer" {
    git init -q .
    printf '%s\n' 'cbuffer Range : register(b1) { uint first; uint count; };' 'cbuffer Other : register(b2) { uint level; };' \
        '[RootSignature("DescriptorTable(CBV(b0), SRV(t0)), " "RootConstants(b1, num32BitConstants=2), RootConstants(b2, num32BitConstants=1)")]' \
        'float4 main() : SV_Target { return first + count + level; }' >scene.hlsl
    write_host '#include <d3d12.h>' 'void draw(ID3D12GraphicsCommandList *list, UINT a) { list->SetGraphicsRoot32BitConstant(2, a, 0);' \
        'list->SetGraphicsRoot32BitConstant(1, a, 0); list->SetGraphicsRoot32BitConstant(1, a, 1); }'
    check_json 0
    reports .summary.crossings.matched 2
    sed -i 's/uint first;/uint2 first;/; s/first + /first.x + /' scene.hlsl
    check_json 1
    finds upload-size
}

@test "names with the prefixes of their types pair" {
    write_shader 'float2 g_vShift; float4 tint;' tint
    write_host 'struct Constants { XMFLOAT2 vShift; XMFLOAT4 f4Tint; };'
    check 1 app.cpp --shader scene.hlsl
    says "'Constants::f4Tint' is at offset 8 on msvc, 16"
}

#!/usr/bin/env bats
# Hosts against shaders. fixtures/programs/shaders has the kinds of fault and their spellings.
# shellcheck disable=SC2154,SC2016 # common.bash sets $report, and one file has a dollar in its name.
load common

VECTORS='struct vec2 { float x, y; }; struct vec3 { float x, y, z; }; struct vec4 { float x, y, z, w; };'

need_glslang() {
    command -v glslangValidator >/dev/null || skip "glslang is not installed"
}

# shader FILE DECLARATIONS EXPRESSION: a compute shader that reads the expression.
shader() {
    need_glslang
    printf '%s\n' '#version 460' "$2" 'shared float result;' "void main() { result = $3; }" >"$1"
}

host() {
    printf '%s\n' "$VECTORS" "${@:2}" >"$1"
}

# The host has `tint` at 12, and std140 at 16.
lamp() {
    host host.h 'struct Lamp {' '    vec3 origin;' '    vec3 tint;' '};'
    shader lamp.comp $'layout(binding = 0) uniform Lamp {\n    vec3 origin;\n    vec3 tint;\n} lamp;' lamp.tint.x
}

lamp_project() {
    lamp
    git init -q
    printf '%s\n' '#include "host.h"' 'const char *shader = "lamp.comp.spv";' >main.cpp
}

compile() {
    glslangValidator --quiet -V "$@" -o "$1.spv"
}

@test "a mismatch has the byte table, the shader's line and the rule" {
    lamp
    check 1 host.h --shader lamp.comp
    says "host.h:4:10: error: 'Lamp::tint' is at offset 12 on host, 16 in 'lamp.comp' [offset]"
    says "> tint       12..24    16..28"
    says "lamp.comp:4:10: note: std140 starts a vec3 at a multiple of 16"
    says "1 differs"
}

@test "the JSON report lists a struct once for each block, and follows the schema" {
    host host.h 'struct Knot { float weight; vec2 at; };'
    shader a.comp '#extension GL_EXT_scalar_block_layout : require
        struct Knot { float weight; vec2 at; }; struct Unused { float weight; vec3 at; };
        layout(scalar, binding = 0) buffer Tight { Knot tight[]; };
        layout(binding = 1) buffer Loose { Knot loose[]; };
        layout(binding = 2) buffer Plain { float plain[]; };' 'tight[1].at.x + loose[1].at.x'
    check_json 1 host.h --shader a.comp
    reports '[.files[0].types[] | select(.name == "Knot") | [.block.name, .block.packing, .layouts.glsl.size, .status]]' \
        '[["Tight","scalar",12,"match"],["Loose","std430",16,"mismatch"]]'
    reports '[.files[0].types[] | select(.name == "Unused")]' '[]'
    reports '[.summary.blocks, .summary.unpaired_blocks]' '[2,0]'
    reports '[.files[0].crossings[].variable]' '["Tight","Loose"]'
    /usr/bin/python3 -m jsonschema "$BUILD/share/kabicheck/report.schema.json" <<<"$report"
}

@test "the table starts the host's struct where the push constants do, and joins two spellings of a name" {
    host host.h 'struct Paint { float edge_width; vec2 edge_shift; };'
    shader a.comp 'layout(push_constant) uniform Paint { layout(offset = 64) float edgeWidth; vec2 edgeShift; };' edgeShift.x
    check 1 host.h --shader a.comp
    says "'Paint::edge_shift' is at offset 68 on host, 72 as 'Paint::edgeShift' in 'a.comp', if the host pushes its struct at 64"
    says "  edge_width  64..68    64..68"
    says "> edge_shift  68..76    72..80"
}

@test "a member that the shader never reads only warns, unless it moves one that is read" {
    host host.h 'struct Lamp { vec3 origin; vec3 tint; float reach; };'
    shader a.comp 'layout(binding = 0) uniform Lamp { vec3 origin; vec3 tint; float reach; };' origin.x
    check 0 host.h --shader a.comp
    says "warning: 'Lamp::tint' is at offset 12"
    shader a.comp 'layout(binding = 0) uniform Lamp { vec3 origin; vec3 tint; float reach; };' reach
    check 1 host.h --shader a.comp
    says "error: 'Lamp::reach' is at offset 24"
    says "std140 starts a vec3"
}

@test "a layout never chooses the pair: of two equal candidates, one that differs leaves the block unchecked until the user decides" {
    host host.h 'struct Near { vec3 origin; vec3 tint; };' 'struct Far { vec3 origin; alignas(16) vec3 tint; };'
    shader a.comp 'layout(binding = 0) uniform Lamp { vec3 origin; vec3 tint; } lamp;' lamp.tint.x
    check 2 host.h --shader a.comp
    says "if 'Near' fills it, write '// kabicheck: pair Lamp'"
    check 2 host.h --shader a.comp --pair Nowhere=Lamp
    check 1 host.h --shader a.comp --pair Near=Lamp
    check 0 host.h --shader a.comp --pair Far=lamp --strict
    sed -i 's|^struct Near|// kabicheck: pair Lamp\n&|' host.h
    check 1 host.h --shader a.comp
}

@test "a named shader of which nothing is compared is exit status 2" {
    lamp
    host other.h 'struct Other { float a, b; };'
    check 2 other.h --shader lamp.comp
    says "no struct of the host was paired with it [not-paired]"
    shader empty.comp '' 1
    check 2 host.h --shader empty.comp
    says "nothing of 'empty.comp' was compared"
    check 1 other.h host.h --shader lamp.comp
    check 2 lamp.comp
    says "kabicheck host.h --shader lamp.comp"
    check 2 host.h --shader absent.comp
    says "cannot read 'absent.comp'"
    echo 'struct Lamp { vec3 origin; vec3 tint; }; int f(' >broken.h
    check 2 broken.h --shader lamp.comp
    says "does not compile"
}

@test "a host's struct that depends on a missing header is not checked, and one that does not is" {
    lamp
    host host.h '#include <absent.h>' 'typedef absent_vector colour;' 'struct Lamp { vec3 origin; colour tint; };'
    check_json 2 host.h --shader lamp.comp
    finds partly-checked
    host host.h '#include <absent.h>' 'absent_device device;' 'struct Lamp { vec3 origin; vec3 tint; };'
    check_json 1 host.h --shader lamp.comp
    finds offset
    says "'absent.h' file not found"
}

@test "glslang gets the definitions and include folders, and its error names the user's line" {
    lamp
    mkdir 'my lib'
    echo 'layout(binding = 0) uniform Lamp { FIRST origin; vec3 tint; } lamp;' >'my lib/lamp.glsl'
    shader a.comp '#include "lamp.glsl"' lamp.tint.x
    check 2 host.h --shader a.comp -I 'my lib'
    says "my lib/lamp.glsl:1:29: error: the block 'Lamp' of 'a.comp' was not checked: its declaration does not compile"
    check 1 host.h --shader a.comp -I 'my lib' --side-flag glsl=-DFIRST=vec3
    says "my lib/lamp.glsl:1:55: note: std140"
    # The cache sees an edit to the included file.
    sed -i 's/layout(/#extension GL_EXT_scalar_block_layout : require\nlayout(scalar, /' 'my lib/lamp.glsl'
    check 0 host.h --shader a.comp -I 'my lib' --side-flag glsl=-DFIRST=vec3
    shader a.comp '#include "absent.glsl"' 1
    check 2 host.h --shader a.comp
    says "'a.comp' does not compile: a.comp:2:"
}

@test "a block that a macro declares in a shared header is paired by that declaration" {
    printf '%s\n' '#ifdef __cplusplus' "$VECTORS" '#define BLOCK(name, slot) struct name' '#else' \
        '#define BLOCK(name, slot) layout(binding = slot) uniform name' '#endif' \
        'BLOCK(Frame, 0) {' '    float t;' '    vec3 w;' '};' >shared.h
    shader a.comp '#include "shared.h"' w.x
    check 1 shared.h --shader a.comp
    says "shared.h:9:10: note: the shader's compiler starts a vec3 at a multiple of 16"
}

@test "a shader with a byte order mark, CRLF, Latin-1 and an odd name gives the same result" {
    lamp
    { printf '\xEF\xBB\xBF// gr\xFCn\n'; cat lamp.comp; } | sed 's/$/\r/' >'-a $b.comp'
    check 1 host.h --shader './-a $b.comp'
    says '-a $b.comp:5:10: note: std140 starts a vec3 at a multiple of 16'
}

@test "an OpenGL block whose layout is left to the driver is not passed" {
    need_glslang
    host host.h 'struct Paint { vec4 colour; vec4 shade; };'
    printf '%s\n' '#version 150' 'uniform float time;' 'uniform Paint { vec4 colour; vec4 shade; };' 'out vec4 pixel;' \
        'void main() { pixel = colour * time; }' >a.frag
    check 2 host.h --shader a.frag
    says "declare it 'layout(std140)'"
    sed -i '1a layout(std140) uniform;' a.frag
    check 0 host.h --shader a.frag
}

@test "without glslang the error says what to install" {
    lamp
    compile lamp.comp
    mkdir bin
    ln -s "$(command -v c++)" "$BUILD/kabicheck" bin
    run -2 env PATH="$PWD/bin" kabicheck host.h --shader lamp.comp
    says "install glslang-tools"
    run -1 env PATH="$PWD/bin" kabicheck host.h --shader lamp.comp.spv
}

@test "binaries in the manner of DXC and Slang are read under their sources' names" {
    command -v spirv-as >/dev/null || skip "spirv-as is not installed"
    spirv-as --target-env spv1.0 "$BATS_TEST_DIRNAME/shaders/dxc.spvasm" -o dxc.spv
    spirv-as --target-env spv1.0 "$BATS_TEST_DIRNAME/shaders/slang.spvasm" -o slang.spv
    host host.h 'struct Lamp { float reach; vec3 tint; };' 'struct Spark { vec4 place; float age; };' \
        'struct Frame { vec4 turn[3]; float weights[2]; };'
    check_json 1 host.h --shader dxc.spv --shader slang.spv
    reports '[.findings[] | [.rule, .type, .member, .values.spirv]]' \
        '[["stride","Spark",null,32],["stride","Frame","weights",16]]'
    reports '[.files[0].crossings[] | [.variable, .status]]' '[["Lamp","match"],["sparks","mismatch"],["Frame","mismatch"]]'
}

@test "a binary without names needs --pair, and a damaged one is exit status 2" {
    lamp
    compile lamp.comp -g0
    check 2 host.h --shader lamp.comp.spv
    says "name the struct, as in --pair STRUCT=set0_binding0"
    check 1 host.h --shader lamp.comp.spv --pair Lamp=set0_binding0
    says "offset 12 on host, 16 as"
    head -c 200 lamp.comp.spv >cut.spv
    : >empty.spv
    cp host.h text.spv
    for name in cut empty text; do
        check 2 host.h --shader $name.spv
        says "'$name.spv' is damaged"
    done
}

@test "a binary that was not built again is found, and said to be so" {
    lamp_project
    compile lamp.comp
    sed -i 's/^layout(/#extension GL_EXT_scalar_block_layout : require\nlayout(scalar, /' lamp.comp
    check 1
    says "16 in 'lamp.comp.spv'"
    says "the shader's source agrees with the host, and this binary does not"
    compile lamp.comp
    check 0
    echo damaged >lamp.comp.spv
    check 2
}

@test "--fix aligns members and elements, pads where no alignment would do, and keeps initializers" {
    host host.h 'struct Spark { vec3 place; vec3 speed; };' 'struct Lamp { float reach; vec2 size; vec3 tint; Spark sparks[2]; };' \
        'struct Far { float near; float far; };' 'struct Wide { vec4 a, b; float c; };' 'constexpr Far far = {1, 2};' \
        'static_assert(far.far == 2, "");'
    shader a.comp 'struct Spark { vec3 place; vec3 speed; }; struct Wide { vec4 a, b; float c, pad[8]; };
        layout(binding = 0) uniform Lamp { float reach; vec2 size; vec3 tint; Spark sparks[2]; } lamp;
        layout(binding = 1) uniform Far { float near; layout(offset = 12) float far; };
        layout(binding = 2) buffer Wides { Wide wides[]; };' 'lamp.size.x + lamp.sparks[1].speed.x + far + wides[1].c'
    kabicheck --fix host.h --shader a.comp || true
    output=$(<host.h)
    says 'struct Lamp { float reach; alignas(8) vec2 size; vec3 tint; Spark sparks[2]; };'
    says 'struct Spark { vec3 place; alignas(16) vec3 speed; };'
    says 'float near; unsigned : 32, : 32; float far;'
    check 0 host.h --shader a.comp --strict
    c++ -fsyntax-only -x c++ host.h
}

@test "--fix does not pad over a member that the host lacks, or mend one shader at the cost of another" {
    lamp
    cp host.h before.h
    shader gains.comp 'layout(binding = 0) uniform Lamp { vec3 origin; float reach; vec3 tint; };' 'tint.x * reach'
    check 1 --fix host.h --shader gains.comp
    shader tight.comp '#extension GL_EXT_scalar_block_layout : require
        layout(scalar, binding = 0) uniform Lamp { vec3 origin; vec3 tint; };' tint.x
    check 1 --fix host.h --shader lamp.comp --shader tight.comp
    says "'Lamp' of 'tight.comp' no longer matches"
    cmp host.h before.h
}

@test "in a project, --changed follows the shader, its includes, the host and its headers" {
    lamp_project
    sed -n 2,5p lamp.comp >lamp.glsl
    shader lamp.comp '#include "lamp.glsl"' lamp.tint.x
    touch other.h other.comp
    for file in lamp.comp lamp.glsl main.cpp host.h; do
        check 1 --changed $file
    done
    check 0 --changed other.h other.comp
    says "affect no GPU code"
    check 1 --shader lamp.comp
    printf '%s\n' '#include "host.h"' 'const unsigned code[] = {' '#include "generated/lamp.comp.spv.inc"' '};' >main.cpp
    check 1
}

@test "baselines, ignore comments, severities and the CI formats cover shaders" {
    lamp_project
    check 1 --format github
    says "::error file=host.h,line=4"
    check 1 --format gitlab
    says '"check_name"'
    check 1 --format sarif
    says lamp.comp
    check 0 --write-baseline known.jsonl
    check 0 --baseline known.jsonl
    sed -i 's/vec3 origin;/dvec4 origin;/' lamp.comp
    check 1 --baseline known.jsonl
    lamp
    sed -i 's|vec3 tint;|& // kabicheck: ignore offset -- the shader is not used yet|' host.h
    check 0
    says "1 finding suppressed"
    lamp
    echo 'severity: {offset: warning}' >.kabicheck.yaml
    check 0
}

@test "shaders that cannot be compiled, found or paired fail the run until a baseline accepts them" {
    lamp_project
    echo 'const char *more[] = {"broken.comp", "damaged.spv", "absent.frag.spv"}; struct VkDevice_T *device;' >>main.cpp
    shader broken.comp 'layout(binding = 0) uniform Broken { UNDEFINED a; };' a
    host host.h 'struct Unrelated { float a; };'
    echo damaged >damaged.spv
    check_json 2
    reports '[.findings[] | [.rule, .type]] | sort' \
        '[["not-paired","Lamp"],["not-paired","absent.frag.spv"],["partly-checked","Broken"],["partly-checked","damaged.spv"]]'
    check 0 --write-baseline known.jsonl
    check 0 --baseline known.jsonl
}

@test "abbreviated names are a guess, whether or not the layouts agree" {
    host host.h 'struct Camera { vec3 positionInWorld; vec3 direction; };' 'struct Ray { vec3 posit; vec3 dire; };'
    shader a.comp 'layout(binding = 0) uniform Camera { vec3 pos; vec3 dir; };' dir.x
    check 2 host.h --shader a.comp
    says "if 'Camera' fills it"
    check 1 host.h --shader a.comp --pair Camera=Camera
    sed -i 's/vec3 direction/alignas(16) &/' host.h
    check 2 host.h --shader a.comp
    check 0 host.h --shader a.comp --pair Camera=Camera
}

@test "a vector that starts in the middle of the host's is an offset, whatever the two are called" {
    host host.h '// kabicheck: pair Lamp' 'struct Lamp { vec3 from; vec3 colour; float reach; };'
    shader a.comp 'layout(binding = 0) uniform Lamp { vec3 origin; vec3 tint; };' tint.x
    check 1 host.h --shader a.comp
    says "'Lamp::colour' is at offset 12 on host, 16 as 'Lamp::tint' in 'a.comp' [offset]"
    host host.h '// kabicheck: pair Lamp' 'struct Lamp { float all[8]; };'
    check 0 --strict host.h --shader a.comp
}

@test "a member whose bits the shader casts may have the other kind of number on the host" {
    host host.h 'struct Push { float gain; float bias; };'
    shader a.comp 'layout(push_constant) uniform Push { uint gain; float bias; };' 'uintBitsToFloat(gain) + bias'
    check 0 host.h --shader a.comp
    shader a.comp 'layout(push_constant) uniform Push { uint gain; float bias; };' 'float(int(gain)) + bias'
    check_json 1 host.h --shader a.comp
    finds representation
}

@test "a pair of the configuration or of a comment that pairs nothing is a gap" {
    lamp_project
    sed -i 's/vec3 tint/alignas(16) &/' host.h
    echo 'pairs: {Lamp: Lamp}' >.kabicheck.yaml
    check 0
    echo 'pairs: {Lamp: Lmap}' >.kabicheck.yaml
    check 2
    says "the block 'Lmap' was not checked: a pair names it"
    rm .kabicheck.yaml
    printf '%s\n' '// kabicheck: pair Fog' 'struct Haze { float depth; };' >>main.cpp
    check_json 2
    finds not-paired
}

#!/usr/bin/env bats
# What hosts upload to their shaders, and where the shaders are kept. fixtures/programs/uploads has whole programs.
# shellcheck disable=SC2154 # common.bash sets $report.
load common
load shader_hosts

@test "a run in a folder checks that folder's shaders" {
    need stddef.h
    for demo in one two; do
        mkdir $demo
        vertex $demo/$demo.vert 'layout(binding = 0) uniform Scene { vec4 origin; vec4 tint; };' origin
        printf '%s\n' 'struct Scene { float origin[4], tint[4]; };' "const char *shader = \"$demo.vert.spv\";" >$demo/main.cpp
    done
    echo 'kernel void fill(global int *all) {}' >two/fill.cl
    cd one
    check 0 --plan
    says "reads one.vert"
    never_says two/
}

@test "a block of 13 levels, and 3,000 blocks, take little time" {
    need stddef.h
    types='struct T0 { float a; };'
    for i in {1..13}; do types+=" struct T$i { T$((i - 1)) left; T$((i - 1)) right; };"; done
    vertex t.vert "$types layout(binding = 0) buffer Tree { T13 root; float gain; };" gain
    echo "$types struct Tree { T13 root; float gain; };" >t.h
    vertex many.vert "$(seq 3000 | sed 's/.*/layout(binding = 0) buffer B& { vec4 tint; float gain; } b&;/')" b7.gain
    seq 3000 | sed 's/.*/struct B& { float tint[4], gain; };/' >many.h
    ulimit -t 20
    check 0 t.h --shader t.vert
    check_json 0 many.h --shader many.vert
    reports .summary.crossings.matched 3000
}

@test "pieces that go to a buffer are tied to the block by its name and binding" {
    opengl 'void fill(const float *eye, const int *mode) {' \
        'GLuint program = load("a.vert"), buffer; glGenBuffers(1, &buffer);' \
        'glUniformBlockBinding(program, glGetUniformBlockIndex(program, "View"), 2);' \
        'glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer); glBufferData(GL_UNIFORM_BUFFER, 32, 0, GL_STATIC_DRAW);' \
        'glBufferSubData(GL_UNIFORM_BUFFER, 0, 16, eye); glBufferSubData(GL_UNIFORM_BUFFER, 16, 4, mode); }'
    vertex a.vert 'layout(std140) uniform View { vec4 origin; int kind; };' 'origin * kind'
    check 0
    vertex a.vert 'layout(std140) uniform View { vec4 origin; float kind; };' 'origin * kind'
    check_json 1
    finds representation
    vertex a.vert 'layout(std140) uniform View { vec4 origin; int kind; vec4 more; };' 'origin * kind + more'
    check 1
    says "the buffer ends at byte 32, and the block 'View' of 'a.vert' at 48"
    vertex a.vert 'layout(std140) uniform View { vec4 origin; int kind; int more; };' 'origin * kind + more'
    check_json 2
    finds not-paired
}

@test "the struct that a block holds must be pushed to that member's offset, and all of it" {
    vulkan 'struct Cull { float near, far; unsigned count; }; const char *shader = "a.vert.spv";' \
        'void push(VkCommandBuffer c, VkPipelineLayout l, Cull cull) { vkCmdPushConstants(c, l, 1, 0, sizeof cull, &cull); }'
    cull='struct Cull { float near, far; uint count; };'
    vertex a.vert "$cull layout(push_constant) uniform Push { Cull cull; };" cull.count
    check 0
    vertex a.vert "$cull layout(push_constant) uniform Push { vec4 tint; Cull cull; };" cull.count
    check 1
    says "'Cull' is sent to offset 0 on host, and is at 16 as 'Push::cull'"
    vertex a.vert "$cull layout(push_constant) uniform Push { Cull cull; };" cull.count
    sed -i 's/sizeof cull/8/' main.cpp
    check_json 1
    finds upload-size
}

@test "a source and its stale binary are no rivals for a push" {
    vulkan 'const char *shader = "a.vert.spv";' \
        'void push(VkCommandBuffer c, VkPipelineLayout l) { float all[4] = {}; vkCmdPushConstants(c, l, 1, 0, sizeof all, all); }'
    vertex a.vert 'layout(push_constant) uniform Push { vec2 scale, shift; };' 'scale, shift'
    glslangValidator --quiet -V a.vert -o a.vert.spv
    check 0
    sed -i 's/vec2 scale/vec4 tint; &/' a.vert
    check_json 1
    finds upload-size
}

@test "a pipeline ties pushes and attributes to its own shader, whatever the names" {
    vulkan 'struct Corner { float place[3]; int bone; };' \
        'void make(VkDevice d, VkCommandBuffer c, const char *path, VkFormat format, const void *data) {' \
        'VkPipelineLayout layout; VkPipelineLayoutCreateInfo made = {}; vkCreatePipelineLayout(d, &made, 0, &layout);' \
        'VkVertexInputBindingDescription binding = {0, sizeof(Corner)};' \
        'VkVertexInputAttributeDescription attribute = {0, 0, format, format == VK_FORMAT_R32_SINT ? 12u : 0u};' \
        'VkPipelineVertexInputStateCreateInfo input = {{}, 0, 0, 1, &binding, 1, &attribute};' \
        'VkPipelineShaderStageCreateInfo stage = load(path); VkGraphicsPipelineCreateInfo info = {};' \
        'info.stageCount = 1; info.pStages = &stage; info.pVertexInputState = &input; info.layout = layout;' \
        'VkPipeline pipeline; vkCreateGraphicsPipelines(d, 0, 1, &info, 0, &pipeline); vkCmdPushConstants(c, layout, 1, 0, 4, data); }' \
        'void run(VkDevice d, VkCommandBuffer c, float x, int n) {' \
        'make(d, c, "a.vert.spv", VK_FORMAT_R32G32B32_SFLOAT, &x); make(d, c, "b.vert.spv", VK_FORMAT_R32_SINT, &n); }'
    vertex a.vert 'layout(location = 0) in vec3 place; layout(push_constant) uniform Push { float gain; };' 'place, gain'
    vertex b.vert 'layout(location = 0) in int bone; layout(push_constant) uniform Push { int count; };' 'bone * count'
    check_json 0
    reports .summary.crossings.matched 4
    cp a.vert b.vert
    check_json 1
    finds representation vertex-input
    reports '[.findings[].message | contains("b.vert")] | all' true
}

@test "an attribute is held against the host's vertex, as far as the shader reads it" {
    attribute() {
        opengl 'struct Corner { float place[3]; float uv[2]; int bone; };' \
            "void set() { load(\"a.vert\"); glVertexAttribPointer(0, $1, GL_FLOAT, 0, $2, (void *)offsetof(Corner, $3)); }"
    }
    attribute 3 'sizeof(Corner)' place
    vertex a.vert 'layout(location = 0) in vec3 corner;' 'corner, 1'
    check 0
    attribute 3 20 place
    check 1
    says "has stride 20, and 'Corner' has size 24 [vertex-input]"
    attribute 2 'sizeof(Corner)' place
    check 1
    says "has 2 components, and both the host and the shader have more"
    attribute 3 'sizeof(Corner)' uv
    check 1
    says "reads byte 20 of 'Corner', where the host has 'int'"
    vertex a.vert 'layout(location = 0) in vec3 corner;' 'corner.xy, 0, 1'
    check 0
    vertex a.vert 'layout(location = 1) in vec3 corner;' 'corner, 1'
    check_json 2
    finds not-paired
}

@test "shaders are found in joined strings, in a macro's argument, in an array and in stages that macros choose" {
    lamp='layout(std140) uniform Lamp { vec3 origin; vec3 tint; };'
    host='struct Lamp { float origin[3], tint[3]; }; void use() { glUseProgram(0); }'
    opengl "$host" 'const char *piece = "layout(std140) uniform Lamp {\n"' '"    vec3 origin;\n" "vec3 tint; };\n";'
    check 1
    says "main.cpp:8:28: note: std140 starts a vec3"
    opengl "$host" '#define GLSL(version, text) "#version " #version "\n" #text' \
        "const char *text = GLSL(330, $lamp void main() { gl_Position = vec4(tint, 1); });"
    check 1
    opengl "$host" 'const char *path = "both.glsl";'
    printf '%s\n' '#ifdef VERTEX' 'void main() { gl_Position = vec4(1); }' '#else' "$lamp" \
        'void main() { gl_FragColor = vec4(tint, 1); }' '#endif' >both.glsl
    check 1
    vertex a.vert "$lamp" 'tint, 1'
    glslangValidator --quiet -V --amb --vn code a.vert -o code.h
    opengl "$host" '#include <stdint.h>' '#include "code.h"'
    check 1
    says "in 'code.h'"
}

@test "a block that depends on a macro of the build's is unchecked until the macro is settled" {
    opengl 'struct Fog { float tint[4], depth[4]; }; void use() { glUseProgram(load("a.vert")); }'
    vertex a.vert $'layout(std140) uniform Fog {\n#ifdef WIDE\nvec4 more;\n#endif\nvec4 tint; vec4 depth; };' tint
    check_json 2
    finds partly-checked
    check 0 --side-flag glsl=-UWIDE
    check 1 --side-flag glsl=-DWIDE
}

@test "--init lists under 'shaders' those that nothing names, and a run then checks them" {
    need stddef.h
    mkdir effects
    vertex effects/lamp.vert 'layout(binding = 0) uniform Lamp { vec3 origin; vec3 tint; };' 'tint, 1'
    echo 'struct Lamp { float origin[3], tint[3]; };' >main.cpp
    check 2
    check 0 --init
    check 1
    echo "shaders: {main.cpp: 'effects/*.vert'}" >.kabicheck.yaml
    check 1
    echo "shaders: {main.cpp: absent.vert}" >.kabicheck.yaml
    check 2
    says "there is no file 'absent.vert'"
}

@test "an input with no location is known by the name that the host looks up, and keeps in a member" {
    opengl 'typedef struct { GLuint program, place, uv; } Inputs;' \
        'void draw(Inputs *inputs, int parts) { glVertexAttribPointer(inputs->place, parts, GL_FLOAT, 0, 4 * parts + 8, 0);' \
        'glVertexAttribPointer(inputs->uv, 2, GL_FLOAT, 0, 4 * parts + 8, (void *)(sizeof(float) * parts)); }' \
        'int running(void); int main() { Inputs solid = {0}, flat = {0}; solid.program = load("solid_vertex.glsl");' \
        'solid.place = glGetAttribLocation(solid.program, "place"); solid.uv = glGetAttribLocation(solid.program, "uv");' \
        'flat.place = glGetAttribLocation(flat.program, "place"); flat.uv = glGetAttribLocation(flat.program, "uv");' \
        'while (running()) { glUseProgram(solid.program); draw(&solid, 3); if (running()) draw(&flat, 2); } }'
    printf '%s\n' '#version 120' 'attribute vec4 place;' 'attribute vec2 uv;' \
        'void main() { gl_Position = place * uv.y; }' >solid_vertex.glsl
    check_json 0
    reports .summary.crossings.matched 2
    sed -i 's/120/130/; s/attribute vec2/in ivec2/' solid_vertex.glsl
    check_json 1
    finds vertex-input
}

@test "a generated text keeps its structs, and a finding has the host's own names" {
    opengl 'typedef struct { float radius; unsigned taps; } Knobs; struct Text { void operator+=(const char *); };' \
        'void make(Text &text) { text += "struct Pair { uint count; float size; };\n";' \
        'text += "layout(std140, binding = 0) uniform Blur { uint first; float second; Pair unused[1]; };\n";' \
        'text += "void main() { gl_Position = vec4(first * second); }"; }' \
        'void fill(GLuint buffer, Knobs knobs) { glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);' \
        'glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof knobs, &knobs); }'
    check 1
    says "'Knobs::radius' is a float on host, an integer as 'Blur::first'"
}

@test "an array of numbers is checked where its upload is known, and is no entry elsewhere" {
    opengl 'struct Point { float at[3]; };' 'void fill(GLuint buffer, const Point *points, int count) { load("a.vert");' \
        'glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);' \
        'glBufferData(GL_SHADER_STORAGE_BUFFER, count * sizeof *points, points, GL_STATIC_DRAW); }'
    other='layout(std430, binding = 2) buffer Other { uint other[]; };'
    vertex a.vert "$other layout(std430, binding = 1) buffer Points { vec3 all[]; };" 'all[gl_VertexID], other[1]'
    check_json 1
    finds stride
    vertex a.vert "$other layout(std430, binding = 1) buffer Points { float all[]; };" 'all[gl_VertexID] + other[1]'
    check_json 0
    reports '[.files[0].crossings[].variable]' '["Points"]'
}

@test "a struct that a helper copies into mapped memory wins over one that only shares names" {
    need algorithm
    printf '%s\n' '#include <algorithm>' 'const char *shader = "a.vert";' \
        'struct Settings { float gain; float tint[4]; float bias; }; struct Sent { float tint[4]; float gain, offset; };' \
        'struct Buffer { char *mapped; void write(const char *bytes, int size) { std::copy(bytes, bytes + size, mapped); }' \
        'template <class T> void update(const T &value) { write(reinterpret_cast<const char *>(&value), sizeof value); } };' \
        'void draw(Buffer &buffer, Sent sent) { buffer.update(sent); }' >main.cpp
    vertex a.vert 'layout(binding = 0) uniform Look { vec4 tint; float gain; float bias; };' 'tint * gain + bias'
    check 0
    sed -i 's/float gain, offset/int gain, offset/' main.cpp
    check 1
    says "'Sent::gain' is an integer on host"
}

@test "a loose uniform that is a struct is no block" {
    opengl 'struct Scene { float origin[4]; };' 'GLuint start() { return load("scene.vert"); }'
    printf '%s\n' '#version 400' 'uniform struct Light { vec4 position; } light;' \
        'layout(std140) uniform Scene { vec4 origin; };' 'void main() { gl_Position = origin + light.position; }' >scene.vert
    check_json 0
    reports '[.files[].crossings[].variable]' '["Scene"]'
}

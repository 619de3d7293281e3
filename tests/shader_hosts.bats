#!/usr/bin/env bats
# Hosts that reach their shaders through bindings, wrappers and other APIs, or that compile only in part.
# shellcheck disable=SC2154 # common.bash sets $report.
load common
load shader_hosts

@test "vulkan.hpp's constructors, setters and handles tie a pipeline's vertices and pushes" {
    need vulkan/vulkan_raii.hpp
    cat >main.cpp <<'END'
#include <vulkan/vulkan_raii.hpp>
std::vector<uint32_t> read(const char *path);
struct Corner { float place[3]; int bone; };
void plain(vk::Device device, vk::CommandBuffer commands, float x) {
    auto code = read("a.vert.spv");
    vk::UniqueShaderModule module = device.createShaderModuleUnique(vk::ShaderModuleCreateInfo({}, code));
    vk::PushConstantRange range(vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment, 0, 4);
    vk::PipelineLayout layout = device.createPipelineLayout(vk::PipelineLayoutCreateInfo().setPushConstantRanges(range));
    vk::VertexInputBindingDescription binding(0, sizeof(Corner));
    auto attribute = vk::VertexInputAttributeDescription().setLocation(0).setFormat(vk::Format::eR32G32B32Sfloat);
    vk::PipelineVertexInputStateCreateInfo input({}, binding, attribute);
    vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eVertex, module.get(), "main");
    (void)device.createGraphicsPipeline({}, vk::GraphicsPipelineCreateInfo({}, stage, &input).setLayout(layout));
    commands.pushConstants<float>(layout, vk::ShaderStageFlagBits::eVertex, 0, x);
}
void owned(vk::raii::Device &device, vk::raii::CommandBuffer &commands, int n) {
    auto code = read("b.vert.spv");
    vk::raii::ShaderModule module(device, vk::ShaderModuleCreateInfo().setCode(code));
    vk::raii::PipelineLayout layout(device, vk::PipelineLayoutCreateInfo());
    std::vector<vk::VertexInputAttributeDescription> attributes = {{0, 0, vk::Format::eR32Sint, offsetof(Corner, bone)}};
    vk::PipelineVertexInputStateCreateInfo input;
    input.setVertexAttributeDescriptions(attributes);
    std::array stages = {vk::PipelineShaderStageCreateInfo().setModule(*module)};
    vk::GraphicsPipelineCreateInfo info({}, stages, &input);
    info.layout = *layout;
    vk::raii::Pipeline pipeline(device, nullptr, info);
    commands.pushConstants<int>(*layout, vk::ShaderStageFlagBits::eVertex, 0, {n});
}
END
    vertex a.vert 'layout(location = 0) in vec3 place; layout(push_constant) uniform Push { float gain; };' 'place, gain'
    vertex b.vert 'layout(location = 0) in int bone; layout(push_constant) uniform Push { int count; };' 'bone * count'
    check_json 0
    reports .summary.crossings.matched 4
    cp a.vert b.vert
    check_json 1
    finds representation vertex-input
}

@test "attributes that a function lists count even if their pipeline is not seen" {
    vulkan '#include <vector>' 'struct Corner { float place[3]; }; const char *shader = "a.vert.spv";' \
        'void list(std::vector<VkVertexInputAttributeDescription> &all) {' \
        'all.push_back({0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Corner, place)}); }'
    vertex a.vert 'layout(location = 0) in vec3 place;' 'place, 1'
    check 0
    vertex a.vert 'layout(location = 0) in ivec3 place;' 'place, 1'
    check 1
}

@test "a buffer that the host only reads back is paired by its cast" {
    vulkan 'struct Dot { float r, g, b, a; }; const char *shader = "a.vert.spv";' \
        'float first(VkDevice d) { VkBuffer buffer; VkDeviceMemory memory; VkBufferCreateInfo info = {}; void *mapped;' \
        'vkCreateBuffer(d, &info, 0, &buffer); vkAllocateMemory(d, 0, 0, &memory); vkBindBufferMemory(d, buffer, memory, 0);' \
        'vkMapMemory(d, memory, 0, 64, 0, &mapped); return ((Dot *)mapped)[1].r; }'
    vertex a.vert 'struct Dot { vec4 value; }; layout(binding = 0) buffer All { Dot dots[]; };' 'dots[0].value'
    check 0
    sed -i 's/vec4 value;/vec4 value, more;/' a.vert
    check 1
    says "'Dot' has stride 16 on host, 32"
}

@test "of a struct that only gives a buffer its size, only the size and the offsets count" {
    opengl 'struct Spark { float place[3]; unsigned padding; };' \
        'void make(int count) { load("a.vert"); glBufferData(GL_SHADER_STORAGE_BUFFER, count * sizeof(Spark), 0, 0); }'
    vertex a.vert 'struct Spark { vec3 place; uint age; }; layout(std430, binding = 0) buffer All { Spark all[]; };' \
        'all[0].place, all[0].age'
    check 0
    sed -i 's/uint age;/uint age, kind;/' a.vert
    check_json 1
    finds stride
    sed -i 's/uint age, kind;/uint age;/' a.vert
    echo 'void fill(Spark *all) { glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 16, all); }' >>main.cpp
    check_json 1
    finds member-missing
}

@test "a vertex's layout is followed through an interface, a factory and a list of elements" {
    opengl '#include "array.h"' 'struct Corner { float place[3]; int bone; };' \
        'void draw(Corner *corners) { load("a.vert"); Array *array = Array::create();' \
        'array->describe({{3, true}, {1, false}}); array->fill(corners); }'
    cat >array.h <<'END'
#include <vector>
struct Element {
    Element(int components, bool real) : is_real(real), count(components) {}
    bool is_real; int count; long offset = 0;
};
struct Layout {
    Layout(std::initializer_list<Element> list) : elements(list) {
        for (Element &element : elements) { element.offset = stride; stride += 4 * element.count; }
    }
    auto begin() const { return elements.begin(); }
    auto end() const { return elements.end(); }
    std::vector<Element> elements; int stride = 0;
};
struct Array { virtual void describe(const Layout &) = 0; virtual void fill(const void *) = 0; static Array *create(); };
END
    printf '%s\n' '#include "gl_array.h"' 'Array *Array::create() { return make_gl_array(); }' >array.cpp
    printf '%s\n' '#include "array.h"' 'Array *make_gl_array();' >gl_array.h
    cat >gl_array.cpp <<'END'
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include "gl_array.h"
struct GlArray : Array {
    GlArray() { glGenBuffers(1, &buffer); }
    void fill(const void *bytes) override { glNamedBufferSubData(buffer, 0, 160, bytes); }
    void describe(const Layout &layout) override {
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        for (const Element &e : layout)
            if (e.is_real) glVertexAttribPointer(next++, e.count, GL_FLOAT, 0, layout.stride, (void *)e.offset);
            else glVertexAttribIPointer(next++, e.count, GL_INT, layout.stride, (void *)e.offset);
    }
    GLuint buffer, next = 0;
};
Array *make_gl_array() { return new GlArray; }
END
    vertex a.vert 'layout(location = 0) in vec3 place; layout(location = 1) in int bone;' 'place, bone'
    check_json 0
    reports .summary.crossings.matched 2
    sed -i 's/float place\[3\]; int bone;/int bone; float place[3];/' main.cpp
    check 1
    says "reads byte 0 of 'Corner', where the host has 'int'"
}

@test "attributes whose locations are counted at run time must all fit an input" {
    opengl 'struct Mesh { GLuint next; void add(); };' 'const char *shader = "a.vert";' \
        'void Mesh::add() { glVertexAttribPointer(next++, 3, GL_FLOAT, 0, 0, 0); }'
    vertex a.vert 'layout(location = 2) in vec3 place;' 'place, 1'
    check 0
    vertex a.vert 'layout(location = 2) in ivec3 place;' 'place, 1'
    check 1
}

@test "SDL_GPU's attributes and uniforms, and WebGPU's attributes, are followed" {
    need stddef.h
    cat >main.c <<'END'
#include <stddef.h>
typedef enum { SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3 = 11, SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM = 20 } Format;
typedef struct SDL_GPUVertexAttribute { unsigned location, buffer_slot; Format format; unsigned offset; } Attribute;
struct SDL_GPUVertexInputState { const Attribute *vertex_attributes; unsigned num_vertex_attributes; };
struct SDL_GPUGraphicsPipelineCreateInfo { struct SDL_GPUVertexInputState vertex_input_state; };
void SDL_CreateGPUGraphicsPipeline(void *, const struct SDL_GPUGraphicsPipelineCreateInfo *);
void SDL_PushGPUVertexUniformData(void *, unsigned, const void *, unsigned);
enum Wgpu { WGPUVertexFormat_Sint16x2 = 1 };
struct WGPUVertexAttribute { enum Wgpu format; size_t offset; unsigned shaderLocation; };
struct WGPUVertexBufferLayout { size_t arrayStride; const struct WGPUVertexAttribute *attributes; };
struct WGPUVertexState { const struct WGPUVertexBufferLayout *buffers; };
struct WGPURenderPipelineDescriptor { struct WGPUVertexState vertex; };
void wgpuDeviceCreateRenderPipeline(void *, const struct WGPURenderPipelineDescriptor *);
struct Corner { float place[3]; unsigned char tint[4]; short cell[2]; };
const char *shader = "a.vert.spv";
void draw(float time) {
    Attribute attributes[] = {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(struct Corner, place)},
                              {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM, offsetof(struct Corner, tint)}};
    SDL_CreateGPUGraphicsPipeline(0, &(struct SDL_GPUGraphicsPipelineCreateInfo){{attributes, 2}});
    SDL_PushGPUVertexUniformData(0, 0, &time, sizeof time);
    struct WGPUVertexAttribute cell = {WGPUVertexFormat_Sint16x2, offsetof(struct Corner, cell), 2};
    struct WGPUVertexBufferLayout layout = {sizeof(struct Corner), &cell};
    wgpuDeviceCreateRenderPipeline(0, &(struct WGPURenderPipelineDescriptor){{&layout}});
}
END
    inputs='layout(location = 0) in vec3 place; layout(location = 1) in vec4 tint; layout(location = 2) in ivec2 cell;'
    vertex a.vert "$inputs layout(set = 1, binding = 0) uniform Clock { float now; };" 'place * tint.w * cell.y, now'
    check_json 0
    reports .summary.crossings.matched 4
    sed -i 's/in vec4/in uvec4/; s/ivec2/vec2/; s/float now/int now/' a.vert
    check_json 1
    reports .summary.crossings.mismatched 3
}

@test "a host's headers are found in another case, with backslashes, and among namesakes" {
    opengl '#include "Scene\LAMP.h"' '#include "sizes.h"' '#include <span>' \
        'void fill(std::span<Lamp, COUNT> lamps) { load("a.vert"); glBufferData(GL_UNIFORM_BUFFER, sizeof(Lamp), &lamps[0], 0); }'
    mkdir -p code/scene include vendor/library/include
    echo 'struct Lamp { float origin[COUNT]; float tint[3]; };' | sed '1i #include "sizes.h"' >code/scene/lamp.h
    echo '#define COUNT 3' >include/sizes.h
    echo '#define COUNT 4' >vendor/library/include/sizes.h
    vertex a.vert 'layout(std140, binding = 0) uniform Lamp { vec3 origin; vec3 tint; };' 'tint, 1'
    check 1
    says "'Lamp::tint' is at offset 12 on host, 16"
    never_says "despite errors"
}

@test "a shader may include with any brackets, and from the project's root" {
    opengl 'struct Lamp { float origin[3]; float tint[3]; };' 'const char *shader = "data/a.vert";'
    mkdir -p data/parts
    printf '%s\n' '#pragma once' '#include point.glsl' 'layout(std140) uniform Lamp { POINT origin; POINT tint; };' >data/parts/lamp.glsl
    echo '#define POINT vec3' >data/parts/point.glsl
    vertex data/a.vert $'#if 0\n#include "parts/lamp.glsl"\n#endif\n#include <data/parts/lamp.glsl>\n#include "/parts/lamp.glsl"' 'tint, 1'
    check 1
    says "'Lamp::tint' is at offset 12 on host, 16"
    echo '#include <absent.glsl>' >>data/parts/lamp.glsl
    check 2
    says "data/parts/lamp.glsl:4:"
}

@test "a bindless texture in a block is a handle of 8 bytes" {
    opengl 'struct Paint { unsigned long image; float gain; };' 'const char *shader = "a.vert";'
    vertex a.vert $'#extension GL_ARB_bindless_texture : require\nlayout(std140) uniform Paint { sampler2D image; float gain; };' gain
    check 0
    sed -i 's/unsigned long/unsigned/' main.cpp
    check 1
}

@test "a name that is put together from the file's strings, or by a macro, finds its shader" {
    opengl '#include <string>' 'GLuint pick(bool bumps) { std::string name = "lit"; if (bumps) name += "Bump";' \
        'return load((name + "_VS.glsl").c_str()); }' '#define EMBEDDED(name) extern const char name##_spv[];' 'EMBEDDED(sky_vert)'
    for name in litBump_VS.glsl litFog_VS.glsl sky.vert; do
        vertex $name 'layout(std140, binding = 0) uniform Lamp { vec3 tint; };' 'tint, 1'
    done
    check 0 --plan
    says litBump_VS.glsl
    says sky.vert
    never_says litFog_VS.glsl
}

@test "a struct that is another block's, or that shares one name among many, gives no error" {
    vulkan 'struct Plain { float model[16]; float tint[4]; unsigned flags; };' \
        'struct Skinned { float model[16]; float tint[4]; unsigned flags; unsigned joints[2]; };' \
        'struct Blur { unsigned width, height; float radius, gain, time; };' 'const char *shaders[] = {"a.vert", "b.vert", "c.vert"};' \
        'void push(VkCommandBuffer c, VkPipelineLayout l, Blur blur) { vkCmdPushConstants(c, l, 1, 0, sizeof blur, &blur); }'
    vertex a.vert 'layout(binding = 0) uniform Item { mat4 model; vec4 tint; uint flags; };' flags
    vertex b.vert 'layout(binding = 0) uniform Item { mat4 model; vec4 tint; uint flags, first, second; };' second
    vertex c.vert 'layout(push_constant) uniform Push { float time; }; layout(binding = 1) uniform Other { vec4 glow; };' 'time * glow'
    vertex d.vert 'layout(push_constant) uniform Push { uvec2 extent; };' extent.x
    echo 'const char *another = "d.vert";' >>main.cpp
    check_json 2
    reports '[.summary.crossings | .matched, .mismatched]' '[1,0]'
}

@test "a block whose offsets the host asks of the driver needs no check" {
    opengl 'const char *shader = "a.vert", *names[] = {"Lamp.origin", "tint"};' \
        'void ask(GLuint program, GLuint *members, GLint *offsets) { glGetActiveUniformsiv(program, 2, members, GL_UNIFORM_OFFSET, offsets); }' \
        'void describe() { glVertexAttribPointer(0, 1, GL_FLOAT, 0, 0, 0); }'
    vertex a.vert 'layout(location = 0) in float x; uniform Lamp { vec3 origin; vec3 tint; float gain; };' 'origin * tint, x'
    check 0
    sed -i 's/tint, x/tint, gain/' a.vert
    check 2
    says "leaves its layout to the driver"
}

@test "a library's own struct wins over a namesake of the block in the program that uses it" {
    opengl '#include "blur.h"' 'struct Frame { float view[16], old_view[16], eye[4]; };' \
        'int main() { Frame frame; load("b.vert"); glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, 0); blur({}); }'
    printf '%s\n' 'struct Camera { float view[16], eye[4], jitter[4], depth[4], size[4]; };' 'void blur(Camera camera);' >blur.h
    printf '%s\n' '#include "blur.h"' 'const char *shader = "a.vert"; void send(const void *, unsigned);' \
        'void blur(Camera camera) { send(&camera, sizeof camera); }' >blur.cpp
    vertex a.vert 'layout(std140, binding = 0) uniform Frame { mat4 view; vec4 eye; };' 'view * eye'
    vertex b.vert 'layout(std140, binding = 0) uniform Frame { mat4 view, old_view; vec4 eye; };' 'view * eye'
    check_json 0
    reports .summary.crossings.matched 2
}

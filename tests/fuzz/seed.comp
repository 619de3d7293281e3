// A shader with each kind of block and type, from which damaged binaries are made.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
layout(constant_id = 0) const uint COUNT = 3;
struct Item { vec3 place; float weights[2]; mat3 turn; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; dvec2 value; };
layout(std140, binding = 0) uniform Scene { layout(row_major) mat4x3 view; Item first; vec4 tints[COUNT]; } scenes[2];
layout(std430, binding = 1) buffer Items { uint count; Item items[]; };
layout(push_constant) uniform Push { Node head; bool on; vec4 scale; vec4 spare; } push;

void main()
{
    Item copy = scenes[1].first;
    if (push.on)
        items[atomicAdd(count, 1)].place = copy.place * push.scale.xyz + float(push.head.next.value.x + items.length());
}

/* HLSL's parser and its rules of packing. The rules behind the expected offsets are those of DXC's own tests. */
#include "side/hlsl/packing.h"

#include <inttypes.h>

static void describe_members(GString *out, const Type *record)
{
    FOR_EACH_VALUE (const Member, member, record->members) {
        g_string_append_printf(out, " %s@%" PRIu64, member->name ? member->name : "base", member->bit_offset / 8);
        if (member->bit_size)
            g_string_append_printf(out, ".%" PRIu64, member->bit_offset % 8);
        if (member->type->resizable) {
            g_string_append_printf(out, " each %" PRIu64 ":", member->type->stride);
            describe_members(out, member->type->target);
        }
    }
}

static Model *model_of(const char *text, HlslTarget target, HlslOptions options)
{
    g_autoptr(HlslShader) shader = hlsl_parse(text, strlen(text), options);
    Model *model = model_new();
    hlsl_lay_out(shader, target, model);
    return model;
}

/* "Scene: view@0 tint@64; Lights: a problem" */
static const char *described(const char *text, HlslTarget target, HlslOptions options)
{
    g_autoptr(Model) model = model_of(text, target, options);
    g_autoptr(GString) out = g_string_new("");
    FOR_EACH_VALUE (const Block, block, model->blocks) {
        g_string_append_printf(out, "%s%s:", out->len ? "; " : "", block->name);
        if (block->problem)
            g_string_append_printf(out, " %s", block->problem);
        else
            describe_members(out, block->type);
    }
    return intern(out->str);
}

#define ASSERT_FOR(target, text, expected) g_assert_cmpstr(described(text, target, (HlslOptions){0}), ==, expected)
#define ASSERT_DIRECT3D(text, expected) ASSERT_FOR(HLSL_FOR_DIRECT3D, text, expected)

static void a_vector_does_not_cross_a_register(void)
{
    ASSERT_DIRECT3D("cbuffer C { float a; float3 b; float2 c; float3 d; bool e; float f; double g; }",
                    "C: a@0 b@4 c@16 d@32 e@44 f@48 g@56");
}

static void what_follows_may_share_the_last_register_of_an_aggregate(void)
{
    ASSERT_DIRECT3D(
        "struct S { float2 x; }; cbuffer C { float a; float b[2]; float c; S d; float e; float3x3 f; float g; }",
        "C: a@0 b@16 c@36 d@48 e@56 f@64 g@108");
}

static void a_matrix_takes_a_register_for_each_column_or_row(void)
{
    const char *text = "cbuffer C { float2x4 a; row_major float2x4 b; float4 c; }";
    ASSERT_DIRECT3D(text, "C: a@0 b@64 c@96");
    g_assert_cmpstr(described(text, HLSL_FOR_DIRECT3D, (HlslOptions){.row_major = true}), ==, "C: a@0 b@32 c@64");
    ASSERT_DIRECT3D("typedef matrix<float, 2, 4> M;\n#pragma pack_matrix(row_major)\n"
                    "cbuffer C { M a; column_major M b; matrix c; float d; }",
                    "C: a@0 b@32 c@96 d@160");
}

static void a_half_has_two_bytes_only_with_16_bit_types(void)
{
    const char *text = "cbuffer C { half a; half2 b; float c; }";
    ASSERT_DIRECT3D(text, "C: a@0 b@4 c@12");
    g_assert_cmpstr(described(text, HLSL_FOR_DIRECT3D, (HlslOptions){.has_16_bit_types = true}), ==, "C: a@0 b@2 c@8");
}

static void packoffset_places_a_member(void)
{
    ASSERT_DIRECT3D("cbuffer C : register(b1, space2) { float a : packoffset(c2.z); float2 b : packoffset(c0.y); }",
                    "C: a@40 b@4");
}

static void each_target_has_its_own_structured_buffer(void)
{
    const char *text = "struct P { float3 a; float3 b; float2 c; }; StructuredBuffer<P> ps : register(t0);";
    ASSERT_DIRECT3D(text, "ps: ps@0 each 32: a@0 b@12 c@24");
    ASSERT_FOR(HLSL_FOR_VULKAN, text, "ps: ps@0 each 48: a@0 b@16 c@32");
    ASSERT_FOR(HLSL_FOR_VULKAN_SCALAR, text, "ps: ps@0 each 32: a@0 b@12 c@24");
}

static void vulkan_pads_arrays_and_relaxes_vectors(void)
{
    const char *text = "cbuffer C { float a; float3 b; float c[2]; float d; }";
    ASSERT_FOR(HLSL_FOR_VULKAN, text, "C: a@0 b@4 c@16 d@48");
    ASSERT_FOR(HLSL_FOR_VULKAN_AS_GL, text, "C: a@0 b@16 c@32 d@64");
    ASSERT_FOR(HLSL_FOR_VULKAN_AS_DX, text, "C: a@0 b@4 c@16 d@36");
    ASSERT_FOR(HLSL_FOR_VULKAN, "struct P { [[vk::offset(8)]] float a[2]; float b; }; [[vk::push_constant]] P p;",
               "P: a@8 b@16");
}

static void bit_fields_share_words(void)
{
    ASSERT_DIRECT3D("struct B { uint a : 3; uint b : 30; uint : 0; uint c : 1; int d : 2; }; ConstantBuffer<B> x;",
                    "B: a@0.0 b@4.0 c@8.0 d@8.1");
}

static void names_constants_and_templates_are_followed(void)
{
    ASSERT_DIRECT3D("namespace N { static const uint K = 1 << 1; enum E { A = K, B }; struct Base { float4 v; }; }"
                    "template <typename T, int L = 1> struct Row { T items[L]; };"
                    "struct S : N::Base { Row<float4, N::B> r; N::E e; float f() { return 1; } static float g; };"
                    "ConstantBuffer<S> s[] : register(b0);",
                    "S: base@0 r@16 e@64");
}

static void objects_and_effects_take_no_room(void)
{
    ASSERT_DIRECT3D("float4 a <string label = \"A\";> = {0, 0, 0, 1}; Texture2D<float4> t[]; static float s; float b;"
                    "SamplerState p { Filter = MIN_MAG_MIP_POINT; }; groupshared float g[4];"
                    "technique11 T { pass P { SetPixelShader(CompileShader(ps_5_0, f())); } }",
                    "$Globals: a@0 b@16");
}

static void a_shader_may_be_the_argument_of_a_macro(void)
{
    ASSERT_DIRECT3D("STRINGIFY( cbuffer C { float a; float4 b; }; );", "C: a@0 b@16");
}

static void a_function_may_take_a_buffer_from_a_heap(void)
{
    ASSERT_DIRECT3D("struct S { float a; float4 b; };"
                    "void f() { ConstantBuffer<S> c = ResourceDescriptorHeap[0]; bytes.Load<S>(0); }",
                    "S: a@0 b@16; S: a@0 b@4");
}

static void what_cannot_be_read_is_a_problem_of_its_block_alone(void)
{
    ASSERT_DIRECT3D("cbuffer A { Light l; } cbuffer B { float x[COUNT]; } cbuffer C { float x y; }"
                    "ConstantBuffer<S> = 1; cbuffer D { float x; }",
                    "A: the type 'Light' is not known; "
                    "B: the length of an array in it is not a known number; does the shader need a -D?; "
                    "C: the declaration on line 1 cannot be read; "
                    "ConstantBuffer: the declaration on line 1 cannot be read; D: x@0");
    ASSERT_DIRECT3D("cbuffer C { float4 x[65536][65536]; }", "C: it is too large");
}

static void a_member_is_used_as_far_as_the_code_names_it(void)
{
    g_autoptr(Model) model =
        model_of("cbuffer C { float4 a, b, c; } float3 f() { return a.rgb + b; }", HLSL_FOR_DIRECT3D, (HlslOptions){0});
    const Type *record = g_array_index(model->blocks, Block, 0).type;
    g_assert_cmpuint(type_member_at(record, 0)->used, ==, 7);
    g_assert_cmpuint(type_member_at(record, 1)->used, ==, USED_WHOLE);
    g_assert_cmpuint(type_member_at(record, 2)->used, ==, 0);
}

#define ADD(test) g_test_add_func("/hlsl/" #test, test)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(a_vector_does_not_cross_a_register);
    ADD(what_follows_may_share_the_last_register_of_an_aggregate);
    ADD(a_matrix_takes_a_register_for_each_column_or_row);
    ADD(a_half_has_two_bytes_only_with_16_bit_types);
    ADD(packoffset_places_a_member);
    ADD(each_target_has_its_own_structured_buffer);
    ADD(vulkan_pads_arrays_and_relaxes_vectors);
    ADD(bit_fields_share_words);
    ADD(names_constants_and_templates_are_followed);
    ADD(objects_and_effects_take_no_room);
    ADD(a_shader_may_be_the_argument_of_a_macro);
    ADD(a_function_may_take_a_buffer_from_a_heap);
    ADD(what_cannot_be_read_is_a_problem_of_its_block_alone);
    ADD(a_member_is_used_as_far_as_the_code_names_it);
    return g_test_run();
}

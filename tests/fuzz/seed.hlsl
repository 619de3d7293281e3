#pragma pack_matrix(row_major)
namespace N { static const uint K = (1 << 2) + 1; enum class E : uint { A = K, B }; }
using namespace N;
template <typename T, int L = 2> struct Row { T items[L]; };
typedef struct { float3 place; half weight; uint low : 3; uint : 0; } Point;
struct Light : Point { Row<vector<float, 3>, K> row; column_major float2x3 turn; E kind; float f() { return 1; } };
cbuffer Scene : register(b0, space1) { matrix view : packoffset(c0); min16float time : packoffset(c4.y); }
[[vk::binding(1)]] RWStructuredBuffer<Light> lights[2];
[[vk::push_constant]] ConstantBuffer<Point> pushed;
float4 loose <string label = "a";> = {0, 0, 0, 1};
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) { lights[0][id] = bytes.Load<Light>(loose.xy); }

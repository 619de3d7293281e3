// What plain host code does with either vendor's vectors and halves. It only has to compile.
float use(float4 v, const int2 &cell, half h)
{
    float2 uv = {1, 2};
    float *first = &v.x;
    uv = make_float2(v.x * v.y, *first);
    uv.x += cell.y;
    uv.y = v.w;
    h = 2.0f;
    return uv.x < v.z ? __half2float(h) : dim3(4).y;
}

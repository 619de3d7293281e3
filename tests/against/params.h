#pragma once
struct Params {
    int count;
    float scale;
    short bias;
    double gain;
};

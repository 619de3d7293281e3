#include "shapes.h"

__kernel void step(__global Particle *particles, Settings settings)
{
    particles[get_global_id(0)].mass *= settings.scale;
}

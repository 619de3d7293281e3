#pragma once

typedef struct {
    char kind;
    double scale;
    struct {
        short low, high;
    } limits[3];
} Settings;

typedef struct {
    int id;
    bool alive;
    union {
        float mass;
        unsigned raw;
    };
} Particle;

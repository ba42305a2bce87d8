// Scalar floating point: planets under gravity, and a ray's way through a lens, with the maths
// library's functions.
#include <math.h>
#include <stdio.h>

#ifndef SCALE
#define SCALE 100
#endif

enum { BODIES = 12, STEPS = 1500 * SCALE, RAYS = 6000 * SCALE };

typedef struct {
    double position[3], velocity[3], mass;
} body;

static body bodies[BODIES];

static void attract(body *a, body *b, double time)
{
    double apart[3], squared = 0.01;
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = a->position[axis] - b->position[axis];
        squared += apart[axis] * apart[axis];
    }
    double pull = time / (squared * sqrt(squared));
    for (int axis = 0; axis < 3; axis++) {
        a->velocity[axis] -= apart[axis] * b->mass * pull;
        b->velocity[axis] += apart[axis] * a->mass * pull;
    }
}

static void advance(double time)
{
    for (int i = 0; i < BODIES; i++)
        for (int j = i + 1; j < BODIES; j++)
            attract(&bodies[i], &bodies[j], time);
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            bodies[i].position[axis] += time * bodies[i].velocity[axis];
}

static float brightness(int ray)
{
    double angle = (ray % 1000 - 500) / 400.0;
    double bent = asin(sin(angle) / 1.5);
    float path = 1.0F / cosf((float)bent);
    return path > 1.2F ? expf(-path) : (float)log1p(floor(path * 100));
}

int main(void)
{
    for (int i = 0; i < BODIES; i++)
        bodies[i] = (body){{i * cos(i), i * sin(i), 0.1 * i}, {sin(i), -cos(i), 0}, 1 + i % 3};
    for (int step = 0; step < STEPS; step++)
        advance(0.001);
    double light = 0;
    for (int ray = 0; ray < RAYS; ray++)
        light += brightness(ray);
    printf("%.6f %.3f\n", bodies[0].position[0], light);
    return 0;
}

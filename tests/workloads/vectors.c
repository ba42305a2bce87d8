// Loops that a compiler vectorises: a product of matrices, a heat equation, and work on pixels.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, PIXELS = 1 << 16, ROUNDS = 120 };

static float left[SIDE][SIDE], right[SIDE][SIDE], product[SIDE][SIDE];
static double heat[2][SIDE][SIDE];
static uint8_t image[PIXELS], blurred[PIXELS];

static __attribute__((noinline)) void multiply(void)
{
    for (int row = 0; row < SIDE; row++)
        for (int inner = 0; inner < SIDE; inner++)
            for (int column = 0; column < SIDE; column++)
                product[row][column] += left[row][inner] * right[inner][column];
}

static __attribute__((noinline)) void diffuse(double to[restrict SIDE][SIDE],
                                              double from[restrict SIDE][SIDE])
{
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++)
            to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
}

static __attribute__((noinline)) unsigned blur(void)
{
    for (int i = 1; i < PIXELS - 1; i++)
        blurred[i] = (uint8_t)((image[i - 1] + 2 * image[i] + image[i + 1]) / 4);
    unsigned change = 0;
    for (int i = 0; i < PIXELS; i++)
        change += (unsigned)abs(image[i] - blurred[i]);
    for (int i = 0; i < PIXELS; i++)
        image[i] = blurred[i] > 200 ? (uint8_t)(i * 7) : (uint8_t)(blurred[i] + 1);
    return change;
}

int main(void)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        left[i / SIDE][i % SIDE] = (float)(i % 7);
        right[i / SIDE][i % SIDE] = (float)(i % 5) - 2;
        heat[0][i / SIDE][i % SIDE] = heat[1][i / SIDE][i % SIDE] = 1 + i % 100;
    }
    unsigned change = 0;
    for (int round = 0; round < ROUNDS; round++) {
        multiply();
        for (int step = 0; step < 30; step++) {
            diffuse(heat[!(step % 2)], heat[step % 2]);
            change += blur();
        }
    }
    printf("%g %.6f %u\n", product[3][5], heat[0][100][100], change);
    return 0;
}

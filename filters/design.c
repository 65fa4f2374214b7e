#include "filters/design.h"

#include <glib.h>
#include <math.h>

/* The bilinear transform of each pair of analogue poles, and of the real one of an odd order. */
ht_cascade ht_design_butterworth(int order, double cutoff) {
    ht_cascade cascade = {0};
    double warped = tan(G_PI * cutoff), square = warped * warped, radius = 0;
    for (int pair = 0; pair < order / 2; pair++) {
        double damping = 2 * sin(G_PI * (2 * pair + 1) / (2 * order)) * warped;
        double scale = 1 / (1 + damping + square), gain = square * scale;
        ht_section section = {gain, 2 * gain, gain, 2 * (square - 1) * scale,
                              (1 - damping + square) * scale};
        cascade.sections[cascade.count++] = section;
        radius = fmax(radius, sqrt(section.a2));
    }
    if (order % 2) {
        double gain = warped / (1 + warped), pole = (1 - warped) / (1 + warped);
        cascade.sections[cascade.count++] = (ht_section){gain, gain, .a1 = -pole};
        radius = fmax(radius, fabs(pole));
    }
    cascade.memory = 1 / fabs(log(radius));
    return cascade;
}

void ht_design_fir(size_t delay, double cutoff, double *weights) {
    double sum = weights[delay] = 1;
    for (size_t i = 1; i <= delay; i++) {
        double angle = 2 * G_PI * cutoff * (double)i;
        double hamming = 0.54 + 0.46 * cos(G_PI * (double)i / (double)delay);
        weights[delay - i] = weights[delay + i] = hamming * sin(angle) / angle;
        sum += 2 * weights[delay + i];
    }
    for (size_t i = 0; i <= 2 * delay; i++)
        weights[i] /= sum;
}

/* Unordered groups take Okabe and Ito's colours, less the yellow; ordered ones take viridis, less
 * its yellow end. Yellow lines vanish on white. */
#include "plot/palette.h"

#include "plot/markup.h"

#include <math.h>

static const unsigned distinct[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                    0xe69f00, 0x56b4e9, 0x000000};
static const unsigned viridis[] = {0x440154, 0x414487, 0x2a788e, 0x22a884, 0x7ad151};
static const unsigned blues[] = {0xffffff, 0x9ecae1, 0x08519c};
static const char *const dashes[] = {"none", "7 3", "2 3"};

enum {
    MOST_SOLID_ORDERED = 5
};

static ht_pen pen(unsigned colour, size_t dash) {
    ht_pen result = {.dashes = dashes[dash % G_N_ELEMENTS(dashes)]};
    g_snprintf(result.colour, sizeof result.colour, "#%06x", colour);
    return result;
}

static unsigned along_ramp(const unsigned *stops, size_t count, double share) {
    double position = fmin(fmax(share, 0), 1) * (double)(count - 1);
    size_t stop = MIN((size_t)position, count - 2);
    unsigned colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[stop] >> shift & 255, to = stops[stop + 1] >> shift & 255;
        colour |= (unsigned)lround(from + (to - from) * (position - (double)stop)) << shift;
    }
    return colour;
}

ht_pen ht_pen_of_group(size_t index, size_t count, bool ordered) {
    if (!ordered || count <= 2)
        return pen(distinct[index % G_N_ELEMENTS(distinct)], index / G_N_ELEMENTS(distinct));
    double share = (double)index / (double)(count - 1);
    return pen(along_ramp(viridis, G_N_ELEMENTS(viridis), share),
               count > MOST_SOLID_ORDERED ? index : 0);
}

ht_pen ht_pen_of_share(double share) {
    return pen(along_ramp(blues, G_N_ELEMENTS(blues), share), 0);
}

void ht_plot_swatch(GString *out, const ht_pen *pen) {
    ht_markup(out,
              "<svg class=\"swatch\" width=\"24\" height=\"10\" aria-hidden=\"true\"><path "
              "d=\"M0 5H24\" stroke=\"%s\" stroke-width=\"3.5\" stroke-dasharray=\"%s\"/></svg>",
              pen->colour, pen->dashes);
}

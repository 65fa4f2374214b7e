#include "geometry/fit/result.h"

#include "plot/axes.h"
#include "plot/markup.h"

enum {
    FEW_SPARE = 4,
    PANEL_WIDTH = 640,
    PANEL_HEIGHT = 500,
    HEADING_HEIGHT = 52,
};

ht_calibrated *ht_calibrated_new(void) {
    ht_calibrated *result = g_new0(ht_calibrated, 1);
    result->residuals = g_array_new(false, false, sizeof(ht_residual));
    result->remarks = g_string_new(NULL);
    return result;
}

void ht_calibrated_free(ht_calibrated *result) {
    g_array_unref(result->residuals);
    g_string_free(result->remarks, true);
    g_free(result);
}

void ht_calibrated_add(ht_calibrated *result, int camera, const double seen[2],
                       const double modelled[2], const char *label) {
    ht_residual residual = {
        camera, {seen[0], seen[1]}, {modelled[0] - seen[0], modelled[1] - seen[1]}, ""};
    g_strlcpy(residual.label, label, sizeof residual.label);
    const char *end;
    g_utf8_validate(residual.label, -1, &end);
    residual.label[end - residual.label] = '\0';
    g_array_append_val(result->residuals, residual);
}

typedef struct {
    int count;
    double rms, worst;
} tally;

static tally tally_of(const ht_calibrated *result, int camera) {
    tally sum = {0};
    for (guint i = 0; i < result->residuals->len; i++) {
        const ht_residual *residual = &g_array_index(result->residuals, ht_residual, i);
        if (residual->camera != camera)
            continue;
        double miss = hypot(residual->miss[0], residual->miss[1]);
        sum = (tally){sum.count + 1, sum.rms + miss * miss, fmax(sum.worst, miss)};
    }
    sum.rms = sqrt(sum.rms / MAX(sum.count, 1));
    return sum;
}

static char *verdict(const ht_calibrated *result, int camera) {
    tally sum = tally_of(result, camera);
    const char *name = result->calibration.cameras[camera].name;
    if (result->spare[camera] <= 0)
        return g_strdup_printf("camera %s: no residual, as any %d points fit exactly, even wrong "
                               "ones",
                               name, sum.count);
    return g_strdup_printf("camera %s: residual %s px RMS, at most %s, over %d points%s", name,
                           ht_fixed(sum.rms, 3).text, ht_fixed(sum.worst, 2).text, sum.count,
                           result->spare[camera] < FEW_SPARE ? " (too few to mean much)" : "");
}

static bool folds_in_picture(const ht_camera *camera) {
    for (int corner = 0; corner < 4 && camera->lens.fx > 0 && camera->width; corner++) {
        double ray[2], pixel[2] = {corner & 1 ? camera->width : 0, corner & 2 ? camera->height : 0};
        if (!ht_lens_undistort(&camera->lens, pixel, ray))
            return true;
    }
    return false;
}

GString *ht_calibrated_summary(const ht_calibrated *result) {
    GString *text = g_string_new(result->remarks->str);
    for (int camera = 0; camera < result->calibration.count; camera++) {
        g_autofree char *line = verdict(result, camera);
        if (folds_in_picture(&result->calibration.cameras[camera]))
            g_string_append_printf(
                text,
                "camera %s: the lens model fails near the picture's corners, where points will be "
                "lost; show the board there too, or fit fewer terms (--distortion 2)\n",
                result->calibration.cameras[camera].name);
        if (tally_of(result, camera).count > 0)
            g_string_append_printf(text, "%s\n", line);
    }
    return text;
}

static void draw_residual(GString *svg, const ht_residual *residual, const ht_axis *x,
                          const ht_axis *y, double gain) {
    ht_numeral left = ht_fixed(ht_axis_place(x, residual->pixel[0]), 1);
    ht_numeral top = ht_fixed(ht_axis_place(y, residual->pixel[1]), 1);
    ht_markup(svg,
              "<path d=\"M%s %sL%s %s\" stroke=\"#d55e00\" stroke-width=\"0.7\"/><circle cx=\"%s\" "
              "cy=\"%s\" r=\"%s\" "
              "fill=\"#0072b2\"/>",
              left.text, top.text,
              ht_fixed(ht_axis_place(x, residual->pixel[0] + gain * residual->miss[0]), 1).text,
              ht_fixed(ht_axis_place(y, residual->pixel[1] + gain * residual->miss[1]), 1).text,
              left.text, top.text, *residual->label ? "2.5" : "0.9");
    if (*residual->label)
        ht_markup(
            svg,
            "<text x=\"%s\" y=\"%s\" dx=\"4\" dy=\"-5\" font-size=\"8\" fill=\"#1c2530\">%s</text>",
            left.text, top.text, residual->label);
}

static double round_gain(double most) {
    double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

static void draw_camera(GString *svg, const ht_calibrated *result, int index) {
    ht_axis x = ht_axis_x(), y = ht_axis_y(true);
    double size[2];
    ht_camera_picture(&result->calibration.cameras[index], size);
    double width = size[0], height = size[1];
    x.low = y.low = 0, x.high = width, y.high = height;
    ht_axes_share_scale(&x, &y);
    double gain = round_gain(0.06 * width / fmax(tally_of(result, index).worst, 0.25));
    g_autofree char *heading = verdict(result, index);
    ht_markup(svg,
              "<text x=\"12\" y=\"22\" font-weight=\"bold\">%s</text><text x=\"12\" y=\"42\">Dots: "
              "points seen. Lines: to where the calibration puts them, magnified %s times.</text>"
              "<svg y=\"%d\" width=\"%d\" height=\"%d\">",
              heading, ht_significant(gain, 1).text, HEADING_HEIGHT, PANEL_WIDTH,
              PANEL_HEIGHT - HEADING_HEIGHT);
    ht_axes_begin(svg, &x, &y, heading, "x (px)", "y (px)");
    ht_markup(svg,
              "<path d=\"M%s %sH%sV%sH%sz\" fill=\"none\" stroke=\"#1c2530\" stroke-width=\"1\"/>",
              ht_fixed(ht_axis_place(&x, 0), 1).text, ht_fixed(ht_axis_place(&y, 0), 1).text,
              ht_fixed(ht_axis_place(&x, width), 1).text,
              ht_fixed(ht_axis_place(&y, height), 1).text, ht_fixed(ht_axis_place(&x, 0), 1).text);
    for (guint i = 0; i < result->residuals->len; i++)
        if (g_array_index(result->residuals, ht_residual, i).camera == index)
            draw_residual(svg, &g_array_index(result->residuals, ht_residual, i), &x, &y, gain);
    ht_axes_end(svg);
    ht_markup(svg, "</svg>");
}

GString *ht_calibrated_picture(const ht_calibrated *result) {
    g_autoptr(GString) panels = g_string_new(NULL);
    int height = 0;
    for (int camera = 0; camera < result->calibration.count; camera++) {
        if (tally_of(result, camera).count == 0)
            continue;
        ht_markup(panels, "<g transform=\"translate(0 %d)\">", height);
        draw_camera(panels, result, camera);
        ht_markup(panels, "</g>\n");
        height += PANEL_HEIGHT;
    }
    GString *svg = g_string_new(NULL);
    g_string_printf(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                    "font-family=\"sans-serif\" font-size=\"12\"><rect width=\"100%%\" "
                    "height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
                    PANEL_WIDTH, height, panels->str);
    return svg;
}

#include "report/cameras.h"

#include "core/order.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/trials.h"
#include "report/wording.h"

enum {
    MOST_ROWS_UNFOLDED = 12
};

static const char TRIAL_HEADINGS[] =
    "<th>Participant / trial</th><th class=\"number\">Offset (ms)</th>"
    "<th class=\"number\">Reprojection error (px)</th><th class=\"number\">Samples placed</th>"
    "<th class=\"number\">Views disagree</th>";

static const char *frame_of(const ht_placement *placement) {
    if (placement->calibration->has_screen)
        return placement->view_count > 1 ? "from the screen's origin, with x to the right, y up "
                                           "and z toward the participant"
                                         : "from the screen's origin, with x to the right and y up";
    return placement->views[0].camera->kind == HT_CAMERA_SCALE ? "with x to the right and y up"
                                                               : "along the calibration's own axes";
}

char *ht_lengths_account(const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    const ht_placement *placement = overview->placement;
    if (input->in_video_pixels)
        return g_strdup("Lengths are in pixels of the video, not calibrated.");
    if (!input->length_unit)
        return g_strdup(
            "The samples do not name their unit of length, so it is just called “units”.");
    return g_strdup_printf("Lengths are in %s%s%s%s.", ht_unit_in_words(input),
                           placement && placement->calibration->metres_per_unit == 0
                               ? " (the calibration names no unit)"
                               : "",
                           placement ? ", " : "", placement ? frame_of(placement) : "");
}

typedef struct {
    size_t found, given;                    /* offsets */
    double uncertainty_ms, reprojection_px; /* medians */
    double bone_spread;                     /* the median too; NaN without bones */
} agreement;

static double median_of(GArray *values) {
    return ht_quantile((double *)values->data, values->len, 0.5);
}

static agreement agreement_of(const ht_report_input *input) {
    g_autoptr(GArray) spreads = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) bones = g_array_new(FALSE, FALSE, sizeof(double));
    size_t given = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_placement *own = input->trials[i].left_out ? NULL : input->trials[i].placement;
        for (int view = 1; own && view < own->view_count; view++)
            if (own->views[view].clock.is_found)
                g_array_append_val(spreads, own->views[view].clock.uncertainty_seconds);
            else
                given++;
        if (own && !isnan(own->median_reprojection_px))
            g_array_append_val(errors, own->median_reprojection_px);
        if (own && !isnan(own->bone_spread))
            g_array_append_val(bones, own->bone_spread);
    }
    return (agreement){spreads->len, given, 1000 * median_of(spreads), median_of(errors),
                       median_of(bones)};
}

static void append_triangulation(GString *text, const ht_overview *overview) {
    agreement all = agreement_of(overview->input);
    g_string_append(text, "Each camera's view was tracked on its own clock. The offsets between "
                          "the clocks were ");
    if (all.given)
        g_string_append(text, all.found ? "given for some trials, and otherwise " : "given");
    if (all.found)
        g_string_append_printf(text, "estimated from the movement (median standard error %s ms)",
                               ht_significant(all.uncertainty_ms, 2).text);
    g_string_append_printf(text,
                           ", and the calibrated views were triangulated at the fastest camera's "
                           "rate (median reprojection error %s px). ",
                           ht_significant(all.reprojection_px, 2).text);
    if (!isnan(all.bone_spread))
        g_string_append_printf(text,
                               "Within a trial, the lengths of the finger bones varied by a median "
                               "of %s (standard deviation over mean). ",
                               ht_percent(all.bone_spread).text);
}

void ht_append_camera_methods(GString *text, const ht_overview *overview) {
    const ht_camera *camera = overview->placement->views[0].camera;
    if (overview->placement->view_count > 1)
        append_triangulation(text, overview);
    else
        g_string_append_printf(text,
                               "Pixels were converted to lengths by a calibrated %s, assuming that "
                               "the movement stayed in that plane. ",
                               camera->kind == HT_CAMERA_SCALE ? "scale for one plane" : "plane");
    g_string_append_printf(text, "Positions were in %s, %s. ", ht_unit_in_words(overview->input),
                           frame_of(overview->placement));
}

static void append_setup(GString *page, const ht_placement *placement, size_t trials) {
    ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi></th><td>", placement->calibration_name);
    for (int view = 0; view < placement->view_count; view++) {
        const ht_camera *camera = placement->views[view].camera;
        ht_markup(page, "%s<bdi>%s</bdi>", view ? ", " : "", camera->name);
        if (camera->width)
            ht_markup(page, " <span class=\"note\">(%d×%d)</span>", camera->width, camera->height);
    }
    ht_markup(page, "</td><td class=\"number\">%zu</td></tr>\n", trials);
}

static void append_setups(GString *page, const ht_report_input *input) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_placement *own = input->trials[i].placement;
        if (!own)
            continue;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, own->views[0].camera));
        if (g_hash_table_insert(counts, (void *)own->views[0].camera, GSIZE_TO_POINTER(count + 1)))
            g_ptr_array_add(firsts, (void *)own);
    }
    ht_html_table_open(page, "calibrations plain",
                       "<th>Calibration</th><th>Cameras</th><th class=\"number\">Trials</th>");
    for (guint i = 0; i < firsts->len; i++) {
        const ht_placement *own = firsts->pdata[i];
        append_setup(page, own,
                     GPOINTER_TO_SIZE(g_hash_table_lookup(counts, own->views[0].camera)));
    }
    ht_html_table_close(page);
}

static void append_offsets(GString *page, const ht_placement *placement) {
    ht_markup(page, "<td class=\"number\">");
    for (int view = 1; view < placement->view_count; view++) {
        const ht_view_clock *clock = &placement->views[view].clock;
        if (isnan(clock->offset_seconds))
            ht_markup(page, "<div>not found</div>");
        else if (clock->is_found)
            ht_markup(page, "<div>%s ± %s</div>", ht_fixed(1000 * clock->offset_seconds, 2).text,
                      ht_fixed(1000 * clock->uncertainty_seconds, 2).text);
        else
            ht_markup(page, "<div>%s, given</div>", ht_fixed(1000 * clock->offset_seconds, 2).text);
    }
    if (placement->sharing_trials > 1)
        ht_markup(page, "<small>from %zu trials</small>", placement->sharing_trials);
    ht_markup(page, "</td>");
}

static void append_trial(GString *page, const ht_report_trial *trial, size_t index) {
    const ht_placement *own = trial->placement;
    double samples = (double)own->samples;
    ht_html_trial_row(page, trial, index);
    append_offsets(page, own);
    ht_html_number_cell(page, isnan(own->median_reprojection_px)
                                  ? "–"
                                  : ht_significant(own->median_reprojection_px, 2).text);
    const ht_place_status shown[] = {HT_PLACE_OK, HT_PLACE_DISAGREE};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        ht_html_number_cell(
            page,
            own->samples ? ht_percent((double)own->status_counts[shown[i]] / samples).text : "–");
    ht_markup(page, "</tr>\n");
}

static bool has_views(const ht_report_trial *trial) {
    return trial->placement && trial->placement->view_count > 1 && !trial->has_failed;
}

/* Those that could not be joined at all come before the rest. */
static int compare_worst_first(const void *first, const void *second) {
    const ht_report_trial *const *trials[] = {first, second};
    double a = fmin((*trials[0])->placement->median_reprojection_px, INFINITY);
    double b = fmin((*trials[1])->placement->median_reprojection_px, INFINITY);
    return (a < b) - (a > b);
}

static void append_trials(GString *page, const ht_report_input *input) {
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    for (size_t i = 0; i < input->trial_count; i++)
        if (has_views(&input->trials[i]))
            g_ptr_array_add(trials, (void *)&input->trials[i]);
    if (trials->len == 0)
        return;
    g_ptr_array_sort(trials, compare_worst_first);
    ht_markup(page, "<h3>Agreement of the views, worst first</h3>");
    ht_long_table table = {"views quality plain", TRIAL_HEADINGS, "trials", trials->len,
                           MOST_ROWS_UNFOLDED};
    for (size_t i = 0; ht_html_next_row(page, &table, i); i++) {
        const ht_report_trial *trial = trials->pdata[i];
        append_trial(page, trial, (size_t)(trial - input->trials));
    }
    ht_markup(
        page,
        "<p class=\"note\">The offset (± its standard error) is how much later than the first "
        "camera a further one was started. The reprojection error is the median distance "
        "from the tracked pixels to where the 3D point would be seen. Samples in which the "
        "views disagree count as lost.</p>\n");
}

void ht_section_cameras(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    g_autoptr(GString) account = g_string_new(NULL);
    if (overview->placement) {
        ht_append_camera_methods(account, overview);
        ht_markup(page, "<p>%s</p>\n", account->str);
    }
    append_setups(page, overview->input);
    append_trials(page, overview->input);
}

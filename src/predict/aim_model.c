#include "predict/aim_model.h"

#include "classifiers/sealed.h"
#include "core/order.h"

static const double RANGE_TAIL = 0.01;

ht_aim_scene ht_aim_scene_of(const ht_aim_cues *cues, int count) {
    ht_aim_scene scene = {-1, 0, 0};
    for (int i = 0; i < count; i++)
        scene = (ht_aim_scene){fmax(scene.alignment, cues[i].alignment),
                               fmax(scene.distance, cues[i].distance),
                               fmax(scene.radius, cues[i].radius)};
    return scene;
}

static ht_aim_scene scene_quantile(const GArray *scenes, double share) {
    size_t count = scenes->len;
    g_autofree double *values = g_new(double, 3 * count);
    for (size_t i = 0; i < count; i++) {
        ht_aim_scene scene = g_array_index(scenes, ht_aim_scene, i);
        values[i] = scene.alignment;
        values[count + i] = scene.distance;
        values[2 * count + i] = scene.radius;
    }
    return (ht_aim_scene){ht_quantile(values, count, share),
                          ht_quantile(values + count, count, share),
                          ht_quantile(values + 2 * count, count, share)};
}

ht_target_model *ht_aim_model_fit(const ht_aim_assessment *assessment, bool is_simulated) {
    const ht_aim_trials *trials = assessment->trials;
    ht_aim_window window = assessment->window;
    ht_aim_timeline timeline = ht_aim_timeline_of(trials);
    int last = MAX(timeline.last_end, window.end);
    ht_target_model *model = g_new(ht_target_model, 1);
    *model = (ht_target_model){ht_signed_axis_find(trials->settings.forward),
                               window.end - window.first,
                               trials->settings.cues,
                               is_simulated,
                               ht_aim_beats_baselines(assessment->scores),
                               trials->origin_is_absent,
                               .stages = g_new(ht_aim_stage, last / timeline.stride + 1)};
    g_autofree bool *all = memset(g_new(bool, trials->count), true, trials->count);
    g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(ht_aim_scene));
    for (int end = (window.end - 1) % timeline.stride + 1; end <= last; end += timeline.stride) {
        g_autofree ht_aim_contest *contests =
            ht_aim_contests(trials, ht_aim_window_to(end, model->window_bins));
        ht_c45 *tree = ht_duel_fit(contests, all, trials->count, model->cues);
        if (tree)
            model->stages[model->stage_count++] = (ht_aim_stage){end, tree};
        for (size_t i = 0; i < trials->count; i++) {
            ht_aim_scene scene = ht_aim_scene_of(contests[i].cues, contests[i].count);
            if (contests[i].count)
                g_array_append_val(scenes, scene);
        }
    }
    model->low = scene_quantile(scenes, RANGE_TAIL);
    model->high = scene_quantile(scenes, 1 - RANGE_TAIL);
    return model;
}

void ht_target_model_free(ht_target_model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < model->stage_count; i++)
        ht_c45_free(model->stages[i].tree);
    g_free(model->stages);
    g_free(model);
}

static bool load_stages(const json_t *stages, ht_target_model *model) {
    model->stages = g_new(ht_aim_stage, json_array_size(stages));
    for (size_t i = 0; i < json_array_size(stages); i++) {
        ht_aim_stage *stage = &model->stages[i];
        json_t *tree = NULL;
        if (json_unpack(json_array_get(stages, i), "{si so}", "end_bin", &stage->end, "tree",
                        &tree) != 0 ||
            stage->end <= (i ? stage[-1].end : 0))
            return false;
        stage->tree = ht_c45_load(tree, ht_duel_columns(model->cues, NULL), 2);
        if (!stage->tree)
            return false;
        model->stage_count++;
    }
    return model->stage_count > 0;
}

static bool load(json_t *document, void *context, ht_error *error) {
    ht_target_model *model = context;
    const char *forward = NULL, *cues = NULL;
    int is_simulated = 0, beats_baselines = 0, origin_is_absent = 0;
    bool is_sound =
        json_unpack(document, "{ss ss si sb sb s?b s[FF] s[FF] s[FF]}", "forward", &forward, "cues",
                    &cues, "window_bins", &model->window_bins, "simulated", &is_simulated,
                    "beats_baselines", &beats_baselines, "origin_is_absent", &origin_is_absent,
                    "alignments", &model->low.alignment, &model->high.alignment, "distances",
                    &model->low.distance, &model->high.distance, "radii", &model->low.radius,
                    &model->high.radius) == 0;
    model->is_simulated = is_simulated;
    model->beats_baselines = beats_baselines;
    model->origin_is_absent = origin_is_absent;
    model->forward = is_sound ? ht_signed_axis_find(forward) : -1;
    if (model->forward < 0 || !ht_cues_parse(cues, &model->cues, error) || model->window_bins < 1 ||
        model->window_bins > ht_aim_bin_at(HT_AIM_MOST_SECONDS))
        return ht_fail(error, "its settings cannot be read");
    return load_stages(json_object_get(document, "stages"), model) ||
           ht_fail(error, "its trees cannot be read");
}

static const ht_sealed_kind KIND = {"handtrace target model", 1, "model from 'target train'", load};

ht_target_model *ht_target_model_open(const char *path, ht_error *error) {
    g_autoptr(ht_target_model) model = g_new0(ht_target_model, 1);
    return ht_sealed_read(path, &KIND, model, error) ? g_steal_pointer(&model) : NULL;
}

GString *ht_aim_model_text(const ht_target_model *model) {
    json_t *stages = json_array();
    for (size_t i = 0; i < model->stage_count; i++)
        json_array_append_new(stages, json_pack("{si so}", "end_bin", model->stages[i].end, "tree",
                                                ht_c45_save(model->stages[i].tree)));
    g_autofree char *cues = ht_cues_format(model->cues);
    json_auto_t *document = json_pack(
        "{ss si ss ss si sb sb sb s[ff] s[ff] s[ff] so}", "kind", KIND.kind, "format", KIND.format,
        "forward", ht_signed_axis_choice(model->forward)->name, "cues", cues, "window_bins",
        model->window_bins, "simulated", model->is_simulated, "beats_baselines",
        model->beats_baselines, "origin_is_absent", model->origin_is_absent, "alignments",
        model->low.alignment, model->high.alignment, "distances", model->low.distance,
        model->high.distance, "radii", model->low.radius, model->high.radius, "stages", stages);
    return ht_sealed_text(document);
}

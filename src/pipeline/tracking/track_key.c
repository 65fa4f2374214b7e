#include "pipeline/tracking/track_key.h"

#include "pipeline/output/store.h"
#include "pipeline/tracking/starts.h"

ht_clip_inputs ht_clip_inputs_of(const ht_outcome *clip, const ht_settings *settings) {
    const ht_outcome *example = clip->example;
    return (ht_clip_inputs){{
        clip->given->video_path,
        ht_clip_settings_of(clip, settings).video.timestamps,
        example ? example->given->video_path : NULL,
        example ? ht_clip_settings_of(example, settings).video.timestamps : NULL,
    }};
}

void ht_key_append_options(GString *key, const ht_option_group *groups) {
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++) {
            g_autofree char *value = ht_option_format(option, groups->settings);
            ht_key_append(key, value);
        }
}

void ht_track_key_append_request(GString *key, const ht_clip_settings *clip) {
    const ht_track_request *request = &clip->request;
    g_string_append_printf(key, "\n%d %d %d", request->start_frame, request->end_frame,
                           request->point_frame);
    for (const ht_start_point *at = request->points; at < request->points + request->point_count;
         at++)
        g_string_append_printf(key, "\n%s %a %a %a %a %d", at->name ? at->name : "", at->x, at->y,
                               at->width, at->height, at->is_box);
    for (int i = 0; i < request->joint_count; i++)
        g_string_append_printf(key, "\n%d", request->joints[i]);
    ht_edits_append_key(clip->edits, key);
}

static void append_clip(GString *key, const ht_outcome *clip, ht_clip_settings own) {
    /* The times go by their content. Hand models load only if their checksums are the ones in the
     * sources. */
    own.video.timestamps = own.tracker.hands.models = NULL;
    ht_key_append_options(key, (const ht_option_group[]){{ht_video_options, &own.video},
                                                         {ht_start_options, &own.start},
                                                         {ht_tracker_options, &own.tracker},
                                                         {ht_hand_options, &own.tracker.hands},
                                                         {0}});
    g_string_append_printf(key, "%d %d %a", clip->way, own.has_example, own.video.fps);
    ht_track_key_append_request(key, &own);
    ht_key_append(key, NULL);
}

ht_digest ht_failure_key(const ht_outcome *clip, const ht_settings *settings,
                         const ht_digest *track_key, const char *stamps) {
    g_autoptr(GString) key = g_string_new(track_key->text);
    ht_key_append(key, stamps);
    ht_clip_inputs inputs = ht_clip_inputs_of(clip, settings);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs.paths); i++)
        ht_key_append(key, inputs.paths[i]);
    ht_key_append(key, clip->example ? clip->example->trial : NULL);
    ht_edits edits = ht_clip_settings_of(clip, settings).edits;
    for (size_t i = 0; i < edits.count; i++)
        if (ht_edit_shapes_track(edits.at[i]))
            g_string_append_printf(key, "%s:%zu\n", edits.path, edits.at[i]->line);
    return ht_digest_of_text(key);
}

ht_digest ht_track_key(const ht_outcome *clip, const ht_settings *settings, const char *contents) {
    g_autoptr(GString) key = g_string_new(ht_build_digest);
    ht_key_append(key, contents);
    append_clip(key, clip, ht_clip_settings_of(clip, settings));
    if (clip->example) {
        /* Its look is learned from its start alone, however its own track is mended. */
        ht_clip_settings example = ht_clip_settings_of(clip->example, settings);
        example.edits.count = 0;
        append_clip(key, clip->example, example);
    }
    return ht_digest_of_text(key);
}

#include "simulate/hazards.h"

#include <string.h>

static const struct {
    ht_choice choice;
    size_t offset;
} descriptors[] = {
    {{"clutter", "objects as bright as the skin, some shaped like fingers"},
     offsetof(ht_sim_hazards, clutter)},
    {{"flicker", "mains flicker of 15 to 25%"}, offsetof(ht_sim_hazards, flicker)},
    {{"turning", "the finger turns by 40 to 60 degrees and changes size"},
     offsetof(ht_sim_hazards, turning)},
    {{"occluder", "a post hides the fingertip on its way"}, offsetof(ht_sim_hazards, occluder)},
    {{"leaving", "the fingertip leaves the picture and comes back"},
     offsetof(ht_sim_hazards, leaving)},
    {{"blur", "the shutter stays open for the whole frame"}, offsetof(ht_sim_hazards, blur)},
    {{"shadow", "the arm casts a shadow that moves with it"}, offsetof(ht_sim_hazards, shadow)},
    {{"second-hand", "a look-alike hand passes close behind"},
     offsetof(ht_sim_hazards, second_hand)},
    {{"shake", "the camera shifts and rolls"}, offsetof(ht_sim_hazards, shake)},
};

const ht_choice *ht_sim_hazard_choice(size_t index) {
    return index < G_N_ELEMENTS(descriptors) ? &descriptors[index].choice : NULL;
}

static bool switch_on(const char *name, ht_sim_hazards *hazards) {
    bool known = strcmp(name, "none") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (strcmp(name, "all") == 0 || strcmp(name, descriptors[i].choice.name) == 0)
            known = *(bool *)((char *)hazards + descriptors[i].offset) = true;
    return known;
}

bool ht_sim_hazards_parse(const char *list, ht_sim_hazards *hazards, ht_error *error) {
    *hazards = (ht_sim_hazards){0};
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (!switch_on(g_strstrip(*name), hazards)) {
            g_autofree char *known = ht_choice_names(ht_sim_hazard_choice);
            return ht_fail_usage(error, "hazards takes all, none or a list from %s; not '%s'",
                                 known, *name);
        }
    return true;
}

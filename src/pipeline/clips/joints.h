/* What --joint says: one name, several between commas, or `all` for the hand's. */
#ifndef HT_PIPELINE_CLIPS_JOINTS_H
#define HT_PIPELINE_CLIPS_JOINTS_H

#include "trackers/track.h"

/* In every function here, `option` may be NULL for "not given". */
bool ht_joints_are_several(const char *option);

/* The one to analyse: index_tip if it is listed, else the first. NULL if the option leaves that
 * open. Lives as long as the process. */
const char *ht_joints_foremost(const char *option);

/* The index in ht_joint_names, or -1. */
int ht_hand_joint_find(const char *name);

/* Fills the request's joints, by default with index_tip. Fails on a name that the hand lacks. */
bool ht_joints_request(const char *option, ht_track_request *request, ht_error *error);

#endif

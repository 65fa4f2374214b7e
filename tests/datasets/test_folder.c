/* Which files of a folder become trials, and where a trial's files are looked for. */
#include "core/file.h"
#include "datasets/study.h"
#include "tests/support/check.h"

#include <string.h>

static void put(const char *folder, const char *name, const char *bytes, size_t count) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) content = g_string_new_len(bytes, (gssize)count);
    ht_error error;
    assert_true(ht_file_write(path, content, &error));
}

/* Each TIFF has one directory without entries, which links to another if the name says "stack". */
static void put_all(const char *folder, const char *spaced_names) {
    g_auto(GStrv) names = g_strsplit(spaced_names, " ", -1);
    for (char **name = names; *name; name++) {
        char tiff[14] = {'I', 'I', 42, 0, 8}, big_tiff[32] = {'M', 'M', 0, 43, 0, 8, [15] = 16};
        tiff[10] = big_tiff[31] = strstr(*name, "stack") ? 64 : 0;
        if (g_str_has_suffix(*name, ".tiff"))
            put(folder, *name, big_tiff, sizeof big_tiff);
        else
            put(folder, *name, tiff, sizeof tiff);
    }
}

static void each_recording_is_one_trial(void **state) {
    put_all(*state, "a.cih a.cihx a.mraw b.CIH b.mraw c.cih c.avi d.seq stack1.tif stack2.tiff "
                    "ruler.tif ruler.tiff photo1.png photo2.png e.2/f1.PNG e.2/f2.PNG "
                    "f/1.tif f/2.tif lone/1.png plain/a.png plain/b.png .hidden/1.png "
                    ".hidden/2.png out/1.png out/2.png out/run.json");
    ht_error error;
    g_autoptr(ht_study) study = ht_study_read(*state, NULL, NULL, &error);
    assert_non_null(study);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < study->table->rows; i++)
        g_string_append_printf(found, "%s=%s ", study->trials[i].trial,
                               study->trials[i].video_name);
    assert_string_equal(found->str, "a=a.cihx b=b.CIH c=c.avi d=d.seq e.2=e.2 f=f "
                                    "stack1=stack1.tif stack2=stack2.tiff ");
}

static void a_folder_of_frames_is_one_video(void **state) {
    put_all(*state, "take/shot.cihx take/shot01.tif take/shot02.tif other.mp4");
    g_autofree char *folder = g_build_filename(*state, "take", NULL);
    g_autofree char *as_typed = g_build_filename(folder, ".", NULL);
    ht_error error;
    g_autoptr(ht_study) study = ht_study_read(as_typed, NULL, NULL, &error);
    assert_non_null(study);
    assert_int_equal(study->table->rows, 1);
    assert_string_equal(study->trials[0].trial, "take");
    assert_string_equal(study->trials[0].video_path, folder);
}

static void timestamps_lie_relative_to_the_table(void **state) {
    static const char trials[] = "participant,trial,video,Timestamps\n1,1,a.mp4,times\\a.txt\n"
                                 "1,2,b.mp4,NA\n";
    put(*state, "trials.csv", trials, strlen(trials));
    put_all(*state, "times/a.txt");
    ht_error error;
    g_autoptr(ht_study) study = ht_study_read(*state, NULL, NULL, &error);
    assert_non_null(study);
    g_autofree char *expected = g_build_filename(*state, "times", "a.txt", NULL);
    assert_string_equal(study->trials[0].timestamps_path, expected);
    assert_null(study->trials[1].timestamps_path);
    assert_false(ht_study_check_output(study, expected, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_recording_is_one_trial),
        scratch_test(a_folder_of_frames_is_one_video),
        scratch_test(timestamps_lie_relative_to_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

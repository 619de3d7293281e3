/* The line that tells how far a run has come. */
#include "jobs/progress.h"

static void test_counts_once_steps_are_known(void)
{
    g_assert_cmpstr(progress_line(0, 0, "looking", 3, -1), ==, "looking (3 s)");
    g_assert_cmpstr(progress_line(2, 9, "checking a.cu", 65, -1), ==, "[2/9] checking a.cu (1 min 5 s)");
}

static void test_rounds_the_time_left(void)
{
    g_assert_cmpstr(progress_line(2, 9, "a", 4, 20), ==, "[2/9] a (4 s, about 20 s left)");
    g_assert_cmpstr(progress_line(2, 9, "a", 4, 170), ==, "[2/9] a (4 s, about 3 min left)");
    g_assert_cmpstr(progress_line(2, 9, "a", 4, 7500), ==, "[2/9] a (4 s, about 2 h 5 min left)");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/progress/counts once steps are known", test_counts_once_steps_are_known);
    g_test_add_func("/progress/rounds the time left", test_rounds_the_time_left);
    return g_test_run();
}

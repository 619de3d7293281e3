/* Stands in for LLVM's omp.h, which comes in a package of its own. The types have the layouts of that one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct omp_lock_t {
    void *_lk;
} omp_lock_t;
typedef struct omp_nest_lock_t {
    void *_lk;
} omp_nest_lock_t;
typedef void *omp_depend_t;
typedef enum omp_sched_t { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;
typedef enum omp_event_handle_t { KMP_EVENT_MAX_HANDLE = UINTPTR_MAX } omp_event_handle_t;
typedef enum omp_allocator_handle_t {
    omp_null_allocator,
    omp_default_mem_alloc,
    omp_large_cap_mem_alloc,
    omp_const_mem_alloc,
    omp_high_bw_mem_alloc,
    omp_low_lat_mem_alloc,
    omp_cgroup_mem_alloc,
    omp_pteam_mem_alloc,
    omp_thread_mem_alloc,
    KMP_ALLOCATOR_MAX_HANDLE = UINTPTR_MAX
} omp_allocator_handle_t;

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_thread_limit(void);
int omp_get_num_procs(void), omp_get_level(void), omp_in_parallel(void), omp_get_dynamic(void);
int omp_get_team_num(void), omp_get_num_teams(void), omp_get_max_teams(void), omp_get_teams_thread_limit(void);
int omp_get_num_devices(void), omp_get_device_num(void), omp_get_default_device(void);
int omp_get_initial_device(void), omp_is_initial_device(void);
void omp_set_num_threads(int), omp_set_num_teams(int), omp_set_teams_thread_limit(int), omp_set_default_device(int);
void omp_set_dynamic(int), omp_set_nested(int), omp_set_max_active_levels(int), omp_set_schedule(omp_sched_t, int);
double omp_get_wtime(void), omp_get_wtick(void);

void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *), omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *), omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_lock(omp_lock_t *), omp_test_nest_lock(omp_nest_lock_t *);

void *omp_alloc(size_t, omp_allocator_handle_t);
void omp_free(void *, omp_allocator_handle_t);
void *omp_target_alloc(size_t, int);
void omp_target_free(void *, int);
void *omp_get_mapped_ptr(const void *, int);
int omp_target_is_present(const void *, int);
int omp_target_memcpy(void *, const void *, size_t, size_t, size_t, int, int);
int omp_target_associate_ptr(const void *, const void *, size_t, size_t, int);
int omp_target_disassociate_ptr(const void *, int);

#ifdef __cplusplus
}
#endif

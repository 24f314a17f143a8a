// SPDX-License-Identifier: GPL-2.0
/*
 * libpfm4, loaded by pfm_initialize(). Relocating its tables takes 2 MiB, which
 * a command that counts no events should not pay.
 */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>

static void *library;

#define REAL(name) ((typeof(name) *)dlsym(library, #name))

pfm_err_t pfm_initialize(void)
{
	library = library ?: dlopen("libpfm.so.4", RTLD_NOW);
	return library ? REAL(pfm_initialize)() : PFM_ERR_NOINIT;
}

const char *pfm_strerror(int code)
{
	return library ? REAL(pfm_strerror)(code) : "it is not installed";
}

pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t *output)
{
	return library ? REAL(pfm_get_pmu_info)(pmu, output) : PFM_ERR_NOINIT;
}

pfm_err_t pfm_get_event_info(int idx, pfm_os_t os, pfm_event_info_t *output)
{
	return library ? REAL(pfm_get_event_info)(idx, os, output) : PFM_ERR_NOINIT;
}

pfm_err_t pfm_get_os_event_encoding(const char *str, int dfl_plm, pfm_os_t os, void *args)
{
	return library ? REAL(pfm_get_os_event_encoding)(str, dfl_plm, os, args) : PFM_ERR_NOINIT;
}

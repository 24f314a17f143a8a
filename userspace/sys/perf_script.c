// SPDX-License-Identifier: GPL-2.0
/* A sample is its call chain, a frame a line from the innermost, then a blank. */
#include <stdlib.h>

#include "sys/perf.h"

/* A sample in one of these is a wait for a lock, or for the lock's cache line. */
static const char *const spinning[] = {
	"*queued_spin_lock_slowpath*",
	"queued_*_lock_slowpath",
	"_raw_spin_lock*",
	"_raw_read_lock*",
	"_raw_write_lock*",
	"do_raw_spin_lock",
	"kvm_wait",
	"pv_wait_*",
	"osq_lock",
	"*_spin_on_owner",
	"*pthread_spin_lock*",
	"*pthread_mutex_lock*",
	"*lll_lock_wait*",
	"rte_spinlock_lock",
	"rte_ticketlock_lock",
	"rte_mcslock_lock",
	"rte_pause",
	"_mm_pause",
	NULL,
};

static const char *const polling[] = {
	"net_rx_action", "__napi_poll*", "napi_threaded_poll*", "*napi_busy_loop", NULL,
};

/* Under these, a CPU is idle unless it took an interrupt. */
static const char *const idling[] = { "do_idle", "cpu_startup_entry", NULL };
static const char *const interrupting[] = { "asm_*interrupt*", "asm_sysvec_*", "*do_softirq*",
					    "handle_softirqs", NULL };

struct sample {
	struct qc_function function;
	unsigned int frames;
	bool named;
	bool polling;
	bool idle;
	bool interrupted;
};

unsigned int qc_perf_roles(const char *name)
{
	return (qc_name_matches(spinning, name) ? QC_ROLE_LOCK : 0) |
	       (qc_name_matches(polling, name) ? QC_ROLE_POLL : 0) |
	       (qc_name_matches(idling, name) ? QC_ROLE_IDLE : 0) |
	       (qc_name_matches(interrupting, name) ? QC_ROLE_INTERRUPT : 0);
}

/* "[capmod]", "/lib/modules/.../capmod.ko.xz" and "/usr/lib/libc.so.6". */
static const char *module_name(char *dso)
{
	char *name = basename(dso), *suffix = strstr(name, ".ko");

	if (!strncmp(name, "[kernel.", 8) || !strncmp(name, "vmlinux", 7))
		return "kernel";
	if (suffix)
		*suffix = '\0';
	name += *name == '[';
	name[strcspn(name, "]")] = '\0';
	return name;
}

static void add_frame(struct sample *sample, const char *name, const char *module)
{
	struct qc_function *function = &sample->function;
	unsigned int roles = qc_perf_roles(name);

	sample->frames++;
	sample->polling |= !!(roles & QC_ROLE_POLL);
	sample->idle |= !!(roles & QC_ROLE_IDLE);
	sample->interrupted |= !!(roles & QC_ROLE_INTERRUPT);
	if (sample->named)
		return;
	if (roles & QC_ROLE_LOCK) {
		/* The outermost is the one that the caller's source names. */
		QC_TEXT_SET(function->lock, name);
		name = "[unknown]";
	} else {
		sample->named = true;
	}
	QC_TEXT_SET(function->name, name);
	QC_TEXT_SET(function->module, module);
}

/* "ADDRESS SYMBOL (FILE)", where the last two may hold spaces and brackets. */
bool qc_perf_frame(char *line, const char **name, const char **module)
{
	char *symbol = line + strspn(line, " \t"), *dso, *end;

	symbol += strspn(symbol, "0123456789abcdef");
	dso = strstr(symbol, " (");
	end = strrchr(symbol, ')');
	if (*symbol++ != ' ' || !dso || dso < symbol || end < dso)
		return false;
	*dso = '\0';
	*end = '\0';
	symbol[strcspn(symbol, "@")] = '\0';
	*name = symbol;
	*module = module_name(dso + 2);
	return true;
}

void qc_perf_correct(const struct qc_kallsyms *kernel, u64 address, const char **name,
		     const char **module)
{
	const struct qc_kallsym *symbol = qc_kallsyms_find(kernel, address);

	if (symbol && strstr(*name, "_text_start"))
		*name = symbol->name;
	if (symbol && !strncmp(*name, symbol->name, strlen(symbol->name)))
		*module = symbol->module;
	else if (!**module)
		*module = "unknown";
}

static int end_sample(struct qc_profile *profile, struct sample *sample, bool receiving)
{
	bool counts = receiving ? sample->polling : !sample->idle || sample->interrupted;
	int ret = 0;

	sample->function.samples = 1;
	if (sample->frames && counts)
		ret = qc_profile_add(profile, &sample->function);
	*sample = (struct sample){};
	return ret;
}

int qc_perf_parse(struct qc_profile *profile, FILE *script, bool receiving,
		  const struct qc_kallsyms *kernel)
{
	struct sample sample = {};
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	profile->samples = qc_value(profile->samples.n);
	while (!ret && getline(&line, &size, script) > 0) {
		u64 address = strtoull(line, NULL, 16);
		const char *name, *module;

		if (!line[strspn(line, " \t\n")]) {
			ret = end_sample(profile, &sample, receiving);
		} else if (qc_perf_frame(line, &name, &module)) {
			qc_perf_correct(kernel, address, &name, &module);
			add_frame(&sample, name, module);
		}
	}
	free(line);
	return ret || !feof(script) ? -1 : end_sample(profile, &sample, receiving);
}

// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "source/hooks/debugfs.h"
#include "source/ledger/modules.h"

/* Another module's hook may well be named after theirs. */
static bool is_packet_socket(const struct qc_loss *hook)
{
	return strstr(hook->name, "packet_rcv") &&
	       (!hook->process[0] || !strcmp(hook->process, "af_packet"));
}

static bool place_on(struct qc_loss *hook, const char *device, const struct qc_members *members)
{
	const struct qc_member *member;

	qc_for_each_member(member, members) {
		if (member->netns != members->home || strcmp(member->name, device))
			continue;
		QC_TEXT_SET(hook->port, qc_member_label(members, member));
		hook->tap = qc_member_gets_all(members, member);
		return true;
	}
	return false;
}

/* "ALL  eth2     my_hook [my_module]", where a blank device is every port. */
static bool parse_hook(struct qc_loss *hook, const char *line, const struct qc_members *members)
{
	char device[QC_NAME_SIZE] = "";
	int used = 0;

	if (strncmp(line, "ALL  ", 5) != 0)
		return false;
	line += 5;
	hook->machine_wide = *line == ' ';
	if (!hook->machine_wide &&
	    (sscanf(line, "%63s%n", device, &used) < 1 || !place_on(hook, device, members)))
		return false;
	if (sscanf(line + used, "%63s [%63[^]]", hook->name, hook->process) < 1)
		return false;
	/* Packet sockets and capmod have lines of their own. */
	return !is_packet_socket(hook) && strcmp(hook->process, "capmod") != 0;
}

int qc_hooks_read(struct qc_ledger *ledger, const struct qc_members *members)
{
	FILE *file = fopen("/proc/net/ptype", "re");
	char line[512];
	int ret = 0;

	if (!file)
		return 0;
	while (!ret && fgets(line, sizeof(line), file)) {
		struct qc_loss hook = {
			.place = QC_AT_HOOK,
			.n = qc_no_value("a module's hook reports no losses"),
			.tap = true,
		};

		if (parse_hook(&hook, line, members) && !qc_ledger_find(ledger, &hook))
			ret = !qc_ledger_insert(ledger, &hook);
	}
	fclose(file);
	return ret;
}

static int add_capture_counter(struct qc_ledger *ledger, const char *line, const char *port,
			       const char *name, enum qc_loss_kind kind)
{
	struct qc_loss loss = { .place = QC_AT_CAPMOD, .kind = kind };
	char key[QC_NAME_SIZE], value[32];
	u64 n;

	if (sscanf(line, "rx.%*[0-9].%63s %31s", key, value) < 2 || strcmp(key, name) != 0 ||
	    !qc_parse_u64(value, 10, &n))
		return 0;
	QC_TEXT_SET(loss.name, name);
	QC_TEXT_SET(loss.port, port);
	return qc_ledger_raise(ledger, &loss, n) ? 0 : -1;
}

static int add_capmod(struct qc_ledger *ledger, const char *interface, const char *label)
{
	char directory[PATH_MAX], line[256];
	struct qc_error denied;
	FILE *file = NULL;
	int ret = 0;

	if (qc_debugfs_find(directory, QC_CAPMOD, interface))
		file = fopen(QC_PATH("%s/stats", directory), "re");
	if (!file) {
		if (qc_file_exists("/sys/module/capmod") && qc_debugfs_check(&denied))
			ledger->unseen[QC_AT_CAPMOD] = qc_intern("%s", denied.text);
		return 0;
	}
	while (!ret && fgets(line, sizeof(line), file))
		ret = add_capture_counter(ledger, line, label, "capture_ring_full", QC_LOST) ||
		      add_capture_counter(ledger, line, label, "capture_filtered", QC_HARMLESS);
	fclose(file);
	return ret;
}

int qc_capmod_losses_read(struct qc_ledger *ledger, const struct qc_members *members)
{
	const struct qc_member *member;

	qc_for_each_member(member, members)
		if (member->netns == members->home && member->role != QC_SHARED &&
		    add_capmod(ledger, member->name, qc_member_label(members, member)))
			return -1;
	return 0;
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A setting is one thing that can be read from a device and written back, such
 * as its MTU, a route or an ntuple rule. Saving reads them all. Restoring reads
 * them again and writes those that differ, until a reading finds nothing more to
 * write: that last reading is the verification.
 */
#ifndef QC_CONTROL_PORT_SETTING_H
#define QC_CONTROL_PORT_SETTING_H

#include "base/json.h"
#include "sys/link.h"

/*
 * How much a change can disturb. Only that much is saved, so that a restore does
 * not undo what others did meanwhile, such as moving an address to another host.
 */
enum qc_reach {
	QC_REACH_NONE,
	QC_REACH_RESET, /* the NIC is reset, and its carrier goes for a while */
	QC_REACH_DOWN, /* the link is also set up and down */
	QC_REACH_ANY, /* a user's command runs */
	QC_REACH_REBIND, /* the interface is destroyed */
};

/**
 * struct qc_device - the port, or a device that stands on it, in its namespace
 * @name: as it is now
 * @saved_name: as it was when it was saved
 * @index: its ifindex
 * @reach: how much of it is saved
 * @is_port: it is the port itself
 * @is_up: it is set up now
 * @in_sysfs: it is in this process's namespace
 * @survives: it outlives the port, as a bridge does
 * @age: seconds since it was saved
 */
struct qc_device {
	char name[IFNAMSIZ];
	char saved_name[IFNAMSIZ];
	unsigned int index;
	enum qc_reach reach;
	bool is_port;
	bool is_up;
	bool in_sysfs;
	bool survives;
	u32 age;
};

/**
 * struct qc_port_setting - as a kind reads it, and as it is handed back to be written
 * @value: what must be the same afterwards
 * @size: its bytes
 * @request: what to write, where that is not @value; or NULL
 * @request_size: its bytes
 * @by_value: it is one of a set, which its name does not tell apart
 * @optional: it changes by itself, so it is written once and not verified
 */
struct qc_port_setting {
	void *value;
	size_t size;
	void *request;
	size_t request_size;
	bool by_value;
	bool optional;
};

struct qc_reading {
	const struct qc_device *device;
	json_t *settings;
	const void *context; /* the kind's own */
};

/* The name is for the user, as in "the MTU", and leaves out the device's. */
qc_printf(3, 4) void qc_setting_add(struct qc_reading *reading, struct qc_port_setting setting,
				    const char *name, ...);

enum {
	QC_OF_NIC = 1 << 0, /* only the port has it */
	QC_NEEDS_CARRIER = 1 << 1, /* the link must have come up first */
	QC_NEEDS_CPUS = 1 << 2, /* a CPU that is offline may stand in its way */
	QC_MAY_VANISH = 1 << 3, /* one that is gone need not be restored */
	QC_BACKWARDS = 1 << 4, /* they are written in reverse order */
	QC_LAST = 1 << 5, /* some come with an upper device, so all those come first */
	QC_SHARED = 1 << 6, /* other programs change it while a command runs */
	QC_DRIVER_SETS = 1 << 7, /* so does the driver, whenever it resets */
	QC_RESET_DELETES = 1 << 8, /* a reset would delete those added since */
};

/**
 * struct qc_setting_kind - failures return -1 and set errno
 * @name: its key in the journal
 * @reach: the least that can disturb it
 * @flags: as above
 * @read: adds those that the device has. Having none is no failure
 * @write: gets a copy of the saved setting, whose request is never NULL
 * @settle: if not NULL, waits for what was written to take effect
 */
struct qc_setting_kind {
	const char *name;
	enum qc_reach reach;
	unsigned int flags;
	int (*read)(struct qc_reading *reading);
	int (*write)(const struct qc_device *device, const struct qc_port_setting *setting);
	void (*settle)(const struct qc_device *device);
};

/* An object of the device's settings of one kind, to be freed; or NULL. */
json_t *qc_settings_read(const struct qc_setting_kind *kind, const struct qc_device *device);

/*
 * Reads, and writes those of @saved that differ. Returns how many it wrote; once
 * that is 0, those for which qc_setting_is_left() holds could not be restored.
 */
unsigned int qc_settings_write(const struct qc_setting_kind *kind, const struct qc_device *device,
			       json_t *saved);

bool qc_setting_is_left(const json_t *setting);

/* Its name, and why it is left if that is known. */
const char *qc_setting_describe(const json_t *setting, const char *device);

/*
 * For a later try, makes of @saved what the device has now, but for those that
 * were left and that nobody has touched since. NULL if it cannot be read.
 */
json_t *qc_settings_renew(const struct qc_setting_kind *kind, const struct qc_device *device,
			  const json_t *saved);

/*
 * The first notes how the device now differs from @saved. The second lets stand
 * what has changed since then, or else since it was saved.
 */
void qc_settings_observe(const struct qc_setting_kind *kind, const struct qc_device *device,
			 json_t *saved);
void qc_settings_yield(const struct qc_setting_kind *kind, const struct qc_device *device,
		       json_t *saved);

/* The name of the first of this kind that the device has, or NULL. */
const char *qc_settings_first(const struct qc_setting_kind *kind, const struct qc_device *device);

#endif /* QC_CONTROL_PORT_SETTING_H */

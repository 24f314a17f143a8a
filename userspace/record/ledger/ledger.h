/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where packets were lost, from the wire to the application. A snapshot's
 * ledger holds totals, and an interval's holds their differences.
 */
#ifndef QC_RECORD_LEDGER_LEDGER_H
#define QC_RECORD_LEDGER_LEDGER_H

#include <net/if.h>

#include "base/array.h"
#include "base/json.h"
#include "base/value.h"
#include "nic/loss.h"

struct qc_snapshot;

extern const char *const qc_place_names[QC_NR_PLACES];
extern const char *const qc_loss_kind_names[QC_NR_LOSS_KINDS];

/**
 * struct qc_loss - one line; see qc_same_loss() for what identifies it
 * @place: where
 * @kind: only QC_LOST adds to the packets lost
 * @name: the counter, the kernel's reason, the socket's protocol or address, or the
 *	hook's function
 * @function: what freed the packet, where the reason says nothing; or ""
 * @n: how many
 * @own: of a machine-wide line, how many must have come in on this port. If that is
 *	not measured, all count
 * @port: the interface that counted it, unless that is the one asked about; or ""
 * @queue: of a part, if that is a queue's
 * @inode: of a socket, or 0
 * @fanout: the group with which a packet socket shares out the traffic
 * @pid: of a process that holds the socket, or 0 if none was found
 * @process: its name, or a hook's module, or ""
 * @tap: it gets every packet of the port, and so costs each of them something
 * @closed: the socket is no more
 * @by_queue: a queue that has no part has lost nothing here
 * @machine_wide: it also counts what came in on other ports
 * @at_least: the count was reset, or may have been
 * @estimated: some of the count is scaled up from samples
 * @from_zero: a snapshot that lacks the line had counted nothing
 * @wraps32: it has 32 bits
 * @in_dropped: the interface's rx_dropped may count these packets too
 * @holds: of a driver's counter as it was read, its QC_HOLDS_* flags
 * @run: in a sum, see qc_ledger_follow_readers()
 */
struct qc_loss {
	enum qc_place place;
	enum qc_loss_kind kind;
	char name[QC_NAME_SIZE];
	char function[QC_NAME_SIZE];
	struct qc_value n;
	struct qc_value own;
	char port[IF_NAMESIZE];
	struct qc_value queue;
	u64 inode;
	struct qc_value fanout;
	u64 pid;
	char process[QC_NAME_SIZE];
	bool tap;
	bool closed;
	bool by_queue;
	bool machine_wide;
	bool at_least;
	bool estimated;
	bool from_zero;
	bool wraps32;
	bool in_dropped;
	unsigned int holds;
	u64 run;
};

#define QC_MAX_LOSSES 4096

#define QC_NO_STACK "the input lacks the kernel's own drops"

/**
 * struct qc_ledger - starts zeroed
 * @measured: it goes past the driver. Otherwise it has only what record/ledger/drops.h reads
 * @has_stack: the stack's drops were looked for
 * @line: in order of place. Counters at 0 and sockets that lose nothing are there
 * @count: how many
 * @unseen: why losses at a place cannot be seen, or NULL
 * @dropped: the interface's rx_dropped, which the lines should explain
 * @skew: drops that @dropped may hold, and that came after their lines were read
 * @readers_lost: in a sum, see qc_ledger_follow_readers()
 */
struct qc_ledger {
	bool measured;
	bool has_stack;

	QC_DECLARE_ARRAY(struct qc_loss, line, count);
	const char *unseen[QC_NR_PLACES];
	struct qc_value dropped;
	u64 skew;
	u64 readers_lost;
};

#define qc_for_each_loss(loss, ledger) \
	for ((loss) = (ledger)->line; (loss) != (ledger)->line + (ledger)->count; (loss)++)

/**
 * struct qc_loss_totals - no packet is in one of these twice
 * @lost: all that went missing on the way, and what the readers missed. They are
 *	not added up while they lose together, since it may be the same packets
 * @lost_here: the same without machine-wide lines
 * @unreceived: the part that the driver never counted. Received packets and
 *	these are what the port was offered
 * @refused: not in @lost
 * @harmless: nor these
 * @unexplained: nor these: drops with no reason, and what rx_dropped has and no line
 * @at_least: @lost is a lower bound
 * @refused_at_least: so is @refused
 * @estimated: @lost has a line that is
 * @refused_estimated: so has @refused
 */
struct qc_loss_totals {
	u64 lost;
	u64 lost_here;
	u64 unreceived;
	struct qc_value refused;
	u64 harmless;
	struct qc_value unexplained;
	bool at_least;
	bool refused_at_least;
	bool estimated;
	bool refused_estimated;
};

struct qc_loss_totals qc_ledger_totals(const struct qc_ledger *ledger);

/* What rx_dropped has, and no line. */
struct qc_value qc_ledger_unaccounted(const struct qc_ledger *ledger);

/* What a sentence has before a count. */
static inline const char *qc_count_words(bool estimated, bool at_least)
{
	if (estimated)
		return "about ";
	return at_least ? "at least " : "";
}

/* The part of a line that is in the port's totals. */
static inline u64 qc_loss_own(const struct qc_loss *loss)
{
	return loss->own.measured ? loss->own.n : loss->n.n;
}

/*
 * After @step has been added to @sum. A reader that begins to lose cannot miss a packet
 * that was lost before, so its losses add to the total until then. That is kept in its
 * lines' @run for as long as it loses in every step, and the most in @readers_lost.
 */
void qc_ledger_follow_readers(struct qc_ledger *sum, const struct qc_ledger *step);

/* The sum of the lines of one @kind at @place; not measured if there is none. */
struct qc_value qc_ledger_at(const struct qc_ledger *ledger, enum qc_place place,
			     enum qc_loss_kind kind);

/* What queue @index lost, where the driver counts that. */
struct qc_value qc_ledger_queue(const struct qc_ledger *ledger, unsigned int index);

/* "NIC buffer", for a sentence or a table. */
const char *qc_place_title(enum qc_place place);

/*
 * Adds a copy of @loss after the other lines of its place, which moves the rest.
 * NULL if memory or QC_MAX_LOSSES has run out.
 */
struct qc_loss *qc_ledger_insert(struct qc_ledger *ledger, const struct qc_loss *loss);

/* The same for each line of @more. */
int qc_ledger_append(struct qc_ledger *ledger, const struct qc_ledger *more);

/* Whether they are one line, whatever they have counted. */
bool qc_same_loss(const struct qc_loss *a, const struct qc_loss *b);
struct qc_loss *qc_ledger_find(const struct qc_ledger *ledger, const struct qc_loss *like);

/* Adds @n to the line that is @like, which has counted nothing, after inserting it if need be. */
struct qc_loss *qc_ledger_raise(struct qc_ledger *ledger, const struct qc_loss *like, u64 n);

/* A ledger that has all of @ledger but its lines. */
struct qc_ledger qc_ledger_without_lines(const struct qc_ledger *ledger);
void qc_ledger_free(struct qc_ledger *ledger);

/* To and from its key in a snapshot's @json, which may lack it. */
void qc_ledger_put(json_t *json, const struct qc_ledger *ledger);
void qc_ledger_get(struct qc_ledger *ledger, const json_t *json, const char **bad);

/* An interval's ledger with its totals, for a command's --json. */
json_t *qc_ledger_json(const struct qc_ledger *ledger);

/* Adds one step of an interval. Fails only for memory. */
int qc_ledger_add(struct qc_ledger *sum, const struct qc_snapshot *first,
		  const struct qc_snapshot *last);

#endif /* QC_RECORD_LEDGER_LEDGER_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for sysctl(9) and sbuf(9), in which every value is text. */
#ifndef TESTS_FREEBSD_SYSCTL_H
#define TESTS_FREEBSD_SYSCTL_H

#include "kernel.h"

#define SYSCTL_TEXT_MAX 256

enum {
	OID_AUTO = -1,
	CTLTYPE_INT = 1,
	CTLTYPE_STRING = 2,
	CTLFLAG_RD = 4,
	CTLFLAG_RW = 12,
	CTLFLAG_SKIP = 16,
	CTLFLAG_MPSAFE = 32,
};

struct sysctl_req {
	char *oldptr;
	const char *newptr;
};

#define UNUSED __attribute__((__unused__))
#define SYSCTL_HANDLER_ARGS \
	struct sysctl_oid *oidp UNUSED, void *arg1, intmax_t arg2 UNUSED, struct sysctl_req *req

struct sysctl_oid {
	char name[64];
	int flags;
	void *arg1;
	intmax_t arg2;
	int (*handler)(struct sysctl_oid *oidp, void *arg1, intmax_t arg2, struct sysctl_req *req);
};

struct sysctl_ctx_list {
	struct sysctl_oid oid[48];
	unsigned int count;
};

static inline void sysctl_ctx_init(struct sysctl_ctx_list *ctx)
{
	ctx->count = 0;
}

static inline void sysctl_ctx_free(struct sysctl_ctx_list *ctx)
{
	assert_int_equal(machine.locks_held, 0);
	ctx->count = 0;
}

static inline struct sysctl_oid *sysctl_add(struct sysctl_ctx_list *ctx,
					    const struct sysctl_oid *parent, const char *name,
					    struct sysctl_oid oid)
{
	int len = snprintf(oid.name, sizeof(oid.name), "%s.%s", parent->name, name);

	assert_in_range(len, 1, sizeof(oid.name) - 1);
	assert_true(ctx->count < nitems(ctx->oid));
	ctx->oid[ctx->count] = oid;
	return &ctx->oid[ctx->count++];
}

#define SYSCTL_CHILDREN(oid) (oid)
#define SYSCTL_ADD_NODE(ctx, parent, number, name, kind, fn, help) \
	sysctl_add(ctx, parent, name, (struct sysctl_oid){ .flags = (kind) })
#define SYSCTL_ADD_PROC(ctx, parent, number, name, kind, p, n, fn, fmt, help) \
	sysctl_add(ctx, parent, name, (struct sysctl_oid){ "", kind, p, n, fn })

/* A copy to user space may sleep, which a holder of a mutex may not. */
static inline int SYSCTL_OUT(struct sysctl_req *req, const char *text, size_t len)
{
	assert_int_equal(machine.locks_held, 0);
	assert_true(len <= SYSCTL_TEXT_MAX);
	if (req->oldptr && text)
		memcpy(req->oldptr, text, len);
	return 0;
}

static inline int sysctl_handle_string(SYSCTL_HANDLER_ARGS)
{
	SYSCTL_OUT(req, arg1, strlen(arg1) + 1);
	if (!req->newptr)
		return 0;
	return snprintf(arg1, arg2, "%s", req->newptr) < arg2 ? 0 : EINVAL;
}

static inline int sysctl_handle_int(SYSCTL_HANDLER_ARGS)
{
	if (req->newptr)
		*(int *)arg1 = atoi(req->newptr);
	return 0;
}

struct sbuf {
	struct sysctl_req *req;
	char text[SYSCTL_TEXT_MAX];
};

#define sbuf_new_for_sysctl(s, buffer, size, request) (*(s) = (struct sbuf){ .req = (request) })
#define sbuf_delete(s) ((void)0)

static inline void sbuf_printf(struct sbuf *s, const char *format, ...)
{
	size_t len = strlen(s->text);
	va_list args;

	assert_int_equal(machine.locks_held, 0);
	va_start(args, format);
	vsnprintf(s->text + len, sizeof(s->text) - len, format, args);
	va_end(args);
}

static inline int sbuf_finish(struct sbuf *s)
{
	return SYSCTL_OUT(s->req, s->text, strlen(s->text) + 1);
}

#endif /* TESTS_FREEBSD_SYSCTL_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* Serving one page of metrics over HTTP, from the caller's own thread. */
#ifndef QC_CMD_EXPORT_HTTP_H
#define QC_CMD_EXPORT_HTTP_H

#include "base/text.h"

/* Starts zeroed. The caller keeps @page up to date, and frees it. */
struct http {
	struct MHD_Daemon *daemon;
	char *page;
	size_t size;
	char url[128];
};

/* @where is "PORT", which is on loopback, "ADDRESS:PORT" or "[ADDRESS]:PORT". */
int http_open(struct http *http, const char *where, struct qc_error *err);

/* Answers until @deadline. False if a request to stop cut it short. */
bool http_serve_until(struct http *http, u64 deadline);
void http_close(struct http *http);

#endif /* QC_CMD_EXPORT_HTTP_H */

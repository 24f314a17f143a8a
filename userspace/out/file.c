// SPDX-License-Identifier: GPL-2.0
#include "out/file.h"

int open_output(struct qc_draft *draft, const char *path, struct qc_error *err)
{
	return qc_draft_open(draft, path) ? qc_cannot_write(path, err) : 0;
}

int close_output(struct qc_draft *draft, int ret, struct qc_error *err)
{
	if (!ret)
		ret = qc_flush(draft->file, err);
	if (!ret && qc_draft_commit(draft))
		ret = qc_cannot(err, "cannot replace '%s': %m; name another file", draft->final);
	if (qc_draft_close(draft) && !ret)
		ret = qc_cannot(err,
				"cannot finish the output: %m; make room, or write it elsewhere");
	return ret;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel loads a module when it is asked for what that module has. */
#ifndef QC_SYS_MODULE_H
#define QC_SYS_MODULE_H

#include <stdbool.h>

/* Whether asking would load nothing: @name is loaded or built in, or there are no modules. */
bool qc_module_needs_no_loading(const char *name);

#endif /* QC_SYS_MODULE_H */

# SPDX-License-Identifier: GPL-2.0
# Nothing refers to a driver's entry, so the linker would leave it in the archive.
# Whatever links the archive gets the entries before it, so that none is taken twice.

QC_LIB := $(filter build/userspace/nic/drivers/%,$(QC_LIB_OBJS)) $(QC_LIB)

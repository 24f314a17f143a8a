# SPDX-License-Identifier: GPL-2.0
# Nothing refers to a driver's entry, so the linker would leave it in the archive.
# Whatever links the archive gets the entries beside it.

QC_LIB += $(filter build/userspace/nic/drivers/%,$(QC_LIB_OBJS))

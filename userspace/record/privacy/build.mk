# SPDX-License-Identifier: GPL-2.0
# HMAC-SHA256, for the pseudonyms of hosts.

QC_LIB_LDLIBS += -lnettle

# SPDX-License-Identifier: GPL-2.0
# The af_packet path runs the handlers, and so the user's.

build/userspace/source/af_packet/tpacket.o: override CPPFLAGS += $(HANDLER_CPPFLAGS)
build/userspace/source/af_packet/tpacket.o: $(HANDLER_COPY)

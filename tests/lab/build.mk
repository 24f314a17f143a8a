# SPDX-License-Identifier: GPL-2.0
# lab-traffic, which runs in the guest. scripts/lab builds the device models.

LAB_BINS += build/lab/bin/lab-traffic

build/lab/bin/lab-traffic: $(wildcard tests/lab/traffic/*.[ch]) tests/lab/qemu/wire_abi.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)

# The wire's reader of captures, for the host.
build/tests/lab/count-frames.o: override CPPFLAGS += -Iuserspace
build/tests/lab/count-frames: %: %.o build/userspace/sys/pcap_file.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lpcap -lz

# SPDX-License-Identifier: GPL-2.0
# lab-traffic, which runs in the guest. scripts/lab builds the device models.

LAB_BINS += build/lab/bin/lab-traffic

LAB_TRAFFIC_OBJS := $(patsubst %.c,build/%.o,$(wildcard tests/lab/traffic/*.c))

$(LAB_TRAFFIC_OBJS): override CPPFLAGS += $(QC_LIB_CPPFLAGS)
build/lab/bin/lab-traffic: $(LAB_TRAFFIC_OBJS) $(QC_LIB)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS)

# The wire's reader of captures, for the host.
build/tests/lab/count-frames.o: override CPPFLAGS += -Iuserspace
build/tests/lab/count-frames: %: %.o build/userspace/sys/pcap_file.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lpcap -lz

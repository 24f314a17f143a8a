# SPDX-License-Identifier: GPL-2.0
# The qcycles tool, and the library that it shares with dpdk-cap.

QC_LIB := build/libqcycles.a
QC_LIB_CPPFLAGS := -Iuserspace -Ilib
QC_LIB_LDLIBS := -Wl,--as-needed -ljansson -lmnl -lpcap -lbpf -lelf -lncursesw \
	-ltinfo -lz -lm

QC_TOOL_SRCS := $(sort $(wildcard userspace/commands/*.c))
QC_LIB_SRCS := $(filter-out $(QC_TOOL_SRCS) %.bpf.c,$(wildcard userspace/*/*.c userspace/*/*/*.c))
QC_TOOL_TESTS := $(patsubst %.c,build/%,$(wildcard tests/unit/tool/test_*.c))

build/userspace/%.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)
build/tests/unit/tool/%.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)

$(QC_LIB): $(QC_LIB_SRCS:%.c=build/%.o) $(RING_OBJS)
	rm -f $@
	$(AR) rcs $@ $^

qcycles: $(QC_TOOL_SRCS:%.c=build/%.o) $(QC_LIB)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS)

$(QC_TOOL_TESTS): %: %.o build/tests/unit/tool/fixture.o $(QC_LIB)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS) -lcmocka

PROGRAMS += qcycles
UNIT_TESTS += $(QC_TOOL_TESTS)

# Parts that need more than a C compiler.
include $(wildcard userspace/*/build.mk)

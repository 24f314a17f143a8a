# SPDX-License-Identifier: GPL-2.0
# "make help" lists the targets. Each directory's build.mk adds its own part.

VERSION := 0.1.0

CFLAGS ?= -O2 -g
# The tests set WERROR=1. What a later compiler warns of must not stop a user's build,
# but a call that does not fit another version of a library must.
WARNINGS := -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) \
	$(addprefix -Werror=,implicit-function-declaration incompatible-pointer-types int-conversion)
override CFLAGS += -std=gnu11 $(WARNINGS)
override CPPFLAGS += -D_GNU_SOURCE -DQC_VERSION='"$(VERSION)"' -Iinclude -MMD -MP

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# What the parts add to.
PROGRAMS :=
LAB_BINS :=
UNIT_TESTS :=
BENCH_BINS :=

include scripts/target.mk
include scripts/handler.mk
include lib/build.mk
include userspace/build.mk
include dpdk-app/build.mk
include driver-patches/build.mk
include tests/lab/build.mk
include tests/build.mk
include tests/fuzz/build.mk
-include packaging/build.mk

build/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

-include $(shell find build -path build/arm64 -prune -o -name '*.d' -not -path '*/kbuild/*' -print 2>/dev/null)

.PHONY: all lab-payload test-programs bench-programs
all: $(PROGRAMS)
lab-payload: $(PROGRAMS) $(LAB_BINS)
test-programs: $(PROGRAMS) $(UNIT_TESTS)
	@echo $(UNIT_TESTS) >build/unit-tests
bench-programs: $(PROGRAMS) $(BENCH_BINS)

# These install packages first, and so run make again to see what they brought.
.PHONY: demo check test test-deep lint bench clean help FORCE
demo: ## set up, and show all three paths at work; PCAP=FILE replays a capture
	@demo/run
check: ## the format, layers, unit and command-line tests that fit in a minute; no guest
	@tests/run check
test: ## set up, and run the linters and every test
	@tests/run
test-deep: ## every guest scenario, and the long stress, with KASAN and lockdep; it resumes
	@tests/run deep
lint: ## only the linters
	@tests/run lint
bench: ## measure the overheads, each beside its peer
	@tests/bench/run

clean: ## remove what was built here; the cache of kernels and QEMU stays
	rm -rf build qcycles qcycles-static dpdk-cap *.ko

help:
	@echo 'make: ./qcycles, ./dpdk-cap and ./capmod.ko; HANDLER=my.c adds your handler'
	@sed -n 's/^\([a-z-]*\):.*## /make \1: /p' $(filter-out %.d,$(MAKEFILE_LIST))

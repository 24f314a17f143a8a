# SPDX-License-Identifier: GPL-2.0
# The kernel modules: for this machine (KDIR), and for the lab (LAB_KERNEL).

KDIR ?= /lib/modules/$(shell uname -r)/build
LAB_KERNEL ?= 6.1
LAB_DRIVER ?= ixgbe

MODULE_SOURCES := $(shell find include driver-patches/core capmod -type f) \
	scripts/build-modules $(HANDLER_COPY)

# An empty file marks each driver as built, in KERNEL/ or KERNEL/no-tap/. The shell
# expands $$tree, once the kernel is fetched.
build/lab/%.built: $(MODULE_SOURCES) $(shell find driver-patches -name "*.patch")
	@echo "building $(*F), qcycles and capmod for the lab's Linux $(*D)" >&2
	@tree=$$(scripts/kernel-tree $(*D:%/no-tap=%)) && \
	scripts/patch-driver --keep-tree --headers "$$tree/headers" \
		$(if $(filter %/no-tap,$(*D)),--no-tap) --out $(@D) $(*F) "$$tree/source"
	@touch $@

lab-payload: build/lab/$(LAB_KERNEL)/$(LAB_DRIVER).built

.PHONY: modules
all: modules

ifneq ($(wildcard $(KDIR)/Module.symvers),)
modules: $(HANDLER_COPY)
	scripts/build-modules $(KDIR) build/modules
	cp build/modules/qcycles.ko build/modules/capmod.ko .
else ifeq ($(origin KDIR),command line)
modules:
	$(error KDIR=$(KDIR) is not a built kernel or its headers)
else
modules: $(HANDLER_COPY)
	@echo "No headers for the running kernel: the modules are for the lab's." \
		"For this one, install linux-headers-$$(uname -r) or set KDIR." >&2
	@tree=$$(scripts/kernel-tree $(LAB_KERNEL)) && \
	scripts/build-modules "$$tree/headers" build/lab/$(LAB_KERNEL)
	cp build/lab/$(LAB_KERNEL)/qcycles.ko build/lab/$(LAB_KERNEL)/capmod.ko .
endif

# SPDX-License-Identifier: GPL-2.0
# This directory is built as hw/net/lab of QEMU's source tree.

lab_sources = files(
  'bcm5709.c',
  'bcm5709_chain.c',
  'bcm5709_firmware.c',
  'bcm5709_irq.c',
  'bcm5709_phy.c',
  'bcm5709_regs.c',
  'bcm5709_rx.c',
  'bcm5709_rxbuf.c',
  'bcm5709_stats.c',
  'bcm5709_tx.c',
  'capture.c',
  'card.c',
  'frame.c',
  'generate.c',
  'i82599.c',
  'i82599_irq.c',
  'i82599_regs.c',
  'i82599_ring.c',
  'i82599_rsc.c',
  'i82599_rss.c',
  'i82599_rx.c',
  'i82599_rxdesc.c',
  'i82599_stats.c',
  'i82599_tx.c',
  'merge.c',
  'pcap_file.c', # scripts/lib/build-qemu copies it from userspace/sys
  'run.c',
  'source.c',
  'vnet.c',
  'vnet_rx.c',
  'vnet_watch.c',
  'wire.c',
)

# QEMU's headers and callbacks rule out two of -Wextra's warnings.
lab_models = static_library('lab', lab_sources + genh,
  c_args: ['-O2', '-Wall', '-Wextra', '-Werror',
           '-Wno-unused-parameter', '-Wno-sign-compare'])

softmmu_ss.add(declare_dependency(link_whole: lab_models,
                                  dependencies: [cc.find_library('pcap'), zlib]))

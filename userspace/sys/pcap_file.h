/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one reader of capture files: pcap or pcapng, plain or gzipped. The lab's
 * wire compiles it into QEMU, so it needs nothing but libpcap and zlib.
 */
#ifndef QC_SYS_PCAP_FILE_H
#define QC_SYS_PCAP_FILE_H

#include <pcap/pcap.h>
#include <stdbool.h>
#include <stdint.h>

/**
 * struct qc_pcap_file - one reading; starts zeroed, but for the first two
 * @frame: called for each frame; may be NULL
 * @user: for @frame, whose type is that of pcap_dump()
 * @frames: how many were read
 * @gzipped: the file was
 * @error: after a failure, its cause and fix, without the file's name
 */
struct qc_pcap_file {
	pcap_handler frame;
	void *user;
	uint64_t frames;
	bool gzipped;
	char error[PCAP_ERRBUF_SIZE + 160];
};

/* Reads @fd to its end, and closes it. Fails unless all is whole and Ethernet. */
int qc_pcap_read(struct qc_pcap_file *file, int fd);

#endif /* QC_SYS_PCAP_FILE_H */

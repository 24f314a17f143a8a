// SPDX-License-Identifier: GPL-2.0
/*
 * Gives the tap device gso0 one TCP packet that stands for four frames of 1,054
 * bytes and one of 554. As from a virtio host, it has gso_size but no gso_segs.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <linux/virtio_net.h>
#include <sys/ioctl.h>
#include <unistd.h>

int main(void)
{
	static struct {
		struct virtio_net_hdr virtio;
		unsigned char frame[54 + 4500];
	} packet = {
		.virtio = {
			.flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
			.gso_type = VIRTIO_NET_HDR_GSO_TCPV4,
			.hdr_len = 54,
			.gso_size = 1000,
			.csum_start = 34,
			.csum_offset = 16,
		},
		.frame = { 2, [12] = 0x08, [14] = 0x45, [23] = 6, [46] = 0x50 },
	};
	struct ifreq tap = {
		.ifr_name = "gso0",
		.ifr_flags = IFF_TAP | IFF_NO_PI | IFF_VNET_HDR,
	};
	int fd = open("/dev/net/tun", O_RDWR);

	if (ioctl(fd, TUNSETIFF, &tap) || write(fd, &packet, sizeof(packet)) < 0)
		err(1, "gso0");
	return 0;
}

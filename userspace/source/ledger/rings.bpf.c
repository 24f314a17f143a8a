// SPDX-License-Identifier: GPL-2.0
/*
 * The drops of a packet socket's mapped ring. The kernel tells them only to
 * the socket's owner, and zeroes them as it does. None of this runs per packet.
 */
#include <linux/bpf.h>
#include <linux/types.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#define SOL_PACKET 263
#define PACKET_STATISTICS 6
#define MAX_SOCKETS 2048

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct hlist_node {
	struct hlist_node *next;
};

struct hlist_head {
	struct hlist_node *first;
};

struct netns_packet {
	struct hlist_head sklist;
};

struct net {
	struct netns_packet packet;
};

struct nsproxy {
	struct net *net_ns;
};

struct task_struct {
	struct nsproxy *nsproxy;
};

struct inode {
	unsigned long i_ino;
};

struct file {
	struct inode *f_inode;
};

struct socket {
	struct file *file;
};

struct sock_common {
	struct hlist_node skc_node;
};

struct sock {
	struct socket *sk_socket;
};

typedef struct {
	int counter;
} atomic_t;

struct packet_sock {
	atomic_t tp_drops;
};
#pragma clang attribute pop

/* By inode: the drops that the owner has been told. The tool adds the keys. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, MAX_SOCKETS);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u64);
	__type(value, __u32);
} told SEC(".maps");

__u64 wanted; /* an inode */
__u32 untold; /* its drops, once find_ring() has returned 1 */
__u32 unheard; /* times that we could not read what an owner was told */

static __always_inline __u64 inode_of(const struct socket *socket)
{
	return BPF_CORE_READ(socket, file, f_inode, i_ino);
}

/* Never attached: the tool runs it, and so it sees the tool's namespace. */
SEC("raw_tp")
int find_ring(void *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	struct hlist_node *node = BPF_CORE_READ(task, nsproxy, net_ns, packet.sklist.first);
	int i;

	for (i = 0; node && i < MAX_SOCKETS; i++) {
		struct sock *sk = (void *)node -
				  __builtin_preserve_field_info(((struct sock_common *)0)->skc_node,
								BPF_FIELD_BYTE_OFFSET);
		struct packet_sock *packet = (void *)sk;

		if (inode_of(BPF_CORE_READ(sk, sk_socket)) == wanted) {
			untold = BPF_CORE_READ(packet, tp_drops.counter);
			return 1;
		}
		node = BPF_CORE_READ(node, next);
	}
	return 0;
}

/* Every version of the statistics starts with tp_packets and tp_drops. */
SEC("fexit/packet_getsockopt")
int BPF_PROG(overhear, struct socket *socket, int level, int option, const void *value,
	     const int *length, int ret)
{
	__u64 inode = inode_of(socket);
	__u32 stats[2], *sum;
	int size;

	if (level != SOL_PACKET || option != PACKET_STATISTICS)
		return 0;
	sum = bpf_map_lookup_elem(&told, &inode);
	if (!sum)
		return 0;
	if (ret || bpf_probe_read_user(&size, sizeof(size), length) || size < (int)sizeof(stats) ||
	    bpf_probe_read_user(stats, sizeof(stats), value))
		__sync_fetch_and_add(&unheard, 1);
	else
		__sync_fetch_and_add(sum, stats[1]);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's fields that drops.bpf.c reads. libbpf finds where they are. */
#ifndef QC_SOURCE_DROPS_KERNEL_TYPES_H
#define QC_SOURCE_DROPS_KERNEL_TYPES_H

#include <qcycles/base.h>

#define NETDEV_ALIGN 32

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct list_head {
	struct list_head *next;
};

struct net {
	u64 net_cookie;
	struct net_device *loopback_dev;
	struct list_head dev_base_head;
};

struct nsproxy {
	struct net *net_ns;
};

struct task_struct {
	struct nsproxy *nsproxy;
};

struct rtnl_link_ops {
	const char *kind;
};

struct net_device {
	char name[16];
	int ifindex;
	struct list_head dev_list;
	struct list_head napi_list;
	struct {
		struct list_head upper;
	} adj_list;
	struct {
		struct net *net;
	} nd_net;
	const struct rtnl_link_ops *rtnl_link_ops;
	struct bpf_prog *xdp_prog; /* generic XDP's */
};

struct netdev_adjacent {
	struct net_device *dev;
	struct list_head list;
};

struct napi_struct {
	struct list_head dev_list;
	unsigned int napi_id;
};

struct sock_common {
	struct {
		struct net *net;
	} skc_net;
};

struct dst_entry {
	struct net_device *dev;
};

struct skb_shared_info {
	unsigned short gso_segs;
};

struct sk_buff {
	struct net_device *dev;
	struct sock *sk;
	unsigned long _skb_refdst;
	unsigned long _nfct;
	unsigned int data_len;
	unsigned short queue_mapping;
	u8 pkt_type : 3;
	int skb_iif;
	unsigned int napi_id;
	unsigned int end;
	unsigned char *head;
};

#pragma clang attribute pop

#endif /* QC_SOURCE_DROPS_KERNEL_TYPES_H */

// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/mapping.h"

int qc_map(struct qc_mapping *mapping, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return -1;
	mapping->size = lseek(fd, 0, SEEK_END);
	mapping->bytes = mmap(NULL, mapping->size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	return mapping->bytes == MAP_FAILED ? -1 : 0;
}

void qc_unmap(struct qc_mapping *mapping)
{
	munmap((void *)mapping->bytes, mapping->size);
}

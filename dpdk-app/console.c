// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/say.h"
#include "console.h"

#define COMPLAINT_MAX 300

/* EAL prints its whole usage before it says that it was misused. */
#define KEPT_SIZE 32768

static int kept = -1, real_stderr = -1;
static off_t forgotten;

FILE *console_take_stdout(void)
{
	int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	if (fd < 0)
		return NULL;
	dup2(STDERR_FILENO, STDOUT_FILENO);
	return fdopen(fd, "w");
}

static void redirect(int fd)
{
	fflush(stdout);
	dup2(fd, STDOUT_FILENO);
	dup2(fd, STDERR_FILENO);
}

/* If this fails, the user merely sees more. */
void console_mute(void)
{
	real_stderr = dup(STDERR_FILENO);
	if (real_stderr < 0)
		return;
	kept = memfd_create("console", MFD_CLOEXEC);
	if (kept < 0)
		return;
	redirect(kept);
	say_to(real_stderr);
}

void console_unmute(void)
{
	if (kept >= 0) {
		redirect(real_stderr);
		say_to(-1);
		close(kept);
	}
	if (real_stderr >= 0)
		close(real_stderr);
	kept = -1;
	real_stderr = -1;
}

void console_forget(void)
{
	if (kept >= 0)
		forgotten = lseek(kept, 0, SEEK_CUR);
}

/* Valid until the next call. Empty if nothing is being kept back. */
static char *kept_text(void)
{
	static char text[KEPT_SIZE];
	ssize_t len = pread(kept, text, sizeof(text) - 1, forgotten);

	text[len > 0 ? len : 0] = '\0';
	return text;
}

bool console_mentions(const char *words)
{
	return strstr(kept_text(), words);
}

const char *console_complaint(const char *otherwise)
{
	char *line = kept_text();
	size_t len;

	line += strspn(line, "\n");
	len = strcspn(line, "\n");
	if (len && line[len - 1] == '.')
		len--;
	line[len < COMPLAINT_MAX ? len : COMPLAINT_MAX] = '\0';
	return len ? line : otherwise;
}

// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "pcmdump.h"
#include "sink.h"

#define LEVEL	3

void sink_open(struct sink *sink, int fd, const char *path)
{
	*sink = (struct sink){ .fd = fd };
	if (fnmatch("*.zst", path, FNM_CASEFOLD))
		return;
	sink->context = must(ZSTD_createCCtx());
	ZSTD_CCtx_setParameter(sink->context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(sink->context, ZSTD_c_checksumFlag, 1);
}

static int write_all(struct sink *sink, const char *bytes, size_t size)
{
	while (size) {
		ssize_t ret = write(sink->fd, bytes, size);

		if (ret < 0)
			return errno;
		bytes += ret;
		size -= ret;
		sink->nr_bytes += ret;
	}
	return 0;
}

static int compress(struct sink *sink, ZSTD_inBuffer input, ZSTD_EndDirective directive)
{
	char bytes[64 << 10];
	size_t left;
	int code;

	do {
		ZSTD_outBuffer output = { bytes, sizeof(bytes) };

		left = ZSTD_compressStream2(sink->context, &output, &input, directive);
		code = ZSTD_isError(left) ? ENOMEM : write_all(sink, bytes, output.pos);
	} while (!code && (directive == ZSTD_e_continue ? input.pos < input.size : left));
	return code;
}

static size_t record_size(const void *record)
{
	return ((const struct pcm_record *)record)->size;
}

int sink_write(struct sink *sink, const void *records, size_t size)
{
	u64 before = sink->nr_bytes;
	int code;

	if (sink->context)
		return compress(sink, (ZSTD_inBuffer){ records, size }, ZSTD_e_continue);
	code = write_all(sink, records, size);
	for (sink->torn = code ? sink->nr_bytes - before : 0;
	     sink->torn && sink->torn >= record_size(records); records += record_size(records))
		sink->torn -= record_size(records);
	return code;
}

/* All that has been written can then be read, also if the file is cut there. */
int sink_flush(struct sink *sink)
{
	return sink->context ? compress(sink, (ZSTD_inBuffer){}, ZSTD_e_flush) : 0;
}

int sink_close(struct sink *sink)
{
	int code = sink->context ? compress(sink, (ZSTD_inBuffer){}, ZSTD_e_end) : 0;

	ZSTD_freeCCtx(sink->context);
	sink->context = NULL;
	return code;
}

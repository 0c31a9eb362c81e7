// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "source.h"
#include "unpack.h"

/* 32 MiB, which is enough for "zstd --ultra -20" */
#define MAX_WINDOW_LOG	25

/**
 * struct pcm_unpacker - one file
 * @fd: that file
 * @context: libzstd's
 * @input: what has been read of it, in @bytes
 * @in_frame: it must not end here
 * @holds_output: @context may have more without further input
 * @bytes: room for @input
 */
struct pcm_unpacker {
	int fd;
	ZSTD_DCtx *context;
	ZSTD_inBuffer input;
	bool in_frame;
	bool holds_output;
	char bytes[PCM_SOURCE_BYTES];
};

/* pzstd starts with a frame that is to be skipped. */
bool pcm_is_packed(const void *start, size_t size)
{
	u32 magic = 0;

	memcpy(&magic, start, size < sizeof(magic) ? 0 : sizeof(magic));
	return magic == ZSTD_MAGICNUMBER ||
	       (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

/* @start is what has been read of @fd already, up to PCM_SOURCE_BYTES. */
struct pcm_unpacker *pcm_unpacker_new(int fd, const void *start, size_t size)
{
	struct pcm_unpacker *unpacker = calloc(1, sizeof(*unpacker));

	if (!unpacker)
		return NULL;
	unpacker->fd = fd;
	unpacker->input = (ZSTD_inBuffer){ memcpy(unpacker->bytes, start, size), size };
	unpacker->context = ZSTD_createDCtx();
	if (unpacker->context) {
		ZSTD_DCtx_setParameter(unpacker->context, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
		return unpacker;
	}
	free(unpacker);
	return NULL;
}

/* Whether pcm_unpack() would go on without reading */
bool pcm_unpacker_has_more(const struct pcm_unpacker *unpacker)
{
	return unpacker && (unpacker->holds_output || unpacker->input.pos < unpacker->input.size);
}

static int fail_to_unpack(size_t code, struct pcm_error *error)
{
	if (ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge)
		return pcm_fail(error,
				"compressed with a window of over 32 MiB; pipe it through 'zstd -dc --long=31'");
	return pcm_fail(error, "corrupt compressed data: %s", ZSTD_getErrorName(code));
}

/* As read(), but that the reason for -1 is in @error */
ssize_t pcm_unpack(struct pcm_unpacker *unpacker, void *buffer, size_t size,
		   struct pcm_error *error)
{
	ZSTD_outBuffer output = { buffer, size };

	while (!output.pos) {
		size_t ret;

		if (!pcm_unpacker_has_more(unpacker)) {
			ssize_t got = TEMP_FAILURE_RETRY(read(unpacker->fd, unpacker->bytes,
							      sizeof(unpacker->bytes)));

			if (got < 0)
				return pcm_fail(error, "%s", strerror(errno));
			if (!got && unpacker->in_frame)
				return pcm_fail(error, "cut short in its compressed data");
			if (!got)
				return 0;
			unpacker->input = (ZSTD_inBuffer){ unpacker->bytes, got };
		}
		ret = ZSTD_decompressStream(unpacker->context, &output, &unpacker->input);
		if (ZSTD_isError(ret))
			return fail_to_unpack(ret, error);
		unpacker->in_frame = ret;
		unpacker->holds_output = ret && output.pos == output.size;
	}
	return (ssize_t)output.pos;
}

void pcm_unpacker_free(struct pcm_unpacker *unpacker)
{
	if (unpacker)
		ZSTD_freeDCtx(unpacker->context);
	free(unpacker);
}

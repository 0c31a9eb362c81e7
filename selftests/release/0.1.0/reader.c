// SPDX-License-Identifier: GPL-2.0
/* Prints each CPU's instructions: cc reader.c && sudo ./a.out </dev/pcm */
#include <linux/pcm.h>
#include <stdio.h>

static _Alignas(8) union {
	struct pcm_record head;
	struct pcm_instance_record instance;
	struct pcm_counter_record counter;
	struct pcm_sample_record sample;
	char bytes[PCM_MAX_RECORD];
} in;
static struct pcm_instance_record instances[PCM_MAX_INSTANCES];
static unsigned int column[PCM_MAX_INSTANCES];	/* from 1; 0 is none */

int main(void)
{
	while (fread(&in, sizeof(in.head), 1, stdin)) {
		unsigned int id = in.head.instance, i;
		size_t rest = in.head.size - sizeof(in.head);

		if (rest > sizeof(in) - sizeof(in.head) || id >= PCM_MAX_INSTANCES ||
		    fread(in.bytes + sizeof(in.head), 1, rest, stdin) != rest)
			return 1;
		if (in.head.type == PCM_RECORD_INSTANCE)
			instances[id] = in.instance;
		if (in.head.type == PCM_RECORD_COUNTER &&
		    in.counter.quantity == PCM_Q_INSTRUCTIONS)
			column[id] = in.counter.index + 1;
		if (in.head.type != PCM_RECORD_SAMPLE ||
		    PCM_SAMPLE_SIZE((size_t)in.sample.nr_values) > in.head.size)
			continue;
		i = column[id] - 1;
		if (i < in.sample.nr_values &&
		    pcm_sample_status(&in.sample)[i] == PCM_STATUS_OK)
			printf("%.64s %llu in %llu ns\n", instances[id].name,
			       in.sample.values[i], in.sample.end_ns - in.sample.start_ns);
	}
	return 0;
}
